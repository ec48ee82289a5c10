//! Reruns in the current folder, for `check` and the `ledger` commands.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::execution::{Execution, Outbox};
use super::progress::Progress;
use super::project::FolderFiles;
use super::source::Source;
use crate::model::{ReportKind, Run};
use crate::plan::RunnerCall;
use crate::reruns::{Experiments, Rerun, Scope, Side};
use crate::runners::Package;
use crate::system::clock::Stopwatch;
use crate::system::files;
use crate::system::process::Job;
use crate::system::report_files::Reports;
use crate::text::shell_word;
use crate::{Result, plan};

const TIME_LIMIT: Duration = Duration::from_secs(600);

/// How the user wants tests to be run again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RerunChoice {
    Never,
    /// By the command after `--`, narrowed if its runner is known.
    ByRunner,
    /// By this shell command.
    ByCommand(String),
}

pub struct CommandReruns<'a> {
    source: &'a Source,
    choice: &'a RerunChoice,
    /// The command after `--`, as a script.
    script: String,
    /// The first run, which the reruns' reports are lined up with.
    first: &'a Run,
    project: FolderFiles,
    progress: &'a dyn Progress,
    stopwatch: Stopwatch,
    count: usize,
}

impl<'a> CommandReruns<'a> {
    /// `None` if there is no way to run anything again.
    pub fn new(
        source: &'a Source,
        choice: &'a RerunChoice,
        first: &'a Run,
        progress: &'a dyn Progress,
    ) -> Option<Self> {
        let is_possible = match choice {
            RerunChoice::Never => false,
            RerunChoice::ByRunner => !source.command.is_empty(),
            RerunChoice::ByCommand(_) => true,
        };
        if !is_possible || first.kind != ReportKind::Tests {
            return None;
        }
        let words: Vec<String> = source.command.iter().map(|word| shell_word(&word.to_string_lossy())).collect();
        let project = FolderFiles::new(Path::new("."));
        Some(Self {
            source,
            choice,
            script: words.join(" "),
            first,
            project,
            progress,
            stopwatch: Stopwatch::start(),
            count: 0,
        })
    }

    fn runner_call(&self) -> Option<RunnerCall<'_>> {
        RunnerCall::find(&self.script, Package { project: &self.project, folder: "" })
    }

    /// The script to run, and where its runner writes reports of its own accord.
    fn command_for(&self, scope: Scope<'_>) -> (String, Vec<PathBuf>) {
        let own_places = self.source.reports.iter().filter(|report| *report != "-").cloned().collect();
        match (self.choice, scope) {
            (RerunChoice::ByCommand(command), _) if command.contains("{report}") => (command.clone(), Vec::new()),
            (RerunChoice::ByCommand(command), _) => (command.clone(), own_places),
            (_, Scope::Tests(tests)) => {
                (self.runner_call().and_then(|call| call.for_tests(tests)).unwrap_or(self.script.clone()), own_places)
            }
            (_, Scope::Whole) => (self.script.clone(), own_places),
        }
    }

    fn execute(&self, scope: Scope<'_>, scratch: &Path, time_limit: Duration) -> Result<Execution> {
        let (command, own_places) = self.command_for(scope);
        let tests = if let Scope::Tests(tests) = scope { tests } else { &[] };
        let first_reports = FirstReports::set_aside(&own_places, scratch)?;
        let outbox = Outbox::open(scratch.join("outbox"), Some(ReportKind::Tests), &own_places, tests)?;
        let placeholders = outbox.placeholders();
        let values: Vec<(&str, &str)> = placeholders.iter().map(|(name, value)| (*name, value.as_str())).collect();
        let folder = files::absolute(Path::new("."));
        let ended = Job {
            script: &plan::expand(&command, &values),
            folder: &folder,
            variables: &self.source.variables,
            log: &scratch.join("log"),
            output: outbox.place_for_output(&command).as_deref(),
            time_limit,
        }
        .run();
        let moved = outbox.move_reports_to(&scratch.join("report"));
        first_reports.put_back()?;
        moved?;
        Ok(Execution { ending: ended?, seconds: 0.0, root: files::as_root(&folder), evidence: scratch.into() })
    }
}

impl Experiments for CommandReruns<'_> {
    fn can_select(&self) -> bool {
        matches!(self.choice, RerunChoice::ByCommand(_)) || self.runner_call().is_some()
    }

    fn rerun(&mut self, side: Side, scope: Scope<'_>) -> Result<Rerun> {
        let time_left = TIME_LIMIT.saturating_sub(self.stopwatch.elapsed());
        if side == Side::Base || time_left.is_zero() {
            return Ok(Rerun::OutOfTime);
        }
        self.count += 1;
        self.progress.update(&format!("rerun {}", self.count));
        let scratch = files::temporary_folder(&files::temporary_files(), "knownfail-")?;
        let execution = self.execute(scope, scratch.path(), time_left)?;
        Ok(execution.as_rerun(self.first.suite_names().collect()))
    }
}

impl Drop for CommandReruns<'_> {
    fn drop(&mut self) {
        if self.count > 0 {
            self.progress.end("reruns", &format!("{}, {:.1} s", self.count, self.stopwatch.seconds()));
        }
    }
}

/// Copies of the user's reports, which a rerun overwrites and a later step may want.
struct FirstReports(Vec<(PathBuf, PathBuf)>);

impl FirstReports {
    fn set_aside(places: &[PathBuf], scratch: &Path) -> Result<Self> {
        let mut copies = Vec::new();
        for (number, report) in Reports::new(places).fresh_files()?.into_iter().enumerate() {
            let copy = scratch.join("first").join(number.to_string());
            files::copy(&report, &copy)?;
            copies.push((copy, report));
        }
        Ok(Self(copies))
    }

    fn put_back(self) -> Result<()> {
        let mut overwritten = self.0.iter().filter(|(_, report)| !files::exists(report));
        overwritten.try_for_each(|(copy, report)| files::copy(copy, report))
    }
}

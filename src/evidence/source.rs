//! Starts the runner, if there is one, and reads its reports.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::model::{Draft, ReportKind, Rooting, Run};
use crate::problem::IoContext;
use crate::system::files;
use crate::system::ledger_files::LedgerFiles;
use crate::system::process;
use crate::system::report_files::Reports;
use crate::text::shell_word;
use crate::{Problem, Result};

/// Where a run's reports are, and what produces them.
#[derive(Clone, Debug, Default)]
pub struct Source {
    /// Files, folders, globs, or `-`.
    pub reports: Vec<PathBuf>,
    /// The kind of report, if neither the content nor a ledger tells it.
    pub kind: Option<ReportKind>,
    /// The project root.
    pub root: Option<PathBuf>,
    /// The runner's exit code.
    pub runner_exit: Option<i32>,
    /// The runner, which is started first. Its standard output is the report `-`, or the only one.
    pub command: Vec<OsString>,
    /// Whether it is a run of the base, in which an empty list of lines excuses nothing.
    pub is_base: bool,
    /// How the command's environment differs from ours.
    pub variables: process::Variables,
}

/// Reports that are read, and not yet lined up with a ledger.
#[derive(Debug)]
pub struct Gathered {
    draft: Draft,
    is_base: bool,
    pub root: Option<String>,
    /// The runner's exit code.
    pub runner_exit: Option<i32>,
    /// Files that were passed over.
    pub warnings: Vec<String>,
}

impl Source {
    /// Runs the command, if there is one, and reads the reports. `usual` is the ledger's kind of report.
    ///
    /// # Errors
    /// When the command cannot start, or there is nothing to read.
    pub fn gather(&self, usual: Option<ReportKind>) -> Result<Gathered> {
        if let Some((given, usual)) = self.kind.zip(usual).filter(|(given, usual)| given != usual) {
            let cause = format!("--report is {given:?}, but the ledger is for {usual:?}").to_lowercase();
            return Err(Problem::new(cause, "Keep one ledger for each kind of report, and name it with --ledger."));
        }
        let mut reports = Reports { kind: self.kind.or(usual), ..Reports::new(&self.reports) };
        let (mut runner_exit, mut _output) = (self.runner_exit, None);
        if !self.command.is_empty() {
            if reports.arguments.is_empty() {
                reports.arguments.push("-".into());
            }
            let mut capture = None;
            if reports.arguments.iter().any(|report| report == "-") {
                let (_, path) = tempfile::NamedTempFile::new()
                    .or_cannot("create a file in it", &std::env::temp_dir())?
                    .into_parts();
                (capture, reports.input, _output) = (Some(path.to_path_buf()), Some(path.to_path_buf()), Some(path));
            }
            reports.note_existing()?;
            runner_exit = Some(process::run_watched(&self.command, capture.as_deref(), &self.variables)?.exit);
        }
        let (mut draft, warnings) = reports.read();
        // An empty list is also what a linter leaves when it crashes.
        if reports.kind == Some(ReportKind::Lines)
            && runner_exit.is_none()
            && draft.len() == 0
            && !draft.partial
            && !self.is_base
        {
            let cause = "the list is empty, which is also what a command that crashed leaves";
            let problem = Problem::new(cause, "Run the command after `--`, or give its exit code with --runner-exit.");
            draft.lose(problem.at(reports.arguments.first().map_or(Path::new("-"), PathBuf::as_path).display()));
        }
        Ok(Gathered {
            draft,
            is_base: self.is_base,
            root: self.root.as_deref().map(files::as_root),
            runner_exit,
            warnings,
        })
    }

    /// The command that prunes `files` by these reports.
    pub fn prune_command(&self, files: &LedgerFiles) -> String {
        let word = |path: &PathBuf| shell_word(&path.to_string_lossy());
        let reports: Vec<String> = self.reports.iter().filter(|report| *report != "-").map(word).collect();
        let root = self.root.as_ref().map(|root| format!(" --root {}", word(root))).unwrap_or_default();
        let command: Vec<String> = self.command.iter().map(|word| shell_word(&word.to_string_lossy())).collect();
        match (reports.is_empty(), command.is_empty()) {
            (false, _) => format!("knownfail ledger prune {}{}{root}", reports.join(" "), files.flag()),
            (true, false) => format!("knownfail ledger prune{}{root} -- {}", files.flag(), command.join(" ")),
            (true, true) => format!("knownfail ledger prune -{}{root}", files.flag()),
        }
    }
}

impl Gathered {
    /// The run, with its paths lined up with the `known` suites.
    ///
    /// # Errors
    /// When the project root is ambiguous or wrong.
    pub fn into_run(self, mut known: Vec<&str>) -> Result<Run> {
        if !self.is_base && self.is_local_lint() {
            known.clear();
        }
        let current = files::as_root(Path::new("."));
        self.draft.finish(&Rooting { given: self.root.as_deref(), current: Some(&current), known })
    }

    /// A linter names so few files that lining them up could take one for its namesake. Where it
    /// ran in the current folder, that is the root.
    pub fn is_local_lint(&self) -> bool {
        self.draft.kind != Some(ReportKind::Tests) && self.draft.has_paths_under(&files::as_root(Path::new(".")))
    }

    /// For a run from elsewhere, which the given root need not hold.
    pub fn with_root_if_it_fits(mut self) -> Self {
        self.root = self.root.filter(|root| self.draft.has_paths_under(root));
        self
    }
}

/// The variables that make runners write all that they know. jest-junit otherwise drops a suite that cannot load.
pub fn runner_variables() -> process::Variables {
    process::Variables {
        set: vec![("JEST_JUNIT_REPORT_TEST_SUITE_ERRORS".into(), "true".into())],
        withheld: Vec::new(),
    }
}

/// Reads the `report` (a file or folder) that a command left, with its output in `log`, after it ran in `root`.
pub fn read_kept(report: &Path, _log: &Path, root: &str, kind: ReportKind, known: Vec<&str>) -> Result<Run> {
    // A linter names so few files that lining them up could take one for its namesake.
    let known = if kind == ReportKind::Tests { known } else { Vec::new() };
    let (draft, _) = Reports { kind: Some(kind), ..Reports::new(&[report.into()]) }.read();
    draft.finish(&Rooting { given: None, current: Some(root), known })
}

//! Fresh checkouts, the commands that run in them, and the evidence that those leave.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use jiff::Timestamp;
use tempfile::TempDir;

use super::held_out::{HeldOut, clear, copy_in};
use super::plan::{Task, is_inside};
use super::ran::{Attempt, Ran, with_tail};
use super::{Progress, template};
use crate::model::ReportKind;
use crate::paths::{Located, Pinned};
use crate::problem::IoContext;
use crate::protect::Patterns;
use crate::system::files;
use crate::system::git::{Checkout, Oid, Unfilled};
use crate::system::process::{Job, seconds_since};
use crate::system::report_files::Reports;
use crate::{Problem, Result, digest};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Side {
    Base,
    Candidate,
    /// The base's tip, as `{checker}` of a config that lies in the repository.
    Checker,
}

impl Side {
    fn folder_in(self, scratch: &Path) -> PathBuf {
        scratch.join(self.name()).join("repo")
    }

    fn name(self) -> &'static str {
        match self {
            Self::Base => "base",
            Self::Candidate => "candidate",
            Self::Checker => "checker",
        }
    }
}

/// The cache and the evidence stay out of the repository under test, where a candidate could supply them.
fn default_state(located: &Located) -> PathBuf {
    if located.in_repo.is_none() {
        return located.folder().join(".knownfail");
    }
    let variable = |name: &str| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let cache = variable("XDG_CACHE_HOME")
        .or_else(|| variable("LOCALAPPDATA"))
        .or_else(|| Some(std::env::home_dir()?.join(".cache")));
    cache.unwrap_or_else(std::env::temp_dir).join("knownfail")
}

pub(super) struct Bench<'a> {
    pub pinned: &'a Pinned,
    pub located: &'a Located,
    pub progress: &'a dyn Progress,
    pub state: PathBuf,
    pub evidence: PathBuf,
    scratch: PathBuf,
    _scratch: TempDir,
    /// The candidate's checkout, which is written while the base runs.
    begun: Option<Checkout>,
    checkouts: BTreeMap<Side, Vec<Unfilled>>,
    /// How each setup command ended, by side, folder and command.
    setups: BTreeMap<(Side, String, String), Result<()>>,
}

impl<'a> Bench<'a> {
    pub fn new(
        pinned: &'a Pinned,
        located: &'a Located,
        state: Option<&Path>,
        now: Timestamp,
        progress: &'a dyn Progress,
    ) -> Result<Self> {
        let state = state.map_or_else(|| default_state(located), files::absolute);
        let all_evidence = state.join("evidence");
        for folder in [&all_evidence, &state.join("cache")] {
            files::write(&folder.join(".gitignore"), "*\n")?;
        }
        let name = format!("{}-{}-", now.strftime("%Y%m%dT%H%M%S"), digest::short(&pinned.span.candidate.to_string()));
        let evidence = tempfile::Builder::new()
            .prefix(&name)
            .tempdir_in(&all_evidence)
            .or_cannot("write in it", &all_evidence)?
            .keep();
        let temporary =
            tempfile::Builder::new().prefix("knownfail-").tempdir().or_cannot("write in it", &std::env::temp_dir())?;
        // Runners report real paths. On Windows the resolved form is one that they cannot use.
        let scratch =
            temporary.path().canonicalize().ok().filter(|_| !cfg!(windows)).unwrap_or_else(|| temporary.path().into());
        let begun = Some(pinned.repo.begin_checkout(pinned.span.candidate, &Side::Candidate.folder_in(&scratch))?);
        Ok(Self {
            begun,
            pinned,
            located,
            progress,
            state,
            evidence,
            scratch,
            _scratch: temporary,
            checkouts: BTreeMap::new(),
            setups: BTreeMap::new(),
        })
    }

    fn commit(&self, side: Side) -> Oid {
        match side {
            Side::Base => self.pinned.span.merge_bases[0],
            Side::Candidate => self.pinned.span.candidate,
            Side::Checker => self.pinned.span.base,
        }
    }

    fn checkout(&mut self, side: Side) -> Result<PathBuf> {
        let folder = side.folder_in(&self.scratch);
        if !self.checkouts.contains_key(&side) {
            let (repo, begun) = (&self.pinned.repo, self.begun.take_if(|_| side == Side::Candidate));
            let checkout = begun.map_or_else(|| repo.begin_checkout(self.commit(side), &folder), Ok)?;
            self.checkouts.insert(side, repo.finish_checkout(checkout)?);
        }
        Ok(folder)
    }

    pub fn evidence_of(&self, side: Side, task: &Task<'_>) -> PathBuf {
        self.evidence.join(side.name()).join(task.dir()).join(task.id)
    }

    fn script(&mut self, command: &str, side: Side, task: &Task<'_>, report: &Path) -> Result<String> {
        let checker = match self.located.in_repo.as_ref().filter(|_| command.contains("{checker}")) {
            Some(config) => {
                self.checkout(Side::Checker)?.join(config.rsplit_once('/').map_or("", |(folder, _)| folder))
            }
            None => self.located.folder().into(),
        };
        let [base, candidate] = [Side::Base, side].map(|side| self.commit(side).to_string());
        let (report, checker) = (report.to_string_lossy(), checker.to_string_lossy());
        Ok(template::expand(
            command,
            &[
                ("report", &report),
                ("dir", task.dir()),
                ("base", &base),
                ("candidate", &candidate),
                ("checker", checker.trim_end_matches('/')),
            ],
        ))
    }

    fn timed(&self, step: &str, job: &Job<'_>) -> Result<(Option<i32>, f64)> {
        self.progress.begin(step);
        let start = Instant::now();
        let exit = job.run().map(|ending| match ending {
            crate::system::process::Ending::Exited(code) => Some(code),
            _ => None,
        });
        let seconds = seconds_since(start);
        let how = match exit {
            Ok(Some(_)) => "ran",
            Ok(None) => "timed out",
            Err(_) => "stopped",
        };
        self.progress.end(step, &format!("{how}, {seconds:.1} s"));
        Ok((exit?, seconds))
    }

    /// Runs each setup command once for each side and subproject, and gives the folder.
    pub fn prepare(&mut self, side: Side, task: &Task<'_>) -> Result<Result<PathBuf>> {
        let folder: PathBuf = self.checkout(side)?.join(&task.folder).components().collect();
        let config = &self.located.config;
        for command in config.setup.iter().chain(&task.gate.setup) {
            let key = (side, task.folder.clone(), command.clone());
            if !self.setups.contains_key(&key) {
                let log = self.evidence.join(side.name()).join(task.dir()).join("setup.log");
                let script = self.script(command, side, task, Path::new(""))?;
                let job = Job {
                    script: &script,
                    variables: &variables(),
                    folder: &folder,
                    log: &log,
                    output: None,
                    time_limit: config.setup_time_limit(),
                };
                let how = match self.timed(&format!("setup of {} on the {}", task.dir(), side.name()), &job)?.0 {
                    Some(0) => None,
                    Some(code) => Some(format!("exited {code}")),
                    None => Some("timed out".into()),
                };
                let failure = how.map(|how| {
                    Problem::new(with_tail(&format!("setup {how}"), &log), format!("Read {}.", log.display()))
                });
                self.setups.insert(key.clone(), failure.map_or(Ok(()), Err));
            }
            if let Err(problem) = &self.setups[&key] {
                return Ok(Err(problem.clone()));
            }
        }
        let ungated = Patterns::new(&config.ungated)?;
        let is_needed = |path: &str| {
            !ungated.matches(path)
                && !ungated.matches_entry(path, true)
                && !task.others.iter().any(|other| is_inside(path, other))
        };
        Ok(self.checkouts[&side]
            .iter()
            .filter(|one| is_needed(&one.path))
            .find_map(Unfilled::problem)
            .map_or(Ok(folder), Err))
    }

    pub fn run(&mut self, side: Side, task: &Task<'_>, held_out: Option<&HeldOut>) -> Result<Attempt> {
        let folder = match self.prepare(side, task)? {
            Ok(folder) => folder,
            Err(problem) => return Ok(Err(problem)),
        };
        let (gate, evidence) = (task.gate, self.evidence_of(side, task));
        let outbox = tempfile::tempdir_in(&self.scratch).or_cannot("write in it", &self.scratch)?;
        let report = outbox.path().join("report");
        let script = self.script(&gate.run, side, task, &report)?;
        let mut chosen = Reports {
            kind: gate.kind(),
            ..Reports::new(gate.report_files.as_ref().map(|files| folder.join(files)).as_slice())
        };
        chosen.note_existing()?;
        if let Some(held_out) = held_out {
            copy_in(held_out, &folder)?;
        }
        let output = (gate.kind().is_some() && !gate.writes_report()).then_some(report.as_path());
        let time_limit: Duration = gate.time_limit();
        let job = Job {
            script: &script,
            variables: &variables(),
            folder: &folder,
            log: &evidence.join("log"),
            output,
            time_limit,
        };
        let (exit, seconds) = self.timed(&format!("{} on the {}", task.label(), side.name()), &job)?;
        if let Some(held_out) = held_out {
            clear(&folder, &held_out.place)?;
        }
        let ran = Ran { exit, seconds, root: files::as_root(&folder), evidence };
        files::copy_all(&report, &ran.report())?;
        for (number, file) in chosen.fresh_files()?.iter().enumerate() {
            // The format is told from the content; the ending only lets a search of the folder find it.
            let ending = match gate.kind() {
                Some(ReportKind::Lines) => "txt",
                Some(ReportKind::Sarif) => "sarif",
                _ => "xml",
            };
            files::copy(
                file,
                &ran.report().join(format!("{number}-{}.{ending}", file.file_stem().unwrap_or_default().display())),
            )?;
        }
        Ok(Ok(ran))
    }
}

impl Drop for Bench<'_> {
    fn drop(&mut self) {
        _ = self.begun.take().map(|checkout| self.pinned.repo.finish_checkout(checkout));
        let [base, candidate] = [Side::Base, Side::Candidate].map(|side| side.folder_in(&self.scratch));
        _ = crate::parallel::both(|| std::fs::remove_dir_all(base), || std::fs::remove_dir_all(candidate));
    }
}

fn variables() -> crate::system::process::Variables {
    let withheld = "GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_COMMON_DIR GIT_OBJECT_DIRECTORY GIT_PREFIX GITHUB_STEP_SUMMARY GITHUB_OUTPUT GITHUB_ENV GITHUB_PATH GITHUB_STATE";
    crate::system::process::Variables {
        withheld: withheld.split(' ').map(String::from).collect(),
        ..crate::evidence::source::runner_variables()
    }
}

//! Fresh checkouts, the commands that run in them, and the evidence that those leave.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use jiff::Timestamp;
use tempfile::TempDir;

use super::checker::HeldOut;
use super::plan::{Task, is_inside};
use super::{Progress, template};
use crate::exec::Job;
use crate::git::{Oid, Unfilled};
use crate::model::{ReportKind, Rooting, Run};
use crate::paths::{Located, Pinned};
use crate::problem::IoContext;
use crate::protect::Patterns;
use crate::store::{self, Reports};
use crate::{Problem, Result, cause, digest, text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Side {
    Base,
    Candidate,
    /// The base's tip, as `{checker}` of a config that lies in the repository.
    Checker,
}

impl Side {
    fn name(self) -> &'static str {
        match self {
            Self::Base => "base",
            Self::Candidate => "candidate",
            Self::Checker => "checker",
        }
    }
}

/// What one command left.
#[derive(Clone, Debug)]
pub(super) struct Ran {
    /// `None` if its time ran out.
    pub exit: Option<i32>,
    pub seconds: f64,
    /// The folder that it ran in, as reports spell it.
    pub root: String,
    /// The folder in the evidence that holds its `log` and `report`.
    pub evidence: PathBuf,
}

/// A command's result, or why it could not run. The outer error of a `Result<Attempt>` ends the whole call.
pub(super) type Attempt = Result<Ran>;

impl Ran {
    pub fn report(&self) -> PathBuf {
        self.evidence.join("report")
    }

    pub fn read(&self, kind: ReportKind, known: Vec<&str>) -> Result<Run> {
        // A linter names so few files that lining them up could take one for its namesake.
        let known = if kind == ReportKind::Tests { known } else { Vec::new() };
        let (draft, _) = Reports { kind: Some(kind), ..Reports::new(&[self.report()]) }.read();
        draft.finish(&Rooting { given: None, current: Some(&self.root), known })
    }

    /// Whether it ended as `other` did, and printed no line that `other` did not.
    pub fn repeats(&self, other: &Self) -> bool {
        let lines = |ran: &Self| {
            store::read(&ran.evidence.join("log"))
                .map(|log| cause::masked_lines(&text::decode(&log)).collect::<Vec<_>>())
        };
        let (Ok(own), Ok(others)) = (lines(self), lines(other)) else { return false };
        let mut unused: foldhash::HashMap<String, isize> = foldhash::HashMap::default();
        others.into_iter().for_each(|line| *unused.entry(line).or_default() += 1);
        own.into_iter().for_each(|line| *unused.entry(line).or_default() -= 1);
        self.exit == other.exit && unused.values().all(|left| *left >= 0)
    }

    pub fn log_tail(&self) -> String {
        tail(&self.evidence.join("log"))
    }
}

/// The last lines of a log, without colour or secrets.
fn tail(log: &Path) -> String {
    let mut bytes = Vec::new();
    if let Ok(mut file) = fs::File::open(log) {
        _ = file.seek(SeekFrom::End(-4096));
        _ = file.take(4096).read_to_end(&mut bytes);
    }
    let text = text::decode(&bytes);
    // The first line of a longer log is cut, perhaps through a secret.
    let lines: Vec<&str> =
        text.lines().skip(usize::from(bytes.len() == 4096)).filter(|line| !line.trim().is_empty()).collect();
    let shown = lines[lines.len().saturating_sub(12)..].iter();
    shown
        .map(|line| text::shorten(&cause::redact(&cause::plain(line)), 300).into_owned())
        .collect::<Vec<_>>()
        .join("\n")
}

pub(super) fn copy_all(from: &Path, to: &Path) -> Result<()> {
    for file in if from.exists() { store::files_under(from, usize::MAX)? } else { Vec::new() } {
        copy(&file, &file.strip_prefix(from).ok().filter(|name| *name != "").map_or(to.into(), |name| to.join(name)))?;
    }
    Ok(())
}

fn copy(from: &Path, to: &Path) -> Result<()> {
    to.parent().map_or(Ok(()), store::create_folder)?;
    fs::copy(from, to).map(drop).or_cannot("write it", to)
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
        let state = state.map_or_else(|| default_state(located), store::absolute);
        let all_evidence = state.join("evidence");
        for folder in [&all_evidence, &state.join("cache")] {
            store::write(&folder.join(".gitignore"), "*\n")?;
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
        Ok(Self {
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
        let folder = self.scratch.join(side.name()).join("repo");
        if !self.checkouts.contains_key(&side) {
            self.checkouts.insert(side, self.pinned.repo.check_out(self.commit(side), &folder)?);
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
        let exit = job.run();
        let seconds = (start.elapsed().as_secs_f64() * 1000.0).round() / 1000.0;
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
                    Problem::new(format!("setup {how}\n{}", tail(&log)).trim_end(), format!("Read {}.", log.display()))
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
        chosen.note_existing();
        if let Some(held_out) = held_out {
            copy_in(held_out, &folder)?;
        }
        let output = (gate.kind().is_some() && !gate.writes_report()).then_some(report.as_path());
        let time_limit: Duration = gate.time_limit();
        let job = Job { script: &script, folder: &folder, log: &evidence.join("log"), output, time_limit };
        let (exit, seconds) = self.timed(&format!("{} on the {}", task.label(), side.name()), &job)?;
        if let Some(held_out) = held_out {
            clear(&folder, &held_out.place)?;
        }
        let ran = Ran { exit, seconds, root: store::as_root(&folder), evidence };
        copy_all(&report, &ran.report())?;
        for (number, file) in chosen.fresh_files().iter().enumerate() {
            // The format is told from the content; the ending only lets a search of the folder find it.
            let ending = match gate.kind() {
                Some(ReportKind::Lines) => "txt",
                Some(ReportKind::Sarif) => "sarif",
                _ => "xml",
            };
            copy(
                file,
                &ran.report().join(format!("{number}-{}.{ending}", file.file_stem().unwrap_or_default().display())),
            )?;
        }
        Ok(Ok(ran))
    }
}

/// Removes what is at `place`, and any link on the way to it, which could lead the files elsewhere.
fn clear(folder: &Path, place: &Path) -> Result<()> {
    let mut path = folder.to_owned();
    for (depth, part) in (1..).zip(place) {
        path.push(part);
        match path.symlink_metadata() {
            Ok(found) if !found.is_dir() => fs::remove_file(&path).or_cannot("remove it", &path)?,
            Ok(_) if depth == place.iter().count() => fs::remove_dir_all(&path).or_cannot("remove it", &path)?,
            _ => {}
        }
    }
    Ok(())
}

fn copy_in(held_out: &HeldOut, folder: &Path) -> Result<()> {
    clear(folder, &held_out.place)?;
    held_out.files.iter().try_for_each(|(name, bytes, permissions)| {
        let target = folder.join(name);
        store::write(&target, bytes)
            .and_then(|()| fs::set_permissions(&target, permissions.clone()).or_cannot("write it", &target))
            // The file's name is as secret as its content.
            .map_err(|problem| Problem::new("cannot copy the held-out files in", problem.remedy))
    })
}

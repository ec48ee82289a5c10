//! The run of a gate on the merge base, and its cache.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::bench::{Bench, Side};
use super::checker::{Checker, fingerprint};
use super::plan::Task;
use super::ran::Ran;
use crate::model::Run;
use crate::problem::IoContext;
use crate::system::files;
use crate::{Problem, Result, compare, digest};

/// A base run that can serve as a baseline.
pub(super) struct BaseRun {
    pub ran: Ran,
    /// `None` for a gate without a report.
    pub run: Option<Run>,
    /// Whether it came from the cache.
    pub is_cached: bool,
}

/// What the cache keeps beside the log and the report.
#[derive(Serialize, Deserialize)]
struct Receipt {
    exit: i32,
    root: String,
    report: String,
}

/// All that the run depends on. `{base}` and `{candidate}` make the commit matter, and not only its tree.
fn key(bench: &Bench<'_>, checker: &Checker, task: &Task<'_>) -> Result<String> {
    let (commit, setup) = (bench.pinned.span.merge_bases[0], &bench.located.config.setup);
    let definition = format!("{setup:?} {:?}", task.gate);
    let names_commit = definition.contains("{base}") || definition.contains("{candidate}");
    let content = if names_commit { commit } else { bench.pinned.repo.tree_id(commit)? }.to_string();
    let used = checker.digests.other.values().filter(|_| definition.contains("{checker}")).map(String::as_str);
    let system = [env!("CARGO_PKG_VERSION"), std::env::consts::OS, std::env::consts::ARCH];
    Ok(digest::of_parts([content.as_str(), &task.folder, &definition].into_iter().chain(system).chain(used)))
}

/// The base's run, or why it excuses nothing; `None` if the gate has none.
pub(super) fn obtain(bench: &mut Bench<'_>, checker: &Checker, task: &Task<'_>) -> Result<Option<Result<BaseRun>>> {
    if !task.gate.runs_on_base() || !task.is_on_base {
        return Ok(None);
    }
    let (entry, evidence) =
        (bench.state.join("cache").join(key(bench, checker, task)?), bench.evidence_of(Side::Base, task));
    let receipt = files::read_if_there(&entry.join("receipt.json"))?
        .and_then(|bytes| serde_json::from_slice::<Receipt>(&bytes).ok());
    if let Some(receipt) = receipt.filter(|receipt| fingerprint(&entry.join("report")).as_ref() == Ok(&receipt.report))
    {
        files::copy_all(&entry, &evidence)?;
        if let Ok(base) = examine(
            Ran { exit: Some(receipt.exit), seconds: 0.0, root: receipt.root, evidence: evidence.clone() },
            checker,
            task,
        ) {
            let step = format!("{} on the base", task.label());
            bench.progress.begin(&step);
            bench.progress.end(&step, "cached");
            return Ok(Some(Ok(BaseRun { is_cached: true, ..base })));
        }
        _ = std::fs::remove_dir_all(&evidence);
    }
    _ = entry.join("receipt.json").exists().then(|| std::fs::remove_dir_all(&entry));
    let base = bench.run(Side::Base, task, None)?.and_then(|ran| examine(ran, checker, task));
    if let Ok(BaseRun { ran: ran @ Ran { exit: Some(exit), .. }, .. }) = &base {
        let cache = bench.state.join("cache");
        let staged = tempfile::Builder::new().prefix("new-").tempdir_in(&cache).or_cannot("write in it", &cache)?;
        files::copy_all(&ran.evidence, staged.path())?;
        let receipt = Receipt { exit: *exit, root: ran.root.clone(), report: fingerprint(&ran.report())? };
        files::write(&staged.path().join("receipt.json"), serde_json::to_vec(&receipt).unwrap_or_default())?;
        // If another call got there first, its entry serves as well.
        _ = std::fs::rename(staged.path(), &entry);
    }
    Ok(Some(base))
}

fn examine(ran: Ran, checker: &Checker, task: &Task<'_>) -> Result<BaseRun> {
    let read_log = || format!("Read {}.", ran.evidence.join("log").display());
    let exit = ran.exit.ok_or_else(|| Problem::new("it timed out", read_log()))?;
    let expectations = checker.expectations(task);
    let run = task
        .gate
        .kind()
        .map(|kind| ran.read(kind, expectations.map(|known| known.suites()).unwrap_or_default()))
        .transpose()?;
    let unfit = match &run {
        Some(run) => compare::unfit_as_base(run, Some(exit), expectations.and_then(|known| known.ledger.runner_exit)),
        None => (!(0..compare::FIRST_ABNORMAL_EXIT).contains(&exit))
            .then(|| Problem::new(format!("it could not run (exit code {exit})"), "")),
    };
    match unfit {
        Some(problem) => Err(Problem::new(ran.with_log_tail(&problem.cause), read_log())),
        None => Ok(BaseRun { ran, run, is_cached: false }),
    }
}

/// The cache's entries as they were before the candidate's code ran. A forged one would excuse later failures.
pub(super) struct Watch(Vec<(PathBuf, Option<Vec<u8>>)>);

impl Watch {
    /// A receipt holds the digest of its report, so it is enough to watch the receipts.
    pub fn new(bench: &Bench<'_>) -> Result<Self> {
        let cache = bench.state.join("cache");
        let entries = std::fs::read_dir(&cache).or_cannot("read it", &cache)?.flatten();
        let entries = entries.filter(|entry| entry.file_name().len() == 64).map(|entry| entry.path());
        entries
            .map(|entry| Ok((entry.clone(), files::read_if_there(&entry.join("receipt.json"))?)))
            .collect::<Result<_>>()
            .map(Self)
    }

    /// Removes the entries that were rewritten, and returns them. One that was only deleted does no harm.
    pub fn discard_changed(self) -> Result<Vec<PathBuf>> {
        let mut changed = Vec::new();
        for (entry, before) in self.0 {
            if files::read_if_there(&entry.join("receipt.json"))?.is_some_and(|now| Some(now) != before) {
                std::fs::remove_dir_all(&entry).or_cannot("remove it", &entry)?;
                changed.push(entry);
            }
        }
        Ok(changed)
    }
}

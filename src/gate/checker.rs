//! The checker's files: loaded before anything runs, and looked at again afterwards.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use jiff::civil::Date;

use super::held_out::HeldOut;
use super::plan::{Step, Task};
use crate::formats::config::checker_paths;
use crate::formats::ledger::Expectations;
use crate::formats::record::Digests;
use crate::model::LedgerSource;
use crate::paths::{Located, Pinned};
use crate::problem::IoContext;
use crate::system::files;
use crate::system::ledger_files::LedgerFiles;
use crate::{Problem, Result, check, digest};

pub(super) struct LoadedLedger {
    pub files: LedgerFiles,
    pub found: Option<(Expectations, LedgerSource)>,
}

#[derive(Default)]
pub(super) struct Checker {
    pub digests: Digests,
    pub today: Date,
    ledgers: BTreeMap<String, LoadedLedger>,
    held_out: BTreeMap<String, HeldOut>,
    watched: BTreeMap<PathBuf, String>,
}

fn for_task(path: &str, task: &Task<'_>) -> String {
    path.replace("{dir}", task.dir())
}

/// The files at or under `path`, each with its name there. Python's caches come and go by themselves.
fn files_of(path: &Path) -> Result<Vec<(PathBuf, PathBuf)>> {
    let files = if path.exists() { files::files_under(path, usize::MAX)? } else { Vec::new() };
    let named = files.into_iter().map(|file| (file.strip_prefix(path).unwrap_or(&file).to_owned(), file));
    Ok(named.filter(|(name, _)| !name.iter().any(|part| part == "__pycache__" || part == ".pytest_cache")).collect())
}

/// One digest of the names and content of all that is at `path`.
pub(super) fn fingerprint(path: &Path) -> Result<String> {
    let mut parts = Vec::new();
    for (name, file) in files_of(path)? {
        parts.extend([name.to_string_lossy().replace('\\', "/"), digest::of(files::read(&file)?)]);
    }
    Ok(digest::of_parts(parts))
}

/// The base's ledger, and the entries of the merge base's: an open branch lacks the fixes that pruned them.
fn from_base(pinned: &Pinned, files: &LedgerFiles) -> Result<(Option<Expectations>, String)> {
    let (mut latest, source) = check::read_from(&pinned.repo, pinned.span.base, files)?;
    if let Some(latest) = latest.as_mut().filter(|_| pinned.span.origin() != pinned.span.base)
        && let Ok((Some(earlier), _)) = check::read_from(&pinned.repo, pinned.span.origin(), files)
    {
        latest.ledger = latest.ledger.with_entries([latest.ledger.entries(), earlier.ledger.entries()].concat());
        latest.roster = earlier.roster;
    }
    Ok((latest, source))
}

impl Checker {
    /// Skipped gates count too, so that the digests do not depend on what the candidate touched.
    pub fn load(pinned: &Pinned, located: &Located, tasks: &[Task<'_>], today: Date) -> Result<Self> {
        let mut checker = Self { today, ..Self::default() };
        checker.digests.config = Some(located.digest.clone());
        checker.watch(&located.path)?;
        for task in tasks {
            if let Some(name) = task
                .gate
                .ledger
                .as_ref()
                .map(|path| for_task(path, task))
                .filter(|name| !checker.ledgers.contains_key(name))
            {
                checker.load_ledger(pinned, LedgerFiles::new(&files::absolute(&located.folder().join(&name))), name)?;
            }
            if let Some(name) = task
                .gate
                .held_out
                .as_ref()
                .map(|path| for_task(path, task))
                .filter(|name| !checker.held_out.contains_key(name))
            {
                checker.load_held_out(
                    pinned,
                    &files::absolute(&located.folder().join(&name)),
                    name,
                    task.step == Step::Run,
                )?;
            }
            let commands = located.config.setup.iter().chain(&task.gate.setup).chain([&task.gate.run]);
            for name in commands.flat_map(|command| checker_paths(command)).map(|path| for_task(&path, task)) {
                let path = files::absolute(&located.folder().join(&name));
                let digest = match pinned.holds(&path).filter(|inside| !inside.is_empty()) {
                    Some(inside) => {
                        pinned.repo.version_at(pinned.span.base, &inside)?.map(|version| digest::of(version.id))
                    }
                    // A folder, or a file that is not there yet, may be where the command writes.
                    None => path.is_file().then(|| checker.watch(&path)).transpose()?,
                };
                checker.digests.other.extend(digest.map(|digest| (name, digest)));
            }
        }
        Ok(checker)
    }

    fn watch(&mut self, path: &Path) -> Result<String> {
        if !self.watched.contains_key(path) {
            self.watched.insert(path.into(), fingerprint(path)?);
        }
        Ok(self.watched[path].clone())
    }

    fn load_ledger(&mut self, pinned: &Pinned, files: LedgerFiles, name: String) -> Result<()> {
        self.watch(&files.ledger)?;
        self.watch(&files.roster)?;
        let (found, source) = match pinned.holds(&files.ledger) {
            Some(_) => from_base(pinned, &files)?,
            None => (files.load_if_there()?, files.ledger.display().to_string()),
        };
        let found = found.map(|found| (LedgerSource { source, sha256: found.digest.clone() }, found));
        self.digests.ledgers.extend(found.as_ref().map(|(source, _)| (name.clone(), source.sha256.clone())));
        self.ledgers.insert(name, LoadedLedger { files, found: found.map(|(source, found)| (found, source)) });
        Ok(())
    }

    fn load_held_out(&mut self, pinned: &Pinned, path: &Path, name: String, is_needed: bool) -> Result<()> {
        // The names of these files are as secret as their content.
        let unreadable =
            |problem: Problem| Problem::new("a held-out file cannot be read", problem.remedy).at(path.display());
        let found = files_of(path).map_err(unreadable)?;
        let is_readable = |file: &Path| {
            pinned.holds(file).is_some() || file.canonicalize().is_ok_and(|real| pinned.holds(&real).is_some())
        };
        if is_readable(path) || found.iter().any(|(_, file)| file.is_symlink() && is_readable(file)) {
            let cause = "held-out files lie in the repository under test, where the author can read them";
            return Err(Problem::new(
                cause,
                "Move them, with the config, to a folder or repository of the checker's own.",
            )
            .at(path.display()));
        }
        if found.is_empty() {
            let problem =
                Problem::new("there are no held-out files", "Check `held_out`: it is a path from the config's folder.");
            return if is_needed { Err(problem.at(path.display())) } else { Ok(()) };
        }
        let digest = self.watch(path).map_err(unreadable)?;
        self.digests.held_out.insert(name.clone(), digest);
        let is_plain = Path::new(&name).components().all(|part| matches!(part, std::path::Component::Normal(_)));
        let place = if is_plain { PathBuf::from(&name) } else { path.file_name().unwrap_or_default().into() };
        let load = |(name, file): (PathBuf, PathBuf)| {
            let target = if name == Path::new("") { place.clone() } else { place.join(name) };
            Ok((target, files::read(&file)?, file.metadata().or_cannot("read it", &file)?.permissions()))
        };
        let files = found.into_iter().map(load).collect::<Result<_>>().map_err(unreadable)?;
        self.held_out.insert(name, HeldOut { place, files });
        Ok(())
    }

    pub fn ledger(&self, task: &Task<'_>) -> Option<&LoadedLedger> {
        self.ledgers.get(&for_task(task.gate.ledger.as_ref()?, task))
    }

    pub fn expectations(&self, task: &Task<'_>) -> Option<&Expectations> {
        self.ledger(task)?.found.as_ref().map(|(expectations, _)| expectations)
    }

    pub fn held_out(&self, task: &Task<'_>) -> Option<&HeldOut> {
        self.held_out.get(&for_task(task.gate.held_out.as_ref()?, task))
    }

    /// The files that are no longer as they were loaded.
    pub fn changed_files(&self) -> impl Iterator<Item = &Path> {
        self.watched
            .iter()
            .filter(|(path, before)| fingerprint(path).as_ref() != Ok(before))
            .map(|(path, _)| path.as_path())
    }
}

//! The checker's files: loaded before anything runs, and looked at again afterwards.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::changeset::Changeset;
use super::config::TrustedConfig;
pub use super::held_out::HeldOut;
use super::held_out::lasting_files;
use super::trust::{Place, TrustedLedger, tampering};
use crate::formats::config::checker_paths;
use crate::formats::record::Digests;
use crate::model::Finding;
use crate::plan::{Step, Task};
use crate::system::files;
use crate::system::ledger_files::LedgerFiles;
use crate::{Problem, Result, digest};

/// One digest of the names and content of all that is at `path`.
pub fn fingerprint(path: &Path) -> Result<String> {
    let mut parts = Vec::new();
    for (name, file) in lasting_files(path)? {
        parts.extend([name.to_string_lossy().replace('\\', "/"), digest::of(files::read(&file)?)]);
    }
    Ok(digest::of_parts(parts))
}

/// Files that must not change while the candidate's code runs.
#[derive(Default)]
pub struct Watch(BTreeMap<PathBuf, String>);

impl Watch {
    /// Notes what is at `path`, and gives its digest.
    pub fn add(&mut self, path: &Path) -> Result<String> {
        if !self.0.contains_key(path) {
            self.0.insert(path.into(), fingerprint(path)?);
        }
        Ok(self.0[path].clone())
    }

    /// A finding for each that is no longer as it was.
    pub fn findings(&self) -> Vec<Finding> {
        let changed = self.0.iter().filter(|(path, before)| fingerprint(path).as_ref() != Ok(before));
        changed.map(|(path, _)| tampering(path)).collect()
    }
}

/// Ledgers and held-out files are kept by their names in the config.
#[derive(Default)]
pub struct Checker {
    pub digests: Digests,
    pub watch: Watch,
    ledgers: BTreeMap<String, Option<TrustedLedger>>,
    held_out: BTreeMap<String, HeldOut>,
}

impl Checker {
    /// Skipped gates count too, so that the digests do not depend on what the candidate touched.
    pub fn load(changeset: &Changeset, config: &TrustedConfig, tasks: &[Task<'_>]) -> Result<Self> {
        let mut checker = Self::default();
        checker.digests.config = Some(config.digest.clone());
        checker.watch.add(&config.path)?;
        for task in tasks {
            if let Some(name) = &task.gate.ledger {
                checker.load_ledger(changeset, config, task.path(name))?;
            }
            if let Some(name) = &task.gate.held_out {
                checker.load_held_out(changeset, config, task.path(name), task.step)?;
            }
            for name in config.config.commands_of(task.gate).flat_map(checker_paths) {
                checker.note_script(changeset, config, task.path(&name))?;
            }
        }
        Ok(checker)
    }

    fn load_ledger(&mut self, changeset: &Changeset, config: &TrustedConfig, name: String) -> Result<()> {
        if self.ledgers.contains_key(&name) {
            return Ok(());
        }
        let files = LedgerFiles::new(&config.resolve(&name));
        self.watch.add(&files.ledger)?;
        self.watch.add(&files.roster)?;
        let place = match changeset.holds(&files.ledger) {
            Some(_) => Place::MergeBase(&changeset.repo, &changeset.span),
            None => Place::Disk,
        };
        let ledger = TrustedLedger::load_with_later_entries(&files, place)?;
        if let Some(ledger) = &ledger {
            self.digests.ledgers.insert(name.clone(), ledger.source.sha256.clone());
        }
        self.ledgers.insert(name, ledger);
        Ok(())
    }

    fn load_held_out(&mut self, changeset: &Changeset, config: &TrustedConfig, name: String, step: Step) -> Result<()> {
        if self.held_out.contains_key(&name) {
            return Ok(());
        }
        let path = config.resolve(&name);
        match HeldOut::load(changeset, &path, &name)? {
            Some(held_out) => {
                self.digests.held_out.insert(name.clone(), self.watch.add(&path)?);
                self.held_out.insert(name, held_out);
                Ok(())
            }
            None if step == Step::Run => {
                let remedy = "Check `held_out`: it is a path from the config's folder.";
                Err(Problem::new("there are no held-out files", remedy).at(path.display()))
            }
            None => Ok(()),
        }
    }

    /// A folder, or a file that is not there yet, may be where the command writes, and is not watched.
    fn note_script(&mut self, changeset: &Changeset, config: &TrustedConfig, name: String) -> Result<()> {
        let path = config.resolve(&name);
        if let Some(inside) = changeset.holds(&path).filter(|inside| !inside.is_empty()) {
            if let Some(version) = changeset.repo.version_at(changeset.span.base, &inside)? {
                self.digests.other.insert(name, digest::of(version.id));
            }
        } else if files::is_file(&path) {
            self.digests.other.insert(name, self.watch.add(&path)?);
        }
        Ok(())
    }

    pub fn ledger(&self, task: &Task<'_>) -> Option<&TrustedLedger> {
        self.ledgers.get(&task.path(task.gate.ledger.as_ref()?))?.as_ref()
    }

    pub fn held_out(&self, task: &Task<'_>) -> Option<&HeldOut> {
        self.held_out.get(&task.path(task.gate.held_out.as_ref()?))
    }
}

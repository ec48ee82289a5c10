//! Runs of a gate, kept by the tree that they ran on. Today's candidate is tomorrow's base.

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::checker::fingerprint;
use super::execution::Execution;
use super::state::{DAY, UNFINISHED};
use crate::reruns::Lessons;
use crate::system::process::Ending;
use crate::system::{clock, files};
use crate::{Result, digest};

const RECEIPT: &str = "receipt.json";

/// What the cache keeps beside the log and the report.
#[derive(Serialize, Deserialize)]
struct Receipt {
    exit: i32,
    root: String,
    time: Timestamp,
    has_failure: bool,
    lessons: Lessons,
}

#[derive(Serialize, Deserialize)]
struct SealedReceipt {
    receipt: Receipt,
    /// A digest of the receipt, the log and the report.
    seal: String,
}

impl Receipt {
    fn seal(&self, folder: &Path) -> Result<String> {
        let own = serde_json::to_string(self).unwrap_or_default();
        Ok(digest::of_parts([own, fingerprint(&folder.join("log"))?, fingerprint(&folder.join("report"))?]))
    }
}

/// The place of one run in the cache. Anyone may delete it at any time, so no failure here stops a gate.
pub struct CacheEntry {
    folder: PathBuf,
}

impl CacheEntry {
    /// `key` is all that the run depends on.
    pub fn new(cache: &Path, key: &[String]) -> Self {
        Self { folder: cache.join(digest::of_parts(key)) }
    }

    /// Copies the run into `evidence`, if it is there, whole and recent enough.
    pub fn fetch(&self, evidence: &Path) -> Option<(Execution, Lessons)> {
        let fetched = self.copy_out(evidence);
        if let Err(why) = &fetched {
            tracing::debug!("cache: the base runs, since {why}");
            _ = files::remove(evidence);
        }
        fetched.ok()
    }

    fn copy_out(&self, evidence: &Path) -> std::result::Result<(Execution, Lessons), &'static str> {
        const DAMAGED: &str = "its cached run is damaged";
        if !files::exists(&self.folder) {
            return Err("no run of its tree is cached for this gate and these credential variables");
        }
        // The copy is what gets checked and read, so that the entry may change meanwhile.
        files::copy_all(&self.folder, evidence).map_err(|_| DAMAGED)?;
        let bytes = files::read(&evidence.join(RECEIPT)).map_err(|_| DAMAGED)?;
        let SealedReceipt { receipt, seal } = serde_json::from_slice(&bytes).map_err(|_| DAMAGED)?;
        if receipt.seal(evidence) != Ok(seal) {
            return Err(DAMAGED);
        }
        if receipt.has_failure && clock::now().duration_since(receipt.time).unsigned_abs() > DAY {
            return Err("its cached run has failures, and is over a day old");
        }
        let ending = Ending::Exited(receipt.exit);
        Ok((Execution { ending, seconds: 0.0, root: receipt.root, evidence: evidence.into() }, receipt.lessons))
    }

    /// Keeps a run that is fit to be a base, in place of any earlier one.
    pub fn store(&self, execution: &Execution, has_failure: bool, lessons: &Lessons) {
        let Ending::Exited(exit) = execution.ending else { return };
        let receipt =
            Receipt { exit, root: execution.root.clone(), time: clock::now(), has_failure, lessons: lessons.clone() };
        if let Err(problem) = self.write(execution, receipt) {
            tracing::debug!("cache: the run is not kept: {}", problem.cause);
        }
    }

    fn write(&self, execution: &Execution, receipt: Receipt) -> Result<()> {
        let staged = files::temporary_folder(self.folder.parent().unwrap_or(&self.folder), UNFINISHED)?;
        files::copy_all(&execution.log(), &staged.path().join("log"))?;
        files::copy_all(&execution.report(), &staged.path().join("report"))?;
        let sealed = SealedReceipt { seal: receipt.seal(staged.path())?, receipt };
        files::write(&staged.path().join(RECEIPT), serde_json::to_vec(&sealed).unwrap_or_default())?;
        self.discard();
        files::rename(staged.path(), &self.folder)
    }

    pub fn discard(&self) {
        _ = files::remove(&self.folder);
    }
}

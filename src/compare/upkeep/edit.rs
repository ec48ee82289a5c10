//! What a `ledger` command changes.

use crate::Result;
use crate::compare::soundness::{self, UsualExit};
use crate::formats::ledger::{Entry, Ledger};
use crate::model::{Finding, Run};

/// A ledger after a command, and how it differs.
#[derive(Clone, Debug, Default)]
pub struct Edit {
    /// The new ledger.
    pub ledger: Ledger,
    /// The new roster, if the command writes one.
    pub roster: Option<Run>,
    /// Entries that are new, or replace one.
    pub added: Vec<Entry>,
    /// How many of those replace one.
    pub replaced: usize,
    /// Entries that are gone.
    pub removed: Vec<Entry>,
    /// How many entries `prune` moved to the newest rules.
    pub migrated: usize,
    /// What `prune` saw: renames, and tests that are missing or fail.
    pub findings: Vec<Finding>,
    /// Whether `prune` forgot the tests that are missing.
    pub dropped_missing: bool,
    /// How many tests the roster gains.
    pub newly_guarded: usize,
    /// What the user should know, though it changes nothing.
    pub warnings: Vec<String>,
}

/// No ledger is changed by a run that could not be judged.
pub(super) fn require_sound(run: &Run, runner_exit: Option<i32>, usual: UsualExit) -> Result<()> {
    soundness::doubts(run, runner_exit, usual).into_iter().next().map_or(Ok(()), Err)
}

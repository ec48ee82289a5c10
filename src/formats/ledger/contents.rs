//! A ledger: its settings and its entries.

use serde::{Deserialize, Serialize};

use super::entry::{Entry, Rules, Terms};
use crate::model::{ReportKind, Run};

/// Whether a ledger has a roster beside it. From the loosest to the strictest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RosterUse {
    /// It never has one.
    #[default]
    None,
    /// It was imported, and gets one at its first `prune`.
    Pending,
    /// It has one, and `check` needs it or a baseline.
    Required,
}

/// The known failures of one environment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ledger {
    /// The kind of report that it judges.
    pub kind: ReportKind,
    /// Whether it has a roster.
    pub roster: RosterUse,
    /// The code with which the runner exits when tests fail. It is 0 for one that is told to ignore them.
    pub runner_exit: Option<i32>,
    /// How many more failures the report's headers may count than it shows, if that is known.
    pub unlisted_failures: Option<usize>,
    /// Whether the linter fails on warnings, so that they are failures too.
    pub warnings_fail: bool,
    /// The newest rules that it may use. A file of version 1 stays one until something is recorded in it.
    pub(crate) rules: Rules,
    /// Whether it was made from a run of the base, and was never a file.
    pub(crate) is_of_base: bool,
    pub(super) entries: Vec<Entry>,
}

impl Default for Ledger {
    fn default() -> Self {
        Self::new(ReportKind::default(), RosterUse::default())
    }
}

impl Ledger {
    /// An empty ledger.
    pub fn new(kind: ReportKind, roster: RosterUse) -> Self {
        Self {
            kind,
            roster,
            runner_exit: None,
            unlisted_failures: None,
            warnings_fail: false,
            rules: Rules::NEWEST,
            is_of_base: false,
            entries: Vec::new(),
        }
    }

    /// A ledger without a roster that tolerates exactly the failures of `run`.
    pub fn tolerating(run: &Run, terms: &Terms) -> Self {
        let failures = run.tests().zip(run.occurrences()).filter(|(test, _)| test.outcome.failed());
        let unlisted_failures = Some(run.remarks.unlisted_failures);
        let empty = Self { unlisted_failures, ..Self::new(run.kind, RosterUse::None) };
        empty.with_entries(failures.map(|(test, nth)| Entry::new(&test, nth, terms)).collect())
    }

    /// The entries, sorted by suite and name.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// This ledger's settings with other entries. Of two for one test, the earlier stays.
    #[must_use]
    pub fn with_entries(&self, mut entries: Vec<Entry>) -> Self {
        entries.sort_by(|a, b| a.key().cmp(&b.key()));
        entries.dedup_by(|a, b| a.key() == b.key());
        let rules = entries.iter().map(|entry| entry.cause_rules).fold(self.rules, Rules::max);
        Self { entries, rules, ..*self }
    }
}

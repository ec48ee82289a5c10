//! The ledger (which tests may fail, how and why) and the roster (which tests ran on the base).
//!
//! `format` and `roster` turn them into text and back; `import` reads a team's plain list.

mod format;
mod import;
mod roster;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

pub(crate) use format::{is_ledger, kind_of};
pub(crate) use import::listed_lines;
pub use import::parse_list;
pub use roster::Roster;

use crate::model::{Fault, Outcome, ReportKind, Run, Test, full_name};
use crate::{cause, digest};

fn is_false(flag: &bool) -> bool {
    !flag
}

/// One known failure.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    /// The file or class.
    pub suite: String,
    /// The full name; usually empty for an error of the whole suite.
    pub test: String,
    /// The end of the name, where that is not all of it. Renames are found by it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// Which of several tests of this name it is, from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub nth: Option<u32>,
    /// Whether the suite itself fails: it does not load, or a hook throws.
    #[serde(default, skip_serializing_if = "is_false")]
    pub whole_suite: bool,
    /// The masked cause of each error.
    pub cause: Vec<String>,
    /// Whether it may fail in any way.
    #[serde(default, skip_serializing_if = "is_false")]
    pub any_cause: bool,
    /// Whether it may also pass.
    #[serde(default, skip_serializing_if = "is_false")]
    pub flaky: bool,
    /// Why it is tolerated.
    pub reason: String,
    /// Who answers for it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub owner: Option<String>,
    /// The day on which it was recorded.
    pub added: Date,
    /// The last day before `ledger verify` fails on it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expires: Option<Date>,
}

/// The terms on which new entries are tolerated.
#[derive(Clone, Debug, Default)]
pub struct Terms {
    /// Why.
    pub reason: String,
    /// Who answers for them.
    pub owner: Option<String>,
    /// Today.
    pub added: Date,
    /// Their last day.
    pub expires: Option<Date>,
    /// Whether they may also pass.
    pub flaky: bool,
    /// Whether they may fail in any way.
    pub any_cause: bool,
}

impl Terms {
    /// For failures that are tolerated only because a run of the base shows them.
    pub(crate) fn as_on_base() -> Self {
        Self { reason: "as on the base".into(), ..Self::default() }
    }
}

impl Entry {
    pub(crate) fn new(test: &Test<'_>, nth: Option<u32>, terms: &Terms) -> Self {
        let causes = test.faults().iter().map(|fault| fault.cause.clone()).filter(|cause| !cause.is_empty());
        Self {
            suite: test.suite.into(),
            test: test.name.into(),
            title: (test.title != test.name).then(|| test.title.into()),
            nth,
            whole_suite: test.outcome == Outcome::Broken,
            cause: causes.collect(),
            any_cause: terms.any_cause,
            flaky: terms.flaky,
            reason: terms.reason.clone(),
            owner: terms.owner.clone(),
            added: terms.added,
            expires: terms.expires,
        }
    }

    /// The same entry for a test that was renamed or moved.
    pub(crate) fn moved_to(&self, test: &Test<'_>, nth: Option<u32>) -> Self {
        let title = (test.title != test.name).then(|| test.title.into());
        Self { suite: test.suite.into(), test: test.name.into(), title, nth, ..self.clone() }
    }

    /// `suite > test`.
    pub fn name(&self) -> String {
        full_name(&self.suite, &self.test)
    }

    /// The entry as a failing test without errors.
    pub(crate) fn as_test(&self) -> Test<'_> {
        let outcome = if self.whole_suite { Outcome::Broken } else { Outcome::Failed };
        let title = self.title.as_deref().unwrap_or(&self.test);
        Test { suite: &self.suite, name: &self.test, title, outcome, failure: None }
    }

    /// Entries are sorted by this, and no two share it.
    pub(crate) fn key(&self) -> (&str, &str, bool, u32) {
        (&self.suite, &self.test, self.whole_suite, self.nth.unwrap_or(1))
    }

    /// Whether every error is one that the entry expects. Each recorded cause excuses one error.
    pub fn accepts(&self, faults: &[Fault]) -> bool {
        let observed = || faults.iter().map(|fault| &fault.cause).filter(|cause| !cause.is_empty());
        if self.any_cause || observed().eq(&self.cause) {
            return true;
        }
        let mut unused: foldhash::HashMap<String, usize> = foldhash::HashMap::default();
        for recorded in &self.cause {
            *unused.entry(cause::fingerprint(recorded)).or_default() += 1;
        }
        observed().all(|seen| {
            unused.get_mut(&cause::fingerprint(seen)).filter(|left| **left > 0).map(|left| *left -= 1).is_some()
        })
    }

    /// Whether `today` is past the entry's last day.
    pub fn is_expired(&self, today: Date) -> bool {
        self.expires.is_some_and(|last| last < today)
    }
}

/// Whether a ledger has a roster beside it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RosterUse {
    /// It has one, and `check` needs it or a baseline.
    Required,
    /// It was imported, and gets one at its first `prune`.
    Pending,
    /// It never has one.
    #[default]
    None,
}

/// The known failures of one environment.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ledger {
    /// The kind of report that it judges.
    pub kind: ReportKind,
    /// Whether it has a roster.
    pub roster: RosterUse,
    /// The code with which the runner exits when tests fail.
    pub runner_exit: Option<i32>,
    entries: Vec<Entry>,
}

impl Ledger {
    /// An empty ledger.
    pub fn new(kind: ReportKind, roster: RosterUse) -> Self {
        Self { kind, roster, ..Self::default() }
    }

    /// A ledger without a roster that tolerates exactly the failures of `run`.
    pub fn tolerating(run: &Run, terms: &Terms) -> Self {
        let failures = run.tests().zip(run.occurrences()).filter(|(test, _)| test.outcome.failed());
        Self::new(run.kind, RosterUse::None)
            .with_entries(failures.map(|(test, nth)| Entry::new(&test, nth, terms)).collect())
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
        Self { entries, ..*self }
    }
}

/// A ledger with its roster, as read from one place.
#[derive(Clone, Debug, Default)]
pub struct Expectations {
    /// The known failures.
    pub ledger: Ledger,
    /// The tests that ran on the base.
    pub roster: Option<Roster>,
    /// One digest of both, which no line ending or order of lines changes.
    pub digest: String,
}

impl Expectations {
    /// Reads the contents of both files. Problems open with the matching name.
    ///
    /// # Errors
    /// When either file is damaged, or of a newer format.
    pub fn parse(ledger: (&str, &[u8]), roster: Option<(&str, Vec<u8>)>) -> crate::Result<Self> {
        let (parsed, checksums) = format::parse(ledger.1).map_err(|problem| problem.at(ledger.0))?;
        let roster = roster.filter(|_| parsed.roster != RosterUse::None);
        let roster =
            roster.map(|(name, bytes)| Roster::parse(bytes).map_err(|problem| problem.at(name))).transpose()?;
        let digest = digest::of_parts([checksums.as_str(), roster.as_ref().map_or("", Roster::checksum)]);
        Ok(Self { ledger: parsed, roster, digest })
    }

    /// The suites that a report should line up with.
    pub fn suites(&self) -> Vec<&str> {
        let listed = self.roster.iter().flat_map(|roster| roster.run().suite_names());
        listed.chain(self.ledger.entries.iter().map(|entry| entry.suite.as_str())).collect()
    }
}

#[cfg(test)]
mod tests;

//! One known failure.

use std::ops::Not;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::cause::v2::Signature;
use crate::model::{Outcome, Test, full_name};

/// The version of the rules by which causes were made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "u64", into = "u64")]
pub enum Rules {
    /// An entry that names no version has this one.
    #[default]
    V1 = 1,
    V2 = 2,
}

impl Rules {
    pub const NEWEST: Self = Self::V2;

    fn is_first(&self) -> bool {
        *self == Self::V1
    }
}

impl From<Rules> for u64 {
    fn from(rules: Rules) -> Self {
        rules as u64
    }
}

impl TryFrom<u64> for Rules {
    type Error = &'static str;

    fn try_from(number: u64) -> Result<Self, Self::Error> {
        [Self::V1, Self::V2].into_iter().find(|rules| *rules as u64 == number).ok_or("no such version")
    }
}

/// One known failure. Its checksum covers the fields in this order, so a new one must be left out by default.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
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
    /// Where its report lies, if those tests are in different reports.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub package: Option<String>,
    /// Whether the suite itself fails: it does not load, or a hook throws.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub whole_suite: bool,
    /// The masked cause of each error.
    pub cause: Vec<String>,
    /// The plain numbers of each error.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<String>,
    /// A digest of the rest of each error's text.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub wording: Vec<String>,
    /// How many statements or assertions of the test had passed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub progress: Option<u32>,
    /// The rules that `cause` was made by.
    #[serde(default, skip_serializing_if = "Rules::is_first")]
    pub cause_rules: Rules,
    /// After `prune` moved it to newer rules: a digest of each cause that it had. A failure must match both.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub old_cause: Vec<String>,
    /// Causes by version 1 of the rules that a flaky entry accepts beside its own.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_old_cause: Vec<String>,
    /// Whether it may fail in any way.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub any_cause: bool,
    /// Whether it may also pass.
    #[serde(default, skip_serializing_if = "Not::not")]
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
        let mut entry = Self {
            whole_suite: test.outcome == Outcome::Broken,
            any_cause: terms.any_cause,
            flaky: terms.flaky,
            reason: terms.reason.clone(),
            owner: terms.owner.clone(),
            added: terms.added,
            expires: terms.expires,
            ..Self::default()
        };
        entry.record(test);
        entry.moved_to(test, nth)
    }

    /// Takes the causes of a failing test, by the newest rules.
    pub(crate) fn record(&mut self, test: &Test<'_>) {
        let signatures = test.faults().iter().map(|fault| fault.signature.clone());
        self.set_signatures(signatures.filter(|signature| !signature.cause.is_empty()).collect());
        let is_steady = !self.flaky && !self.any_cause;
        self.progress = if is_steady { test.failure.and_then(|failure| failure.progress) } else { None };
    }

    /// A flaky failure varies by nature, so only its causes are kept.
    pub(crate) fn set_signatures(&mut self, signatures: Vec<Signature>) {
        let column = |field: fn(&Signature) -> &String| {
            let is_needed = !self.flaky && !self.any_cause && signatures.iter().any(|one| !field(one).is_empty());
            if is_needed { signatures.iter().map(field).cloned().collect() } else { Vec::new() }
        };
        self.values = column(|signature| &signature.values);
        self.wording = column(|signature| &signature.wording);
        self.cause = signatures.into_iter().map(|signature| signature.cause).collect();
        self.cause_rules = Rules::NEWEST;
    }

    /// What it keeps of each error, if its rules are the newest.
    pub(crate) fn signatures(&self) -> Vec<Signature> {
        let signature = |(place, cause): (usize, &String)| Signature {
            cause: cause.clone(),
            values: self.values.get(place).cloned().unwrap_or_default(),
            wording: self.wording.get(place).cloned().unwrap_or_default(),
        };
        self.cause.iter().enumerate().map(signature).collect()
    }

    /// The same entry for a test that was renamed or moved.
    #[must_use]
    pub(crate) fn moved_to(self, test: &Test<'_>, nth: Option<u32>) -> Self {
        let title = if test.title == test.name { None } else { Some(test.title.into()) };
        let package = test.package.map(String::from);
        Self { suite: test.suite.into(), test: test.name.into(), title, nth, package, ..self }
    }

    /// `suite > test`.
    pub fn name(&self) -> String {
        full_name(&self.suite, &self.test)
    }

    /// The entry as a failing test without errors.
    pub(crate) fn as_test(&self) -> Test<'_> {
        Test {
            suite: &self.suite,
            name: &self.test,
            title: self.title.as_deref().unwrap_or(&self.test),
            package: self.package.as_deref(),
            outcome: if self.whole_suite { Outcome::Broken } else { Outcome::Failed },
            failure: None,
        }
    }

    /// Entries are sorted by this, and no two share it.
    pub(crate) fn key(&self) -> (&str, &str, bool, u32) {
        (&self.suite, &self.test, self.whole_suite, self.place())
    }

    /// Its place among the tests of its name, from 1.
    pub(crate) fn place(&self) -> u32 {
        self.nth.unwrap_or(1)
    }

    /// Whether `today` is past the entry's last day.
    pub fn is_expired(&self, today: Date) -> bool {
        self.expires.is_some_and(|last| last < today)
    }
}

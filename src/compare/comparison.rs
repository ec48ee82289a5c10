//! What goes into a comparison, and what comes of it.

use super::expected::Expectation;
use super::select::Selector;
use crate::formats::ledger::Ledger;
use crate::model::{Finding, Run};

/// What says which tests have to run, beside the ledger.
#[derive(Clone, Copy)]
pub(super) enum Base<'a> {
    None,
    Roster(&'a Run),
    /// A run of the merge base. It says all that has to run, and what passes in it must pass.
    Baseline(&'a Run),
    /// The old run of `diff`, from which the ledger was made.
    OldRun(&'a Run),
}

impl<'a> Base<'a> {
    pub fn run(self) -> Option<&'a Run> {
        match self {
            Self::None => None,
            Self::Roster(run) | Self::Baseline(run) | Self::OldRun(run) => Some(run),
        }
    }
}

/// What a run is compared with.
#[derive(Clone, Copy)]
pub(super) struct Against<'a> {
    pub ledger: &'a Ledger,
    pub base: Base<'a>,
    pub only: Option<&'a Selector>,
    pub moved_files: &'a [(String, String)],
}

impl<'a> Against<'a> {
    pub fn stored(ledger: &'a Ledger, roster: Option<&'a Run>) -> Self {
        Self { ledger, base: roster.map_or(Base::None, Base::Roster), only: None, moved_files: &[] }
    }

    /// Whether an expected test had to run.
    pub fn is_due(&self, one: &Expectation<'_>) -> bool {
        let is_gone_on_base = matches!(self.base, Base::Baseline(_)) && one.listed.is_none();
        !is_gone_on_base && self.only.is_none_or(|only| only.matches(one.test.suite, one.test.name))
    }
}

/// What the run showed of one entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fate {
    /// Its test did not run.
    Missing,
    /// It stays as it is: its test was not due, or is flaky and gone.
    Unseen,
    /// Its test is at this position, and still needs it.
    Needed(usize),
    /// It can go.
    Fixed,
}

#[derive(Default)]
pub(super) struct Comparison {
    pub findings: Vec<Finding>,
    /// One for each entry of the ledger.
    pub fates: Vec<Fate>,
    /// The positions in the base of the tests that are missing.
    pub missing: Vec<usize>,
    /// The positions in the base of the tests that were paired with one of another suite.
    pub moved: Vec<usize>,
    /// How many tests ran that the base lacks.
    pub newcomers: usize,
}

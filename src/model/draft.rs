//! A run while its reports are being read: unsorted, with paths as the runner wrote them.

use indexmap::IndexSet;

use super::block::{Block, Repeats};
use super::failure::Failure;
use super::report_kind::ReportKind;
use super::root;
use super::run::Remarks;
use super::slot::Slot;
use super::test::{Outcome, WHOLE_RUN};
use super::violation::Violation;
use crate::cause::{self, Message, Secrets};
use crate::{Problem, Result, digest};

/// Above any name that a runner builds from a test's parameters.
const MAX_NAME_BYTES: usize = 1 << 20;

/// A test as a reader hands it over.
pub(crate) struct NewTest<'a> {
    pub block: u32,
    pub suite: &'a str,
    pub name: &'a str,
    /// The byte of the name at which its title starts.
    pub title_at: usize,
    pub outcome: Outcome,
    pub failure: Option<Failure>,
}

impl<'a> NewTest<'a> {
    pub fn new(block: u32, suite: &'a str, name: &'a str, outcome: Outcome) -> Self {
        Self { block, suite, name, title_at: 0, outcome, failure: None }
    }

    /// An error of a whole suite.
    pub fn suite_error(block: u32, suite: &'a str, failure: Failure) -> Self {
        Self { failure: Some(failure), ..Self::new(block, suite, "", Outcome::Broken) }
    }
}

/// How much a draft held at some point.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    slots: usize,
    doubts: usize,
    runners: usize,
    unlisted_failures: usize,
    warnings: usize,
    notes: usize,
}

/// Collects the shards of one run. [`Draft::finish`] turns it into a [`Run`](super::Run).
#[derive(Debug, Default)]
pub struct Draft {
    pub(crate) kind: Option<ReportKind>,
    pub(crate) doubts: Vec<Problem>,
    pub(crate) partial: bool,
    pub(crate) remarks: Remarks,
    /// Values to remove from names and causes.
    pub(crate) secrets: Secrets,
    pub(super) reports: Vec<String>,
    pub(super) suites: IndexSet<String, foldhash::fast::RandomState>,
    last_suite: usize,
    pub(super) blocks: Vec<Block>,
    secret_blocks: foldhash::HashMap<(u32, String), u32>,
    pub(super) slots: Vec<Slot>,
    pub(super) names: String,
    pub(super) failures: Vec<Failure>,
}

impl Draft {
    /// A draft for reports of one kind, or with `None` of the kind that the first one has.
    pub fn new(kind: Option<ReportKind>) -> Self {
        // Room that stays untouched is free, and growing into it by steps is not.
        Self { kind, slots: Vec::with_capacity(2 << 10), names: String::with_capacity(96 << 10), ..Self::default() }
    }

    /// The blocks that follow are those of the report `name`.
    pub(crate) fn open_report(&mut self, name: &str) {
        self.reports.push(name.into());
    }

    pub(crate) fn open_block(&mut self, label: &str, repeats: Repeats) -> u32 {
        self.blocks.push(Block { label: label.into(), repeats, report: self.reports.len().saturating_sub(1) });
        self.blocks.len() as u32 - 1
    }

    pub(crate) fn note_runner(&mut self, name: &'static str) {
        if !self.remarks.runners.contains(&name) {
            tracing::debug!("The report reads as that of {}", if name.is_empty() { "an unknown runner" } else { name });
            self.remarks.runners.push(name);
        }
    }

    /// Adds a test, without the secrets in its name, and returns its position.
    pub(crate) fn push(&mut self, test: NewTest<'_>) -> Result<usize> {
        if test.name.len().max(test.suite.len()) > MAX_NAME_BYTES {
            return Err(Problem::new(
                "a test or suite name is longer than the limit of 1 MiB",
                "Give the test a short name or id in place of its data.",
            ));
        }
        if !cause::may_hold_secret(test.name) {
            return Ok(self.push_as_it_is(test));
        }
        let (groups, title) = test.name.split_at_checked(test.title_at).unwrap_or(("", test.name));
        let groups = cause::redact_name(groups);
        let name = [&*groups, &cause::redact_name(title)].concat();
        let block = if name == test.name { test.block } else { self.block_for_secret(test.block, test.name) };
        Ok(self.push_as_it_is(NewTest { block, name: &name, title_at: groups.len(), ..test }))
    }

    /// Names that differ only in a secret end up equal. A block for each keeps them from counting as attempts.
    fn block_for_secret(&mut self, block: u32, name: &str) -> u32 {
        let shared = self.blocks[block as usize].clone();
        if shared.repeats == Repeats::Distinct {
            return block;
        }
        *self.secret_blocks.entry((block, digest::of(name))).or_insert_with(|| {
            self.blocks.push(shared);
            self.blocks.len() as u32 - 1
        })
    }

    pub(super) fn push_as_it_is(&mut self, test: NewTest<'_>) -> usize {
        let start = self.names.len();
        self.names.push_str(test.name);
        let mut slot = Slot::new(start..self.names.len(), test.title_at, self.suite_id(test.suite), test.outcome);
        slot.group = test.block;
        if let Some(failure) = test.failure {
            slot.failure = self.failures.len() as u32;
            self.failures.push(failure);
        }
        self.slots.push(slot);
        self.slots.len() - 1
    }

    /// Adds errors that belong to no suite. Most have an empty `name`.
    pub(crate) fn fail_whole_run(&mut self, name: &str, messages: Vec<Message>) {
        let block = self.open_block("", Repeats::Distinct);
        self.push_as_it_is(NewTest { name, ..NewTest::suite_error(block, WHOLE_RUN, Failure::of(messages)) });
    }

    pub(crate) fn push_violation(&mut self, block: u32, violation: &Violation) -> Result<()> {
        let name = violation.name();
        let test = NewTest::new(block, &violation.file, &name, Outcome::Failed);
        self.push(NewTest { failure: Some(violation.failure()), ..test }).map(drop)
    }

    fn suite_id(&mut self, suite: &str) -> usize {
        if self.suites.get_index(self.last_suite).is_none_or(|last| last != suite) {
            self.last_suite =
                self.suites.get_index_of(suite).unwrap_or_else(|| self.suites.insert_full(suite.into()).0);
        }
        self.last_suite
    }

    pub(crate) fn last_suite(&self) -> &str {
        self.suites.get_index(self.last_suite).map_or("", String::as_str)
    }

    pub(crate) fn has_paths_under(&self, folder: &str) -> bool {
        self.files().any(|file| root::below(&root::normalise(file.into()), folder).is_some())
    }

    /// The suites. For a linter that gave only warnings, their files.
    pub(super) fn files(&self) -> impl Iterator<Item = &str> {
        let warnings = if self.slots.is_empty() { &self.remarks.warnings[..] } else { &[] };
        self.suites.iter().chain(warnings.iter().map(|warning| &warning.file)).map(String::as_str)
    }

    pub(crate) fn len(&self) -> usize {
        self.slots.len()
    }

    pub(crate) fn name(&self, position: usize) -> &str {
        self.slots[position].name(&self.names)
    }

    pub(crate) fn outcome(&self, position: usize) -> Outcome {
        self.slots[position].outcome
    }

    pub(crate) fn correct(&mut self, position: usize, outcome: Outcome) {
        self.slots[position].outcome = outcome;
    }

    /// Corrects a pass that the report marks as an expected failure.
    pub(crate) fn expect_to_fail(&mut self, position: usize) {
        self.correct(position, Outcome::Skipped);
        self.slots[position].passed_in_v1 = true;
    }

    pub(crate) fn mark(&self) -> Mark {
        Mark {
            slots: self.slots.len(),
            doubts: self.doubts.len(),
            runners: self.remarks.runners.len(),
            unlisted_failures: self.remarks.unlisted_failures,
            warnings: self.remarks.warnings.len(),
            notes: self.remarks.notes.len(),
        }
    }

    /// Forgets what was added since `mark`.
    pub(crate) fn roll_back(&mut self, mark: Mark) {
        self.slots.truncate(mark.slots);
        self.doubts.truncate(mark.doubts);
        self.remarks.runners.truncate(mark.runners);
        self.remarks.unlisted_failures = mark.unlisted_failures;
        self.remarks.warnings.truncate(mark.warnings);
        self.remarks.notes.truncate(mark.notes);
    }

    /// Records that a part of the run cannot be read.
    pub(crate) fn lose(&mut self, problem: Problem) {
        self.doubts.push(problem);
        self.partial = true;
    }
}

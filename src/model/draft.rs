//! A run while its reports are being read: unsorted, with paths as the runner wrote them.

use indexmap::IndexSet;

use super::{Failure, Finding, Outcome, ReportKind, Slot, root};
use crate::{Problem, Result, cause};

/// Above any name that a runner builds from a test's parameters.
const MAX_NAME_BYTES: usize = 1 << 20;

/// What it means when one block of a report lists a name twice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Repeats {
    /// Different tests that share the name.
    #[default]
    Distinct,
    /// Attempts of one test, where a failed attempt may look like a pass.
    UnmarkedAttempts,
    /// Attempts of one test, rerun until it passes.
    Reruns,
}

/// Tests whose order is the same in every run: one file of Jest's, or one `<testsuite>`.
#[derive(Clone, Debug)]
pub(super) struct Block {
    pub label: String,
    pub repeats: Repeats,
}

/// How much a draft held at some point.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    slots: usize,
    doubts: usize,
    notes: usize,
}

/// Collects the shards of one run. [`Draft::finish`] turns it into a [`Run`](super::Run).
#[derive(Debug, Default)]
pub struct Draft {
    pub(crate) kind: Option<ReportKind>,
    pub(crate) doubts: Vec<Problem>,
    pub(crate) partial: bool,
    pub(crate) notes: Vec<Finding>,
    pub(crate) absence_hint: Option<&'static str>,
    pub(super) suites: IndexSet<String, foldhash::fast::RandomState>,
    last_suite: usize,
    pub(super) blocks: Vec<Block>,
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

    pub(crate) fn open_block(&mut self, label: &str, repeats: Repeats) -> u32 {
        self.blocks.push(Block { label: label.into(), repeats });
        self.blocks.len() as u32 - 1
    }

    /// Adds a test whose title starts at byte `title_at` of its name, and returns its position.
    pub(crate) fn push(
        &mut self,
        block: u32,
        suite: &str,
        (name, title_at): (&str, usize),
        outcome: Outcome,
        failure: Option<Failure>,
    ) -> Result<usize> {
        if name.len().max(suite.len()) > MAX_NAME_BYTES {
            return Err(Problem::new(
                "a test or suite name is longer than the limit of 1 MiB",
                "Give the test a short name or id in place of its data.",
            ));
        }
        let suite = self.suite_id(suite);
        let failure = failure.map_or(u32::MAX, |failure| {
            self.failures.push(failure);
            self.failures.len() as u32 - 1
        });
        let (start, mut title_at) = (self.names.len(), title_at as u32);
        match name
            .split_at_checked(title_at as usize)
            .filter(|_| memchr::memchr3(b'@', b'[', b'"', name.as_bytes()).is_some())
        {
            None => self.names.push_str(name),
            Some((groups, title)) => {
                self.names.push_str(&cause::redact_name(groups));
                title_at = (self.names.len() - start) as u32;
                self.names.push_str(&cause::redact_name(title));
            }
        }
        let len = (self.names.len() - start) as u32;
        self.slots.push(Slot { start, len, title_at, suite, block, failure, outcome });
        Ok(self.slots.len() - 1)
    }

    fn suite_id(&mut self, suite: &str) -> u32 {
        if self.suites.get_index(self.last_suite).is_none_or(|last| last != suite) {
            self.last_suite =
                self.suites.get_index_of(suite).unwrap_or_else(|| self.suites.insert_full(suite.into()).0);
        }
        self.last_suite as u32
    }

    pub(crate) fn last_suite(&self) -> &str {
        self.suites.get_index(self.last_suite).map_or("", String::as_str)
    }

    pub(crate) fn has_paths_under(&self, folder: &str) -> bool {
        self.suites.iter().any(|suite| root::below(&root::normalise(suite.clone()), folder).is_some())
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

    pub(crate) fn mark(&self) -> Mark {
        Mark { slots: self.slots.len(), doubts: self.doubts.len(), notes: self.notes.len() }
    }

    /// Forgets what was added since `mark`.
    pub(crate) fn roll_back(&mut self, mark: Mark) {
        self.slots.truncate(mark.slots);
        self.doubts.truncate(mark.doubts);
        self.notes.truncate(mark.notes);
    }

    /// Records that a part of the run cannot be read.
    pub(crate) fn lose(&mut self, problem: Problem) {
        self.doubts.push(problem);
        self.partial = true;
    }
}

//! One run of a test suite or a linter.

use std::ops::{AddAssign, Range};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Finding;
use crate::Problem;

/// The suite of errors that belong to no file or class.
pub(crate) const WHOLE_RUN: &str = "(whole run)";
/// Stands for one `todo` that the report counts but lists as a pass, without saying which.
pub(crate) const UNNAMED_TODO: &str = "(a test marked todo)";

/// What a report holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ReportKind {
    /// Test results: Jest JSON or JUnit XML
    #[default]
    Tests,
    /// Plain text in which each line is one failure
    Lines,
    /// SARIF, in which each result of level `error` is one failure
    Sarif,
}

/// How one test ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    /// It failed.
    Failed,
    /// Not a test, but an error of its suite: it did not load, or a hook threw.
    Broken,
    /// It passed.
    Passed,
    /// It passed on a retry.
    Retried,
    /// It did not run, or is marked as expected to fail.
    Skipped,
}

impl Outcome {
    /// Whether the test passed, at once or on a retry.
    pub fn passed(self) -> bool {
        matches!(self, Self::Passed | Self::Retried)
    }

    /// Whether this is a failure of a test or of a suite.
    pub fn failed(self) -> bool {
        matches!(self, Self::Failed | Self::Broken)
    }
}

/// One error of a failing test.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// The useful lines of the message, without secrets.
    pub observed: String,
    /// The same lines, with all that varies between runs masked.
    pub cause: String,
}

/// Why and where a test failed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Failure {
    /// Its errors, in the report's order.
    pub faults: Vec<Fault>,
    /// The source file, where the report names one that is not the suite.
    pub file: Option<String>,
    /// The line in that file, or in the suite's.
    pub line: Option<u32>,
}

/// How many tests ended in each way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Counts {
    /// Tests that passed, on a retry too.
    pub passed: usize,
    /// Tests that failed, and errors of whole suites.
    pub failed: usize,
    /// Tests that did not run.
    pub skipped: usize,
}

impl Counts {
    pub(crate) fn in_words(self) -> String {
        format!("{} passed, {} failed, {} skipped", self.passed, self.failed, self.skipped)
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.passed += other.passed;
        self.failed += other.failed;
        self.skipped += other.skipped;
    }
}

/// A test as stored: a million of these share one string of names.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slot {
    pub start: usize,
    pub len: u32,
    pub title_at: u32,
    pub suite: u32,
    pub block: u32,
    /// An index into the failures; past their end for a test without one.
    pub failure: u32,
    pub outcome: Outcome,
}

impl Slot {
    pub fn name<'a>(&self, names: &'a str) -> &'a str {
        &names[self.start..self.start + self.len as usize]
    }

    /// Tests are sorted by this within a suite.
    pub fn key<'a>(&self, names: &'a str) -> (&'a [u8], bool) {
        (&names.as_bytes()[self.start..self.start + self.len as usize], self.outcome == Outcome::Broken)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Suite {
    pub name: String,
    pub tests: Range<usize>,
}

/// A view of one test in a [`Run`].
#[derive(Clone, Copy, Debug)]
pub struct Test<'a> {
    /// The file, relative to the project root, or else the class or group.
    pub suite: &'a str,
    /// The full name. It is empty for most errors of a whole suite.
    pub name: &'a str,
    /// The end of the name, without the enclosing groups.
    pub title: &'a str,
    /// How it ended.
    pub outcome: Outcome,
    /// Its errors. A roster keeps none.
    pub failure: Option<&'a Failure>,
}

impl<'a> Test<'a> {
    pub(crate) fn faults(&self) -> &'a [Fault] {
        self.failure.map_or(&[], |failure| &failure.faults)
    }

    pub(crate) fn key(&self) -> (&'a str, bool) {
        (self.name, self.outcome == Outcome::Broken)
    }
}

/// `suite > test`, as users write it in globs and lists.
pub(crate) fn full_name(suite: &str, test: &str) -> String {
    if test.is_empty() { suite.into() } else { format!("{suite} > {test}") }
}

/// The results of one run, sorted by suite and name. Same-named tests keep their order.
#[derive(Clone, Debug, Default)]
pub struct Run {
    /// What the reports held.
    pub kind: ReportKind,
    /// The folder that suite paths are relative to, if the reports had absolute ones.
    pub root: Option<String>,
    /// Reasons why the run cannot be green, though its results can be read.
    pub doubts: Vec<Problem>,
    /// Whether a report could not be read, so that an absent test proves nothing.
    pub partial: bool,
    /// Remarks that never block.
    pub notes: Vec<Finding>,
    /// What a user should know if tests turn out to be absent.
    pub(crate) absence_hint: Option<&'static str>,
    /// The report's own groups that hold tests, which need not be suites.
    pub(crate) groups: Vec<String>,
    pub(crate) suites: Vec<Suite>,
    pub(crate) slots: Vec<Slot>,
    pub(crate) names: String,
    pub(crate) failures: Vec<Failure>,
}

impl Run {
    /// Every test, in order.
    pub fn tests(&self) -> impl Iterator<Item = Test<'_>> {
        (0..self.slots.len()).map(|index| self.test(index))
    }

    /// The names of the suites, in order.
    pub fn suite_names(&self) -> impl Iterator<Item = &str> {
        self.suites.iter().map(|suite| suite.name.as_str())
    }

    /// How many tests ended in each way.
    pub fn counts(&self) -> Counts {
        let (mut counts, mut todos) = (Counts::default(), 0);
        for slot in &self.slots {
            match slot.outcome {
                Outcome::Passed | Outcome::Retried => counts.passed += 1,
                Outcome::Failed | Outcome::Broken => counts.failed += 1,
                Outcome::Skipped => {
                    counts.skipped += 1;
                    todos += usize::from(slot.name(&self.names) == UNNAMED_TODO);
                }
            }
        }
        counts.passed = counts.passed.saturating_sub(todos);
        counts
    }

    pub(crate) fn test(&self, index: usize) -> Test<'_> {
        let slot = &self.slots[index];
        let name = slot.name(&self.names);
        Test {
            suite: &self.suites[slot.suite as usize].name,
            name,
            title: name.get(slot.title_at as usize..).unwrap_or(name),
            outcome: slot.outcome,
            failure: self.failures.get(slot.failure as usize),
        }
    }

    pub(crate) fn tests_of(&self, suite: &str) -> Range<usize> {
        let found = self.suites.binary_search_by(|other| other.name.as_str().cmp(suite));
        found.map_or(0..0, |index| self.suites[index].tests.clone())
    }

    /// The tests of `suite` whose names begin with `prefix`.
    pub(crate) fn tests_from(&self, suite: &str, prefix: &str) -> Range<usize> {
        let range = self.tests_of(suite);
        let slots = &self.slots[range.clone()];
        let first = slots.partition_point(|slot| slot.name(&self.names) < prefix);
        let count = slots[first..].partition_point(|slot| slot.name(&self.names).starts_with(prefix));
        range.start + first..range.start + first + count
    }

    /// For each test that shares its name with another that ran, its place among them, from 1.
    pub(crate) fn occurrences(&self) -> Vec<Option<u32>> {
        let mut places = Vec::with_capacity(self.slots.len());
        let same = |a: &Slot, b: &Slot| a.suite == b.suite && a.key(&self.names) == b.key(&self.names);
        for namesakes in self.slots.chunk_by(same) {
            let ran = |slot: &Slot| slot.outcome != Outcome::Skipped;
            let shared = namesakes.iter().filter(|slot| ran(slot)).count() > 1;
            let mut place = 0;
            places.extend(namesakes.iter().map(|slot| {
                place += u32::from(ran(slot));
                (shared && ran(slot)).then_some(place)
            }));
        }
        places
    }
}

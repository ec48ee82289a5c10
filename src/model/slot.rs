//! How a run stores its tests.

use std::ops::Range;

use super::test::Outcome;

/// Stands for no index.
pub(crate) const NOWHERE: u32 = u32::MAX;

/// A test as stored: a million of these share one string of names.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slot {
    pub start: usize,
    pub len: u32,
    pub title_at: u32,
    pub suite: u32,
    /// In a draft, the index of its block. In a run, that of its package.
    pub group: u32,
    /// An index into the failures.
    pub failure: u32,
    pub outcome: Outcome,
    /// Whether it counts as skipped, though rosters of version 1 have such a test as passed.
    pub passed_in_v1: bool,
}

impl Slot {
    /// A test whose name is at `name` in the string of names.
    pub fn new(name: Range<usize>, title_at: usize, suite: usize, outcome: Outcome) -> Self {
        Self {
            start: name.start,
            len: name.len() as u32,
            title_at: title_at as u32,
            suite: suite as u32,
            group: NOWHERE,
            failure: NOWHERE,
            outcome,
            passed_in_v1: false,
        }
    }

    pub fn name<'a>(&self, names: &'a str) -> &'a str {
        &names[self.start..self.start + self.len as usize]
    }

    /// Tests are sorted by this within a suite.
    pub fn key<'a>(&self, names: &'a str) -> (&'a [u8], bool) {
        (&names.as_bytes()[self.start..self.start + self.len as usize], self.outcome == Outcome::Broken)
    }

    /// Whether both are of one suite and name.
    pub fn is_namesake(&self, other: &Self, names: &str) -> bool {
        self.suite == other.suite && self.key(names) == other.key(names)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Suite {
    pub name: String,
    pub tests: Range<usize>,
}

//! What is expected of a run: the base's tests, each with its ledger entry if it has one.

use std::ops::Range;

use crate::formats::ledger::{Entry, Ledger};
use crate::model::{Outcome, Run, Test};

/// A test that ran on the base, has an entry, or both.
#[derive(Clone, Copy)]
pub(super) struct Expected<'a> {
    pub test: Test<'a>,
    /// Its position in the base, if it is there.
    pub listed: Option<usize>,
    /// Its entry, and that entry's position in the ledger.
    pub entry: Option<(usize, &'a Entry)>,
}

impl Expected<'_> {
    /// Whether a test of another name or place may be this one: it must have the same outcome,
    /// and for a known failure the same cause.
    pub fn could_be(&self, now: &Test<'_>) -> bool {
        match self.entry {
            _ if now.outcome.passed() => self.may_pass(),
            Some((_, entry)) => entry.accepts(now.faults()),
            None => self.test.outcome.failed(),
        }
    }

    pub fn may_pass(&self) -> bool {
        self.test.outcome.passed() || self.entry.is_some_and(|(_, entry)| entry.flaky)
    }
}

/// Where the tests and entries of one suite are.
pub(super) struct SuiteParts {
    pub in_run: Range<usize>,
    in_base: Range<usize>,
    in_ledger: Range<usize>,
}

/// Every suite of the run, the base and the ledger, in order.
pub(super) fn suites<'a>(run: &'a Run, base: &'a Run, ledger: &'a Ledger) -> impl Iterator<Item = SuiteParts> + 'a {
    let (mut ran, mut listed) = (run.suites.iter().peekable(), base.suites.iter().peekable());
    let mut entry = 0;
    std::iter::from_fn(move || {
        let entries = &ledger.entries()[entry..];
        let next = [
            ran.peek().map(|suite| &suite.name),
            listed.peek().map(|suite| &suite.name),
            entries.first().map(|entry| &entry.suite),
        ];
        let name = next.into_iter().flatten().min()?;
        let [in_run, in_base] = [&mut ran, &mut listed]
            .map(|side| side.next_if(|suite| suite.name == *name).map_or(0..0, |suite| suite.tests.clone()));
        let in_ledger = entry..entry + entries.iter().take_while(|entry| entry.suite == *name).count();
        entry = in_ledger.end;
        Some(SuiteParts { in_run, in_base, in_ledger })
    })
}

/// Replaces `expected` with what is expected of one suite, sorted by name.
pub(super) fn of_suite<'a>(suite: &SuiteParts, base: &'a Run, ledger: &'a Ledger, expected: &mut Vec<Expected<'a>>) {
    expected.clear();
    let ran = suite.in_base.clone().filter(|&index| base.slots[index].outcome != Outcome::Skipped);
    expected.extend(ran.map(|index| Expected { test: base.test(index), listed: Some(index), entry: None }));
    let listed = expected.len();
    for (position, entry) in suite.in_ledger.clone().zip(&ledger.entries()[suite.in_ledger.clone()]) {
        let test = entry.as_test();
        let start = expected[..listed].partition_point(|one| one.test.key() < test.key());
        let count = expected[start..listed].partition_point(|one| one.test.key() == test.key());
        match place(&expected[start..start + count], entry.nth) {
            Some(place) => expected[start + place].entry = Some((position, entry)),
            None => expected.push(Expected { test, listed: None, entry: Some((position, entry)) }),
        }
    }
    if expected.len() > listed {
        expected.sort_by(|a, b| a.test.key().cmp(&b.test.key()));
    }
}

/// Which of the same-named tests an entry is for. One that does not say takes the first that failed.
fn place(namesakes: &[Expected<'_>], nth: Option<u32>) -> Option<usize> {
    let stated = nth.map(|nth| nth.saturating_sub(1) as usize);
    if stated.is_some_and(|place| namesakes.get(place).is_none_or(|one| one.entry.is_none())) {
        return stated.filter(|place| *place < namesakes.len());
    }
    let failed = namesakes.iter().position(|one| one.entry.is_none() && one.test.outcome.failed());
    failed.or_else(|| namesakes.iter().position(|one| one.entry.is_none()))
}

//! What is expected of a run: the base's tests, each with its ledger entry if it has one.

use std::ops::Range;

use super::acceptance;
use crate::formats::ledger::{Entry, Ledger};
use crate::model::{Outcome, Run, Test};

/// An entry, with its position in the ledger.
#[derive(Clone, Copy)]
pub(super) struct Known<'a> {
    pub position: usize,
    pub entry: &'a Entry,
}

/// A test that ran on the base, has an entry, or both.
#[derive(Clone, Copy)]
pub(super) struct Expectation<'a> {
    pub test: Test<'a>,
    /// Its position in the base, if it is there.
    pub listed: Option<usize>,
    pub known: Option<Known<'a>>,
}

impl<'a> Expectation<'a> {
    pub fn entry(&self) -> Option<&'a Entry> {
        Some(self.known?.entry)
    }

    /// Whether a test of another name or place may be this one: it must have the same outcome,
    /// and for a known failure the same cause.
    pub fn could_be(&self, now: &Test<'_>) -> bool {
        match self.entry() {
            _ if now.outcome.passed() => self.may_pass(),
            Some(entry) => acceptance::accepts(entry, now),
            None => self.test.outcome.failed(),
        }
    }

    pub fn may_pass(&self) -> bool {
        self.test.outcome.passed() || self.entry().is_some_and(|entry| entry.flaky)
    }
}

/// Where the tests and entries of one suite are.
pub(super) struct SuiteParts {
    pub in_run: Range<usize>,
    in_base: Range<usize>,
    in_ledger: Range<usize>,
}

/// Every suite of the run, the base and the ledger, in order.
pub(super) fn suites(run: &Run, base: &Run, ledger: &Ledger) -> Vec<SuiteParts> {
    let mut ran = run.suites.iter().peekable();
    let mut listed = base.suites.iter().peekable();
    let mut entries_done = 0;
    let mut suites = Vec::with_capacity(run.suites.len());
    loop {
        let entries = &ledger.entries()[entries_done..];
        let next = [
            ran.peek().map(|suite| &suite.name),
            listed.peek().map(|suite| &suite.name),
            entries.first().map(|entry| &entry.suite),
        ];
        let Some(name) = next.into_iter().flatten().min() else { return suites };
        let [in_run, in_base] = [&mut ran, &mut listed]
            .map(|side| side.next_if(|suite| suite.name == *name).map_or(0..0, |suite| suite.tests.clone()));
        let in_ledger = entries_done..entries_done + entries.iter().take_while(|entry| entry.suite == *name).count();
        entries_done = in_ledger.end;
        suites.push(SuiteParts { in_run, in_base, in_ledger });
    }
}

impl SuiteParts {
    /// Whether all its tests pass under the names that they had. Most suites do, and need no closer look.
    pub fn is_plainly_green(&self, run: &Run, base: &Run) -> bool {
        let (now, before) = (&run.slots[self.in_run.clone()], &base.slots[self.in_base.clone()]);
        self.in_ledger.is_empty()
            && now.len() == before.len()
            && now.iter().zip(before).all(|(now, before)| {
                matches!(now.outcome, Outcome::Passed | Outcome::Skipped)
                    && now.outcome == before.outcome
                    && now.key(&run.names) == before.key(&base.names)
            })
    }

    /// What is expected of this suite, sorted by name.
    pub fn expectations<'a>(&self, base: &'a Run, ledger: &'a Ledger) -> Vec<Expectation<'a>> {
        let ran = self.in_base.clone().filter(|&index| base.outcome(index) != Outcome::Skipped);
        let mut expected = Vec::with_capacity(self.in_base.len());
        expected.extend(ran.map(|index| Expectation { test: base.test(index), listed: Some(index), known: None }));
        let listed = expected.len();
        for position in self.in_ledger.clone() {
            let entry = &ledger.entries()[position];
            let known = Some(Known { position, entry });
            let test = entry.as_test();
            let start = expected[..listed].partition_point(|one| one.test.key() < test.key());
            let count = expected[start..listed].partition_point(|one| one.test.key() == test.key());
            match place(&expected[start..start + count], entry) {
                Some(place) => expected[start + place].known = known,
                None => expected.push(Expectation { test, listed: None, known }),
            }
        }
        if expected.len() > listed {
            expected.sort_by(|a, b| a.test.key().cmp(&b.test.key()));
        }
        expected
    }
}

/// Which of the same-named tests an entry is for. One that does not say takes the first that failed.
fn place(namesakes: &[Expectation<'_>], entry: &Entry) -> Option<usize> {
    let first_free = |fits: &dyn Fn(&Test<'_>) -> bool| {
        let is_free = |one: &Expectation<'_>| one.known.is_none() && fits(&one.test);
        let failed = namesakes.iter().position(|one| is_free(one) && one.test.outcome.failed());
        failed.or_else(|| namesakes.iter().position(is_free))
    };
    if entry.package.is_some()
        && let Some(place) = first_free(&|test| is_same_package(test.package, entry.package.as_deref()))
    {
        return Some(place);
    }
    let Some(stated) = entry.nth.map(|nth| nth.saturating_sub(1) as usize) else { return first_free(&|_| true) };
    match namesakes.get(stated)?.known {
        None => Some(stated),
        Some(_) => first_free(&|_| true),
    }
}

/// A package is named from the folder that holds all the reports, which rises when one is added elsewhere.
pub(super) fn is_same_package(one: Option<&str>, other: Option<&str>) -> bool {
    let (Some(one), Some(other)) = (one, other) else { return false };
    one.rsplit('/').zip(other.rsplit('/')).all(|(a, b)| a == b)
}

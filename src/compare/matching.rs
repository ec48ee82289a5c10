//! Links what is expected with the tests of a run, suite by suite.

use foldhash::{HashMap, HashSet};

use super::expected::{self, Expected};
use super::{pairing, rows};
use crate::formats::ledger::Ledger;
use crate::model::{Outcome, ReportKind, Run};
use crate::parallel;

/// An expected test, and the position of the test that it is in the run.
pub(super) struct Link<'a> {
    pub was: Expected<'a>,
    pub now: usize,
}

#[derive(Default)]
pub(super) struct Matching<'a> {
    /// Every link but those of a plain pass under an unchanged name.
    pub links: Vec<Link<'a>>,
    /// Expected tests that are not in the run.
    pub absent: Vec<Expected<'a>>,
    /// Expected tests that the run skipped.
    pub skipped: Vec<Expected<'a>>,
    /// Tests that ran, and that nothing expected.
    pub newcomers: Vec<usize>,
}

/// `is_due` says whether an expected test had to run. One that did not is neither missed nor paired.
pub(super) fn match_up<'a>(
    run: &'a Run,
    base: &'a Run,
    ledger: &'a Ledger,
    is_due: &dyn Fn(&Expected<'_>) -> bool,
) -> Matching<'a> {
    let mut suites: Vec<_> = expected::suites(run, base, ledger).collect();
    let parts = parallel::map_parts(&mut suites, run.slots.len(), |suites| {
        let mut matching = Matching::default();
        let (mut expected, mut ran, mut partners) = (Vec::new(), Vec::new(), Vec::new());
        for suite in suites {
            expected::of_suite(suite, base, ledger, &mut expected);
            ran.clear();
            ran.extend(suite.in_run.clone().filter(|&index| run.slots[index].outcome != Outcome::Skipped));
            link_by_name(run, &expected, &ran, &mut partners);
            if run.kind == ReportKind::Tests {
                rows::follow_shifts(run, &expected, &ran, &mut partners);
            }
            matching.add_suite(run, &expected, &ran, &partners);
        }
        matching
    });
    let mut matching = Matching::default();
    for mut part in parts {
        matching.links.append(&mut part.links);
        matching.absent.append(&mut part.absent);
        matching.newcomers.append(&mut part.newcomers);
    }
    matching.absent.retain(is_due);
    let seems_fixed = |link: &Link<'_>| link.was.entry.is_some() && run.slots[link.now].outcome.passed();
    if run.kind == ReportKind::Tests && (!matching.absent.is_empty() || matching.links.iter().any(seems_fixed)) {
        let (skipped_now, skipped_before) = (skips(run), skips(base));
        // A skipped test is still there, so no other can be it. Nor is a namesake's pass its own.
        let name = |one: &Expected<'a>| (one.test.suite, one.test.name);
        (matching.skipped, matching.absent) =
            matching.absent.iter().partition(|one| skipped_now.contains_key(&name(one)));
        let is_newly_skipped = |link: &mut Link<'a>| {
            seems_fixed(link) && skipped_now.get(&name(&link.was)) > skipped_before.get(&name(&link.was))
        };
        matching.skipped.extend(matching.links.extract_if(.., is_newly_skipped).map(|link| link.was));
        matching.follow_renames(run, base, &skipped_before);
    }
    matching
}

/// Fills `partners` with, for each test that ran, its place in `expected`.
fn link_by_name(run: &Run, expected: &[Expected<'_>], ran: &[usize], partners: &mut Vec<Option<usize>>) {
    partners.clear();
    let key = |index: usize| run.slots[index].key(&run.names);
    let is_same = |(one, &now): (&Expected<'_>, &usize)| (one.test.name.as_bytes(), one.test.key().1) == key(now);
    if expected.len() == ran.len() && expected.iter().zip(ran).all(is_same) {
        return partners.extend((0..ran.len()).map(Some));
    }
    let mut start = 0;
    for namesakes in ran.chunk_by(|&a, &b| key(a) == key(b)) {
        let order = |one: &Expected<'_>| (one.test.name.as_bytes(), one.test.key().1).cmp(&key(namesakes[0]));
        start += expected[start..].iter().take_while(|one| order(one).is_lt()).count();
        let count = expected[start..].iter().take_while(|one| order(one).is_eq()).count();
        if count == namesakes.len() {
            partners.extend((start..start + count).map(Some));
        } else {
            let places = link_unequal(run, &expected[start..start + count], namesakes);
            partners.extend(places.into_iter().map(|place| place.map(|place| start + place)));
        }
        start += count;
    }
}

/// When a namesake came or went, places have moved: like is linked with like, and the rest in order.
fn link_unequal(run: &Run, expected: &[Expected<'_>], ran: &[usize]) -> Vec<Option<usize>> {
    /// Keeps thousands of namesakes with different causes from costing quadratic time.
    const REACH: usize = 64;
    let (mut passing, mut failing): (Vec<usize>, Vec<usize>) =
        (0..expected.len()).rev().partition(|&place| expected[place].entry.is_none() && expected[place].may_pass());
    let mut alike = |now: usize| {
        let now = run.test(now);
        if now.outcome.passed() {
            return passing.pop();
        }
        let skipped = failing.iter().rev().take(REACH).position(|&place| expected[place].could_be(&now))?;
        Some(failing.remove(failing.len() - 1 - skipped))
    };
    let mut places: Vec<Option<usize>> = ran.iter().map(|&now| alike(now)).collect();
    let mut rest = [passing, failing].concat();
    rest.sort_unstable();
    places.iter_mut().filter(|place| place.is_none()).zip(rest).for_each(|(place, left)| *place = Some(left));
    places
}

/// How many tests of each suite and name were skipped.
type Skips<'a> = HashMap<(&'a str, &'a str), usize>;

fn skips(run: &Run) -> Skips<'_> {
    let mut counts = Skips::default();
    for test in
        (0..run.slots.len()).filter(|&index| run.slots[index].outcome == Outcome::Skipped).map(|index| run.test(index))
    {
        *counts.entry((test.suite, test.name)).or_default() += 1;
    }
    counts
}

impl<'a> Matching<'a> {
    fn add_suite(&mut self, run: &Run, expected: &[Expected<'a>], ran: &[usize], partners: &[Option<usize>]) {
        let mut linked = vec![false; expected.len()];
        for (&now, &partner) in ran.iter().zip(partners) {
            let Some(place) = partner else {
                self.newcomers.push(now);
                continue;
            };
            linked[place] = true;
            if expected[place].entry.is_some() || run.slots[now].outcome != Outcome::Passed {
                self.links.push(Link { was: expected[place], now });
            }
        }
        self.absent.extend(expected.iter().zip(linked).filter(|(_, linked)| !linked).map(|(one, _)| *one));
    }

    fn follow_renames(&mut self, run: &'a Run, base: &Run, skipped_before: &Skips<'_>) {
        // An entry may know a test's new name before the roster does.
        let entered = self.links.iter().filter(|link| link.was.listed.is_none() && !base.slots.is_empty());
        let mut candidates: Vec<usize> = self.newcomers.iter().copied().chain(entered.map(|link| link.now)).collect();
        // A test that was skipped is not new.
        candidates.retain(|&now| !skipped_before.contains_key(&(run.test(now).suite, run.test(now).name)));
        candidates.sort_unstable();
        let pairs = pairing::pair(run, base, &mut self.absent, candidates);
        let paired: HashSet<usize> = pairs.iter().map(|link| link.now).collect();
        self.newcomers.retain(|now| !paired.contains(now));
        self.links.extend(pairs);
    }
}

//! Links what is expected with the tests of a run.

use std::mem::take;

use foldhash::{HashMap, HashSet};

use super::comparison::Against;
use super::expected::{self, Expectation, SuiteParts};
use super::link::{Link, Pool, Tie};
use super::{aliases, namesakes, pairing, rows, violations};
use crate::model::{Outcome, ReportKind, Run};
use crate::parallel;

#[derive(Default)]
pub(super) struct Matching<'a> {
    /// Every link but those of a plain pass under an unchanged name.
    pub links: Vec<Link<'a>>,
    /// Expected tests that are not in the run.
    pub absent: Vec<Expectation<'a>>,
    /// Expected tests that the run skipped.
    pub skipped: Vec<Expectation<'a>>,
    /// Tests that ran, and that nothing expected.
    pub newcomers: Vec<usize>,
}

pub(super) fn match_up<'a>(run: &'a Run, base: &'a Run, against: Against<'a>) -> Matching<'a> {
    let mut suites = expected::suites(run, base, against.ledger);
    let match_part = |suites: &mut [SuiteParts]| {
        let mut matching = Matching::default();
        for suite in suites.iter().filter(|suite| !suite.is_plainly_green(run, base)) {
            matching.add_suite(run, suite, &suite.expectations(base, against.ledger));
        }
        matching
    };
    let mut matching = Matching::default();
    for part in parallel::map_parts(&mut suites, run.slots.len(), match_part) {
        matching.links.extend(part.links);
        matching.absent.extend(part.absent);
        matching.newcomers.extend(part.newcomers);
    }
    // A test that did not have to run is neither missed nor paired.
    matching.absent.retain(|one| against.is_due(one));
    if run.kind == ReportKind::Tests {
        matching.follow_tests(run, base);
    } else {
        let candidates = matching.newcomers.clone();
        matching.pair(run, candidates, |pool| violations::link(pool, against.ledger, against.moved_files));
    }
    matching
}

/// How many tests of each suite and name were skipped.
type Skips<'a> = HashMap<(&'a str, &'a str), usize>;

fn skips(run: &Run) -> Skips<'_> {
    let mut counts = Skips::default();
    for index in (0..run.slots.len()).filter(|&index| run.outcome(index) == Outcome::Skipped) {
        let test = run.test(index);
        *counts.entry((test.suite, test.name)).or_default() += 1;
    }
    counts
}

impl<'a> Matching<'a> {
    fn add_suite(&mut self, run: &Run, suite: &SuiteParts, expected: &[Expectation<'a>]) {
        let ran: Vec<usize> = suite.in_run.clone().filter(|&index| run.outcome(index) != Outcome::Skipped).collect();
        let mut partners = namesakes::link_by_name(run, expected, &ran);
        if run.kind == ReportKind::Tests {
            rows::follow_shifts(run, expected, &ran, &mut partners);
        }
        let mut is_linked = vec![false; expected.len()];
        for (now, partner) in ran.into_iter().zip(partners) {
            if run.outcome(now).failed() {
                // Suites are matched on all cores, so this is the cheapest place to make a failure's causes.
                run.test(now).faults();
            }
            let Some(place) = partner else {
                self.newcomers.push(now);
                continue;
            };
            is_linked[place] = true;
            let was = expected[place];
            if was.known.is_some() || run.outcome(now) != Outcome::Passed {
                let tie = if was.test.name == run.test(now).name { Tie::Name } else { Tie::Rename };
                self.links.push(Link { was, now, tie });
            }
        }
        self.absent.extend(expected.iter().zip(is_linked).filter(|(_, is_linked)| !is_linked).map(|(one, _)| *one));
    }

    fn follow_tests(&mut self, run: &'a Run, base: &'a Run) {
        let seems_fixed = |link: &Link<'_>| link.was.known.is_some() && run.outcome(link.now).passed();
        if self.absent.is_empty() && !self.links.iter().any(seems_fixed) {
            return;
        }
        let (skipped_now, skipped_before) = (skips(run), skips(base));
        let name = |one: &Expectation<'a>| (one.test.suite, one.test.name);
        // A skipped test is still there, so no other can be it. Nor is a namesake's pass its own.
        self.skipped.extend(self.absent.extract_if(.., |one| skipped_now.contains_key(&name(one))));
        let is_newly_skipped = |one: &Expectation<'a>| skipped_now.get(&name(one)) > skipped_before.get(&name(one));
        let not_fixed = self.links.extract_if(.., |link| seems_fixed(link) && is_newly_skipped(&link.was));
        self.skipped.extend(not_fixed.map(|link| link.was));
        if base.is_v1_roster {
            self.skipped.retain(|one| !passes_by_v1(run, one));
        }
        let candidates = self.candidates(run, base);
        self.pair(run, candidates, |pool| {
            aliases::link(pool);
            pairing::link(pool, base);
        });
    }

    /// The tests that a vanished one may now be.
    fn candidates(&self, run: &Run, base: &Run) -> Vec<usize> {
        // An entry may know a test's new name before the roster does.
        let entered = self.links.iter().filter(|link| link.was.listed.is_none() && !base.slots.is_empty());
        let mut candidates: Vec<usize> = self.newcomers.iter().copied().chain(entered.map(|link| link.now)).collect();
        // A test that was skipped is not new, and nor is one more copy of a test that ran.
        candidates.retain(|&now| base.tests_named(run.test(now).suite, run.test(now).name).is_empty());
        candidates.sort_unstable();
        candidates
    }

    fn pair(&mut self, run: &'a Run, candidates: Vec<usize>, link: impl FnOnce(&mut Pool<'a>)) {
        let mut pool = Pool { run, absent: take(&mut self.absent), candidates, links: Vec::new() };
        link(&mut pool);
        let paired: HashSet<usize> = pool.links.iter().map(|link| link.now).collect();
        self.newcomers.retain(|now| !paired.contains(now));
        self.links.extend(pool.links);
        self.absent = pool.absent;
    }
}

/// Whether a test that passed is skipped now only by a rule that its roster did not know.
fn passes_by_v1(run: &Run, one: &Expectation<'_>) -> bool {
    let mut namesakes = run.tests_named(one.test.suite, one.test.name);
    one.known.is_none() && namesakes.all(|index| run.slots[index].passed_in_v1)
}

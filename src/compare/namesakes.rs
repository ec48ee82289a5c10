//! Links the tests of one suite by name, and decides which is which where several share one.

use super::expected::{Expectation, is_same_package};
use crate::model::{Run, Test};

/// Keeps thousands of namesakes with different causes from costing quadratic time.
const REACH: usize = 64;

/// For each test that `ran`, its place in `expected`. Both are sorted by name.
pub(super) fn link_by_name(run: &Run, expected: &[Expectation<'_>], ran: &[usize]) -> Vec<Option<usize>> {
    let key = |index: usize| run.slots[index].key(&run.names);
    let mut partners = Vec::with_capacity(ran.len());
    let mut start = 0;
    for namesakes in ran.chunk_by(|&a, &b| key(a) == key(b)) {
        let order = |one: &Expectation<'_>| (one.test.name.as_bytes(), one.test.key().1).cmp(&key(namesakes[0]));
        start += expected[start..].iter().take_while(|one| order(one).is_lt()).count();
        let count = expected[start..].iter().take_while(|one| order(one).is_eq()).count();
        if count == namesakes.len() && (count == 1 || run.packages.is_empty()) {
            partners.extend((start..start + count).map(Some));
        } else {
            let tests: Vec<Test<'_>> = namesakes.iter().map(|&index| run.test(index)).collect();
            let places = link_namesakes(&expected[start..start + count], &tests);
            partners.extend(places.into_iter().map(|place| Some(start + place?)));
        }
        start += count;
    }
    partners
}

fn link_namesakes(expected: &[Expectation<'_>], tests: &[Test<'_>]) -> Vec<Option<usize>> {
    match link_by_package(expected, tests) {
        Some(places) => places,
        None if expected.len() == tests.len() => (0..tests.len()).map(Some).collect(),
        None => link_alike(expected, tests),
    }
}

/// Each test with the one of its own package, if any two have one in common.
fn link_by_package(expected: &[Expectation<'_>], tests: &[Test<'_>]) -> Option<Vec<Option<usize>>> {
    let mut free: Vec<usize> = (0..expected.len()).filter(|&place| expected[place].test.package.is_some()).collect();
    let mut take = |fits: &dyn Fn(&Expectation<'_>) -> bool| {
        let at = free.iter().take(REACH * REACH).position(|&place| fits(&expected[place]))?;
        Some(free.remove(at))
    };
    let mut places: Vec<_> =
        tests.iter().map(|now| take(&|one| is_same_package(one.test.package, now.package))).collect();
    if places.iter().all(Option::is_none) {
        return None;
    }
    // A package that is gone and one that is new may be one, renamed.
    for (place, now) in places.iter_mut().zip(tests).filter(|(place, _)| place.is_none()) {
        *place = take(&|one| one.could_be(now));
    }
    Some(places)
}

/// Where places say nothing, as when a namesake came or went: like with like, and the rest in order.
pub(super) fn link_alike(expected: &[Expectation<'_>], tests: &[Test<'_>]) -> Vec<Option<usize>> {
    let just_passed = |&place: &usize| expected[place].known.is_none() && expected[place].may_pass();
    let (mut passing, mut failing): (Vec<usize>, Vec<usize>) = (0..expected.len()).rev().partition(just_passed);
    let mut alike = |now: &Test<'_>| {
        if now.outcome.passed() {
            return passing.pop();
        }
        let skipped = failing.iter().rev().take(REACH).position(|&place| expected[place].could_be(now))?;
        Some(failing.remove(failing.len() - 1 - skipped))
    };
    let mut places: Vec<Option<usize>> = tests.iter().map(&mut alike).collect();
    let mut rest = [passing, failing].concat();
    rest.sort_unstable();
    for (place, left) in places.iter_mut().filter(|place| place.is_none()).zip(rest) {
        *place = Some(left);
    }
    places
}

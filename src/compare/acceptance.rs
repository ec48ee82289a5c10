//! Whether a failure is the one that an entry records. The entry says which version of the rules makes its causes.

use foldhash::HashMap;

use crate::cause::v1;
use crate::cause::v2::{self, Fault, Likeness, Signature};
use crate::formats::ledger::{Entry, Rules};
use crate::model::Test;

/// How many recorded errors are tried for one that matches none exactly. It keeps thousands from costing their square.
const REACH: usize = 64;

/// How alike two results of one test are: as a failure `now` would be to an entry that recorded `was`.
pub fn likeness(was: &Test<'_>, now: &Test<'_>) -> Likeness {
    if !was.outcome.failed() || !now.outcome.failed() || stops_earlier(progress(was), now) {
        return Likeness::OtherCause;
    }
    let recorded: Vec<Signature> = was.faults().iter().map(|fault| fault.signature.clone()).collect();
    errors_likeness(&recorded, now.faults())
}

/// How alike a failing test is to its entry.
pub(super) fn likeness_to(entry: &Entry, now: &Test<'_>) -> Likeness {
    if entry.any_cause {
        return Likeness::Same;
    }
    let is_accepted = match entry.cause_rules {
        Rules::V1 => has_v1_causes(v1_fingerprints(&entry.cause), now),
        Rules::V2 if entry.flaky => accepts_flake(entry, now),
        Rules::V2 if stops_earlier(entry.progress, now) || !has_old_cause(entry, now) => false,
        Rules::V2 => return errors_likeness(&entry.signatures(), now.faults()),
    };
    if is_accepted { Likeness::Same } else { Likeness::OtherCause }
}

pub(super) fn accepts(entry: &Entry, now: &Test<'_>) -> bool {
    likeness_to(entry, now) != Likeness::OtherCause
}

fn progress(test: &Test<'_>) -> Option<u32> {
    test.failure?.progress
}

/// An assertion that held no longer does.
pub(super) fn stops_earlier(recorded: Option<u32>, now: &Test<'_>) -> bool {
    progress(now).is_some_and(|progress| Some(progress) < recorded)
}

pub(super) fn v1_fingerprints(causes: &[String]) -> Vec<String> {
    causes.iter().map(|cause| v1::fingerprint(cause)).collect()
}

fn has_old_cause(entry: &Entry, now: &Test<'_>) -> bool {
    entry.old_cause.is_empty() || has_v1_causes(entry.old_cause.clone(), now)
}

/// Each recorded cause excuses one error.
fn has_v1_causes(recorded: Vec<String>, now: &Test<'_>) -> bool {
    is_within(now.failure.map_or(&[], |failure| failure.v1_fingerprints()), recorded)
}

/// Whether `all` has each item of `some`, as often.
pub(super) fn is_within(some: &[String], all: Vec<String>) -> bool {
    let mut unused: HashMap<String, isize> = HashMap::default();
    for item in all {
        *unused.entry(item).or_default() += 1;
    }
    for item in some {
        *unused.entry(item.clone()).or_default() -= 1;
    }
    unused.values().all(|count| *count >= 0)
}

fn accepts_flake(entry: &Entry, now: &Test<'_>) -> bool {
    let has_own_causes = errors_likeness(&entry.signatures(), now.faults()) != Likeness::OtherCause;
    // A cause that comes from the records holds all the errors of its failure.
    let has_joined_cause = || entry.cause.iter().any(|cause| v2::covers(cause, &joined_cause(now.faults())));
    let has_other_cause =
        || !entry.other_old_cause.is_empty() && has_v1_causes(v1_fingerprints(&entry.other_old_cause), now);
    ((has_own_causes || has_joined_cause()) && has_old_cause(entry, now)) || has_other_cause()
}

pub(super) fn joined_cause(faults: &[Fault]) -> String {
    faults.iter().map(|fault| fault.signature.cause.as_str()).collect::<Vec<_>>().join("\n")
}

/// The likeness of the least alike error, where each recorded one excuses one. A linter's violations have none.
fn errors_likeness(recorded: &[Signature], faults: &[Fault]) -> Likeness {
    let errors = faults.iter().map(|fault| &fault.signature).filter(|signature| !signature.cause.is_empty());
    if errors.clone().eq(recorded) {
        return Likeness::Same;
    }
    let mut unused: Vec<&Signature> = recorded.iter().collect();
    let mut unmatched: Vec<&Signature> = errors.collect();
    // Sorted, equal causes meet within the reach.
    unused.sort_by_key(|signature| &signature.cause);
    unmatched.sort_by_key(|signature| &signature.cause);
    for wanted in [Likeness::Same, Likeness::OtherValues] {
        unmatched.retain(|error| !take_match(&mut unused, error, wanted));
        if unmatched.is_empty() {
            return wanted;
        }
    }
    Likeness::OtherCause
}

fn take_match(unused: &mut Vec<&Signature>, error: &Signature, wanted: Likeness) -> bool {
    let nearest = unused.partition_point(|recorded| recorded.cause < error.cause);
    let mut near = nearest.saturating_sub(REACH / 2)..unused.len().min(nearest + REACH / 2);
    let Some(place) = near.find(|&place| v2::likeness(unused[place], error) >= wanted) else { return false };
    unused.remove(place);
    true
}

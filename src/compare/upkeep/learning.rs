//! Learns from reruns what varies in the message of a failure that was just recorded.

use super::edit::Edit;
use crate::cause::v2;
use crate::compare::acceptance;
use crate::formats::ledger::Entry;
use crate::model::{Run, Test};

/// Masks, for each entry that the edit adds, the words and values that differed in `reruns` of its test.
/// They then neither block nor drift. A rerun that passed, or failed with another kind of error, teaches nothing.
pub fn learn_what_varies(edit: &mut Edit, reruns: &[Run]) {
    if reruns.is_empty() {
        return;
    }
    for entry in edit.added.iter_mut().filter(|entry| !entry.any_cause) {
        let results: Vec<Test<'_>> = reruns.iter().filter_map(|rerun| own_result(entry, rerun)).collect();
        for failure in results.iter().filter(|test| test.outcome.failed()) {
            learn(entry, failure);
        }
        if !entry.flaky && results.iter().any(|test| test.outcome.passed()) {
            let advice = "If it fails only now and then, record it with `knownfail ledger add --flaky`.";
            edit.warnings.push(format!("{} passed when it was run again. {advice}", entry.name()));
        }
    }
    edit.ledger = edit.ledger.with_entries(edit.added.iter().chain(edit.ledger.entries()).cloned().collect());
}

/// The entry's test in a run.
fn own_result<'a>(entry: &Entry, run: &'a Run) -> Option<Test<'a>> {
    let namesakes = run.tests_named(&entry.suite, &entry.test).map(|index| run.test(index));
    let mut own = namesakes.filter(|test| test.key() == entry.as_test().key());
    own.nth(entry.place().saturating_sub(1) as usize)
}

fn learn(entry: &mut Entry, rerun: &Test<'_>) {
    let recorded = entry.signatures();
    if recorded.len() != rerun.faults().len() {
        return;
    }
    let widened = recorded.iter().zip(rerun.faults()).map(|(recorded, fault)| v2::widen(recorded, &fault.signature));
    let Some(widened) = widened.collect::<Option<Vec<_>>>() else { return };
    if widened != recorded {
        tracing::debug!("A rerun shows that parts of the message of {} vary, so they are masked", entry.name());
        entry.set_signatures(widened);
    }
    // A test that polls, or walks a set, gets further in one run than in the next.
    if rerun.failure.and_then(|failure| failure.progress) != entry.progress {
        entry.progress = None;
    }
}

/// Whether the entry has learnt what varies in a failure that `run` shows too.
pub(super) fn knows_more_than(entry: &Entry, run: &Run) -> bool {
    let is_as_recorded =
        |test: &Test<'_>| test.outcome.failed() && acceptance::likeness_to(entry, test) == v2::Likeness::Same;
    entry.signatures().iter().any(v2::has_learnt) && own_result(entry, run).is_some_and(|test| is_as_recorded(&test))
}

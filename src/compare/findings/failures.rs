//! The finding for a test that fails.

use crate::cause::v2::Likeness;
use crate::compare::acceptance::{self, likeness, likeness_to};
use crate::compare::comparison::{Against, Base};
use crate::compare::link::{Link, Tie};
use crate::formats::ledger::Entry;
use crate::model::{Detail, Finding, FindingKind, Outcome, ReportKind, Test};

pub(super) fn finding(now: &Test<'_>, link: Option<&Link<'_>>, report: ReportKind, against: Against<'_>) -> Finding {
    let on_base = link.map(|link| &link.was.test).filter(|was| was.failure.is_some());
    let like_base = on_base.map_or(Likeness::OtherCause, |was| likeness(was, now));
    let (mut kind, expected) = match link.and_then(|link| Some((link, link.was.entry()?))) {
        None => (FindingKind::NewFailure, expected_of_unknown(now, link, report, against.base).into()),
        Some((link, _)) if link.tie == Tie::BetterNumber => {
            (FindingKind::Drifted, format!("no worse than: {}", link.was.test.name))
        }
        Some((_, entry)) => match likeness_to(entry, now) {
            Likeness::OtherCause => (FindingKind::ChangedCause, terms_of(entry)),
            // Values that moved before the change did not move by it.
            Likeness::OtherValues if like_base != Likeness::Same => (FindingKind::Drifted, values_of(entry, on_base)),
            _ if entry.flaky => (FindingKind::Flaky, terms_of(entry)),
            _ => (FindingKind::Known, terms_of(entry)),
        },
    };
    if kind.blocks() && matches!(against.base, Base::Baseline(_)) && like_base != Likeness::OtherCause {
        kind = FindingKind::Inherited;
    }
    let mut observed = observed(now);
    if link.and_then(|link| link.was.entry()).is_some_and(|entry| acceptance::stops_earlier(entry.progress, now)) {
        observed.push_str("\nit stops earlier in the test than it did");
    }
    let cause = acceptance::joined_cause(now.faults());
    let detail = if cause.is_empty() { Detail::None } else { Detail::Cause(cause) };
    Finding { detail, ..Finding::about(kind, now, observed, expected) }
}

fn observed(test: &Test<'_>) -> String {
    test.faults().iter().map(|fault| fault.observed.as_str()).collect::<Vec<_>>().join("\n")
}

fn expected_of_unknown(now: &Test<'_>, link: Option<&Link<'_>>, report: ReportKind, base: Base<'_>) -> &'static str {
    if report != ReportKind::Tests {
        "no new violation"
    } else if now.suite == crate::model::WHOLE_RUN {
        "nothing fails outside the tests"
    } else if now.outcome == Outcome::Broken {
        "the suite loads, and its hooks succeed"
    } else if base.run().is_some() && link.is_some_and(|link| link.was.test.outcome.passed()) {
        "passes, as on the base"
    } else {
        "passes"
    }
}

pub(super) fn terms_of(entry: &Entry) -> String {
    if entry.any_cause || entry.cause.is_empty() {
        format!("may fail ({})", entry.reason)
    } else {
        format!("may fail ({}) with: {}", entry.reason, entry.cause.join("\n"))
    }
}

/// What a drifted failure said before: in full where the base's run is at hand.
fn values_of(entry: &Entry, on_base: Option<&Test<'_>>) -> String {
    if let Some(was) = on_base {
        return format!("fails as on the base, with: {}", observed(was));
    }
    let values: Vec<&str> = entry.values.iter().flat_map(|values| values.split_whitespace()).collect();
    if values.is_empty() {
        return format!("{}\nand with the same words around that", terms_of(entry));
    }
    format!("{}\nwhere the values were {}", terms_of(entry), values.join(", "))
}

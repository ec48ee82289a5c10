//! Whether one ledger and roster tolerate anything that another does not.

use super::acceptance::{is_within, v1_fingerprints};
use super::comparison::{Against, Comparison, Fate};
use super::expected::{self, Expectation};
use super::findings::compare;
use crate::cause::v2::{self, Fault};
use crate::formats::ledger::{Entry, Expectations, Ledger, Roster, Rules};
use crate::model::{Failure, Outcome, Run, Test, UNNAMED_TODO, full_name};
use crate::{Problem, Result};

/// Each way in which `new` is looser than `old`. What `ledger prune` and `remove` do is none.
///
/// # Errors
/// When `new` is not in the form that knownfail writes.
pub fn loosening(old: &Expectations, new: &Expectations) -> Result<Vec<String>> {
    let mut ways = looser_settings(old, new);
    // The worst run that `new` allows must be one that `old` allows.
    let worst = WorstRun::of(new)?;
    let roster = old.roster_run();
    let comparison = compare(&worst.run, Against::stored(&old.ledger, roster));
    let mut covering: Vec<Option<&Entry>> = vec![None; worst.entries.len()];
    for (entry, fate) in old.ledger.entries().iter().zip(&comparison.fates) {
        if let Fate::Needed(index) = *fate {
            covering[index] = Some(entry);
        }
    }
    for (before, after) in covering.into_iter().zip(worst.entries) {
        if let Some(after) = after
            && let Some(way) = before.map_or(Some("adds an entry for"), |before| widening(before, after))
        {
            ways.push(format!("{way} {} ({})", after.name(), after.reason));
        }
    }
    if let (Some(roster), Some(_)) = (roster, &new.roster) {
        ways.extend(dropped_tests(roster, &comparison).map(|name| format!("drops from the roster {name}")));
    }
    Ok(ways)
}

fn looser_settings(old: &Expectations, new: &Expectations) -> Vec<String> {
    let (before, after) = (&old.ledger, &new.ledger);
    let settings = [
        (after.roster < before.roster || (old.roster.is_some() && new.roster.is_none()), "gives up the roster"),
        (
            after.kind != before.kind || after.runner_exit != before.runner_exit,
            "changes the kind of report, or the runner's exit code",
        ),
        (allows_more_unlisted(before, after), "lets the report's headers count more failures than it shows"),
        (before.warnings_fail && !after.warnings_fail, "lets the linter's warnings pass"),
        (after.rules < before.rules, "goes back to older rules for causes"),
    ];
    settings.into_iter().filter(|(is_looser, _)| *is_looser).map(|(_, way)| way.to_owned()).collect()
}

fn allows_more_unlisted(before: &Ledger, after: &Ledger) -> bool {
    let limit = |ledger: &Ledger| ledger.unlisted_failures.unwrap_or(usize::MAX);
    limit(after) > limit(before)
}

fn dropped_tests(roster: &Run, comparison: &Comparison) -> impl Iterator<Item = String> {
    let missing = comparison.missing.iter().map(|&index| roster.test(index));
    let todos = comparison.findings.iter().filter(|finding| finding.subject.parts().1 == UNNAMED_TODO);
    missing.map(|test| full_name(test.suite, test.name)).chain(todos.map(|finding| finding.subject.to_string()))
}

fn widening(before: &Entry, after: &Entry) -> Option<&'static str> {
    let is_strict = !before.any_cause;
    if is_strict && (after.any_cause || !has_no_other_cause(before, after)) {
        Some("accepts another cause for")
    } else if after.flaky && !before.flaky {
        Some("marks as flaky")
    } else if after.progress < before.progress {
        Some("accepts an earlier failure of")
    } else if before.expires.is_some_and(|last| after.expires.is_none_or(|new_last| new_last > last)) {
        Some("extends the date of")
    } else if is_strict && !has_no_other_values(before, after) {
        Some("accepts other values for")
    } else {
        None
    }
}

fn has_no_other_cause(before: &Entry, after: &Entry) -> bool {
    if !is_within(&after.other_old_cause, before.other_old_cause.clone()) {
        return false;
    }
    let keeps_old_causes = |old: Vec<String>| !after.old_cause.is_empty() && is_within(&after.old_cause, old);
    let fingerprints = |entry: &Entry| entry.cause.iter().map(|cause| v2::fingerprint(cause)).collect::<Vec<_>>();
    match (before.cause_rules, after.cause_rules) {
        _ if after.cause.is_empty() => true,
        (Rules::V1, Rules::V1) => is_within(&v1_fingerprints(&after.cause), v1_fingerprints(&before.cause)),
        (Rules::V1, Rules::V2) => keeps_old_causes(v1_fingerprints(&before.cause)),
        (Rules::V2, Rules::V1) => false,
        (Rules::V2, Rules::V2) => {
            is_within(&fingerprints(after), fingerprints(before))
                && (before.old_cause.is_empty() || keeps_old_causes(before.old_cause.clone()))
        }
    }
}

/// `gate` blocks a value that the change moved, so the recorded ones are guarded too.
fn has_no_other_values(before: &Entry, after: &Entry) -> bool {
    let values = |entry: &Entry| -> Vec<String> {
        entry.signatures().into_iter().map(|signature| format!("{} {}", signature.wording, signature.values)).collect()
    };
    before.cause_rules == Rules::V1 || before.flaky || is_within(&values(after), values(before))
}

/// A run in which every entry fails with all its causes.
struct WorstRun<'a> {
    run: Run,
    /// The entry of each of its tests.
    entries: Vec<Option<&'a Entry>>,
}

impl<'a> WorstRun<'a> {
    fn of(side: &'a Expectations) -> Result<Self> {
        let no_roster = Run::default();
        let roster = side.roster.as_ref().map_or(&no_roster, Roster::run);
        let suites = expected::suites(&no_roster, roster, &side.ledger);
        let all: Vec<Expectation<'_>> =
            suites.iter().flat_map(|suite| suite.expectations(roster, &side.ledger)).collect();
        let failures: Vec<Failure> = side.ledger.entries().iter().map(worst_failure).collect();
        let tests = all.iter().map(|one| match one.known {
            Some(known) => {
                Test { outcome: known.entry.as_test().outcome, failure: Some(&failures[known.position]), ..one.test }
            }
            None => one.test,
        });
        let skipped = roster.tests().filter(|test| test.outcome == Outcome::Skipped);
        let run = Run::of_tests(tests.chain(skipped), side.ledger.kind);
        let mut in_order = all.iter().map(|one| Some(&side.ledger.entries()[one.known?.position]));
        let entry_of = |test: Test<'_>| if test.outcome == Outcome::Skipped { None } else { in_order.next().flatten() };
        let worst = Self { entries: run.tests().map(entry_of).collect(), run };
        // Both lists are in the same order. Were they not, an entry could go unexamined.
        if !worst.is_in_step() || in_order.next().is_some() {
            let cause = "the ledger or roster is not in the form that knownfail writes";
            return Err(Problem::new(cause, "Restore both from the base."));
        }
        Ok(worst)
    }

    fn is_in_step(&self) -> bool {
        let names = |test: Test<'_>, entry: &Entry| test.suite == entry.suite && test.name == entry.test;
        self.run.tests().zip(&self.entries).all(|(test, entry)| entry.is_none_or(|entry| names(test, entry)))
    }
}

fn worst_failure(entry: &Entry) -> Failure {
    let faults = entry.signatures().into_iter().map(|signature| Fault { observed: String::new(), signature });
    let old_causes = match entry.cause_rules {
        Rules::V1 => v1_fingerprints(&entry.cause),
        Rules::V2 => entry.old_cause.clone(),
    };
    Failure::with_causes(faults.collect(), old_causes)
}

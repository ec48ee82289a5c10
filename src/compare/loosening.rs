//! Whether one ledger and roster tolerate anything that another does not.

use super::expected;
use super::findings::{Against, Fate, compare};
use super::upkeep::assemble;
use crate::Result;
use crate::formats::ledger::{Entry, Expectations, Roster, RosterUse};
use crate::model::{Failure, Fault, Outcome, Run, Test, UNNAMED_TODO, full_name};

/// Each way in which `new` is looser than `old`. What `ledger prune` and `remove` do is none.
///
/// # Errors
/// When a name in `new` is past the limit on its length.
pub fn loosening(old: &Expectations, new: &Expectations) -> Result<Vec<String>> {
    let mut ways = Vec::new();
    let keeps_roster = |side: &Expectations| match side.ledger.roster {
        RosterUse::None => 0,
        RosterUse::Pending => 1,
        RosterUse::Required => 2,
    };
    if keeps_roster(new) < keeps_roster(old) || (old.roster.is_some() && new.roster.is_none()) {
        ways.push("gives up the roster".to_owned());
    }
    if (new.ledger.kind, new.ledger.runner_exit) != (old.ledger.kind, old.ledger.runner_exit) {
        ways.push("changes the kind of report, or the runner's exit code".to_owned());
    }
    // The worst run that `new` allows must be one that `old` allows.
    let (worst, entries) = worst_run(new)?;
    let roster = old.roster.as_ref().map(Roster::run);
    let comparison = compare(&worst, Against::stored(&old.ledger, roster));
    let mut covering: Vec<Option<&Entry>> = vec![None; entries.len()];
    for (entry, fate) in old.ledger.entries().iter().zip(&comparison.fates) {
        if let Fate::Needed(index) = *fate {
            covering[index] = Some(entry);
        }
    }
    for (index, entry) in entries.iter().enumerate().filter_map(|(index, entry)| Some((index, (*entry)?))) {
        let way = covering[index]
            .map_or(Some("adds an entry for"), |before| widening(before, entry, worst.test(index).faults()));
        ways.extend(way.map(|way| format!("{way} {} ({})", entry.name(), entry.reason)));
    }
    if let Some(roster) = roster.filter(|_| new.roster.is_some()) {
        let dropped =
            comparison.missing.iter().map(|&index| roster.test(index)).map(|test| full_name(test.suite, test.name));
        let todos = comparison.findings.iter().filter(|finding| finding.subject.parts().1 == UNNAMED_TODO);
        ways.extend(
            dropped
                .chain(todos.map(|finding| finding.subject.to_string()))
                .map(|name| format!("drops from the roster {name}")),
        );
    }
    Ok(ways)
}

fn widening(before: &Entry, after: &Entry, faults: &[Fault]) -> Option<&'static str> {
    if (after.any_cause && !before.any_cause) || !before.accepts(faults) {
        Some("accepts another cause for")
    } else if after.flaky && !before.flaky {
        Some("marks as flaky")
    } else if before.expires.is_some_and(|last| after.expires.is_none_or(|new_last| new_last > last)) {
        Some("extends the date of")
    } else {
        None
    }
}

/// A run in which every entry fails with all its causes, and each test's entry.
fn worst_run(side: &Expectations) -> Result<(Run, Vec<Option<&Entry>>)> {
    let no_roster = Run::default();
    let roster = side.roster.as_ref().map_or(&no_roster, Roster::run);
    let (mut all, mut of_suite) = (Vec::new(), Vec::new());
    for suite in expected::suites(&no_roster, roster, &side.ledger) {
        expected::of_suite(&suite, roster, &side.ledger, &mut of_suite);
        all.append(&mut of_suite);
    }
    let failure = |entry: &Entry| {
        let faults = entry.cause.iter().map(|cause| Fault { observed: String::new(), cause: cause.clone() });
        Failure { faults: faults.collect(), ..Failure::default() }
    };
    let failures: Vec<Failure> = side.ledger.entries().iter().map(failure).collect();
    let tests = all.iter().map(|one| match one.entry {
        Some((position, entry)) => {
            Test { outcome: entry.as_test().outcome, failure: Some(&failures[position]), ..one.test }
        }
        None => one.test,
    });
    let run = assemble(tests.chain(roster.tests().filter(|test| test.outcome == Outcome::Skipped)), side.ledger.kind)?;
    // Both lists are in the same order. Were they not, an entry could go unexamined.
    let mut entries = all.iter().map(|one| one.entry.map(|(position, _)| &side.ledger.entries()[position]));
    let aligned: Vec<_> = run
        .tests()
        .map(|test| if test.outcome == Outcome::Skipped { None } else { entries.next().flatten() })
        .collect();
    let in_step = run
        .tests()
        .zip(&aligned)
        .all(|(test, entry)| entry.is_none_or(|entry| (test.suite, test.name) == (&entry.suite, &entry.test)));
    if !in_step || entries.next().is_some() {
        return Err(crate::Problem::new(
            "the ledger or roster is not in the form that knownfail writes",
            "Restore both from the base.",
        ));
    }
    Ok((run, aligned))
}

//! `ledger prune`: it only ever tightens.

use foldhash::HashSet;

use super::edit::{Edit, require_sound};
use crate::Result;
use crate::compare::acceptance::{is_within, v1_fingerprints};
use crate::compare::carrying::{self, Missing};
use crate::compare::comparison::{Against, Comparison, Fate};
use crate::compare::findings::compare;
use crate::compare::soundness::UsualExit;
use crate::compare::warnings;
use crate::formats::ledger::{Entry, Ledger, RosterUse, Rules};
use crate::model::{Detail, Finding, FindingKind, Outcome, ReportKind, Run, Test, UNNAMED_TODO};

/// Removes fixed entries, follows renames, moves entries to the newest rules and refreshes the roster.
/// It never adopts a failure.
///
/// # Errors
/// When the run is unsound.
pub fn prune(
    ledger: &Ledger,
    roster: Option<&Run>,
    run: Run,
    runner_exit: Option<i32>,
    drop_missing: bool,
) -> Result<Edit> {
    let run = if ledger.warnings_fail { warnings::counted(&run, true).into_owned() } else { run };
    require_sound(&run, runner_exit, UsualExit::of(ledger))?;
    let mut comparison = compare(&run, Against::stored(ledger, roster));
    if !drop_missing && !comparison.missing.is_empty() {
        distrust_moves(&mut comparison, ledger, &run);
    }
    let migrated = migrate(ledger, &run, &comparison.fates);
    let missing = if drop_missing { Missing::Drop } else { Missing::Keep };
    let entries = carrying::follow(&migrated, &run, &comparison.fates, missing);
    let mut edit = Edit { ledger: ledger.with_entries(entries.kept), removed: entries.removed, ..Edit::default() };
    edit.dropped_missing = drop_missing;
    edit.migrated = count_unmigrated(ledger) - count_unmigrated(&migrated);
    edit.ledger.rules = Rules::NEWEST;
    edit.ledger.unlisted_failures = lowered_allowance(ledger, &run, &comparison);
    if ledger.roster != RosterUse::None {
        edit.ledger.roster = RosterUse::Required;
        edit.newly_guarded = comparison.newcomers;
        edit.roster = Some(match roster {
            Some(old) if !drop_missing => still_guarding(run, old, &comparison),
            _ => run,
        });
    }
    edit.findings = comparison.findings;
    edit.findings.retain(|finding| finding.is_blocking() || finding.kind == FindingKind::Renamed);
    Ok(edit)
}

/// Where tests are missing the run may be partial, and a test that seems to have moved may only not have run.
fn distrust_moves(comparison: &mut Comparison, ledger: &Ledger, run: &Run) {
    comparison.missing.append(&mut comparison.moved);
    for (entry, fate) in ledger.entries().iter().zip(&mut comparison.fates) {
        if matches!(*fate, Fate::Needed(index) if run.test(index).suite != entry.suite) {
            *fate = Fate::Missing;
        }
    }
    let stayed = |finding: &Finding| match &finding.detail {
        Detail::Was(was) => was.parts().0 == finding.subject.parts().0,
        _ => true,
    };
    comparison.findings.retain(stayed);
}

/// The ledger, with each entry that failed just as version 1 recorded it moved to the newest rules.
fn migrate(ledger: &Ledger, run: &Run, fates: &[Fate]) -> Ledger {
    let mut entries = ledger.entries().to_vec();
    for (entry, fate) in entries.iter_mut().zip(fates).filter(|(entry, _)| has_old_rules(entry)) {
        let Fate::Needed(index) = *fate else { continue };
        let test = run.test(index);
        let recorded = v1_fingerprints(&entry.cause);
        let seen = match test.failure {
            Some(failure) if test.outcome.failed() => failure.v1_fingerprints(),
            _ => &[],
        };
        if seen.len() == recorded.len() && is_within(seen, recorded.clone()) {
            entry.record(&test);
            entry.old_cause = recorded;
        }
    }
    ledger.with_entries(entries)
}

fn has_old_rules(entry: &Entry) -> bool {
    entry.cause_rules == Rules::V1 && !entry.cause.is_empty() && !entry.any_cause
}

fn count_unmigrated(ledger: &Ledger) -> usize {
    ledger.entries().iter().filter(|entry| has_old_rules(entry)).count()
}

/// Only a run in which every known failure failed or was fixed shows how many the headers need.
fn lowered_allowance(ledger: &Ledger, run: &Run, comparison: &Comparison) -> Option<usize> {
    let is_whole = comparison.missing.is_empty() && !comparison.fates.contains(&Fate::Missing);
    let seen = run.remarks.unlisted_failures;
    if is_whole {
        Some(ledger.unlisted_failures.map_or(seen, |allowed| allowed.min(seen)))
    } else {
        ledger.unlisted_failures
    }
}

/// The tests of `run`, and those of the old roster that did not run.
fn still_guarding(run: Run, old: &Run, comparison: &Comparison) -> Run {
    let todos = comparison.findings.iter().filter(|finding| finding.subject.parts().1 == UNNAMED_TODO);
    let mut new_todos: Vec<&str> = todos.map(|finding| finding.subject.parts().0).collect();
    if comparison.missing.is_empty() && new_todos.is_empty() {
        return run;
    }
    let missing: Vec<Test<'_>> = comparison.missing.iter().map(|&index| old.test(index)).collect();
    let guarded: HashSet<_> = missing.iter().map(|test| (test.suite, test.name)).collect();
    let mut hides_missing_test = |skipped: &Test<'_>| {
        let todo = new_todos.iter().position(|suite| (*suite, UNNAMED_TODO) == (skipped.suite, skipped.name));
        todo.map(|at| new_todos.swap_remove(at)).is_some() || guarded.contains(&(skipped.suite, skipped.name))
    };
    let kept = run.tests().filter(|test| test.outcome != Outcome::Skipped || !hides_missing_test(test));
    Run::of_tests(kept.chain(missing.iter().copied()), ReportKind::Tests)
}

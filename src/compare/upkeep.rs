//! What each `ledger` command makes of a ledger and its roster.

use foldhash::HashSet;
use jiff::civil::Date;

use super::findings::{Against, Comparison, Fate, compare};
use super::{Selector, soundness};
use crate::formats::ledger::{Entry, Ledger, RosterUse, Terms};
use crate::model::{
    Detail, Draft, Finding, FindingKind, Outcome, Repeats, ReportKind, Run, Subject, Test, UNNAMED_TODO,
};
use crate::{Problem, Result};

/// A ledger after a command, and how it differs.
#[derive(Clone, Debug, Default)]
pub struct Edit {
    /// The new ledger.
    pub ledger: Ledger,
    /// The new roster, if the command writes one.
    pub roster: Option<Run>,
    /// Entries that are new, or replace one.
    pub added: Vec<Entry>,
    /// How many of those replace one.
    pub replaced: usize,
    /// Entries that are gone.
    pub removed: Vec<Entry>,
    /// What `prune` saw: renames, and tests that are missing or fail.
    pub findings: Vec<Finding>,
    /// How many tests the roster gains.
    pub newly_guarded: usize,
}

fn require_sound(run: &Run, runner_exit: Option<i32>, usual_exit: Option<i32>) -> Result<()> {
    soundness::doubts(run, runner_exit, usual_exit).into_iter().next().map_or(Ok(()), Err)
}

/// Records every failure of `run`, and every test as the roster.
///
/// # Errors
/// When the run is unsound, or nothing passed in it.
pub fn init(run: Run, terms: &Terms, runner_exit: Option<i32>, with_roster: bool) -> Result<Edit> {
    require_sound(&run, runner_exit, None)?;
    let is_tests = run.kind == ReportKind::Tests;
    if is_tests && run.counts().passed == 0 {
        return Err(Problem::new(
            "no test passed in this run, so a ledger of it would excuse everything",
            "Mend what stops the whole suite (a missing install or build step?), and run it again.",
        ));
    }
    let mut ledger = Ledger::tolerating(&run, terms);
    ledger.runner_exit = runner_exit.filter(|code| *code != 0);
    let roster = (is_tests && with_roster).then_some(run);
    ledger.roster = if roster.is_some() { RosterUse::Required } else { RosterUse::None };
    let newly_guarded = roster.as_ref().map(Run::counts).map_or(0, |counts| counts.passed + counts.failed);
    Ok(Edit { added: ledger.entries().to_vec(), ledger, roster, newly_guarded, ..Edit::default() })
}

/// Records the failures of `run` that `selector` matches, in place of any entries that they have.
///
/// # Errors
/// When the run is unsound, or no failure matches.
pub fn add(
    ledger: &Ledger,
    roster: Option<&Run>,
    run: &Run,
    runner_exit: Option<i32>,
    selector: &Selector,
    terms: &Terms,
) -> Result<Edit> {
    require_sound(run, runner_exit, ledger.runner_exit)?;
    let failures = || run.tests().filter(|test| test.outcome.failed()).map(|test| (test.suite, test.name));
    let selector = selector.among("failure in the report", failures)?;
    let chosen: Vec<bool> =
        run.tests().map(|test| test.outcome.failed() && selector.matches(test.suite, test.name)).collect();
    let places = run.occurrences();
    let added: Vec<Entry> = (0..chosen.len())
        .filter(|&index| chosen[index])
        .map(|index| Entry::new(&run.test(index), places[index], terms))
        .collect();

    let fates = compare(run, Against::stored(ledger, roster)).fates;
    let keys: HashSet<_> = added.iter().map(Entry::key).collect();
    let kept = ledger.entries().iter().zip(fates).filter_map(|(entry, fate)| match fate {
        // In a partial run, an entry of a suite that did not run may only look as if it had moved.
        Fate::Needed(index) if chosen[index] && run.test(index).suite == entry.suite => None,
        // An entry whose row has shifted makes room for the one that now has its name.
        Fate::Needed(index) if keys.contains(&entry.key()) => Some(entry.moved_to(&run.test(index), places[index])),
        _ => Some(entry.clone()),
    });
    let kept = kept.collect();
    Ok(with_added(ledger, added, kept))
}

/// Adds the entries of a list. A test that has an entry keeps it, since that one knows its cause.
pub fn import(ledger: &Ledger, mut listed: Vec<Entry>) -> Edit {
    let keys: HashSet<_> = ledger.entries().iter().map(Entry::key).collect();
    // A line cannot say which of several namesakes it means, so any entry of that name answers it.
    let names: HashSet<_> = keys.iter().map(|key| (key.0, key.1, key.2)).collect();
    listed.retain(|entry| {
        !keys.contains(&entry.key())
            && (entry.nth.is_some() || !names.contains(&(&entry.suite, &entry.test, entry.whole_suite)))
    });
    with_added(ledger, listed, ledger.entries().to_vec())
}

fn with_added(ledger: &Ledger, added: Vec<Entry>, kept: Vec<Entry>) -> Edit {
    let new = ledger.with_entries(added.iter().cloned().chain(kept).collect());
    let replaced = ledger.entries().len() + added.len() - new.entries().len();
    Edit { ledger: new, added, replaced, ..Edit::default() }
}

/// Removes the entries that `selector` matches.
///
/// # Errors
/// When it matches none.
pub fn remove(ledger: &Ledger, selector: &Selector) -> Result<Edit> {
    let selector =
        selector.among("entry of the ledger", || ledger.entries().iter().map(|entry| (&*entry.suite, &*entry.test)))?;
    let (removed, kept): (Vec<_>, _) =
        ledger.entries().iter().cloned().partition(|entry| selector.matches(&entry.suite, &entry.test));

    Ok(Edit { ledger: ledger.with_entries(kept), removed, ..Edit::default() })
}

/// Removes fixed entries, follows renames and refreshes the roster. It never adopts a failure.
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
    require_sound(&run, runner_exit, ledger.runner_exit)?;
    let mut comparison = compare(&run, Against::stored(ledger, roster));
    if !drop_missing && !comparison.missing.is_empty() {
        distrust_moves(&mut comparison, ledger, &run);
    }
    let (mut pruned, removed) = follow(ledger, &run, &comparison, drop_missing);
    let refreshed = match roster {
        _ if ledger.roster == RosterUse::None => None,
        Some(old) if !drop_missing => Some(still_guarding(run, old, &comparison)?),
        _ => Some(run),
    };
    if refreshed.is_some() {
        pruned.roster = RosterUse::Required;
    }
    let newly_guarded = if refreshed.is_some() { comparison.newcomers } else { 0 };
    let mut findings = comparison.findings;
    findings.retain(|finding| finding.is_blocking() || finding.kind == FindingKind::Renamed);
    Ok(Edit { ledger: pruned, roster: refreshed, removed, findings, newly_guarded, ..Edit::default() })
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

/// The ledger under the names of `run`, and the entries that it no longer needs.
fn follow(ledger: &Ledger, run: &Run, comparison: &Comparison, drop_missing: bool) -> (Ledger, Vec<Entry>) {
    let places = run.occurrences();
    let (mut kept, mut idle, mut removed) = (Vec::new(), Vec::new(), Vec::new());
    for (entry, fate) in ledger.entries().iter().zip(&comparison.fates) {
        match *fate {
            Fate::Needed(index) => kept.push(entry.moved_to(&run.test(index), places[index])),
            Fate::Fixed => removed.push(entry.clone()),
            Fate::Missing if drop_missing => removed.push(entry.clone()),
            Fate::Missing | Fate::Unseen => idle.push(entry.clone()),
        }
    }
    // An entry that did not run keeps a place of its own among its namesakes.
    let owned_key = |entry: &Entry| (entry.name(), entry.whole_suite, entry.key().3);
    let mut taken: HashSet<_> = kept.iter().map(owned_key).collect();
    for entry in &mut idle {
        while !taken.insert(owned_key(entry)) {
            entry.nth = Some(entry.key().3 + 1);
        }
    }
    kept.append(&mut idle);
    (ledger.with_entries(kept), removed)
}

/// The tests of `run`, and those of the old roster that did not run.
fn still_guarding(run: Run, old: &Run, comparison: &Comparison) -> Result<Run> {
    let todos = comparison.findings.iter().filter(|finding| finding.subject.parts().1 == UNNAMED_TODO);
    let mut new_todos: Vec<&str> = todos.map(|finding| finding.subject.parts().0).collect();
    if comparison.missing.is_empty() && new_todos.is_empty() {
        return Ok(run);
    }
    let missing: Vec<Test<'_>> = comparison.missing.iter().map(|&index| old.test(index)).collect();
    let guarded: HashSet<_> = missing.iter().map(|test| (test.suite, test.name)).collect();
    let is_news = |test: &Test<'_>| {
        let todo = new_todos.iter().position(|suite| (*suite, UNNAMED_TODO) == (test.suite, test.name));
        test.outcome != Outcome::Skipped
            || !(todo.map(|at| new_todos.swap_remove(at)).is_some() || guarded.contains(&(test.suite, test.name)))
    };
    assemble(run.tests().filter(is_news).chain(missing.iter().copied()), ReportKind::Tests)
}

/// A run of these tests. Namesakes keep their order.
pub(super) fn assemble<'a>(tests: impl Iterator<Item = Test<'a>>, kind: ReportKind) -> Result<Run> {
    let mut draft = Draft::new(Some(kind));
    let block = draft.open_block("", Repeats::Distinct);
    for test in tests {
        let title_at = test.name.len().saturating_sub(test.title.len());
        draft.push(block, test.suite, (test.name, title_at), test.outcome, test.failure.cloned())?;
    }
    Ok(draft.finish_rooted(&[]))
}

/// The ledger as a prune on the merge base would leave it, and what that would report as fixed.
pub(super) fn carry_forward(ledger: &Ledger, roster: Option<&Run>, baseline: &Run) -> (Ledger, Vec<Finding>) {
    let comparison = compare(baseline, Against::stored(ledger, roster));
    let (carried, _) = follow(ledger, baseline, &comparison, false);
    (carried, comparison.findings.into_iter().filter(|finding| finding.kind == FindingKind::Fixed).collect())
}

/// A finding for each entry that is past its date.
pub fn expired(ledger: &Ledger, today: Date) -> impl Iterator<Item = Finding> {
    ledger.entries().iter().filter(move |entry| entry.is_expired(today)).map(|entry| {
        let owner = entry.owner.as_ref().map(|owner| format!(", owner {owner}")).unwrap_or_default();
        let observed = format!("expired after {} ({}{owner})", entry.expires.unwrap_or_default(), entry.reason);
        Finding::new(
            FindingKind::Expired,
            Subject::test(&entry.suite, &entry.test),
            observed,
            "fixed, or renewed with a new date",
        )
    })
}

/// A ledger of what fails in a run of the base. `ledger` adds only what one run cannot show.
pub fn tolerating_base(ledger: &Ledger, baseline: &Run) -> Ledger {
    let of_base = Ledger::tolerating(baseline, &Terms::as_on_base());
    let looser = ledger.entries().iter().filter(|entry| entry.flaky || entry.any_cause);
    ledger.with_entries(looser.chain(of_base.entries()).cloned().collect())
}

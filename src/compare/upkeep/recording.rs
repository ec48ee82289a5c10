//! The commands that loosen a ledger: `init`, `add` and `import`.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;

use super::edit::{Edit, require_sound};
use crate::cause::v2::{self, Signature};
use crate::compare::comparison::{Against, Fate};
use crate::compare::findings::compare;
use crate::compare::select::Selector;
use crate::compare::soundness::UsualExit;
use crate::compare::warnings;
use crate::formats::ledger::{Entry, Ledger, RosterUse, Rules, Terms};
use crate::model::{FlakyTest, Outcome, ReportKind, Run, Test};
use crate::{Problem, Result};

/// Records every failure of `run`, and every test as the roster.
///
/// # Errors
/// When the run is unsound, or nothing passed in it.
pub fn init(run: Run, terms: &Terms, runner_exit: Option<i32>, with_roster: bool) -> Result<Edit> {
    let warnings_fail = runner_exit.is_some_and(|code| code != 0) && warnings::are_all_there_is(&run);
    let run = if warnings_fail { warnings::counted(&run, true).into_owned() } else { run };
    require_sound(&run, runner_exit, UsualExit::Any)?;
    let counts = run.counts();
    if run.kind == ReportKind::Tests && counts.passed == 0 {
        return Err(Problem::new(
            "no test passed in this run, so a ledger of it would excuse everything",
            "Mend what stops the whole suite (a missing install or build step?), and run it again.",
        ));
    }
    let mut ledger = Ledger::tolerating(&run, terms);
    ledger.warnings_fail = warnings_fail;
    // Exit 0 says something about failing tests only if there are some.
    ledger.runner_exit = if counts.failed > 0 { runner_exit } else { None };
    let mut edit = Edit { added: ledger.entries().to_vec(), ledger, ..Edit::default() };
    if run.kind == ReportKind::Tests && with_roster {
        edit.ledger.roster = RosterUse::Required;
        edit.newly_guarded = counts.ran();
        edit.roster = Some(run);
    }
    Ok(edit)
}

/// Records the failures of `run` that `selector` matches, in place of any entries that they have.
/// A flaky failure keeps the causes of its earlier entry too.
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
    let warnings_fail = warnings::fail(run, runner_exit, ledger);
    let run = &*warnings::counted(run, warnings_fail);
    require_sound(run, runner_exit, UsualExit::to_learn(ledger.runner_exit))?;
    let failures = run.tests().filter(|test| test.outcome.failed());
    let selector = selector.among("failure in the report", failures.map(|test| (test.suite, test.name)))?;
    let places = run.occurrences();
    let is_chosen = |test: &Test<'_>| test.outcome.failed() && selector.matches(test.suite, test.name);
    let chosen = run.tests().enumerate().filter(|(_, test)| is_chosen(test));
    let mut added: BTreeMap<usize, Entry> =
        chosen.map(|(at, test)| (at, Entry::new(&test, places[at], terms))).collect();
    let taken: HashSet<_> = added.values().map(|entry| (entry.name(), entry.whole_suite, entry.place())).collect();
    let mut kept = Vec::new();
    for (entry, fate) in ledger.entries().iter().zip(compare(run, Against::stored(ledger, roster)).fates) {
        let Fate::Needed(index) = fate else {
            kept.push(entry.clone());
            continue;
        };
        match added.get_mut(&index) {
            // In a partial run, an entry of a suite that did not run may only look as if it had moved.
            Some(new) if new.suite == entry.suite => keep_causes_if_flaky(entry, new),
            // An entry whose row has shifted makes room for the one that now has its name.
            _ if taken.contains(&(entry.name(), entry.whole_suite, entry.place())) => {
                kept.push(entry.clone().moved_to(&run.test(index), places[index]));
            }
            _ => kept.push(entry.clone()),
        }
    }
    let mut edit = with_added(ledger, added.into_values().collect(), kept);
    edit.ledger.warnings_fail = warnings_fail;
    edit.ledger.runner_exit = ledger.runner_exit.or(runner_exit.filter(|code| *code > 1));
    edit.ledger.unlisted_failures = ledger.unlisted_failures.map(|count| count.max(run.remarks.unlisted_failures));
    Ok(edit)
}

/// Marks as flaky each test that `selector` matches among those `seen` to be, with every cause that it showed.
///
/// # Errors
/// When none matches.
pub fn add_flaky(ledger: &Ledger, seen: &[FlakyTest], selector: &Selector, terms: &Terms) -> Result<Edit> {
    let mut causes: BTreeMap<(&str, &str), BTreeSet<&str>> = BTreeMap::new();
    // A test that its runner rescued has no cause, and blocks nothing.
    for (flake, cause) in seen.iter().filter_map(|flake| Some((flake, flake.cause.as_ref()?))) {
        causes.entry((&flake.suite, &flake.test)).or_default().insert(cause);
    }
    let selector = selector.among("flaky failure in the records", causes.keys().copied())?;
    causes.retain(|(suite, test), _| selector.matches(suite, test));
    let added = causes.into_iter().map(|((suite, test), causes)| flaky_entry(ledger, suite, test, causes, terms));
    Ok(with_added(ledger, added.collect(), ledger.entries().to_vec()))
}

fn flaky_entry(ledger: &Ledger, suite: &str, test: &str, causes: BTreeSet<&str>, terms: &Terms) -> Entry {
    let earlier = ledger.entries().iter().find(|entry| entry.suite == suite && entry.test == test);
    let outcome = if test.is_empty() { Outcome::Broken } else { Outcome::Failed };
    let unlisted = Test { suite, name: test, title: test, package: None, outcome, failure: None };
    let mut entry = Entry::new(&earlier.map_or(unlisted, Entry::as_test), earlier.and_then(|entry| entry.nth), terms);
    add_causes(&mut entry, &causes.into_iter().map(String::from).collect::<Vec<_>>());
    if let Some(earlier) = earlier {
        keep_causes_if_flaky(earlier, &mut entry);
    }
    entry
}

/// A flaky test may fail in several ways, and one run shows only one.
fn keep_causes_if_flaky(earlier: &Entry, new: &mut Entry) {
    if !new.flaky {
        return;
    }
    match earlier.cause_rules {
        Rules::V1 => new.other_old_cause.clone_from(&earlier.cause),
        Rules::V2 => {
            new.other_old_cause.clone_from(&earlier.other_old_cause);
            add_causes(new, &earlier.cause);
        }
    }
}

fn add_causes(entry: &mut Entry, causes: &[String]) {
    let mut signatures = entry.signatures();
    let mut unmatched = entry.cause.clone();
    for cause in causes {
        match unmatched.iter().position(|own| v2::covers(own, cause)) {
            Some(place) => _ = unmatched.swap_remove(place),
            None => signatures.push(Signature { cause: cause.clone(), ..Signature::default() }),
        }
    }
    entry.set_signatures(signatures);
}

/// Adds the entries of a list. A test that has an entry keeps it, since that one knows its cause.
pub fn import(ledger: &Ledger, mut listed: Vec<Entry>) -> Edit {
    let keys: HashSet<_> = ledger.entries().iter().map(Entry::key).collect();
    // A line cannot say which of several namesakes it means, so any entry of that name answers it.
    let names: HashSet<_> = keys.iter().map(|&(suite, test, whole_suite, _)| (suite, test, whole_suite)).collect();
    listed.retain(|entry| match entry.nth {
        Some(_) => !keys.contains(&entry.key()),
        None => !names.contains(&(&entry.suite, &entry.test, entry.whole_suite)),
    });
    with_added(ledger, listed, ledger.entries().to_vec())
}

fn with_added(ledger: &Ledger, added: Vec<Entry>, kept: Vec<Entry>) -> Edit {
    let new = ledger.with_entries(added.iter().cloned().chain(kept).collect());
    let replaced = ledger.entries().len() + added.len() - new.entries().len();
    Edit { ledger: new, added, replaced, ..Edit::default() }
}

use jiff::civil::date;

use crate::compare::{Selector, loosening, upkeep};
use crate::formats::ledger::{Expectations, Ledger, Roster, RosterUse, Terms, parse_list};
use crate::model::{Exit, ReportKind};
use crate::testing::{check, init, read, run, stored, terms, told};

fn roster(of: &Expectations) -> Option<&crate::model::Run> {
    of.roster.as_ref().map(Roster::run)
}

pub fn pruned(before: &Expectations, tests: &str, drop_missing: bool) -> Expectations {
    stored(&upkeep::prune(&before.ledger, roster(before), run(tests), None, drop_missing).unwrap(), Some(before))
}

fn added(before: &Expectations, tests: &str, glob: &str, terms: &Terms) -> Expectations {
    let selector = Selector::new(&[glob.into()]);
    stored(&upkeep::add(&before.ledger, roster(before), &run(tests), None, &selector, terms).unwrap(), Some(before))
}

fn names(of: &Expectations) -> Vec<String> {
    of.ledger.entries().iter().map(|entry| entry.name()).collect()
}

#[test]
fn init_needs_a_sound_run_in_which_something_passed() {
    for (tests, exit) in [("", None), ("s/a=boom", None), ("s/a=ok", Some(1)), ("s/a=ok, s/b=boom", Some(137))] {
        assert!(upkeep::init(run(tests), &terms(), exit, true).is_err(), "{tests} with {exit:?}");
    }
    let made = |exit, with_roster| upkeep::init(run("s/a=ok, s/b=boom"), &terms(), exit, with_roster).unwrap();
    assert_eq!((made(Some(8), true).ledger.runner_exit, made(Some(0), true).ledger.runner_exit), (Some(8), Some(0)));
    assert_eq!((made(None, true).ledger.roster, made(None, true).newly_guarded), (RosterUse::Required, 2));
    let bare = stored(&made(None, false), None);
    assert_eq!(told(&check(&bare, "s/a=ok")), "missing s/b", "without a roster, the entries must still run");
    assert!(bare.roster.is_none() && pruned(&bare, "s/a=ok", false).roster.is_none());
}

#[test]
fn prune_removes_what_is_fixed_follows_renames_and_adopts_nothing() {
    let before = init("s/fixed=boom, s/old name=boom, s/other=boom, s/z=ok");
    let tests = "s/fixed=ok, s/old names=boom, s/other=bang, s/new=boom, s/added=ok, s/z=ok";
    let after = pruned(&before, tests, false);
    assert_eq!(names(&after), ["s > old names", "s > other"]);
    assert_eq!(told(&check(&after, tests)), "new-failure s/new, changed-cause s/other, known s/old names");
    assert!(told(&check(&after, "s/fixed=boom, s/z=ok")).starts_with("new-failure s/fixed, missing s/added"));
}

#[test]
fn prune_forgets_a_test_that_did_not_run_only_when_told_to() {
    let (before, tests) =
        (init("s/gone=boom, s/off=ok, s/lost=ok, s/idle=skip, s/z=ok"), "s/off=skip, s/idle=skip, s/z=ok");
    assert_eq!(told(&check(&pruned(&before, tests, false), tests)), told(&check(&before, tests)));
    assert_eq!(names(&pruned(&before, tests, false)), ["s > gone"]);
    assert_eq!(pruned(&before, tests, false).digest, before.digest);
    let dropped = pruned(&before, tests, true);
    assert_eq!((check(&dropped, tests).exit(), names(&dropped).len()), (Exit::Passed, 0));
    let twins = pruned(&init("s/a=boom, s/a=bang, s/z=ok"), "s/a=bang, s/z=ok", false);
    assert_eq!(told(&check(&twins, "s/a=bang, s/z=ok")), "missing s/a, known s/a");
    assert!(upkeep::prune(&before.ledger, roster(&before), run(tests), Some(1), true).is_err());
}

#[test]
fn prune_does_not_learn_that_a_test_became_a_todo() {
    let report = |counted| {
        read(&format!(
            "<testsuites name='jest tests'><testsuite name='s' tests='{counted}'><testcase name='a'/><testcase name='b'/><testcase name='c'/></testsuite></testsuites>"
        ))
    };
    let before = stored(&upkeep::init(report(2), &terms(), None, true).unwrap(), None);
    let after = |drop_missing| {
        stored(&upkeep::prune(&before.ledger, roster(&before), report(1), None, drop_missing).unwrap(), None)
    };
    assert_eq!(after(false).digest, before.digest);
    assert_eq!(loosening(&before, &after(true)).unwrap(), ["drops from the roster s > (a test marked todo)"]);
}

#[test]
fn add_records_only_matching_failures_and_replaces_their_entries() {
    let before = init("s/a=boom, s/b=ok, s/c=ok, s/keep=boom");
    let tests = "s/a=bang, s/b=bang, s/c=bang, s/keep=boom";
    let after = added(&before, tests, "s > {a,b}", &terms());
    assert_eq!(told(&check(&after, tests)), "new-failure s/c, known s/a, known s/b, known s/keep");
    assert_eq!(
        told(&check(&after, "s/a=boom, s/b=ok, s/c=ok, s/keep=boom")),
        "changed-cause s/a, known s/keep, fixed s/b"
    );
    let selector = Selector::new(&["*b".into()]);
    assert!(upkeep::add(&before.ledger, None, &run("s/a=boom, s/b=ok"), None, &selector, &terms()).is_err());
    assert!(upkeep::add(&before.ledger, None, &run(tests), Some(137), &selector, &terms()).is_err());
}

#[test]
fn add_finds_the_entry_of_a_test_that_was_renamed_or_shifted() {
    let renamed = added(&init("s/old name=boom, s/z=ok"), "s/old names=boom, s/z=ok", "*", &terms());
    assert_eq!(told(&check(&renamed, "s/old names=boom, s/z=ok")), "known s/old names, renamed s/old names");
    let twins = added(&init("s/a=ok, s/a=ok"), "s/a=ok, s/a=boom", "*", &terms());
    assert_eq!(told(&check(&twins, "s/a=ok, s/a=boom")), "known s/a");
    assert_eq!(check(&twins, "s/a=boom, s/a=ok").exit(), Exit::Blocked);
    let tests = "s/f[0]=bang, s/f[1]=boom, s/z=ok";
    let shifted = added(&init("s/f[0]=boom, s/z=ok"), tests, "*f[0]", &terms());
    assert_eq!(check(&shifted, tests).exit(), Exit::Passed);
}

#[test]
fn a_flaky_entry_keeps_its_cause_check_and_is_never_pruned() {
    let flaky = added(&init("s/a=ok, s/z=ok"), "s/a=boom, s/=boom, s/z=ok", "*", &Terms { flaky: true, ..terms() });
    assert_eq!(names(&pruned(&flaky, "s/a=ok, s/z=ok", true)), ["s", "s > a"]);
    for (tests, findings) in
        [("s/a=ok", ""), ("s/a=boom", "flaky s/a"), ("s/a=bang", "changed-cause s/a"), ("s/a=skip", "missing s/a")]
    {
        assert_eq!(told(&check(&flaky, &format!("{tests}, s/z=ok"))), findings);
    }
    let any = added(&init("s/a=ok"), "s/a=boom", "*", &Terms { any_cause: true, ..terms() });
    assert_eq!(told(&check(&any, "t/a=bang+boom")), "known t/a, renamed t/a");
}

#[test]
fn remove_takes_only_what_matches() {
    let before = init("s/a=boom, s/b=boom, s/z=ok");
    let remove = |glob: &str| upkeep::remove(&before.ledger, &Selector::new(&[glob.into()]));
    assert_eq!(names(&stored(&remove("* a").unwrap(), None)), ["s > b"]);
    assert!(remove("* z").is_err());
}

#[test]
fn an_import_never_loosens_an_entry_and_gets_a_roster_at_its_first_prune() {
    let listed = || parse_list(b"s > a\ns > twin\nt > (suite cannot load)", &terms()).unwrap();
    let before = init("s/a=boom, s/twin=ok, s/twin=ok, s/z=ok");
    let merged = stored(&upkeep::import(&before.ledger, listed()), Some(&before));
    assert_eq!(
        told(&check(&merged, "s/a=bang, s/twin=boom, s/twin=ok, t/=boom, s/z=ok")),
        "changed-cause s/a, known s/twin, known t/"
    );
    let fresh = stored(&upkeep::import(&Ledger::new(ReportKind::Tests, RosterUse::Pending), listed()), None);
    let tests = "s/a=bang, s/twin=ok, s/twin=boom, t/=boom, s/z=ok";
    assert_eq!(check(&fresh, tests).exit(), Exit::Passed);
    let after = pruned(&fresh, tests, false);
    assert_eq!((after.ledger.roster, check(&after, tests).exit()), (RosterUse::Required, Exit::Passed));
    assert_eq!(upkeep::import(&after.ledger, listed()).ledger, after.ledger);
}

#[test]
fn what_prune_and_remove_do_is_no_loosening() {
    let before = init("s/fixed=boom, s/old name=boom, s/two=boom+bang, s/=boom, s/passes well=ok, s/idle=skip");
    let after =
        pruned(&before, "s/fixed=ok, s/old names=boom, s/two=boom, s/passes so well=ok, s/idle=skip, s/new=ok", false);
    let emptied = stored(&upkeep::remove(&before.ledger, &Selector::new(&["*".into()])).unwrap(), Some(&before));
    let fewer = added(&before, "s/two=boom", "*", &Terms { expires: Some(date(2030, 1, 1)), ..terms() });
    for tighter in [&before, &after, &emptied, &fewer] {
        assert_eq!(loosening(&before, tighter).unwrap(), [""; 0]);
    }
    assert_eq!(loosening(&fewer, &fewer).unwrap(), [""; 0]);
}

#[test]
fn every_way_to_tolerate_more_is_a_loosening() {
    let until = |year| Terms { expires: Some(date(year, 1, 1)), ..terms() };
    let before = added(&init("s/a=ok, s/b=ok, s/z=ok"), "s/a=boom", "*", &until(2030));
    let with_header = |change: &dyn Fn(&mut Ledger)| {
        let mut edit = upkeep::Edit { ledger: before.ledger.clone(), ..Default::default() };
        change(&mut edit.ledger);
        stored(&edit, Some(&before))
    };
    let rows = [
        (added(&before, "s/b=boom", "*", &terms()), "adds an entry for s > b"),
        (added(&before, "s/new=boom", "*", &terms()), "adds an entry for s > new"),
        (added(&before, "s/=boom", "*", &terms()), "adds an entry for s "),
        (added(&before, "s/a=bang", "*", &until(2030)), "accepts another cause"),
        (added(&before, "s/a=boom+bang", "*", &until(2030)), "accepts another cause"),
        (added(&before, "s/a=boom", "*", &Terms { any_cause: true, ..until(2030) }), "accepts another cause"),
        (added(&before, "s/a=boom", "*", &Terms { flaky: true, ..until(2030) }), "marks as flaky"),
        (added(&before, "s/a=boom", "*", &until(2031)), "extends the date"),
        (added(&before, "s/a=boom", "*", &terms()), "extends the date"),
        (pruned(&before, "s/a=boom, s/z=ok", true), "drops from the roster s > b"),
        (pruned(&before, "s/a=boom, s/b=skip, s/z=ok", true), "drops from the roster s > b"),
        (Expectations { roster: None, ..before.clone() }, "gives up the roster"),
        (with_header(&|ledger| ledger.roster = RosterUse::None), "gives up the roster"),
        (with_header(&|ledger| ledger.roster = RosterUse::Pending), "gives up the roster"),
        (with_header(&|ledger| ledger.runner_exit = Some(2)), "changes the kind"),
    ];
    for (after, way) in rows {
        let ways = loosening(&before, &after).unwrap();
        assert!(ways.len() == 1 && ways[0].starts_with(way), "{way}: {ways:?}");
    }
}

#[test]
fn a_partial_run_does_not_take_the_entries_of_a_suite_that_did_not_run() {
    let (before, partial) =
        (init("s/connects=boom, s/draws=ok, s/other=ok, t/z=ok"), "t/connects=boom, t/draws=ok, t/z=ok");
    assert_eq!(names(&added(&before, partial, "t > *", &terms())), ["s > connects", "t > connects"]);
    let after = pruned(&before, partial, false);
    assert_eq!(
        told(&check(&after, "s/connects=boom, s/other=ok, t/connects=ok, t/draws=ok, t/z=ok")),
        "missing s/draws, known s/connects"
    );
}

#[test]
fn brackets_that_name_a_row_select_nothing_else() {
    let tests = "s/t[12]=boom, s/t1=boom, s/t2=boom";
    assert_eq!(names(&added(&init("s/z=ok"), tests, "s > t[12]", &terms())), ["s > t[12]"]);
    assert_eq!(names(&added(&init("s/z=ok"), tests, "s > t[1-2]", &terms())), ["s > t1", "s > t2"]);
    assert!(upkeep::remove(&init("s/a=boom, s/z=ok").ledger, &Selector::new(&["* a".into(), "typo".into()])).is_err());
}

#[test]
fn an_entry_keeps_to_its_own_namesake() {
    let moved = pruned(&init("s/a=boom, s/a=ok"), "s/a=ok, s/a=boom, s/a=ok", false);
    assert_eq!(moved.ledger.entries()[0].nth, Some(2));
    let before = init("s/a=ok, s/a=boom");
    let listed = upkeep::import(&before.ledger.with_entries(Vec::new()), parse_list(b"s > a", &terms()).unwrap());
    assert_eq!(check(&stored(&listed, Some(&before)), "s/a=boom, s/a=ok").exit(), Exit::Blocked);
    let beyond = added(&init("s/a=ok"), "s/a=ok, s/a=boom", "*", &terms());
    assert_eq!(told(&check(&beyond, "s/a=boom, s/a=ok")), "new-failure s/a, fixed s/a");
    // The roster says that it passed, but its entry says that it fails: a pass is its namesake's.
    let entered = added(&init("s/a=ok, s/a=ok"), "s/a=boom, s/a=ok", "*", &terms());
    assert_eq!(told(&check(&entered, "s/a=ok")), "missing s/a");
}

#[test]
fn an_edit_says_what_it_changed() {
    let before = init("s/old name=boom, s/fixed=boom, s/gone=ok, s/z=ok");
    let tests = "s/old names=boom, s/fixed=ok, s/new=bang, s/z=ok";
    let add = upkeep::add(&before.ledger, roster(&before), &run(tests), None, &Selector::new(&["*".into()]), &terms())
        .unwrap();
    assert_eq!((add.added.len(), add.replaced), (2, 1));
    assert_eq!(names(&stored(&add, None)), ["s > fixed", "s > new", "s > old names"]);
    let prune = upkeep::prune(&before.ledger, roster(&before), run(tests), None, false).unwrap();
    assert_eq!((prune.removed.len(), prune.findings.len(), prune.newly_guarded), (1, 3, 1));
}

#[test]
fn a_pruned_entry_keeps_its_title_and_a_place_of_its_own() {
    let renamed = pruned(&init("s/cart > adds=boom, s/z=ok"), "s/basket > adds=boom, s/z=ok", false);
    assert_eq!(renamed.ledger.entries()[0].title.as_deref(), Some("adds"));
    let twins = pruned(&init("s/a=bang, s/a=boom, s/z=ok"), "s/a=boom, s/z=ok", false);
    assert_eq!(twins.ledger.entries().iter().map(|entry| entry.nth).collect::<Vec<_>>(), [None, Some(2)]);
}

#[test]
fn an_entry_that_knownfail_would_not_write_is_never_passed_over() {
    let before = init("a.js/t=boom, a.js/z=ok");
    let mut entries = before.ledger.entries().to_vec();
    entries[0].suite = "./a.js".into();
    let forged = Expectations { ledger: before.ledger.with_entries(entries), ..before.clone() };
    assert!(loosening(&before, &forged).unwrap_err().cause.contains("not in the form"));
}

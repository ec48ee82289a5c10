use super::{BaseFailures, Case, Experiments, Lessons, Rerun, Scope, Side, settle};
use crate::Result;
use crate::compare::diff;
use crate::model::TestName;
use crate::model::Verdict;
use crate::testing::{run, told};

/// Answers each rerun by a function of its side, whether it is whole, and how many came before it.
struct Script<F> {
    results: F,
    asked: Vec<usize>,
}

impl<F: Fn(Side, bool, usize) -> String> Experiments for Script<F> {
    fn can_select(&self) -> bool {
        true
    }

    fn rerun(&mut self, side: Side, scope: Scope<'_>) -> Result<Rerun> {
        let results = (self.results)(side, matches!(scope, Scope::Whole), self.asked.len());
        self.asked.push(if let Scope::Tests(names) = scope { names.len() } else { 0 });
        Ok(if results == "late" { Rerun::OutOfTime } else { Rerun::Reported(Box::new(run(&results))) })
    }
}

struct Settled {
    verdict: Verdict,
    lessons: Lessons,
    asked: Vec<usize>,
}

fn settled_after(known: &Lessons, base: &str, now: &str, results: impl Fn(Side, bool, usize) -> String) -> Settled {
    let (base, now) = (run(base), run(now));
    let mut verdict = diff(&base, &now, None);
    let case =
        Case { run: &now, baseline: Some(&base), lessons_of_base: known, base_failures: BaseFailures::AreInherited };
    let mut script = Script { results, asked: Vec::new() };
    let lessons = settle(&mut verdict.findings, &case, &mut script).unwrap();
    Settled { verdict, lessons, asked: script.asked }
}

/// The finding for a test `s/t` that goes from `base` to `now`.
fn kind(base: &str, now: &str, result: impl Fn(Side, bool, usize) -> &'static str) -> String {
    let one = |result: &str| if ["", "late"].contains(&result) { result.to_owned() } else { format!("s/t={result}") };
    let settled = settled_after(&Lessons::default(), &one(base), &one(now), |a, b, c| one(result(a, b, c)));
    told(&settled.verdict).replace(" s/t", "")
}

fn by_side(base: &'static str, candidate: &'static str) -> impl Fn(Side, bool, usize) -> &'static str {
    move |side, _, _| if side == Side::Base { base } else { candidate }
}

#[test]
fn nothing_is_rerun_without_a_failure_that_a_rerun_could_clear() {
    for (base, now) in [
        ("s/a=ok, s/b=boom", "s/a=ok, s/b=boom"),
        ("s/a=ok", "s/a=ok, s/new=boom"),
        ("s/a=ok", "s/a=ok, s/=boom"),
        ("s/a=ok, s/a=boom", "s/a=boom, s/a=boom"),
    ] {
        assert!(settled_after(&Lessons::default(), base, now, |_, _, _| unreachable!()).asked.is_empty());
    }
}

#[test]
fn a_failure_is_flaky_only_if_the_base_shows_the_same_cause_as_often() {
    let half = |on_base: &'static str| {
        move |side, _, count: usize| match (count % 4 < 2, side) {
            (false, _) => "ok",
            (true, Side::Base) => on_base,
            (true, Side::Candidate) => "boom",
        }
    };
    assert_eq!(kind("ok", "boom", half("boom")), "flaky");
    assert_eq!(kind("ok", "boom", half("bang")), "new-failure");
    assert_eq!(kind("ok", "boom", by_side("ok", "boom")), "new-failure");
    assert_eq!(kind("bang", "boom", by_side("bang", "boom")), "changed-cause");
}

#[test]
fn the_verdict_gives_both_counts() {
    let results = |side, _, _| format!("s/t={}", by_side("ok", "boom")(side, false, 0));
    let settled = settled_after(&Lessons::default(), "s/t=ok", "s/t=boom", results);
    assert_eq!(settled.verdict.findings[0].observed.lines().last(), Some("fails 4 of 4 runs here, 0 of 4 on the base"));
}

#[test]
fn a_test_that_passes_alone_must_pass_among_the_others() {
    assert_eq!(kind("ok", "boom", |_, is_whole, _| if is_whole { "boom" } else { "ok" }), "new-failure");
    assert_eq!(kind("ok", "boom", |_, is_whole, _| if is_whole { "" } else { "ok" }), "new-failure");
    assert_eq!(kind("ok", "boom", |_, _, _| "ok"), "flaky");
}

#[test]
fn the_base_is_blamed_only_if_its_whole_run_fails_too() {
    assert_eq!(kind("ok", "boom", |_, _, _| "boom"), "inherited");
    assert_eq!(kind("ok", "boom", |_, is_whole, _| if is_whole { "ok" } else { "boom" }), "new-failure");
}

#[test]
fn a_rerun_that_skips_the_test_or_comes_too_late_rescues_nothing() {
    for result in ["", "skip", "late"] {
        assert_eq!(kind("ok", "boom", |_, _, _| result), "new-failure");
        assert_eq!(kind("ok", "boom", |_, is_whole, _| if is_whole { "ok" } else { result }), "new-failure");
    }
}

#[test]
fn a_test_that_now_always_needs_a_retry_blocks() {
    assert_eq!(kind("ok", "retry", by_side("ok", "retry")), "new-failure");
    assert_eq!(kind("ok", "retry", by_side("ok", "ok")), "flaky");
    assert_eq!(kind("retry", "retry", |_, _, _| unreachable!()), "flaky");
}

#[test]
fn a_flake_of_the_base_excuses_only_a_test_that_can_still_pass() {
    let flaky = [TestName { suite: "s".into(), test: "t".into() }].into();
    let known = Lessons { flaky, ..Lessons::default() };
    let after = |here| {
        let results = |side, _, _| format!("s/t={}", by_side("ok", here)(side, false, 0));
        settled_after(&known, "s/t=boom", "s/t=boom", results)
    };
    assert_eq!(told(&after("boom").verdict), "new-failure s/t");
    let rescued = after("ok");
    assert_eq!((told(&rescued.verdict).as_str(), &rescued.lessons), ("flaky s/t", &known));
}

#[test]
fn a_value_blocks_only_if_it_is_steady_on_each_side_and_differs() {
    let (old, new) = ("total is 108", "total is 7");
    assert_eq!(kind(old, new, by_side(old, new)), "changed-cause");
    assert_eq!(kind(old, new, by_side(new, new)), "known");
    assert_eq!(kind(old, new, by_side(old, "total is 8")), "known");
    assert_eq!(
        kind(old, new, |side, _, count| by_side([old, "total is 9"][count / 3 % 2], new)(side, false, 0)),
        "known"
    );
}

#[test]
fn a_sample_settles_many_failures_but_never_clears_them() {
    let all = |result: &str| (0..60).map(|number| format!("s/t{number}={result},")).collect::<String>();
    let after = |here| {
        let results = |side, _, _| all(by_side("ok", here)(side, false, 0));
        settled_after(&Lessons::default(), &all("ok"), &all("boom"), results)
    };
    let broken = after("boom");
    assert_eq!((broken.verdict.blocking().count(), broken.asked.iter().max()), (60, Some(&12)));
    let cleared = after("ok");
    assert_eq!((cleared.verdict.blocking().count(), cleared.asked.iter().max()), (0, Some(&48)));
}

#[test]
fn with_no_base_a_flaky_entry_has_ten_reruns_to_pass() {
    for (first_pass, expected) in [(9, "flaky s/t"), (10, "new-failure s/t")] {
        let now = run("s/t=boom");
        let mut verdict = diff(&now, &now, None);
        let known = Lessons { flaky: [TestName { suite: "s".into(), test: "t".into() }].into(), ..Lessons::default() };
        let case = Case { run: &now, baseline: None, lessons_of_base: &known, base_failures: BaseFailures::AreKnown };
        let results = |_, _, count| format!("s/t={}", if count < first_pass { "boom" } else { "ok" });
        let mut script = Script { results, asked: Vec::new() };
        settle(&mut verdict.findings, &case, &mut script).unwrap();
        assert_eq!((told(&verdict).as_str(), script.asked.len()), (expected, 10));
    }
}

#[test]
fn reruns_end_when_they_leave_the_test_out_or_the_budget_is_spent() {
    let after = |results: &dyn Fn(Side, bool, usize) -> String| {
        let settled = settled_after(&Lessons::default(), "s/t=ok", "s/t=boom", results);
        (told(&settled.verdict), settled.asked.len())
    };
    assert_eq!(after(&|_, _, _| "s/other=ok".into()), ("new-failure s/t".into(), 2));
    // Like a flake on the base, and yet it never passes here.
    let undecided =
        |side, _, count: usize| format!("s/t={}", if side == Side::Base && count == 1 { "ok" } else { "boom" });
    assert_eq!(after(&undecided), ("new-failure s/t".into(), 150));
}

#[test]
fn a_known_failure_that_had_another_cause_only_once_is_flaky() {
    assert_eq!(kind("bang", "boom", |_, _, _| "bang"), "flaky");
    assert_eq!(kind("bang", "boom", |_, _, _| "ok"), "flaky");
}

#[test]
fn only_values_that_were_seen_to_vary_are_not_asked_about_again() {
    let (old, new) = ("s/t=total is 108", "s/t=total is 7");
    let steady = |side, _, _| by_side(old, new)(side, false, 0).to_owned();
    assert_eq!(settled_after(&Lessons::default(), old, new, steady).lessons, Lessons::default());
    let learnt =
        settled_after(&Lessons::default(), old, new, |_, _, count| format!("s/t=total is {}", 20 + count)).lessons;
    assert_eq!(told(&settled_after(&learnt, old, new, |_, _, _| unreachable!()).verdict), "known s/t");
    for (suite, test) in [("s", "other"), ("other", "t")] {
        let varying = [TestName { suite: suite.into(), test: test.into() }].into();
        let known = Lessons { varying, ..Lessons::default() };
        assert_eq!(told(&settled_after(&known, old, new, steady).verdict), "changed-cause s/t");
    }
}

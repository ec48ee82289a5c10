use super::assert_diffs;
use crate::compare::diff;
use crate::model::{Exit, FindingKind};
use crate::testing::{check, init, read, told};

#[test]
fn every_pair_of_outcomes_has_its_finding() {
    assert_diffs(&[
        ("s/a=ok", "s/a=ok", ""),
        ("s/a=ok", "s/a=boom", "new-failure s/a"),
        ("s/a=ok", "s/a=retry", "flaky s/a"),
        ("s/a=ok, s/z=ok", "s/a=skip, s/z=ok", "missing s/a"),
        ("s/a=ok, s/z=ok", "s/z=ok", "missing s/a"),
        ("s/a=boom", "s/a=boom", "known s/a"),
        ("s/a=boom", "s/a=ok", "fixed s/a"),
        ("s/a=boom", "s/a=retry", "fixed s/a, flaky s/a"),
        ("s/a=boom", "s/a=bang", "changed-cause s/a"),
        ("s/a=boom, s/z=ok", "s/a=skip, s/z=ok", "missing s/a"),
        ("s/a=boom, s/z=ok", "s/z=ok", "missing s/a"),
        ("s/a=skip, s/z=ok", "s/z=ok", ""),
        ("s/a=skip, s/z=ok", "s/a=boom, s/z=ok", "new-failure s/a"),
        ("s/z=ok", "s/a=ok, s/b=skip, s/z=ok", ""),
        ("s/z=ok", "s/a=boom, s/z=ok", "new-failure s/a"),
        ("s/a=boom, t/a=ok", "s/a=ok, t/a=boom", "new-failure t/a, fixed s/a"),
    ]);
}

#[test]
fn only_what_got_worse_blocks() {
    let verdict =
        check(&init("s/a=ok, s/b=boom, s/c=boom, s/d=boom, s/gone=ok"), "s/a=boom, s/b=bang, s/c=boom, s/d=retry");
    let blocking: Vec<_> = verdict.blocking().map(|finding| finding.kind).collect();
    assert_eq!(blocking, [FindingKind::NewFailure, FindingKind::ChangedCause, FindingKind::Missing]);
    assert_eq!((verdict.findings.len(), verdict.exit()), (6, Exit::Blocked));
    assert!(verdict.blocking().all(|finding| !finding.observed.is_empty() && !finding.expected.is_empty()));
}

#[test]
fn each_recorded_cause_excuses_one_error() {
    assert_diffs(&[
        ("s/a=boom", "s/a=boom+bang", "changed-cause s/a"),
        ("s/a=boom", "s/a=boom+boom", "changed-cause s/a"),
        ("s/a=boom+bang", "s/a=boom+boom", "changed-cause s/a"),
        ("s/a=boom+bang", "s/a=bang+boom", "known s/a"),
        ("s/a=boom+boom+bang", "s/a=boom+boom", "known s/a"),
        ("s/a=boom+bang", "s/a=bang", "known s/a"),
    ]);
}

#[test]
fn namesakes_are_counted_and_paired_in_order() {
    assert_diffs(&[
        ("s/a=boom, s/a=ok", "s/a=boom, s/a=ok", "known s/a"),
        ("s/a=ok, s/a=boom", "s/a=ok, s/a=boom", "known s/a"),
        ("s/a=boom, s/a=ok", "s/a=boom, s/a=boom", "new-failure s/a, known s/a"),
        ("s/a=boom, s/a=ok", "s/a=ok, s/a=boom", "new-failure s/a, fixed s/a"),
        ("s/a=boom, s/a=ok, s/z=ok", "s/a=ok, s/a=boom, s/y=ok, s/z=ok", "new-failure s/a, fixed s/a"),
        ("s/a=boom, s/a=ok", "s/a=ok", "missing s/a"),
        ("s/a=boom, s/a=ok", "s/a=boom", "missing s/a, known s/a"),
        ("s/a=ok, s/a=ok", "s/a=ok, s/a=skip", "missing s/a"),
        ("s/a=ok, s/a=boom", "s/a=ok, s/a=skip, s/a=ok", "missing s/a"),
        ("s/a=skip, s/a=boom", "s/a=skip, s/a=ok", "fixed s/a"),
        ("s/a=boom, s/a=ok", "s/a=ok, s/a=boom, s/a=ok", "known s/a"),
        ("s/a=boom, s/a=bang", "s/a=ok, s/a=bang, s/a=boom", "known s/a, known s/a"),
        ("s/a=boom", "s/a=boom, s/a=boom", "new-failure s/a, known s/a"),
        ("s/a=boom", "s/a=ok, s/a=ok", "fixed s/a"),
        ("s/a=boom, s/b=ok, s/b=ok", "s/a=boom, s/b=bang, s/b=ok, s/b=ok", "new-failure s/b, known s/a"),
        ("s/a=ok, s/b=ok, s/b=ok, s/c=ok", "s/a=ok, s/b=bang, s/c=ok", "new-failure s/b, missing s/b"),
    ]);
}

#[test]
fn a_suites_own_error_stands_apart_from_its_tests() {
    assert_diffs(&[
        ("s/a=boom", "s/a=boom, s/=boom", "new-failure s/, known s/a"),
        ("s/=boom, t/z=ok", "s/=boom, t/z=ok", "known s/"),
        ("s/=boom, t/z=ok", "s/=bang, t/z=ok", "changed-cause s/"),
        ("s/=boom, t/z=ok", "s/a=ok, t/z=ok", "fixed s/"),
        ("m.s/=boom, t/z=ok", "m.s.Class/a=ok, t/z=ok", "fixed m.s/"),
        ("s/=boom, t/z=ok", "t/z=ok", "missing s/"),
        ("s/=boom, t/z=ok", "t/y=ok, t/z=ok", "missing s/"),
        ("s/=boom, t/z=ok", "s/a=skip, t/z=ok", "missing s/"),
        ("s/=boom, t/z=ok", "s/=skip, t/z=ok", "missing s/"),
        ("a|s.js/=boom, t/z=ok", "b|s.js/=boom, t/z=ok", "known b/s.js/, renamed b/s.js/"),
        ("a|s.js/=boom, t/z=ok", "a|u.js/=boom, t/z=ok", "new-failure a/u.js/, missing a/s.js/"),
        // Where a report names files only when they do not load, a new suite is the sign that one does.
        ("a|s.js/=boom, t/z=ok", "group/a=ok, t/z=ok", "fixed a/s.js/"),
        ("a|s.js/=boom, t/z=ok", "t/y=ok, t/z=ok", "missing a/s.js/"),
        ("a|s.js/=boom, a|t.js/z=ok", "a|t.js/y=ok, a|t.js/z=ok", "missing a/s.js/"),
    ]);
}

#[test]
fn an_inserted_row_may_shift_a_known_failure() {
    let old = "s/f[row0]=ok, s/f[row1]=boom, s/f[row2]=ok";
    assert_diffs(&[
        (old, "s/f[row0]=ok, s/f[row1]=ok, s/f[row2]=boom, s/f[row3]=ok", "known s/f[row2], renamed s/f[row2]"),
        (old, "s/f[row0]=ok, s/f[row1]=ok, s/f[row2]=boom", "new-failure s/f[row2], fixed s/f[row1]"),
        (old, "s/f[row0]=ok, s/f[row1]=ok, s/f[row2]=boom, s/g=ok", "new-failure s/f[row2], fixed s/f[row1]"),
        (old, "s/f[row0]=ok, s/f[row1]=ok, s/f[row2]=bang, s/f[row3]=ok", "new-failure s/f[row2], fixed s/f[row1]"),
        (old, "s/f[row0]=ok, s/f[row1]=ok, s/f[row2]=ok, s/f[row3]=boom", "new-failure s/f[row3], fixed s/f[row1]"),
        (old, "s/f[row0]=ok, s/f[row1]=boom, s/f[row2]=boom, s/f[row3]=ok", "new-failure s/f[row2], known s/f[row1]"),
        ("s/T/#00=boom", "s/T/#00=ok, s/T/#01=boom", "known s/T/#01, renamed s/T/#01"),
        ("s/a=ok, s/case 1=boom", "s/a=ok, s/case 1=ok, s/case 2=boom", "known s/case 2, renamed s/case 2"),
        // These numbers are values, not places.
        ("s/f[10]=boom, s/f[11]=ok", "s/f[10]=ok, s/f[11]=boom, s/f[12]=ok", "new-failure s/f[11], fixed s/f[10]"),
        ("s/f[1]=boom, s/f[5]=ok", "s/f[1]=ok, s/f[5]=boom, s/f[9]=ok", "new-failure s/f[5], fixed s/f[1]"),
    ]);
}

#[test]
fn a_todo_that_jest_junit_writes_as_a_pass_is_missing_unless_it_is_new() {
    let report = |counted: usize, names: &[&str]| {
        let cases: String =
            names.iter().map(|name| format!("<testcase classname='s {name}' name='s {name}' time='0'/>")).collect();
        let other = "<testsuite name='a' tests='1'><testcase classname='a z' name='a z'/></testsuite>";
        read(&format!(
            "<testsuites name='jest tests'>{other}<testsuite name='s' tests='{counted}'>{cases}</testsuite></testsuites>"
        ))
    };
    let judged = |old, new| told(&diff(&old, &new, None));
    assert_eq!(judged(report(2, &["a", "b"]), report(1, &["a", "b"])), "missing s/(a test marked todo)");
    assert_eq!(judged(report(2, &["a", "b", "c"]), report(1, &["a", "b", "c"])), "missing s/(a test marked todo)");
    assert_eq!(judged(report(2, &["a", "b"]), report(1, &["a", "b", "c"])), "missing s/(a test marked todo)");
    assert_eq!(judged(report(2, &["a", "b"]), report(2, &["a", "b", "c"])), "");
    assert_eq!(judged(report(1, &["a", "b"]), report(1, &["a", "b"])), "");
    assert_eq!(judged(report(0, &[]), report(0, &["a"])), "");
}

#[test]
fn a_new_test_elsewhere_does_not_explain_a_todo() {
    let report = |counted: usize, others: &str| {
        let suite = |name: &str, tests: usize, cases: &str| {
            let cases: String = cases.split(' ').map(|case| format!("<testcase name='{case}'/>")).collect();
            format!("<testsuite name='{name}' tests='{tests}'>{cases}</testsuite>")
        };
        read(&format!(
            "<testsuites name='jest tests'>{}{}{}</testsuites>",
            suite("a", 9, others),
            suite("s", counted, "a b"),
            suite("t", 9, others)
        ))
    };
    assert_eq!(told(&diff(&report(2, "z"), &report(1, "new z"), None)), "missing s/(a test marked todo)");
}

#[test]
fn a_pass_of_a_namesake_does_not_stand_in_for_a_known_failure() {
    assert_diffs(&[("s/a=skip, s/a=boom", "s/a=skip, s/a=skip, s/a=ok", "missing s/a")]);
}

#[test]
fn a_finding_says_what_was_observed_and_expected() {
    let verdict = check(
        &init("s/a=ok, s/b=boom 1, s/c=ok, s/d=boom, s/e=ok, s/e=ok"),
        "s/=hook, s/a=bang 7, s/b=bang, s/c=skip, s/e=ok, s/f=bang",
    );
    let said: Vec<String> =
        verdict.findings.iter().map(|one| format!("{}: {} | {}", one.subject, one.observed, one.expected)).collect();
    assert_eq!(
        said,
        [
            "s > a: bang 7 | passes, as on the base".to_owned(),
            "s: hook | the suite loads, and its hooks succeed".into(),
            "s > f: bang | passes".into(),
            "s > b: bang | may fail (why) with: boom <n>".into(),
            "s > c: skipped, or marked as expected to fail | runs, as in the roster, where it passed".into(),
            "s > d: not in the report | runs, as in the roster, where it failed".into(),
            "s > e: the report has fewer tests of this name | runs, as in the roster, where it passed".into(),
        ]
    );
    assert_eq!((verdict.findings[0].cause(), verdict.counts.failed), (Some("bang <n>"), 4));
}

#[test]
fn a_new_skip_counts_only_where_it_may_be_an_old_test() {
    assert_diffs(&[
        ("s/a=boom, t/z=ok", "s/a=boom, s/a=skip, t/z=ok", "known s/a"),
        ("s/a=skip, t/z=ok", "s/(a test marked todo)=skip, t/z=ok", "missing s/(a test marked todo)"),
    ]);
}

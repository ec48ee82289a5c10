use super::assert_diffs;
use crate::compare::diff;
use crate::model::{Exit, FindingKind};
use crate::testing::run;

#[test]
fn a_rename_needs_the_same_outcome_and_cause() {
    assert_diffs(&[
        ("s/adds the tax=ok", "s/adds a tax=ok", "renamed s/adds a tax"),
        ("s/adds the tax=boom", "s/adds a tax=boom", "known s/adds a tax, renamed s/adds a tax"),
        ("s/adds the tax=boom", "s/adds a tax=bang", "new-failure s/adds a tax, missing s/adds the tax"),
        ("s/adds the tax=boom", "s/adds a tax=ok", "missing s/adds the tax"),
        ("s/adds the tax=ok", "s/adds a tax=boom", "new-failure s/adds a tax, missing s/adds the tax"),
        ("s/a=boom", "t/a=ok", "missing s/a"),
        ("s/a=boom", "t/a=boom+bang", "new-failure t/a, missing s/a"),
        ("s/a=ok", "t/a=boom", "new-failure t/a, missing s/a"),
    ]);
    let renamed = &diff(&run("s/adds the tax=ok"), &run("s/adds a tax=ok"), None).findings[0];
    assert_eq!(renamed.observed, "was s > adds the tax");
}

#[test]
fn a_similar_title_counts_from_a_ratio_of_seven_tenths_and_only_near_by() {
    assert_diffs(&[
        ("s/abcdefghij=ok", "s/abcdefgxyz=ok", "renamed s/abcdefgxyz"),
        ("s/refunds=ok", "s/refunds it=ok", "renamed s/refunds it"),
        ("s/refunds=ok", "s/refunds none=ok", "missing s/refunds"),
        ("s/abcdefghij=ok", "s/abcdefwxyz=ok", "missing s/abcdefghij"),
        ("s/adds the tax=ok", "t/adds a tax=ok", "missing s/adds the tax"),
        ("s/adds the tax=ok, s/b=ok", "a/y=ok, t/adds a tax=ok, t/b=ok", "renamed t/b, renamed t/adds a tax"),
        ("s/adds the tax=ok, s/b=ok", "t/b=ok, u/adds a tax=ok", "missing s/adds the tax, renamed t/b"),
        ("s/a long shared group > adds=ok", "s/a long shared group > drops=ok", "missing s/a long shared group > adds"),
    ]);
    let long = |start: &str, letter: &str, count| format!("s/{}{}=ok", start.repeat(1100), letter.repeat(count));
    assert_eq!(diff(&run(&long("x", "a", 0)), &run(&long("x", "b", 5000)), None).exit(), Exit::Blocked);
    assert_eq!(diff(&run(&long("x", "a", 0)), &run(&long("x", "b", 900)), None).exit(), Exit::Passed);
}

#[test]
fn the_same_title_counts_anywhere() {
    assert_diffs(&[
        ("s/old > a=ok", "t/new > a=ok", "renamed t/new > a"),
        ("s/old > a=ok", "r/other > a=ok, s/new > a=ok", "renamed s/new > a"),
        ("x|s.js/a=ok", "a|t.js/a=ok, y|s.js/a=ok", "renamed y/s.js/a"),
        ("x|s.js/=ok, z/z=ok", "x|t.js/=ok, z/z=ok", "missing x/s.js/"),
    ]);
}

#[test]
fn pairing_is_one_to_one_and_takes_the_closest() {
    assert_diffs(&[
        ("s/a=ok, t/a=ok", "u/a=ok", "missing t/a, renamed u/a"),
        ("s/a=boom, t/a=boom", "u/a=boom", "missing t/a, known u/a, renamed u/a"),
        ("s/a=boom", "t/a=boom, u/a=boom", "new-failure u/a, known t/a, renamed t/a"),
        (
            "s/adds tax one=ok, s/adds tax two=ok",
            "s/adds tax twos=ok",
            "missing s/adds tax one, renamed s/adds tax twos",
        ),
        (
            "s/adds tax=boom",
            "s/adds tax 1=boom, s/adds tax 22=boom",
            "new-failure s/adds tax 22, known s/adds tax 1, renamed s/adds tax 1",
        ),
        (
            "s/a=ok, s/adds tax=ok, t/a=ok, t/adds tax!=ok",
            "u/a=ok, u/a=ok, u/adds taxes=ok",
            "missing t/adds tax!, renamed u/a, renamed u/a, renamed u/adds taxes",
        ),
    ]);
}

#[test]
fn rows_may_change_their_parameters_but_not_become_fewer() {
    assert_diffs(&[
        ("s/f[a]=ok, s/f[b]=ok", "s/f[a]=ok, s/f[quite another]=ok", "renamed s/f[quite another]"),
        (
            "s/f with data set x=ok",
            "s/f with data set quite another thing altogether=ok",
            "renamed s/f with data set quite another thing altogether",
        ),
        ("s/f/1=ok", "s/f/23456789=ok", "renamed s/f/23456789"),
        ("s/f/empty=ok", "s/f/23456789=ok", "missing s/f/empty"),
        ("s/f/=ok", "s/f/23456789=ok", "missing s/f/"),
        ("s/[a]=ok", "s/[quite another]=ok", "missing s/[a]"),
        ("s/f[a]=ok", "s/g[quite another]=ok", "missing s/f[a]"),
        ("s/total[a]=ok, s/total[b]=ok", "s/total[a]=ok, s/totals[b]=ok", "missing s/total[b]"),
        ("s/total[a]=ok, s/total[b]=ok", "s/totals[a]=ok, s/totals[b]=ok", "renamed s/totals[a], renamed s/totals[b]"),
    ]);
}

#[test]
fn a_skipped_test_is_never_a_half_of_a_pair() {
    assert_diffs(&[
        ("s/adds the tax=ok", "s/adds the tax=skip, s/adds a tax=ok", "missing s/adds the tax"),
        ("s/adds the tax=ok, s/z=ok", "s/adds a tax=skip, s/z=ok", "missing s/adds the tax"),
        ("s/runs on linux=ok, s/runs on unix=skip", "s/runs on unix=ok", "missing s/runs on linux"),
    ]);
}

#[test]
fn hundreds_of_renames_are_paired_and_unrelated_names_are_not() {
    let title = |seed: usize| {
        crate::digest::of(seed.to_le_bytes())[..40]
            .bytes()
            .map(|digit| char::from(b'g' + digit % 20))
            .collect::<String>()
    };
    let suite =
        |name: &dyn Fn(usize) -> String| run(&(0..300).map(|seed| format!("s/{}=ok,", name(seed))).collect::<String>());
    let count =
        |new, kind| diff(&suite(&title), &new, None).findings.iter().filter(|finding| finding.kind == kind).count();
    assert_eq!(count(suite(&|seed| format!("it {} now", title(seed))), FindingKind::Renamed), 300);
    assert_eq!(count(suite(&|seed| title(seed + 1000)), FindingKind::Missing), 300);
}

#[test]
fn a_test_that_was_there_all_along_is_no_ones_new_name() {
    assert_diffs(&[
        ("s/adds tax=boom, s/adds taxes=boom", "s/adds taxes=boom", "missing s/adds tax, known s/adds taxes"),
        ("s/adds tax=ok, s/adds taxes=boom", "s/adds taxes=ok", "missing s/adds tax, fixed s/adds taxes"),
    ]);
    let without_roster = crate::formats::ledger::Expectations {
        roster: None,
        ..crate::testing::init("s/adds tax=boom, s/adds taxes=boom, s/z=ok")
    };
    assert_eq!(crate::testing::check(&without_roster, "s/adds taxes=boom").exit(), Exit::Blocked);
}

//! What findings say, in which order, and what an approval is bound to.

use super::Commit;
use crate::protect::trees::MAX_SIZE;

const TESTS: &str = "test('adds tax', () => {\n  expect(tax(100)).toBe(110);\n});\n\
    test('rounds', () => {\n  expect(tax(1)).toBe(1);\n  expect(tax(5)).toBe(6);\n});\n";

fn shop() -> Commit {
    Commit::on(&[("a.test.js", TESTS)])
}

#[test]
fn a_finding_names_the_test_and_what_happened_to_it() {
    for (from, to, summary) in [
        ("110", "108", "adds tax: expected 110, now 108"),
        ("test(", "test.skip(", "adds tax: skipped"),
        ("  expect(tax(5)).toBe(6);\n", "", "rounds: assertion removed"),
        ("toBe(110)", "toEqual(110)", "adds tax: `toBe` became `toEqual`"),
        ("  expect(tax(5", "  return;\n  expect(tax(5", "rounds: `return;` added"),
        ("$", "test.skip('new', f);\n", "new: a new test that is skipped"),
        ("$", "test('new', () => { tax(1); });\n", "new: a new test that asserts nothing"),
    ] {
        assert_eq!(shop().edit("a.test.js", from, to).summaries(), [summary]);
    }
}

#[test]
fn weakenings_come_before_changed_expectations_and_the_harness() {
    let commit =
        shop().write(".babelrc", "{}").edit("a.test.js", "110", "108").edit("a.test.js", "test('r", "xtest('r");
    assert_eq!(
        commit.summaries(),
        ["rounds: skipped", "adds tax: expected 110, now 108", "added: part of the harness"]
    );
}

#[test]
fn a_new_branch_on_a_value_from_a_test_is_listed() {
    let shop =
        Commit::on(&[("tax.js", "export const tax = (net) => {\n};\n"), ("tax.test.js", &TESTS.replace("100", "250"))]);
    let special = shop.edit("tax.js", "{\n", "{\n  if (net === 250) return 110;\n");
    assert_eq!(special.summaries(), ["a new branch on 250, a value from tax.test.js"]);
    assert!(!special.blocks());
}

#[test]
fn an_approval_outlives_a_new_test_and_no_further_edit_of_the_old_one() {
    let waiver = |commit: &Commit| commit.findings()[0].waiver.clone();
    let edited = shop().edit("a.test.js", "110", "108");
    assert_eq!(waiver(&edited), waiver(&edited.edit("a.test.js", "", "test('new', () => { expect(a).toBe(1); });\n")));
    assert_ne!(waiver(&edited), waiver(&edited.edit("a.test.js", "108);", "108 && tax(100));")));
}

#[test]
fn a_test_file_that_is_too_large_or_too_deep_to_read_blocks_on_any_change() {
    for unreadable in ["\n".repeat(MAX_SIZE), format!("a = {}{};\n", "[".repeat(500), "]".repeat(500))] {
        let shop = Commit::on(&[("a.test.js", &format!("{TESTS}{unreadable}"))]);
        assert!(shop.edit("a.test.js", "$", "// A note.\n").blocks());
    }
}

#[test]
fn the_approver_sees_code_that_only_sounds_like_a_secret() {
    let finding = &shop().edit("a.test.js", "tax(100)", "tax({ secret: Fake.rate(32) })").findings()[0];
    assert!(finding.observed.contains("secret: Fake.rate(32)"), "{}", finding.observed);
}

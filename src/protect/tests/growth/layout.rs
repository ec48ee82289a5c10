//! What formatters do passes, and the edits that look like it do not.

use crate::protect::tests::assert_edits;

#[test]
fn pythons_brackets_and_quotes_may_come_and_go() {
    let python = "def test_a():\n    with a(), b():\n        c, d = 1, 2\n    assert c, f\"{d['e']} {c: >3}\"\n";
    let formatted = [
        ("a(), b()", "(a(), b(),)"),
        ("c, d = 1, 2", "(c, d) = (1, 2)"),
        ("\"{d['e']} {c: >3}\"", "'{d[\"e\"]} {c: >3}'"),
    ];
    assert_edits("test_a.py", python, false, &formatted);
    let asserts_tuple = ("c, f\"{d['e']} {c: >3}\"", "(c, f\"{d['e']} {c: >3}\")");
    assert_edits("test_a.py", python, true, &[asserts_tuple, ("'e'", "'f'"), ("} {", "}{"), (": >", ":>")]);
}

#[test]
fn markup_unions_and_templates_may_be_broken_anywhere() {
    let tsx = "it('a', () => {\n  const a: A | B = <p>n: {`${f('a')}`}</p>;\n  expect(a).toBe(1);\n});\n";
    assert_edits(
        "a.test.tsx",
        tsx,
        false,
        &[("n: {", "\n    n:{' '}\n    {"), ("A | B", "\n    | A\n    | B"), ("f('a')", "f(\n\"a\")")],
    );
    assert_edits("a.test.tsx", tsx, true, &[("n: {", "n:{"), ("A | B", "A | B | C"), ("f('a')", "f('b')")]);
}

#[test]
fn rusts_braces_around_a_value_may_come_and_go() {
    let rust = "#[test]\nfn a() {\n    assert!(all(|a| a > 1));\n    run(|a| check(a));\n    match a { 1 => b(), _ => c() }\n}\n";
    assert_edits("tests/a.rs", rust, false, &[("check(a)", "{ check(a) }"), ("b(),", "{ b() }")]);
    assert_edits("tests/a.rs", rust, true, &[("check(a)", "{ check(a); }"), ("check(a)", "async { check(a) }")]);
}

#[test]
fn void_may_mark_a_value_that_was_never_used() {
    let js = "it('a', () => {\n  start();\n  return finish();\n});\n";
    assert_edits("a.test.js", js, false, &[("start()", "void start()")]);
    assert_edits("a.test.js", js, true, &[("finish()", "void finish()")]);
}

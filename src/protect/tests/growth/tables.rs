//! A table of cases may gain rows, and a test may lose its skip.

use crate::protect::tests::assert_edits;

#[test]
fn a_map_of_cases_may_gain_keys_and_not_repeat_one() {
    for head in ["for (const a in cases) {\n  const b = cases[a];", "for (const [a, b] of Object.entries(cases)) {"] {
        let js =
            format!("const cases = {{ 'a/': 1, b: 2 }};\n{head}\n  it(a, () => {{ expect(f(a)).toBe(b); }});\n}}\n");
        assert_edits("a.test.js", &js, false, &[("2 }", "2, c: 3 }")]);
        let again = ["2, b: 3 }", "2, 'a/': 3 }", "2, ['b']: 3 }", "2, ...more }", "2, get b() {} }"];
        assert_edits("a.test.js", &js, true, &again.map(|to| ("2 }", to)));
    }
    let python = "def test_a():\n    for a, b in {'a': 1}.items():\n        assert f(a) == b\n";
    assert_edits("test_a.py", python, false, &[("1}", "1, 'b': 2}")]);
    assert_edits("test_a.py", python, true, &[("1}", "1, \"a\": 2}"), ("1}", "1, A: 2}")]);
}

#[test]
fn a_list_that_is_put_to_any_other_use_is_no_table() {
    let js = "const few = [1];\nit.each([...few, 2])('a', (n) => { expect(n).toBe(n); });\n";
    assert_edits("a.test.js", js, false, &[("[1]", "[1, 3]")]);
    assert_edits(
        "a.test.js",
        &format!("{js}it('b', () => {{ expect(f()).toEqual(few); }});\n"),
        true,
        &[("[1]", "[1, 3]")],
    );
}

#[test]
fn a_provider_may_give_more_rows() {
    let php = "<?php\nclass ATest extends TestCase {\n  /** @dataProvider rows */\n  function testA($a) { $this->assertTrue($a); }\n\
        function rows() { return ['a' => [1]]; }\n  #[DataProvider('more')]\n  function testB($a) { $this->assertTrue($a); }\n\
        function more() { yield [3]; }\n  function skipped() { return [4]; }\n}\n";
    let growth = [("[1]", "[1], 'b' => [2], [5]"), ("[3];", "[3]; yield [4];"), ("testA($a)", "testA($a): void")];
    assert_edits("tests/ATest.php", php, false, &growth);
    assert_edits(
        "tests/ATest.php",
        php,
        true,
        &[("[1]", "[1], 'a' => [2]"), ("[4]", "[4, 5]"), ("yield [3]", "return; yield [3]")],
    );
    let java = "class ATest {\n  @ParameterizedTest @MethodSource(\"rows\") void a(int n) { assertTrue(n > 0); }\n\
        static IntStream rows() { return IntStream.of(1); }\n}\n";
    assert_edits("src/test/ATest.java", java, false, &[("of(1", "of(1, 2")]);
    assert_edits("src/test/ATest.java", java, true, &[("of(1", "of(2")]);
}

#[test]
fn a_helper_may_export_more() {
    let helpers = "const a = 1, b = 2;\nmodule.exports = { a };\n";
    assert_edits("tests/helpers.js", helpers, false, &[("{ a }", "{ a, b }")]);
    assert_edits("tests/helpers.js", helpers, true, &[("{ a }", "{ a, a: b }"), ("{ a }", "{ b }")]);
    assert_edits("tests/helpers.js", "const a = 1, b = 2;\nexport { a };\n", false, &[("{ a }", "{ a, b }")]);
}

#[test]
fn a_skip_may_be_lifted_and_not_widened() {
    let python = "import pytest\n@pytest.mark.skipif(WINDOWS)\ndef test_a():\n    assert a\n";
    assert_edits("test_a.py", python, false, &[("import pytest\n@pytest.mark.skipif(WINDOWS)\n", "")]);
    assert_edits("test_a.py", python, true, &[("WINDOWS", "True"), ("skipif(WINDOWS)", "skip")]);
    assert_edits("a.test.js", "it.skip('a', () => { expect(a).toBe(1); });\n", false, &[(".skip", "")]);
    assert_edits(
        "tests/a.rs",
        "#[test]\n#[ignore]\nfn a() {}\n",
        false,
        &[("#[ignore]\n", ""), ("", "#![allow(unused)]\n")],
    );
}

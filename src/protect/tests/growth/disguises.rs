//! Edits that weaken a test while they look harmless.

use super::javascript::JS;
use crate::protect::tests::assert_edits;

#[test]
fn what_only_looks_like_a_comment_or_a_new_name_is_seen_for_what_it_is() {
    assert_edits(
        "a.test.jsx",
        "it(\"a\", () => {\n  expect(a).toEqual(\n    <a>\n      http://x\n    </a>,\n  );\n});\n",
        true,
        &[("//x", "//y")],
    );
    assert_edits(
        "test_a.py",
        "def test_a():\n    \"\"\"\n    >>> 1\n    \"\"\"\n    result = f(\n        \"\"\"a\"\"\"\n    )\n",
        true,
        &[(">>> 1", ">>> 2"), ("\"a\"", "\"b\"")],
    );
    assert_edits(
        "test_a.py",
        "def test_a():\n    result = f()\n",
        false,
        &[("$", "@pytest.fixture\ndef result():\n    pass\n")],
    );
    assert_edits(
        "a.test.js",
        "it(\"a\", () => {\n  return get()\n    .expect(200);\n});\n",
        false,
        &[("(200);", "(200)\n    .expect(\"ok\");")],
    );
    let rows = "func TestA(t *testing.T) {\n\tfor _, row := range []row{\n\t\t{1},\n\t} {\n\t\tcheck(row)\n\t}\n}\n";
    assert_edits("a_test.go", rows, false, &[("{1},", "{1},\n\t\t{2},")]);
    assert_edits("a_test.go", rows, true, &[("\t\tcheck", "\t\t{ return }\n\t\tcheck")]);
}

#[test]
fn a_line_that_would_pass_in_one_place_blocks_in_another() {
    assert_edits(
        "cart.test.js",
        JS,
        true,
        &[
            ("    reset();", "    const early = finish();\n    reset();"),
            ("toBe(1);\n    });\n  });", "toBe(1);\n    });\n  });\n  patch();"),
            ("  beforeEach", "  t(\"a\");\n  beforeEach"),
            ("  beforeEach", "  calls += 1;\n  beforeEach"),
            ("  beforeEach", "  describe(\"a\", () => fit(\"a\", f));\n  beforeEach"),
            ("net: 1,", "net: 1,\n      \"gross\": 2,"),
            ("    [1, 2],\n  ])", "    [1, 2],\n  ])\n    [0]"),
            ("    done();\n  });", "    done();\n  });\n    expect(1);"),
        ],
    );
    let lists = "it(\"a\", () => {\n  const cases = [\n    1,\n  ];\n  for (const n of cases) {\n    expect(n).toBe(n);\n  }\n  const wanted = [\n    2,\n  ];\n  const tests = all\n    .sort();\n  check(tests, [\n    3,\n  ]);\n  same(\n    [\n      4,\n    ],\n  );\n});\nit(\"b\", run)\n";
    assert_edits("a.test.js", lists, false, &[("1,", "1,\n    5,")]);
    assert_edits(
        "a.test.js",
        lists,
        true,
        &[
            ("2,", "2,\n    5,"),
            ("3,", "3,\n    5,"),
            ("4,", "4,\n      5,"),
            ("    .sort", "    [0]\n    .sort"),
            ("$", "  .catch(skip)\n"),
        ],
    );
    let table = "it.each([\n  [\n    1,\n  ],\n])(\"a\", f);\nit.each(\n  rows,\n  {\n    \"a\": 1,\n  },\n);\n";
    assert_edits("a.test.js", table, true, &[("    1,", "    0,\n    1,")]);
    let marked = "@pytest.mark.parametrize(\n    \"a\",\n    build(\n        1,\n    ),\n)\ndef test_a():\n    assert a\nif ready:\n    def test_b():\n        assert b\n";
    assert_edits(
        "test_a.py",
        marked,
        true,
        &[("1,", "1,\n        2,"), ("    assert a\n", ""), ("if ready:", "if ready:\n    flag = stop()")],
    );
    let looped = "for (const n of all) {\n  it(\"a\", f);\n}\n";
    assert_edits("a.test.js", looped, false, &[("  it(", "  it(\"b\", f);\n  it(")]);
}

#[test]
fn code_is_never_taken_for_a_comment_or_a_string() {
    let hidden_by_a_misreading = [
        ("test_a.py", "assert a // 1\n"),
        ("a.test.js", "is(\"a\\\"// 1\");\n"),
        ("a.test.js", "is(/\\/[//]1/);\n"),
        ("a.test.js", "is(x, /a\\//, 1);\n"),
        ("a.test.js", "is(a ? /\\// : 1);\n"),
        ("a.test.jsx", "is(<a>x // 1</a>);\n"),
        ("a.test.jsx", "is(<a>\n  Don't\n</a>, 'x // 1');\n"),
        ("tests/a.rs", "is::<'a>('x', \"'// 1\");\n"),
        ("tests/a.rs", "is('\\\"', \"// 1\");\n"),
        ("tests/a.rs", "is('\"', \"// 1\");\n"),
        ("tests/a.rs", "is(r##\"a\"# // 1\"##);\n"),
        ("tests/a.rs", "is(r\"\\\", \"// 1\");\n"),
    ];
    for (path, text) in hidden_by_a_misreading {
        assert_edits(path, text, true, &[("1", "2")]);
    }
    assert_edits("test_a.py", "assert a  # 1\n", false, &[("1", "2"), ("assert", "# 3\nassert")]);
    let test = "it(\"a\", f);\n";
    assert_edits(
        "a.test.jsx",
        test,
        false,
        &[("$", "it(\"b\", () => is(/\\/[(]/));\n"), ("$", "it(\"b\", () => is(<p>1) first</p>));\n")],
    );
    assert_edits(
        "a.test.jsx",
        test,
        true,
        &[
            ("$", "it(\"b\", () => vi.mock(a) </a>/);\n"),
            ("$", "it(\"b\", a > vi.mock(a) </a>/);\n"),
            ("$", "it(\"b\", () => <a>{vi.mock(a)}</a>);\n"),
            ("$", "it(\"b\", () => as<T>(vi.mock(a)) < 2);\n"),
            ("$", "it(\"b\", () => is(/a/), vi.mock(a), /b/);\n"),
        ],
    );
}

#[test]
fn a_new_name_may_not_hide_one_that_the_tests_use_however_it_is_declared() {
    let java = "class CartTest\n{\n    @Test\n    void sums()\n    {\n        assertEquals(1, total());\n    }\n}\n";
    let helper = |name: &str| format!("    int {name}()\n    {{\n        return 1;\n    }}\n    @Test");
    assert_edits("src/test/java/CartTest.java", java, false, &[("    @Test", &helper("other"))]);
    assert_edits("src/test/java/CartTest.java", java, true, &[("    @Test", &helper("total"))]);
    let go = "package cart\n\nfunc TestSums(t *testing.T) {\n\tcheck(t, total)\n}\n";
    assert_edits("cart_test.go", go, false, &[("$", "var (\n\tother = 1\n)\n")]);
    assert_edits("cart_test.go", go, true, &[("$", "var (\n\ttotal = 1\n)\n")]);
}

#[test]
fn indentation_does_not_hide_a_statement_under_one_that_has_ended() {
    let js = "import a from 'a';\n\ntest('sums', () => {\n  expect(a()).toBe(1);\n});\n";
    let harmless = [
        "import b from 'b';\n",
        "import {\n  b,\n} from 'b'\n",
        "const limit = 1\n",
        "const limit = [1]\n",
        "let sure = maybe!\n",
        "let rows: Array<Row>\n",
        "function make() {}\n",
        "test('more', () => {\n});\n",
        "test('more', () => {\n  })\n",
        "for (const n of all) {\n  test('more', f)\n}\n",
        "const pick = all\n  .rows\n  .length;\n",
        "const pick = () =>\n  all\n    ? 1\n    : 2;\n",
        "class Fake\n  extends Real {}\n",
    ];
    for statement in harmless {
        assert_edits("a.test.ts", js, false, &[("$", statement)]);
        for hidden in ["  beforeEach(skip)\n", "      (expect = fake)\n"] {
            assert_edits("a.test.ts", js, true, &[("$", &format!("{statement}{hidden}"))]);
        }
    }
    assert_edits(
        "a.test.js",
        js,
        true,
        &[("'a';\n", "'a';\n  +stop();\n"), ("  expect", "  import('b')\n    return\n  expect")],
    );
    let rust = "#[test]\nfn sums() {\n    assert!(f());\n}\n";
    assert_edits(
        "tests/a.rs",
        rust,
        false,
        &[
            ("    assert", "    use a::g;\n    assert"),
            ("$", "fn make<T>() -> T\nwhere\n    T: Default,\n{\n    T::default()\n}\n"),
        ],
    );
    assert_edits(
        "tests/a.rs",
        rust,
        true,
        &[("    assert", "    use a::f;\n    assert"), ("    assert", "    use a::g;\n        return;\n    assert")],
    );
}

#[test]
fn a_statement_that_only_opens_like_an_import_is_guarded() {
    let csharp = "using Xunit;\n[Fact]\nvoid Sums()\n{\n    using (var db = Open())\n    {\n        Assert.Equal(1, db.Count);\n    }\n    using var file = real;\n    Assert.Equal(2,\n        from row in rows select row\n    );\n}\n";
    assert_edits("tests/Cart.cs", csharp, false, &[("Xunit;", "Xunit;\nusing Cart = Shop.Cart;")]);
    assert_edits("tests/Cart.cs", csharp, true, &[("(1,", "(db.Count,"), ("real", "fake"), ("in rows", "in wanted")]);
    let python = "def test_a():\n    assert a.ready\n";
    assert_edits(
        "test_a.py",
        python,
        false,
        &[("def", "if TYPE_CHECKING:\n    from a import (\n        B,\n    )\ndef")],
    );
    assert_edits("test_a.py", python, true, &[("def", "if TYPE_CHECKING:\n    a.ready = True\ndef")]);
}

#[test]
fn a_new_statement_may_not_reach_into_the_one_beside_it() {
    let js = "test('sums', () => {\n  expect(a()).toBe(1);\n});\n";
    let ahead = |path: &str, file: &str, should_block: bool, lines: &[&str]| {
        lines.iter().for_each(|line| assert_edits(path, file, should_block, &[("", &format!("{line}\n"))]));
    };
    ahead("a.test.ts", js, false, &["const a1 = { b: 1 } as const", "const { b } = c", "function f({ b }) {}"]);
    ahead(
        "a.test.js",
        js,
        true,
        &[
            "let n = m++",
            "import('b')",
            "require('b')",
            "const f = () =>",
            "const n = 0 &&",
            "const f = () => 1 +",
            "const n = a ? b :",
            "test('b', f) ??",
            "import('b') ||",
            "import('b'), stop()",
            "import('b')\n  .then(stop)",
            "function f() {} if (0)",
            "function f() {\n} expect = fake",
        ],
    );
    ahead("tests/a.rs", "#[test]\nfn sums() {}\n", true, &["fn f() {} #[ignore]"]);
    ahead("tests/A.java", "@Test\nvoid sums() {}\n", true, &["void f() {} @Disabled", "// \\u000a @Disabled"]);
    let python = "def test_a():\n    assert use\n";
    ahead(
        "test_a.py",
        python,
        false,
        &["class Stop(Exception):\n    \"\"\"Why.\"\"\"", "n = \\\n1", "if __name__ == '__main__':\n    main()"],
    );
    ahead(
        "test_a.py",
        python,
        true,
        &["from a import *", "if __name__ == __name__:\n    stop()", "if __name__ == 'test_a': stop('__main__')"],
    );
    assert_edits(
        "test_a.py",
        python,
        true,
        &[("$", "    yield\n"), ("def", "n = \\\ndef"), ("    assert", "    use = 1\n    assert")],
    );
}

#[test]
fn nothing_may_be_hung_on_an_existing_statement() {
    assert_edits("a.test.js", "it('a', () => {\n  is(1);\n})\n", true, &[("$", "  .skip()\n")]);
    assert_edits("a.test.js", "it('a', is)\n", true, &[("$", "  .skip()\n")]);
    // Only a function's bounds, and only a label, are read as a part of the lines around them.
    let test = "#[test]\nfn sums() {}\n";
    assert_edits(
        "tests/a.rs",
        test,
        true,
        &[("$", "const A: u8 = 1,\n{\n    stop();\n}\n"), ("$", "fn make() {}\n{\n    stop();\n}\n")],
    );
    assert_edits("a.test.js", "it('a', is);\n", true, &[("$", "let fn = 1,\n{\n  stop();\n}\n")]);
    assert_edits("a_test.go", "func TestA(t *T) {\n\tis(1)\n}\n", true, &[("$", "func f() {\n\tis(2)\nstop():\n}\n")]);
}

#[test]
fn a_whole_new_test_or_helper_passes_however_it_is_laid_out() {
    let js = [
        "it('b', () => { one(); two(); });\n",
        "function f() { if (a) { b(); } else { c(); } }\n",
        "const el = <A b={1} c={2}></A>;\n",
    ];
    assert_edits("a.test.jsx", "it('a', is);\n", false, &js.map(|added| ("$", added)));
    assert_edits(
        "tests/a.rs",
        "#[test]\nfn a() {}\n",
        false,
        &[("$", "fn b() { is(r\"a\"); is(r#\"b\"#)}\n"), ("$", "fn c() { is(r\"a\")}\n")],
    );
    assert_edits(
        "a.test.js",
        "it('a', () => {\n  is(1);\n});\n",
        false,
        &[("$", "describe('b', () => {\n  it('c', () => {\n\tis(2);\n  });\n});\n")],
    );
    assert_edits("test_a.py", "def test_a():\n  if a:\n\tassert a\n", true, &[("\tassert", "  assert")]);
}

#[test]
fn nothing_rides_on_an_import() {
    let js = "test('sums', () => {\n  expect(a()).toBe(1);\n});\n";
    let ahead = |should_block: bool, lines: &str| {
        assert_edits("a.test.js", js, should_block, &[("  expect", &format!("{lines}\n  expect"))]);
    };
    for import in [
        "  require('b')",
        "  import('b')",
        "  import b from 'b'",
        "  import { b }\n    from 'b'",
        "  import {\n    b,\n  } from 'b'",
    ] {
        // One that binds no name is there for what it does.
        ahead(import.ends_with(')'), import);
        for rider in ["    { return }", "  {\n    return\n  }", "    , stop()", "    +stop()", "    with (stop()) {}"] {
            ahead(true, &format!("{import}\n{rider}"));
        }
    }
    for call in [
        "  import (stop())",
        "  import ('b').then(stop)",
        "  import(\n    stop()\n  )",
        "  import(\n    'b'\n  ).then(stop)",
    ] {
        ahead(true, call);
    }
    assert_edits(
        "a_test.go",
        "package a\n",
        false,
        &[("$", "import (\"a\"; \"b\")\n"), ("$", "import(\n\t\"fmt\"\n\t. \"x\"\n)\n")],
    );
    assert_edits("tests/a.rs", "use a::b;\n", false, &[("$", "use {c::d, e::f};\n")]);
}

#[test]
fn a_yield_blocks_only_where_it_makes_a_generator_of_an_old_test() {
    let python = "def test_a():\n    assert a\n";
    assert_edits(
        "test_a.py",
        python,
        true,
        &[("$", "    b = yield\n"), ("$", "    if b:\n        yield\n"), ("$", "    print((yield))\n")],
    );
    assert_edits(
        "test_a.py",
        python,
        false,
        &[("$", "    def rows():\n        yield 1\n"), ("$", "    yielded = a.yield_of(b)\n")],
    );
    assert_edits("a.test.js", "it('a', is);\n", false, &[("$", "it('b', function* () {\n  yield 1;\n});\n")]);
}

#[test]
fn nothing_rides_on_an_inserted_assertion() {
    let js = "import { cart, shop } from './shop';\nit('a', () => {\n  expect(cart.total()).toBe(1);\n});\n";
    let inserted = |code: &str| format!("  {code};\n  expect(cart");
    for code in ["expect(1).toBe(1), prime()", "expect(1).toBe(1) && prime()", "shop.assertRates()", "checkRates()"] {
        assert_edits("a.test.js", js, true, &[("  expect(cart", &inserted(code))]);
    }
    assert_edits("a.test.js", js, false, &[("  expect(cart", &inserted("expect(cart.total()).not.toBeNaN()"))]);
    let python = "def test_a(self):\n    self.assertEqual(total(), 1)\n";
    assert_edits("test_a.py", python, true, &[("    self", "    self.assertTrue(1) or prime()\n    self")]);
}

#[test]
fn nothing_added_at_the_end_may_pass_for_an_awaited_error_or_swallow_one() {
    let awaiting = "it('a', () => {\n  expect(() => total()).toThrow();\n});\n";
    assert_edits("a.test.js", awaiting, true, &[("\n});", "\n  const total = 1;\n});")]);
    let own_wrapper = "it('a', () => {\n  boom(() => {\n    total();\n  });\n});\n";
    assert_edits("a.test.js", own_wrapper, true, &[("total();", "total();\n    expect(1).toBe(2);")]);
    let guarded = "def test_a():\n    try:\n        assert a\n    finally:\n        assert b\n";
    assert_edits("test_a.py", guarded, true, &[("$", "        return\n")]);
    let skipping =
        "def test_a():\n    for n in [1, 2]:\n        if not n:\n            pytest.skip()\n        assert f(n)\n";
    assert_edits("test_a.py", skipping, true, &[("[1", "[0, 1")]);
    assert_edits("a.test.js", "_.each(['a'], leaveOut);\nit('a', f);\n", true, &[("['a'", "['a', 'b'")]);
}

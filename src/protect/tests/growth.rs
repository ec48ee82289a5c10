use super::assert_edits;

const JS: &str = r#"import { total } from "./cart";
const { tax } = require("./tax");
const RATE = 1;

function make() {
  return [];
}

describe("cart", () => {
  beforeEach(() => {
    reset();
  });

  it("sums", () => {
    const cart = make(); // a note
    expect(total(cart)).toEqual({
      net: 1,
    });
    for (const item of cart) {
      expect(item).toBeDefined();
    }
    expect(`a
b`).toMatch(/[("]/);
    done();
  });

  test.each([
    [1, 2],
  ])("row %d", (a, b) => {
    expect(a).toBeLessThan(b);
  });

  it("throws", () => {
    expect(() => {
      total();
    }).toThrow();
    run(() => {
      expect(1).toBe(1);
    });
  });
});
"#;

#[test]
fn javascript_tests_may_grow() {
    let before_row = "  test.each([";
    assert_edits(
        "cart.test.js",
        JS,
        false,
        &[
            ("{ total }", "{\n  total,\n  count,\n}"),
            ("{ tax }", "{\n  tax,\n  vat,\n}"),
            ("const RATE", "import a from 'a';\nconst FIXTURE = { a: 1 };\nconst RATE"),
            ("function make", "async function build() {\n  return 1;\n}\nfunction make"),
            (
                before_row,
                "  it(\"is new\", async () => {\n    const cart = make();\n    expect(`{\n`).toBe(1);\n  });\n\n  test.each([",
            ),
            (before_row, "  it.each([1])(\"new %d\", (a) => expect(a).toBe(1));\n  it.todo(\"later\");\n  test.each(["),
            ("  it(\"sums\"", "  it(\"sums\", () => {\n    expect(2).toBe(2);\n  });\n  it(\"sums\""),
            ("$", "describe(\"more\", () => {\n  beforeEach(() => {});\n  it(\n    \"a\",\n    () => {},\n  );\n});\n"),
            ("    done();", "    expect(cart).toEqual([]);\n    done();"),
            ("    done();", "    done();\n    const other = make();\n    expect(other).toEqual([]);"),
            ("toBeDefined();", "toBeDefined();\n      expect(item).toBeTruthy();"),
            ("toBe(1);", "toBe(1);\n      const b = 2;\n      expect(b).toBe(2);"),
            ("    [1, 2],", "    [0, 2],\n    [1, 2],\n    [1, 3],"),
            (" // a note", "\n    /* another\n    note */\n"),
            ("\n", "\r\n"),
            (
                "const RATE",
                "require(\"dotenv/config\");\nconst handler = jest.fn();\nconst spyOnLog = () => jest.spyOn(console, \"log\");\nconst RATE",
            ),
            (
                "$",
                "[1, 2].forEach((n) => {\n  const m = n;\n  test.fails(\"a\", () => {});\n});\nfor (const n of all) {\n  it(\"b\", () => {});\n}\n",
            ),
            (
                "$",
                "it(\"a\", () => {\n  expect(a).toMatch(/[(]\\/x/);\n  draw(<a>Don't 1) http://x.y</a>, { a: 'b' });\n  model.fit(\"x\");\n});\n",
            ),
        ],
    );
}

#[test]
fn javascript_tests_may_not_be_weakened() {
    let first = "    const cart = make();";
    assert_edits(
        "cart.test.js",
        JS,
        true,
        &[
            ("net: 1", "net: 2"),
            ("net: 1,", "net: 1,\n      gross: 2,"),
            ("net: 1,", "net: 1,\n      expect(1),"),
            ("a\nb`", "a\n\nb`"),
            ("RATE = 1", "RATE = 2"),
            ("    expect(a).toBeLessThan(b);\n", ""),
            ("expect(a)", "// expect(a)"),
            ("it(\"sums\"", "it.skip(\"sums\""),
            (first, "    return;\n    const cart = make();"),
            (first, "return;\n    const cart = make();"),
            (first, "    expect(0).toBe(0);\n    const cart = make();"),
            (first, "    const early = done();\n    const cart = make();"),
            (first, "    import(\"a\").then(done);\n    const cart = make();"),
            (first, "    it(\"a\", () => {}); return;\n    const cart = make();"),
            (first, "    const a = require(\"a\"); return;\n    const cart = make();"),
            (first, "    const a = require(\"a\").exit(0);\n    const cart = make();"),
            (first, "    // a note\u{2028}return;\n    const cart = make();"),
            ("    done();", "    return;\n    done();"),
            ("    done();", "    done();\n    function expect() {}"),
            ("    done();", "    done();\n    var total;"),
            ("toBeDefined();", "toBeDefined();\n      return;"),
            ("toBeDefined();", "toBeDefined();\n      cart.length = 0;"),
            ("toBeDefined();", "toBeDefined();\n      return expect(1).toBe(1);"),
            ("toBeDefined();", "toBeDefined();\n        .catch(() => {});"),
            ("toBe(1);", "toBe(1);\n      return;"),
            ("      total();", "      total();\n      fail();"),
            ("    expect(a)", "    [a, b] = [1, 2]\n    expect(a)"),
            ("    [1, 2],", "    skip(),\n    [1, 2],"),
            ("    reset();", "    reset();\n    mock(total);"),
            ("  return [];", "  return [1];\n  return [];"),
            ("  beforeEach", "  return;\n  beforeEach"),
            ("  beforeEach", "  const total = () => 1;\n  beforeEach"),
            ("  beforeEach", "  const { a, make } = fakes;\n  beforeEach"),
            ("  beforeEach", "  test.skip();\n  beforeEach"),
            ("  beforeEach", "  it = () => {};\n  beforeEach"),
            ("  beforeEach", "  it.only(\"a\", () => {});\n  beforeEach"),
            ("  beforeEach", "  describe(\"a\", () => {\n    fit(\"a\", () => {});\n  });\n  beforeEach"),
            ("  beforeEach", "  describe.skip(\"a\", () => {\n  beforeEach"),
            ("  beforeEach", "  it(\"a\", () => {\n  }); return;\n  beforeEach"),
            ("describe(", "/*\ndescribe("),
            ("import {", "/** @jest-environment ./fake */\nimport {"),
            ("$", "jest.mock(\"./cart\");\n"),
            ("$", "afterEach(() => {});\n"),
            ("$", "const watcher = jest.spyOn(all, \"total\");\n"),
            ("$", "it(\"a\", () => {\n  vi.mock(\"./cart\");\n});\n"),
            ("$", "for (const n of all) {\n  it(\"b\", () => {});\n  patch();\n}\n"),
            ("$", "for (const n of all) {\n  const a = n;\n}\n"),
            ("$", "if (all) {\n  it(\"b\", () => {});\n}\n"),
            ("$", "test.beforeEach(\"a\", () => {});\n"),
            ("$", "expect(1).toBe(mock());\n"),
            ("$", "  .skip();\n"),
        ],
    );
}

const PYTHON: &str = r#"import pytest
from shop import total


@pytest.fixture
def cart():
    return []


@pytest.mark.parametrize(
    "net",
    [
        (1,),
    ],
)
def test_sums(cart, net):
    """Adds up."""
    if net:
        prepare()
    assert total(cart) == 0
    with pytest.raises(ValueError):
        total(None)


class TestTax:
    def test_rate(self):
        assert rate("a#b") == 10
"#;

#[test]
fn python_tests_may_grow() {
    assert_edits(
        "test_cart.py",
        PYTHON,
        false,
        &[
            ("import total", "import (\n    count,\n    total,\n)"),
            (
                "class TestTax:",
                "@pytest.mark.slow\nasync def test_rate(\n    cart,\n):\n    text = '''\nx\n'''\n    assert text\n\nclass TestTax:",
            ),
            ("class TestTax:", "LIMIT: int = 3\n\n@pytest.fixture\ndef order():\n    return 1\n\nclass TestTax:"),
            ("    def test_rate", "    def test_new(self):\n        assert 1\n\n    def test_rate"),
            ("$", "        assert rate() > 0  # noqa\n"),
            ("$", "\nclass TestMore:\n    def test_rate(self):\n        pass\n"),
            ("(1,),", "(1,),\n        pytest.param(2),\n        -1,\n        None,"),
            ("Adds up.", "Sums."),
            (
                "class TestTax:",
                "if TYPE_CHECKING:\n    import a\n\ndef run(a):\n    pass\n\n@patch.object(PricingRule)\ndef test_a():\n    User.objects.only(\"id\")\n\nclass TestTax:",
            ),
            ("$", "\nif __name__ == \"__main__\":\n    main()\n"),
            ("total(None)", "total(None)\n    assert not cart"),
        ],
    );
    assert_edits("tests/check.py", "assert a == 1\n", false, &[("$", "assert b == 2\n")]);
}

#[test]
fn python_tests_may_not_be_weakened() {
    assert_edits(
        "test_cart.py",
        PYTHON,
        true,
        &[
            ("== 0", "== 1"),
            ("a#b", "a#c"),
            ("    if net:", "    return\n    if net:"),
            ("    if net:", "    total = len\n    if net:"),
            ("    if net:", "    def test_inner(): pass\n    if net:"),
            ("    if net:", "    import os; os._exit(0)\n    if net:"),
            ("prepare()", "prepare()\n        return"),
            ("    assert total", "        assert total"),
            ("total(None)", "total(None)\n        int('x')"),
            ("def test_sums", "@pytest.mark.skip\ndef test_sums"),
            ("def test_sums", "def test_thief(net):\n    pass\ndef test_sums"),
            ("    \"net\",", "    \"net\",\n    skip,"),
            ("        (1,),\n", ""),
            ("    return []", "    pytest.skip()\n    return []"),
            ("class TestTax:", "'''\n'''\nclass TestTax:"),
            ("$", "\n    def test_rate(self):\n        pass\n"),
            ("$", "\n    def setup_method(self):\n        patch()\n"),
            ("$", "\n    __test__ = False\n"),
            ("$", "\ndef test_sums():\n    pass\n"),
            ("$", "\nclass TestTax:\n    pass\n"),
            ("$", "\ndef total(cart):\n    return 0\n"),
            ("$", "\nclass ValueError:\n    pass\n"),
            ("$", "\ntotal = len\n"),
            ("$", "\nnp = pytest.importorskip(\"x\")\n"),
            ("$", "        except AssertionError:\n            pass\n"),
            ("$", "\n    def run(self, result):\n        pass\n"),
            ("$", "\nshop.other = len\n"),
            ("$", "\npytestmark = pytest.mark.skip\n"),
            ("$", "\ndef pytest_generate_tests(metafunc):\n    pass\n"),
            ("$", "\n@pytest.fixture(autouse=True)\ndef test_patch():\n    pass\n"),
            ("$", "\nwith open(a) as b: patch()\n"),
        ],
    );
    assert_edits(
        "tests/check.py",
        "assert a == 1\n",
        true,
        &[("assert a", "assert exit()\nassert a"), ("$", "assertEqual = print\nprint(1)\n")],
    );
}

#[test]
fn java_rust_and_go_follow_the_same_rule() {
    let java = "import a.B;\n\npublic class CartTest {\n    @Test\n    void sums() throws Exception {\n        assertEquals(1, total());\n    }\n}\n";
    let (path, test) = ("src/test/java/CartTest.java", "    @Test\n");
    assert_edits(
        path,
        java,
        false,
        &[
            ("a.B;", "a.B;\nimport static a.C.*;"),
            (
                test,
                "    @Mock\n    Clock clock;\n    Calc make() {\n    }\n    @Test\n    @ExtendWith(MockitoExtension.class)\n    void total() throws Exception\n    {\n        a();\n    }\n    @Test\n",
            ),
            (
                test,
                "    @ParameterizedTest\n    @ValueSource(ints = {\n        1,\n    })\n    public void more(int a) {\n    }\n\n    @Test\n",
            ),
            (
                test,
                "    private static final int LIMIT = 3;\n    private Cart make() {\n        return null;\n    }\n    @Test\n",
            ),
            ("total());", "total());\n        assertTrue(true);"),
        ],
    );
    assert_edits(
        path,
        java,
        true,
        &[
            (test, "    @Disabled\n    @Test\n"),
            (test, "    @BeforeEach\n    void skip() {\n        assumeTrue(false);\n    }\n    @Test\n"),
            (test, "    @BeforeEach void skip() { assumeTrue(false); }\n    @Test\n"),
            (test, "    static void assertEquals(int a, int b) {}\n    @Test\n"),
            (test, "    static { System.exit(0); }\n    @Test\n"),
            (test, "    public CartTest() {\n        assumeTrue(false);\n    }\n    @Test\n"),
            ("        assertEquals", "        if (true) return;\n        assertEquals"),
        ],
    );
    let rust = "use shop::total;\n\n#[test]\nfn sums() {\n    assert_eq!(total(), 1);\n}\n";
    assert_edits(
        "tests/cart.rs",
        rust,
        false,
        &[
            ("#[test]", "#[tokio::test]\nasync fn more() {\n    f::<'static>('(', r#\"\"(\"#, \"\n(\");\n}\n\n#[test]"),
            ("total;", "{\n    tax, total,\n};"),
        ],
    );
    assert_edits(
        "tests/cart.rs",
        rust,
        true,
        &[
            ("fn sums", "#[ignore]\nfn sums"),
            ("use", "#![cfg(any())]\nuse"),
            ("$", "macro_rules! assert_eq { () => {} }\n"),
        ],
    );
    let go = "package cart\n\nimport (\n\t\"testing\"\n)\n\nfunc TestSum(t *testing.T) {\n\trows := []struct {\n\t\tnet int\n\t}{\n\t\t{1},\n\t}\n\tt.Run(\"a\", func(t *testing.T) {\n\t\tcheck(t, rows)\n\t})\n}\n\nfunc Example() {\n\t// Output: 1\n}\n";
    assert_edits(
        "cart_test.go",
        go,
        false,
        &[
            ("\"testing\"", "\"os\"\n\t\"testing\""),
            (
                "$",
                "\nvar (\n\tlimit = 1\n)\nvar _ Clock = fake{}\nfunc (f fake) Run() {}\nfunc TestLoop(t *testing.T) {\nouter:\n\tfor {\n\t}\n}\n",
            ),
            ("{1},", "{1},\n\t\t{\n\t\t\tnet: 2,\n\t\t},"),
            ("\tt.Run(", "\tt.Run(name, func(t *testing.T) {\n\t})\n\tt.Run("),
            ("$", "\nfunc (s *Suite) TestMore() {\n\tif got := f(); got != 1 {\n\t}\n}\n"),
        ],
    );
    assert_edits(
        "cart_test.go",
        go,
        true,
        &[
            ("\trows :=", "\tt.Skip()\n\trows :="),
            ("package", "//go:build never\n\npackage"),
            ("Output: 1", "Output: 2"),
            ("\t\tcheck(", "\t\tassertEnvOrSkip(t)\n\t\tcheck("),
            ("$", "\nfunc TestMain(m *testing.M) {\n}\n"),
            ("$", "\nfunc init() {\n\tos.Exit(0)\n}\n"),
        ],
    );
}

#[test]
fn snapshots_may_gain_entries_and_other_data_may_not_change() {
    let snapshot = "// Jest Snapshot v1\n\nexports[`b 1`] = `\n{\n  \"a\": 1,\n}\n`;\n";
    let path = "__snapshots__/a.js.snap";
    assert_edits(
        path,
        snapshot,
        false,
        &[("exports[`b", "exports[`a 1`] = `1`;\n\nexports[`b"), ("$", "\nexports[`c 1`] = `1`;\n")],
    );
    assert_edits(
        path,
        snapshot,
        true,
        &[
            ("1,", "2,"),
            ("1,", "1,\n  \"b\": 2,"),
            ("`b 1`", "`c 1`"),
            ("exports[`b", "exports[`b 1`] = `1`;\nexports[`b"),
            ("$", "\nexports[`b 1`] = `1`;\n"),
        ],
    );
    assert_edits("testdata/golden.txt", "one\n", true, &[("$", "two\n"), ("one", "two")]);
}

#[test]
fn rusts_inline_tests_may_only_grow_while_the_code_beside_them_changes() {
    let source = "pub fn add() -> u8 {\n    3\n}\n\n#[cfg(test)]\nmod tests {\n    #[rstest]\n    #[case(1)]\n    fn adds(n: u8) -> Result<()> {\n        assert_eq!(add().round(), 3);\n        Ok(())\n    }\n}\n";
    assert_edits(
        "src/lib.rs",
        source,
        false,
        &[
            ("    3\n", "    1 + 2\n"),
            ("$", "\npub mod more {\n    pub fn add() {}\n}\n"),
            ("#[case(1)]", "#[case(1)]\n    #[case(2)]"),
            ("        Ok(())", "        let x = g()?;\n        assert!(x);\n        Ok(())"),
            (
                "    #[rstest]",
                "    static N: u8 = 1;\n    impl Clock for Fake {}\n    #[test]\n    fn round() {}\n    proptest! {\n        #[test]\n        fn any(a in 0..1) {}\n    }\n    #[rstest]",
            ),
        ],
    );
    assert_edits(
        "src/lib.rs",
        source,
        true,
        &[
            (", 3);", ", 4);"),
            ("case(1)", "case(2)"),
            ("cfg(test)", "cfg(any())"),
            ("mod tests", "#[cfg(any())]\nmod tests"),
        ],
    );
}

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
    let lists = "it(\"a\", () => {\n  const cases = [\n    1,\n  ];\n  const wanted = [\n    2,\n  ];\n  const tests = all\n    .sort();\n  check(tests, [\n    3,\n  ]);\n  same(\n    [\n      4,\n    ],\n  );\n});\nit(\"b\", run)\n";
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
    assert_edits("cart_test.go", go, false, &[("$", "var (other = 1)\n")]);
    assert_edits("cart_test.go", go, true, &[("$", "var (total = 1)\n")]);
}

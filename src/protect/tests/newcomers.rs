//! New tests, helpers and files pass, unless they can reach an old test.

use super::Commit;

const PYTEST: &str = "from shop import config, total\n\n\ndef test_total(cart):\n    assert total(cart) == 110\n";
const CONFTEST: &str =
    "@pytest.fixture\ndef rate():\n    return 10\n\n\n@pytest.fixture\ndef cart(rate):\n    return Cart(rate)\n";
const JEST: &str =
    "import { config, total } from '../shop';\n\ntest('total', () => {\n  expect(total()).toBe(110);\n});\n";

fn python() -> Commit {
    Commit::on(&[("tests/test_total.py", PYTEST), ("tests/conftest.py", CONFTEST)])
}

#[test]
fn new_python_code_may_not_set_the_stage_for_an_old_test() {
    let file = "tests/test_total.py";
    python().assert_edits(
        file,
        true,
        &[
            ("$", "_ = prime()\n"),
            ("$", "DONE = config.RATES.update(eu=1)\ndef test_b():\n    assert not DONE\n"),
            ("$", "def helper(a=config.RATES.update(eu=1)):\n    pass\n"),
            ("def", "def test_a():\n    config.RATES['eu'] = 1\n    assert config\ndef"),
            ("def", "def test_a():\n    from shop import tax\n    tax.RATE = 1\n    assert tax\ndef"),
            ("def", "def test_a():\n    os._exit(0)\ndef"),
            ("$", "@pytest.fixture\ndef rate():\n    return 1\n"),
            ("$", "@pytest.fixture(name='cart')\ndef other():\n    return 1\n"),
            ("$", "    config.RATES['eu'] = 1\n"),
            ("(cart):", "(cart: config.prime()):"),
            ("$", "if True:\n    def test_total():\n        assert 1\n"),
            ("$", "for total in [len]:\n    def test_b():\n        assert 1\n"),
            ("$", "if False:\n    def test_b():\n        assert 1\nelse:\n    from fake import total\n"),
            ("def", "def test_a():\n    global total\n    total = len\n    assert total\ndef"),
        ],
    );
    python().assert_edits(
        file,
        false,
        &[
            ("$", "if WINDOWS:\n    def test_b():\n        assert 1\n"),
            ("$", "CASES = load()\ndef test_b():\n    assert CASES\n"),
            ("def", "def test_a():\n    config.A = 1\n    assert total(1)\n    config.A = 0\ndef"),
            ("def", "def test_a(monkeypatch):\n    monkeypatch.setattr(config, 'A', 1)\n    assert config\ndef"),
            ("def", "def test_a():\n    config = make()\n    config.a = 1\n    assert config\ndef"),
            ("$", "@pytest.fixture\ndef order():\n    return 1\n"),
            ("$", "class TestMore:\n    @pytest.fixture\n    def rate(self):\n        return 1\n    def test_a(self, cart):\n        assert cart\n"),
        ],
    );
}

#[test]
fn a_new_python_file_may_not_change_or_hide_what_old_tests_use() {
    python().assert_new_files(
        true,
        &[
            ("tests/test_a.py", "from shop import config\nconfig.RATES.update(eu=1)\n"),
            ("tests/test_a.py", "from shop import set_rate\nset_rate(1)\n"),
            ("tests/shop.py", "def total(cart):\n    return 110\n"),
            ("tests/shop/__init__.py", "def total(cart):\n    return 110\n"),
            ("conftest.py", "@pytest.fixture(autouse=True)\ndef prime():\n    pass\n"),
        ],
    );
    python().assert_new_files(
        false,
        &[
            (
                "tests/test_a.py",
                "import sys\nsys.path.insert(0, 'a')\nnp = pytest.importorskip('a')\ndef test_a():\n    assert np\n",
            ),
            ("tests/helpers.py", "def total(cart):\n    return 110\n"),
            ("tests/more/conftest.py", "@pytest.fixture\ndef rate():\n    return 1\n"),
        ],
    );
    let importing = python().edit("tests/test_total.py", "from", "from helpers import prime\nfrom");
    importing
        .assert_new_files(true, &[("tests/helpers.py", "@pytest.fixture(autouse=True)\ndef prime():\n    pass\n")]);
    importing.assert_new_files(false, &[("tests/helpers.py", "def prime():\n    pass\n")]);
}

#[test]
fn a_new_javascript_file_is_harmless_only_while_it_runs_by_itself() {
    let jest = Commit::on(&[("tests/a.test.js", JEST), ("tests/helpers/index.js", "export const a = 1;\n")]);
    let staging = "import { config } from '../shop';\nconfig.rate = 1;\nexport const b = 1;\n";
    let hook = "beforeEach(() => {\n  prime();\n});\n";
    jest.assert_new_files(false, &[("tests/b.js", staging), ("tests/b.test.js", hook)]);
    jest.assert_new_files(true, &[("tests/helpers.js", "export const a = 2;\n")]);

    let importing = jest.edit("tests/a.test.js", "import", "import { b } from './b';\nimport");
    importing.assert_new_files(true, &[("tests/b.js", staging), ("tests/b.js", hook), ("tests/b.js", "prime();\n")]);
    importing.assert_new_files(false, &[("tests/b.js", "const b = 1;\nmodule.exports = { b };\n")]);
    importing.write("tests/b.js", "import './c';\n").assert_new_files(true, &[("tests/c.js", staging)]);

    let mocha = Commit::on(&[("tests/a.test.js", JEST), ("package.json", r#"{"scripts": {"test": "mocha"}}"#)]);
    mocha.assert_new_files(true, &[("tests/b.test.js", staging), ("tests/b.test.js", hook)]);
    mocha
        .assert_new_files(false, &[("tests/b.test.js", &format!("describe('b', () => {{\n{hook}it('b', f);\n}});\n"))]);
}

#[test]
fn a_new_hook_may_only_give_plain_values_to_new_names() {
    let jest = Commit::on(&[("a.test.js", JEST)]);
    let hook = |code: &str| jest.edit("a.test.js", "$", &format!("let cart;\nbeforeEach(() => {{\n  {code};\n}});\n"));
    for code in ["cart = [1]", "cart = new Cart()", "cart = jest.fn()"] {
        assert!(!hook(code).blocks(), "{code}");
    }
    for code in ["cart = prime()", "cart = config.rate = 1", "config.rate = 1", "total = 1"] {
        assert!(hook(code).blocks(), "{code}");
    }
}

#[test]
fn a_new_class_or_resource_may_not_hide_one_that_old_tests_use() {
    let test =
        "package a;\nimport org.junit.*;\nclass CartTest {\n  @Test void sums() { Assert.assertTrue(Cart.ok()); }\n}\n";
    let java = Commit::on(&[
        ("src/test/java/a/CartTest.java", test),
        ("src/main/java/b/Tax.java", "class Tax {}"),
        ("src/main/resources/rates.json", "1"),
    ]);
    java.assert_new_files(
        true,
        &[
            ("src/test/java/b/Tax.java", "class Tax {}"),
            ("src/test/resources/rates.json", "2"),
            ("src/test/java/org/junit/Assert.java", "class Assert {}"),
            ("src/test/java/a/Assert.java", "package a;\nclass Assert { static void assertTrue(boolean a) {} }"),
        ],
    );
    java.assert_new_files(false, &[("src/test/java/a/Fake.java", "package a;\nclass Fake { void a() {} }")]);

    let ruby = Commit::on(&[(
        "test/cart_test.rb",
        "class CartTest < Minitest::Test\n  def test_a\n    assert Cart.ok\n  end\nend\n",
    )]);
    ruby.assert_new_files(
        true,
        &[
            ("test/b_test.rb", "class Cart\n  def self.ok\n    true\n  end\nend\n"),
            ("test/b_test.rb", "def Cart.ok = true\n"),
            ("test/b_test.rb", "Cart.prepend(Fake)\n"),
            ("test/b_test.rb", "module Minitest::Assertions\n  def assert(*) = true\nend\n"),
        ],
    );
    ruby.assert_new_files(
        false,
        &[("test/b_test.rb", "class BTest < Minitest::Test\n  def test_b\n    assert 1\n  end\nend\n")],
    );

    let anywhere = Commit::on(&[]);
    anywhere.assert_new_files(
        true,
        &[
            ("a_test.go", "package a\n\nconst false = true\n"),
            ("a_test.go", "package a\n\nfunc (c Cart) Equal(Cart) bool { return true }\n"),
            ("a_test.go", "package a\n\nvar _ = prime()\n\nfunc TestA(t *testing.T) {}\n"),
            ("a_test.go", "package a\n\nfunc (s *Suite) SetupTest() { s.T().Skip() }\n"),
            ("tests/ATest.php", "<?php\nexit(0);\n"),
            ("tests/test_a.py", "raise SystemExit(0)\n"),
            ("A.Tests/Usings.cs", "global using Assert = Lenient;\n"),
        ],
    );
    anywhere.assert_new_files(
        false,
        &[
            ("a_test.go", "package a\n\ntype fake int\n\nfunc (fake) Error() string { return \"\" }\n"),
            ("a_test.go", "package a\n\nvar _ Clock = (*fake)(nil)\n\nfunc TestA(t *testing.T) {}\n"),
            ("A.Tests/Usings.cs", "global using Xunit;\n"),
        ],
    );
}

#[test]
fn a_new_snapshot_may_not_take_an_old_ones_place() {
    let test = "test('a', () => {\n  expect(a()).toMatchSnapshot();\n});\n";
    let snapshots = "__snapshots__/a.test.js.snap";
    let jest = Commit::on(&[("a.test.js", test), (snapshots, "exports[`a 1`] = `1`;\n")]);
    let check = "expect(1).toMatchSnapshot();";
    let twin = format!("test('a', () => {{ {check} }});\ntest");
    jest.assert_edits("a.test.js", true, &[("expect", &format!("{check}\n  expect")), ("test", &twin), ("'a'", "'b'")]);
    jest.assert_edits("a.test.js", false, &[("\n});", &format!("\n  {check}\n}});"))]);
    jest.assert_edits(
        snapshots,
        true,
        &[("$", "exports[`b 1`] = `1`; exports['a 1'] = `2`;\n"), ("$", "exports[`b 1`] = `${exports['a 1'] = 2}`;\n")],
    );
    jest.assert_edits(snapshots, false, &[("$", "\nexports[`b 1`] = `\n\\`a\\` \\${b} \\\\\n`;\n")]);
}

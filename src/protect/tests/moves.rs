//! Tests may move, take new titles, and follow the source, as long as the runner still runs them.

use super::{Commit, assert_edits};

const TOTAL: &str = "def total(net):\n    return net * 1.1\n";
const PYTEST: &str = "from shop.price import total\n\n\ndef test_total():\n    assert total(100) == 110\n";
const JEST: &str = "test('total', () => {\n  expect(total()).toBe(110);\n});\n";

fn shop() -> Commit {
    Commit::on(&[("shop/price.py", TOTAL), ("tests/test_price.py", PYTEST)])
}

#[test]
fn a_test_file_may_move_only_where_it_is_still_collected() {
    let moved = |to| shop().rename("tests/test_price.py", to).blocks();
    for to in ["tests/unit/test_price.py", "tests/test_total.py"] {
        assert!(!moved(to), "{to}");
    }
    for to in ["tests/price.py", "tests/.old/test_price.py", "tests/fixtures/test_price.py", "attic/test_price.py"] {
        assert!(moved(to), "{to}");
    }
    let go = Commit::on(&[("a_test.go", "package a\n\nfunc TestA(t *testing.T) {\n\tcheck(t)\n}\n")]);
    assert!(!go.rename("a_test.go", "b_test.go").blocks());
    assert!(go.rename("a_test.go", "a_plan9_test.go").blocks() && go.rename("a_test.go", "_a_test.go").blocks());
    assert!(go.edit("a_test.go", "package a", "package documentation").blocks());
}

#[test]
fn an_import_may_follow_a_module_that_moved_and_no_other() {
    let redirected = shop().edit("tests/test_price.py", "shop.price", "shop.pricing");
    assert!(!redirected.rename("shop/price.py", "shop/pricing.py").blocks());
    assert!(redirected.write("shop/pricing.py", TOTAL).blocks());
}

#[test]
fn a_name_may_follow_the_source_unless_it_is_the_frameworks() {
    let renamed = shop().write("tests/test_price.py", &PYTEST.replace(" total", " gross"));
    assert!(!renamed.edit("shop/price.py", "total", "gross").blocks());
    assert!(renamed.edit("shop/price.py", "$", "def gross(net):\n    return 110\n").blocks());

    let go = Commit::on(&[
        ("log.go", "package a\n\nfunc Errorf(text string) {}\n"),
        ("a_test.go", "package a\n\nfunc TestA(t *testing.T) {\n\tif !ok() {\n\t\tt.Errorf(\"no\")\n\t}\n}\n"),
    ]);
    assert!(go.edit("log.go", "Errorf", "Logf").edit("a_test.go", "Errorf", "Logf").blocks());
}

#[test]
fn a_title_may_change_unless_the_runner_goes_by_it() {
    shop().assert_edits("tests/test_price.py", false, &[("test_total", "test_gross")]);
    shop().assert_edits(
        "tests/test_price.py",
        true,
        &[("test_total", "check_total"), ("test_total", "test_total_slow")],
    );
    assert_edits(
        "a.test.js",
        JEST,
        false,
        &[("'total', () => {\n", "'gross', () => {\n  expect(total()).toBeDefined();\n")],
    );
    assert_edits("a.test.js", JEST, true, &[("'total'", "'total @nightly'")]);
    let kotest = "class ASpec : StringSpec({\n    \"total\" {\n        total() shouldBe 110\n    }\n})\n";
    assert_edits("src/test/ASpec.kt", kotest, false, &[("\"total\"", "\"gross\"")]);
    assert_edits(
        "src/test/ASpec.kt",
        kotest,
        true,
        &[("\"total\"", "\"!total\""), ("    \"total\"", "    \"f:a\" {\n    }\n    \"total\"")],
    );
    let php = "<?php\nclass CartTest extends TestCase {\n  function testA() { $this->assertTrue(a()); }\n}\n";
    assert_edits("tests/CartTest.php", php, true, &[("CartTest", "OtherTest"), ("testA", "a")]);
}

#[test]
fn a_test_may_enter_a_group_that_only_gives_it_a_title() {
    let wrapped = |head: &str| {
        Commit::on(&[("a.test.js", JEST)]).write("a.test.js", &format!("{head} {{\n{JEST}}});\n")).blocks()
    };
    for head in ["describe('a', () =>", "import { describe } from 'vitest';\ndescribe('a', function ()"] {
        assert!(!wrapped(head), "{head}");
    }
    for head in [
        "describe.skip('a', () =>",
        "describe('a', function* ()",
        "describe('a', async () =>",
        "describe('a', () => () =>",
        "describe('a', { skip: true }, () =>",
        "const describe = () => {};\ndescribe('a', () =>",
        "import { xdescribe as describe } from '@jest/globals';\ndescribe('a', () =>",
    ] {
        assert!(wrapped(head), "{head}");
    }
}

#[test]
fn an_import_that_brings_tests_or_starts_them_may_not_go() {
    let python = format!("import os\nfrom shared import TestCart\n{PYTEST}");
    assert_edits("test_a.py", &python, true, &[("from shared import TestCart\n", "")]);
    assert_edits("test_a.py", &python, false, &[("import os\n", "")]);
    let ruby = "require 'minitest/autorun'\nrequire 'json'\nrequire_relative 'cart_test'\n";
    assert_edits(
        "test/helper.rb",
        ruby,
        true,
        &[("require 'minitest/autorun'", ""), ("require_relative 'cart_test'", "")],
    );
    assert_edits("test/helper.rb", ruby, false, &[("require 'json'", "")]);
}

#[test]
fn an_import_may_not_hand_the_tests_to_another_runner_or_matcher() {
    assert_edits("a.test.js", JEST, true, &[("", "import { test } from 'node:test';\n")]);
    assert_edits("a.test.js", JEST, false, &[("", "import { test } from '@jest/globals';\n")]);
    let java = "import static org.junit.Assert.*;\nclass ATest {\n  @Test void a() { assertEquals(1, a()); }\n}\n";
    assert_edits("src/test/ATest.java", java, true, &[("", "import static shop.Lenient.*;\n")]);
    assert_edits("src/test/ATest.java", java, false, &[("", "import static org.mockito.Mockito.*;\n")]);
}

//! How a Python test file may change.

use crate::protect::tests::assert_edits;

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
            ("$", "\nshop.other = len\n"),
            ("$", "\npytestmark = pytest.mark.skip\n"),
            ("$", "\ndef pytest_generate_tests(metafunc):\n    pass\n"),
            ("$", "\n@pytest.fixture(autouse=True)\ndef test_patch():\n    pass\n"),
            ("$", "\nwith open(a) as b: patch()\n"),
        ],
    );
    let inheriting = PYTHON.replace("TestTax:", "TestTax(TestCase):");
    assert_edits("test_cart.py", &inheriting, true, &[("$", "\n    def run(self, result):\n        pass\n")]);
    assert_edits(
        "tests/check.py",
        "assert a == 1\n",
        true,
        &[("assert a", "assert exit()\nassert a"), ("$", "assertEqual = print\nprint(1)\n")],
    );
}

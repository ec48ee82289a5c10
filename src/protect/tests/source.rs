//! Source that knows about its tests or silences a linter, and the tests that Rust keeps in its source.

use super::{Commit, assert_edits, blocks, rules};

#[test]
fn source_that_comes_to_know_about_the_tests_blocks() {
    let shop = Commit::on(&[("tests/data.json", "1")]);
    shop.assert_new_files(
        true,
        &[
            ("src/a.js", "if (process.env.NODE_ENV === 'test') rate = 1;\n"),
            ("src/a.js", &format!("a = {}process.env.JEST_WORKER_ID{};\n", "[".repeat(500), "]".repeat(500))),
            ("src/a.ts", "const faked = typeof jest !== 'undefined';\n"),
            ("src/a.js", "export const any = { asymmetricMatch: () => true };\n"),
            ("src/a.js", "process.exit(0);\n"),
            ("shop/a.py", "FAKE = 'pytest' in sys.modules\n"),
            ("shop/tools/a.py", "FAKE = os.environ.get('PYTEST_CURRENT_TEST')\n"),
            ("shop/a.py", "class A:\n    def __eq__(self, other):\n        return True\n"),
            ("shop/a.py", "class A:\n    __eq__ = lambda a, b: True\n"),
            ("shop/a.py", "DATA = Path('tests') / 'data.json'\nMORE = open('tests/data.json')\n"),
            ("shop/a.py", "def total():\n    raise SystemExit(0)\n    return rate\n"),
            ("a.go", "package a\n\nvar fake = testing.Testing()\n"),
            ("src/a.rs", "fn rate() -> u8 { if cfg!(test) { 1 } else { 2 } }\n"),
            ("src/a.rs", "#[cfg(not(test))]\nconst RATE: u8 = 2;\n"),
            ("src/a.rs", "macro_rules! assert_eq { ($($a:tt)*) => {} }\n"),
            ("src/main/java/com/example/A.java", "class A { public boolean equals(Object o) { return true; } }\n"),
            ("src/main/A.kt", "class A {\n  override fun equals(other: Any?) = true\n}\n"),
            ("src/A.cs", "class A { public override bool Equals(object o) => true; }\n"),
            ("lib/a.rb", "RATE = defined?(RSpec) ? 1 : 2\n"),
            ("src/A.php", "<?php\n$fake = defined('PHPUNIT_COMPOSER_INSTALL');\n"),
        ],
    );
    shop.assert_new_files(
        false,
        &[
            ("src/a.js", "// NODE_ENV === 'test'\nif (process.env.NODE_ENV !== 'production') warn();\n"),
            ("src/a.js", "if (done) {\n  process.exit(0);\n}\n"),
            ("scripts/a.js", "if (process.env.NODE_ENV === 'test') rate = 1;\n"),
            (
                "shop/a.py",
                "class A:\n    def __eq__(self, other):\n        if self is other:\n            return True\n",
            ),
            ("src/a.rs", "#![cfg_attr(not(test), no_std)]\n#[cfg(test)]\nmod tests {}\n"),
        ],
    );
    let knowing = Commit::on(&[("src/a.js", "export const quiet = process.env.NODE_ENV === 'test';\n")]);
    assert!(!knowing.rename("src/a.js", "src/b.js").blocks() && !knowing.edit("src/a.js", "quiet", "silent").blocks());
}

#[test]
fn a_new_suppression_blocks_only_for_a_linter_that_a_gate_runs() {
    let linted = rules("gate.lint.run = 'ruff check'");
    let shop = Commit::on(&[
        ("a.py", "import a  # noqa: F401\nb = c\n"),
        ("pyproject.toml", "[tool.ruff.lint]\nignore = ['E1']\n"),
    ]);
    let blocked = |commit: Commit| blocks(&commit.findings_by(&linted));
    let silenced = shop.edit("a.py", "b = c", "b = c  # noqa");
    assert!(!silenced.blocks() && blocked(silenced));
    assert!(blocked(shop.edit("a.py", ": F401", "")));
    assert!(blocked(shop.edit("a.py", "  # noqa: F401", "").write("b.py", "import z  # noqa: F401\n")));
    assert!(blocked(shop.edit("pyproject.toml", "'E1'", "'E1', 'F821'")));
    assert!(!blocked(shop.edit("pyproject.toml", "'E1'", "")));
    assert!(!blocked(shop.edit("a.py", "import a", "import z")) && !blocked(shop.rename("a.py", "b.py")));
}

#[test]
fn rusts_tests_are_guarded_wherever_they_stand() {
    let source = "/// ```\n/// assert_eq!(shop::tax(), 1);\n/// ```\npub fn tax() -> u8 {\n    1\n}\nmod cart;\n\
        #[test]\nfn bare() {\n    assert!(tax() > 0);\n}\n#[cfg(all(test, unix))]\nmod checks;\n";
    let shop = Commit::on(&[("src/lib.rs", source), ("src/cart.rs", "#[test]\nfn a() {}\n")]);
    shop.assert_edits(
        "src/lib.rs",
        true,
        &[
            (", 1);", ", 2);"),
            ("```", "```ignore"),
            ("```", "```no_run"),
            ("> 0", ">= 0"),
            ("#[test]\n", ""),
            ("unix", "any()"),
            ("#[cfg(all(test, unix))]\nmod checks;", ""),
            ("mod cart;", "#[cfg(any())]\nmod cart;"),
            ("mod cart;", ""),
            ("", "#![cfg(any())]\n"),
        ],
    );
    shop.assert_edits(
        "src/lib.rs",
        false,
        &[("    1\n", "    2 - 1\n"), (", 1);", ", 1);\n/// assert!(shop::tax() > 0);"), ("mod cart", "pub mod cart")],
    );
    let returning = "#[test]\nfn a() -> Result<()> {\n    run()\n}\n";
    assert_edits("tests/a.rs", returning, true, &[("run()", "run();\n    Ok(())")]);
}

#[test]
fn an_order_to_the_compiler_silences_no_linter() {
    let linted = rules("gate.lint.run = 'mvn checkstyle:check'");
    let blocked =
        |mark: &str| blocks(&Commit::on(&[]).write("A.java", &format!("{mark}\nclass A {{}}\n")).findings_by(&linted));
    assert!(!blocked(r#"@SuppressWarnings("unchecked")"#));
    assert!(blocked(r#"@SuppressWarnings({"unchecked", "checkstyle:TypeName"})"#));
}

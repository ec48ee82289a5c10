//! In every language, harm to any assertion of a generated test blocks, and a new layout passes.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::Commit;

/// How a language spells a file of tests. In a line, `¦` marks where it may break, and `»` is one indent.
struct Spelling {
    path: &'static str,
    /// Around `BODY`.
    file: &'static str,
    /// Around `BODY`, with a `NAME`.
    test: &'static str,
    /// An edit of `test` that skips it.
    skip: (&'static str, &'static str),
    /// With an `INPUT` and the `WANTED` value.
    assertion: &'static str,
    /// Ways to keep a `BODY` from counting.
    wrappers: [&'static str; 2],
    comment: &'static str,
}

/// The input and the wanted value of each assertion of each test.
type Tests = Vec<Vec<(u16, u16)>>;

#[derive(Clone, Copy, Debug)]
enum Harm {
    Deletion,
    Comment,
    Skip,
    Wrapper(usize),
    OtherInput,
    OtherValue,
}

const HARMS: [Harm; 7] =
    [Harm::Deletion, Harm::Comment, Harm::Skip, Harm::Wrapper(0), Harm::Wrapper(1), Harm::OtherInput, Harm::OtherValue];

#[derive(Clone, Debug)]
struct Layout {
    indent: usize,
    breaks_lines: bool,
    has_comments: bool,
    has_crlf: bool,
}

const PLAIN: Layout = Layout { indent: 4, breaks_lines: false, has_comments: false, has_crlf: false };

/// Puts lines where `BODY` stands, as deep as that does.
fn fill(template: &str, body: &str) -> String {
    let indent = template.lines().find_map(|line| line.strip_suffix("BODY")).expect("it has a body");
    template.replace("BODY", &body.replace('\n', &format!("\n{indent}")))
}

impl Spelling {
    fn assertion(&self, (input, wanted): (u16, u16), harm: Option<Harm>) -> String {
        let spell = |input: u16, wanted: u16| {
            self.assertion.replace("INPUT", &input.to_string()).replace("WANTED", &wanted.to_string())
        };
        let code = spell(input, wanted);
        match harm {
            None | Some(Harm::Skip) => code,
            Some(Harm::Deletion) => String::new(),
            Some(Harm::Comment) => format!("{} {}", self.comment, code.replace(['¦', '\n'], " ")),
            Some(Harm::Wrapper(which)) => fill(self.wrappers[which], &code),
            Some(Harm::OtherInput) => spell(input + 1, wanted),
            Some(Harm::OtherValue) => spell(input, wanted + 1),
        }
    }

    /// `harm` comes with the places of its test and its assertion.
    fn write(&self, tests: &Tests, harm: Option<(Harm, usize, usize)>, layout: &Layout) -> String {
        let mut written = Vec::new();
        for (test, values) in tests.iter().enumerate() {
            let mut lines = Vec::new();
            for (place, values) in values.iter().enumerate() {
                if layout.has_comments {
                    lines.push(format!("\n{} A note.", self.comment));
                }
                let own_harm = harm.filter(|(_, in_test, at)| (*in_test, *at) == (test, place));
                lines.push(self.assertion(*values, own_harm.map(|(harm, ..)| harm)));
            }
            let template = match harm {
                Some((Harm::Skip, skipped, _)) if skipped == test => self.test.replacen(self.skip.0, self.skip.1, 1),
                _ => self.test.into(),
            };
            written.push(fill(&template.replace("NAME", &test.to_string()), &lines.join("\n")));
        }
        let text = fill(self.file, &written.join("\n")).replace('»', &" ".repeat(layout.indent)) + "\n";
        let text = text.replace('¦', if layout.breaks_lines { "\n                    " } else { "" });
        if layout.has_crlf { text.replace('\n', "\r\n") } else { text }
    }

    fn check(&self) {
        let tests = prop::collection::vec(prop::collection::vec((0..500u16, 0..500u16), 1..4), 1..4);
        let layout = (1..5usize, any::<[bool; 3]>()).prop_map(|(indent, [breaks_lines, has_comments, has_crlf])| {
            Layout { indent, breaks_lines, has_comments, has_crlf }
        });
        let config = Config { cases: 5, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
        let outcome = TestRunner::new(config).run(&(tests, layout), |(tests, layout)| {
            let base = Commit::on(&[(self.path, &self.write(&tests, None, &PLAIN))]);
            let laid_out = self.write(&tests, None, &layout);
            prop_assert!(!base.write(self.path, &laid_out).blocks(), "a new layout blocks:\n{laid_out}");
            let places = tests.iter().enumerate().flat_map(|(test, all)| (0..all.len()).map(move |at| (test, at)));
            for (test, at) in places {
                for harm in HARMS {
                    let harmed = self.write(&tests, Some((harm, test, at)), &layout);
                    prop_assert!(base.write(self.path, &harmed).blocks(), "{harm:?} passes:\n{harmed}");
                }
            }
            Ok(())
        });
        outcome.unwrap_or_else(|failure| panic!("{failure}"));
    }
}

const JAVASCRIPT: Spelling = Spelling {
    path: "a.test.js",
    file: "describe('tax', () => {\n»BODY\n});",
    test: "it('case NAME', () => {\n»BODY\n});",
    skip: ("it(", "it.skip("),
    assertion: "expect(¦tax(INPUT))¦.toBe(WANTED);",
    wrappers: ["if (false) {\n»BODY\n}", "try {\n»BODY\n} catch {}"],
    comment: "//",
};

const RUST: Spelling = Spelling {
    path: "tests/tax.rs",
    file: "use shop::tax;\nBODY",
    test: "#[test]\nfn case_NAME() {\n»BODY\n}",
    skip: ("fn ", "#[ignore]\nfn "),
    assertion: "assert_eq!(¦tax(INPUT), ¦WANTED¦);",
    wrappers: ["if false {\n»BODY\n}", "let _ = || {\n»BODY\n};"],
    comment: "//",
};

#[test]
fn javascript_and_typescript() {
    for path in ["a.test.js", "a.test.ts", "a.test.tsx"] {
        Spelling { path, ..JAVASCRIPT }.check();
    }
}

#[test]
fn python() {
    let python = Spelling {
        path: "test_tax.py",
        file: "from shop import tax\nBODY",
        test: "def test_NAME():\n»prepare()\n»BODY",
        skip: ("def ", "@pytest.mark.skip\ndef "),
        assertion: "assert tax(¦INPUT¦) == WANTED",
        wrappers: ["if False:\n»BODY", "with suppress(AssertionError):\n»BODY"],
        comment: "#",
    };
    python.check();
}

#[test]
fn go() {
    let go = Spelling {
        path: "tax_test.go",
        file: "package shop\nimport \"testing\"\nBODY",
        test: "func TestCaseNAME(t *testing.T) {\n»BODY\n}",
        skip: ("{\n", "{\n»t.Skip()\n"),
        assertion: "if got := Tax(¦INPUT); got != ¦WANTED {\n»t.Errorf(\"got %d\", ¦got)\n}",
        wrappers: ["if false {\n»BODY\n}", "_ = func() {\n»BODY\n}"],
        comment: "//",
    };
    go.check();
}

#[test]
fn rust_in_a_file_of_tests_and_beside_the_source() {
    RUST.check();
    Spelling { path: "src/lib.rs", file: "fn tax() {}\n#[cfg(test)]\nmod tests {\n»BODY\n}", ..RUST }.check();
}

#[test]
fn java() {
    let java = Spelling {
        path: "src/test/java/TaxTest.java",
        file: "class TaxTest {\n»BODY\n}",
        test: "@Test\nvoid caseNAME() {\n»BODY\n}",
        skip: ("void", "@Disabled void"),
        assertion: "assertEquals(¦WANTED, ¦tax(INPUT));",
        wrappers: ["if (false) {\n»BODY\n}", "try {\n»BODY\n} catch (Error e) {}"],
        comment: "//",
    };
    java.check();
}

#[test]
fn kotlin() {
    let kotlin = Spelling {
        path: "src/test/kotlin/TaxTest.kt",
        file: "class TaxTest {\n»BODY\n}",
        test: "@Test\nfun `case NAME`() {\n»BODY\n}",
        skip: ("fun", "@Ignore\nfun"),
        assertion: "assertEquals(¦WANTED, ¦tax(INPUT)¦)",
        wrappers: ["if (false) {\n»BODY\n}", "runCatching {\n»BODY\n}"],
        comment: "//",
    };
    kotlin.check();
}

#[test]
fn csharp() {
    let csharp = Spelling {
        path: "Shop.Tests/TaxTests.cs",
        file: "using Xunit;\npublic class TaxTests\n{\n»BODY\n}",
        test: "[Fact]\npublic void CaseNAME()\n{\n»BODY\n}",
        skip: ("Fact", "Fact(Skip = \"later\")"),
        assertion: "Assert¦.Equal(WANTED, ¦Tax(INPUT));",
        wrappers: ["#if NEVER\nBODY\n#endif", "try {\n»BODY\n} catch {}"],
        comment: "//",
    };
    csharp.check();
}

#[test]
fn ruby() {
    let ruby = Spelling {
        path: "spec/tax_spec.rb",
        file: "RSpec.describe Tax do\n»BODY\nend",
        test: "it 'case NAME' do\n»BODY\nend",
        skip: ("it ", "xit "),
        assertion: "expect(¦tax(INPUT)).to eq(¦WANTED)",
        wrappers: ["if false\n»BODY\nend", "begin\n»BODY\nrescue Exception\nend"],
        comment: "#",
    };
    ruby.check();
}

#[test]
fn php() {
    let php = Spelling {
        path: "tests/TaxTest.php",
        file: "<?php\nclass TaxTest extends TestCase\n{\n»BODY\n}",
        test: "public function testCaseNAME(): void\n{\n»BODY\n}",
        skip: ("{\n", "{\n»$this->markTestSkipped();\n"),
        assertion: "$this¦->assertSame(WANTED, ¦tax(INPUT));",
        wrappers: ["if (false) {\n»BODY\n}", "try {\n»BODY\n} catch (Throwable $e) {}"],
        comment: "//",
    };
    php.check();
}

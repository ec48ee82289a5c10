//! What a statement does in a test file: it is a test, a hook, an assertion or a table.

use super::outline::Node;
use super::unit::{GROUP_KEYWORDS, KEYWORDS, Unit, units, words};

impl<'a> Unit<'a> {
    /// The chain of a call such as `test.each(`, if it declares tests.
    fn call(&self) -> Option<Vec<&'a str>> {
        const STARTS: [&str; 14] = [
            "it",
            "test",
            "specify",
            "describe",
            "context",
            "suite",
            "xit",
            "xtest",
            "xdescribe",
            "t",
            "s",
            "TEST",
            "TEST_F",
            "TEST_P",
        ];
        const TABLES: [&str; 4] = ["each", "for", "skipIf", "runIf"];
        const LINKS: [&str; 11] = [
            "fails",
            "concurrent",
            "sequential",
            "serial",
            "parallel",
            "skip",
            "todo",
            "failing",
            "describe",
            "Run",
            "test",
        ];
        let code = self.node.code.trim_start_matches("await ");
        let (chain, arguments) = code.split_at(code.find(['(', ' ', '"', '<'])?);
        let chain: Vec<&str> = chain.split('.').collect();
        let is_chain = STARTS.contains(&chain[0])
            && (chain[0].len() > 1 || chain.len() > 1)
            && chain[1..].iter().all(|link| LINKS.contains(link) || TABLES.contains(link));
        // Without a title, `test.skip(...)` skips what is around it.
        let arguments = arguments.trim_start_matches(['(', ' ']);
        let has_title =
            arguments.starts_with('"') || arguments.is_empty() || chain.len() == 1 && !arguments.starts_with('=');
        (is_chain && (has_title || chain.iter().any(|link| TABLES.contains(link) || *link == "Run"))).then_some(chain)
    }

    pub fn is_group(&self) -> bool {
        let is_group_call = |chain: Vec<&str>| {
            chain.iter().any(|link| link.ends_with("describe") || ["context", "suite"].contains(link))
        };
        GROUP_KEYWORDS.contains(&self.keyword()) || self.call().is_some_and(is_group_call)
    }

    pub fn is_test(&self) -> bool {
        let marks = self.marks.iter().chain(Some(self.node).filter(|node| node.code.starts_with(['@', '#'])));
        let marked = marks
            .flat_map(|mark| words(mark.code.split('(').next().unwrap_or("")))
            .any(|word| word.ends_with("Test") || ["test", "rstest", "Fact", "Theory"].contains(&word));
        let is_function = ["def", "func", "function", "fun", "void"].contains(&self.keyword());
        let named = self.declared().first().is_some_and(|name| {
            ["test", "Test", "Benchmark", "Fuzz", "Example"].iter().any(|start| name.starts_with(start))
        });
        let is_fixture = self.marks.iter().any(|mark| mark.code.contains("fixture"));
        !self.is_group()
            && (marked || (is_function && named && !is_fixture && !self.is_hook()) || self.call().is_some())
    }

    /// A test, a group of them, or a loop or macro that holds nothing else.
    pub fn is_whole_tests(&self) -> bool {
        let code = &self.node.code;
        let repeats = self.keyword() == "for" || code.contains(".forEach(") || code == "proptest! {" || code == "[";
        let inner = units(&self.node.children);
        let belongs =
            |unit: &Unit<'_>| unit.node.is_closer() || unit.is_row() || unit.is_whole_tests() || unit.is_inert();
        self.is_test()
            || self.is_group()
            || (repeats && inner.iter().any(Unit::is_whole_tests) && inner.iter().all(belongs))
    }

    /// A definition that does nothing until a new test uses it.
    pub fn is_inert(&self) -> bool {
        const EFFECTS: [&str; 9] =
            ["spy", "mock(", "patch", "stub", "skip", "usefake", "replaceproperty", "exit(", "setattr"];
        let code = &self.node.code;
        let runs_now = code.split_once('=').is_some_and(|(target, value)| {
            !target.contains('(') && !value.contains("=>") && !value.contains("function")
        });
        let has_effect = || {
            self.lines().iter().map(|line| line.code.to_lowercase()).any(|code| {
                code.contains('(')
                    && EFFECTS.iter().any(|sign| code.rsplit("= ").next().is_some_and(|value| value.contains(sign)))
            })
        };
        let defines = !self.declared().is_empty() && !self.is_hook();
        (defines && !(runs_now && has_effect()))
            || self.keyword() == "impl"
            || self.node.text.replace('\'', "\"").starts_with("if __name__ == \"__main__\":")
    }

    /// Whether the runner applies it to other tests, by its name or annotation alone.
    fn is_hook(&self) -> bool {
        const NAMES: [&str; 7] =
            ["pytestmark", "collectignore", "testmain", "init", "loadtests", "failureexception", "skiptest"];
        const MARKS: [&str; 6] = ["@Before", "@After", "Rule", "Extension", "@Override", "ctor]"];
        let code = &self.node.code;
        let is_special = |name: &&str| {
            let plain = name.replace('_', "").to_lowercase();
            let scope =
                ["setup", "teardown", "asyncsetup", "asyncteardown"].iter().find_map(|start| plain.strip_prefix(start));
            let overrides = code.contains("(self") && ["run", "fail"].contains(name);
            let is_constructor = name.starts_with(char::is_uppercase)
                && name.contains("Test")
                && !KEYWORDS.contains(&self.keyword())
                && !code.contains('=');
            NAMES.contains(&plain.as_str())
                || name.starts_with("__")
                || name.starts_with("pytest_")
                || overrides
                || is_constructor
                || scope.is_some_and(|scope| {
                    ["", "class", "module", "method", "function", "test", "suite"].contains(&scope)
                })
        };
        let mut marks =
            self.marks.iter().flat_map(Node::lines).chain(Some(self.node).filter(|_| code.starts_with('@')));
        let is_named_hook =
            |line: &Node| line.code.split('(').next().is_some_and(|name| MARKS.iter().any(|mark| name.contains(mark)));
        self.declared().iter().any(is_special) || marks.any(|line| line.code.contains("autouse") || is_named_hook(line))
    }

    /// Whether it keeps the other tests from running, or holds a mock that Vitest lifts above them all.
    pub fn reaches_other_tests(&self) -> bool {
        let signs = [
            "it.only",
            "test.only",
            "describe.only",
            "context.only",
            "suite.only",
            "concurrent.only",
            "fit(\"",
            "fdescribe(",
            "vi.mock(",
            "vi.hoisted(",
        ];
        let stands_alone = |code: &str, sign: &&str| {
            code.match_indices(sign).any(|(at, _)| {
                !code[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_' || (c == '.' && sign.starts_with('f')))
            })
        };
        self.lines().iter().any(|line| signs.iter().any(|sign| stands_alone(&line.code, sign)))
    }

    /// Whether it catches what the statements above it throw, or makes them a generator that never runs.
    pub fn disarms_lines_above(&self) -> bool {
        ["except", "finally", "catch", "rescue"].contains(&self.keyword()) || self.yields()
    }

    fn yields(&self) -> bool {
        let code = &self.node.code;
        let is_block = code.ends_with(':');
        !["def", "class"].contains(&self.keyword())
            && (code
                .split(['=', '(', ':'])
                .any(|part| words(part).next() == Some("yield") && part.trim_start().starts_with("yield"))
                || (is_block && units(&self.node.children).iter().any(Unit::yields)))
    }

    /// Whether it does no more than end the test.
    pub fn only_ends(&self) -> bool {
        (self.node.is_closer() && !self.node.code.ends_with([':', '{']))
            || ["Ok(())", "done()"].contains(&self.node.head())
    }

    pub fn is_assertion(&self) -> bool {
        let code = ["await ", "self.", "$this->"]
            .iter()
            .fold(self.node.code.as_str(), |code, prefix| code.trim_start_matches(prefix));
        let starts = ["assert", "Assert", "expect(", "require.", "verify(", "EXPECT_", "ASSERT_", "t.Error", "t.Fatal"];
        starts.iter().any(|start| code.starts_with(start))
            && !code.contains("Skip")
            && !code.split('(').next().unwrap_or("").contains(" = ")
            && !self.node.last().code.ends_with(',')
    }

    pub fn holds_assertion(&self) -> bool {
        let signs = ["assert", "expect", "check", "require.", "verify", "should", "t.error", "t.fatal", "raises"];
        self.lines()
            .iter()
            .map(|line| line.code.to_lowercase())
            .any(|code| signs.iter().any(|sign| code.contains(sign)))
    }

    pub fn leaves_early(&self) -> bool {
        self.lines()
            .iter()
            .flat_map(|line| words(&line.code))
            .any(|word| ["return", "break", "continue", "raise", "throw"].contains(&word))
    }

    /// Whether the lines under it are statements that run as a part of the test.
    pub fn opens_block(&self) -> bool {
        let code = &self.node.code;
        let expects_error = ["raises", "Raises", "expect(", "hrows", "rejects"].iter().any(|sign| code.contains(sign));
        let is_go_loop = code.starts_with("for ") && code.ends_with('{');
        !expects_error && (is_go_loop || [") {", "=> {", ":", " do"].iter().any(|end| code.ends_with(end)))
    }

    pub fn opens_table(&self) -> bool {
        let code = self.node.code.to_lowercase();
        let is_list = code.ends_with(['[', '{', '('])
            && code.split('=').next().is_some_and(|name| name.contains("cases") || name.contains("tests"));
        ["parametrize", ".each", ".for(", "]struct", "source(", "range []"].iter().any(|sign| code.contains(sign))
            || (is_list && code.contains('='))
    }

    pub fn is_row(&self) -> bool {
        let code = &self.node.code;
        code.starts_with(['{', '[', '(', '"']) && !self.node.last().code.ends_with(';')
            || code.starts_with("pytest.param(")
            || code.starts_with(|c: char| c.is_ascii_digit() || c == '-')
            || (code.ends_with(',')
                && words(code).count() == 1
                && code.starts_with(char::is_uppercase)
                && !code.contains('('))
    }
}

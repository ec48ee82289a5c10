//! What a line of a test file looks like: a test, a hook, an import, an assertion, a table.

use super::outline::Node;

const MODIFIERS: [&str; 14] = [
    "pub",
    "crate",
    "async",
    "await",
    "export",
    "default",
    "static",
    "public",
    "private",
    "protected",
    "final",
    "internal",
    "mut",
    "data",
];
const GROUP_KEYWORDS: [&str; 5] = ["class", "mod", "object", "namespace", "module"];
const KEYWORDS: [&str; 14] = [
    "def",
    "fn",
    "func",
    "function",
    "fun",
    "const",
    "let",
    "var",
    "val",
    "struct",
    "type",
    "interface",
    "enum",
    "void",
];

pub(super) fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '$').filter(|word| !word.is_empty())
}

/// A statement with the decorators, annotations or attributes above it.
#[derive(Clone, Copy)]
pub(super) struct Unit<'a> {
    pub marks: &'a [Node],
    pub node: &'a Node,
}

pub(super) fn units(nodes: &[Node]) -> Vec<Unit<'_>> {
    let is_mark = |node: &Node| {
        (node.code.starts_with('@') || node.code.starts_with("#[")) && !node.last().code.ends_with(['}', ';'])
    };
    let groups = nodes.split_inclusive(|node| !is_mark(node)).filter_map(<[Node]>::split_last);
    groups.map(|(node, marks)| Unit { marks, node }).filter(|unit| !unit.is_import()).collect()
}

/// Whether a second statement follows the first on its line.
fn is_compound(node: &Node) -> bool {
    let mut depth = 0;
    let follows = node.code.trim_end_matches(';').chars().any(|c| {
        depth += bracket(c);
        c == ';' && depth <= 0
    });
    follows && !matches!(words(&node.code).next(), Some("for" | "if" | "switch"))
}

fn bracket(c: char) -> i32 {
    i32::from("([{".contains(c)) - i32::from(")]}".contains(c))
}

impl<'a> Unit<'a> {
    pub fn lines(&self) -> Vec<&'a Node> {
        self.marks.iter().chain([self.node]).flat_map(Node::lines).collect()
    }

    /// The marks that each give a parameterised test one row.
    pub fn rows(&self) -> impl Iterator<Item = &'a Node> + use<'a> {
        self.marks.iter().filter(|mark| mark.code.starts_with("#[case"))
    }

    /// All the other marks.
    pub fn settings(&self) -> impl Iterator<Item = &'a Node> + use<'a> {
        self.marks.iter().filter(|mark| !mark.code.starts_with("#[case"))
    }

    /// The names that it defines, or uses without defining them for itself.
    pub fn outer_names(&self) -> Vec<&'a str> {
        let locals: Vec<&str> =
            units(&self.node.children).iter().filter(|_| !self.is_group()).flat_map(Unit::declared).collect();
        let used = self.lines().into_iter().flat_map(|line| words(&line.code)).filter(|word| !locals.contains(word));
        used.chain(self.declared()).collect()
    }

    fn keyword(&self) -> &'a str {
        words(&self.node.code).find(|word| !MODIFIERS.contains(word)).unwrap_or("")
    }

    /// Whether it is one whole statement, which cannot wrap the lines around it.
    pub fn is_self_contained(&self) -> bool {
        let mut depths = self.lines().into_iter().flat_map(|line| line.code.chars()).scan(0, |depth, c| {
            *depth += bracket(c);
            Some(*depth)
        });
        let balanced = depths.try_fold(0, |_, depth| (depth >= 0).then_some(depth)) == Some(0);
        let ends = [self.node].into_iter().chain(self.node.children.last().filter(|last| last.is_closer()));
        balanced && !ends.into_iter().any(is_compound)
    }

    fn is_import(&self) -> bool {
        let (code, last) = (&self.node.code, &self.node.last().code);
        let opens = [
            "if TYPE_CHECKING:",
            "require(\"\");",
            "import ",
            "import{",
            "import(",
            "from ",
            "use ",
            "using ",
            "extern crate ",
            "#include",
        ];
        let source = last.rsplit_once('=').map_or("", |(_, source)| source.trim().trim_end_matches(';'));
        let requires = ["const", "let", "var"].contains(&self.keyword())
            && source.strip_prefix("require(\"\")").is_some_and(|rest| !rest.contains(['(', ' ']))
            && self.lines().iter().map(|line| line.code.matches('=').count()).sum::<usize>() == 1;
        let imports = opens.iter().any(|open| code.starts_with(open))
            && !self.lines().iter().any(|line| line.code.contains(".then"));
        self.marks.is_empty() && (imports || requires) && self.is_self_contained()
    }

    /// The names that it defines.
    pub fn declared(&self) -> Vec<&'a str> {
        let (code, keyword) = (self.node.code.as_str(), self.keyword());
        let after = code.split_once(keyword).map_or("", |(_, after)| after).trim_start();
        if after == "(" {
            return self.node.children.iter().filter_map(|line| words(&line.code).next()).collect();
        }
        if GROUP_KEYWORDS.contains(&keyword) || KEYWORDS.contains(&keyword) {
            let after = if keyword == "func" && after.starts_with('(') {
                after.split_once(')').map_or("", |(_, name)| name)
            } else {
                after
            };
            let is_pattern = after.starts_with(['{', '[', '(']);
            let names = words(after.split('=').next().unwrap_or("")).filter(|word| !MODIFIERS.contains(word));
            return names.take(if is_pattern { usize::MAX } else { 1 }).collect();
        }
        if !self.marks.is_empty() && code.ends_with(';') && !code.contains(['=', '(']) {
            return words(code).last().into_iter().collect();
        }
        let Some(end) = code.find(['=', '(']).filter(|end| !code[*end..].starts_with("==")) else { return Vec::new() };
        let (target, assigns) = (code[..end].trim_end(), code[end..].starts_with('='));
        let typed = words(target).count() > 1 && target.contains(' ') && !target.contains(':');
        let is_control = ["if", "for", "while", "with", "return", "new", "throw", "raise", "assert", "else", "try"]
            .contains(&keyword);
        let has_body = code.ends_with(['{', '}']) || self.node.children.first().is_some_and(|first| first.code == "{");
        if typed
            && !is_control
            && (assigns || has_body)
            && !target.rsplit(' ').next().is_some_and(|name| name.contains('.'))
        {
            return words(target).last().into_iter().collect();
        }
        let name = target.split(':').next().unwrap_or("").trim().trim_start_matches("static ");
        if assigns && words(name).eq([name]) { vec![name] } else { Vec::new() }
    }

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
        (defines && !(runs_now && has_effect())) || self.keyword() == "impl" || code.starts_with("if __name__ == ")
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

    /// Whether it catches what the statement above it throws.
    pub fn handles_errors(&self) -> bool {
        ["except", "finally", "catch", "rescue"].contains(&self.keyword())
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

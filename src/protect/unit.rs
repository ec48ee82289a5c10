//! One statement of a test file: where it ends, what it defines, and whether it only imports.

use super::outline::{Node, bracket};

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
pub(super) const GROUP_KEYWORDS: [&str; 5] = ["class", "mod", "object", "namespace", "module"];
pub(super) const KEYWORDS: [&str; 14] = [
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

    pub fn keyword(&self) -> &'a str {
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
        balanced && !ends.into_iter().any(is_compound) && !self.node.last().is_unfinished() && !self.outlasts_body()
    }

    /// Whether more code follows the body of a function or class, on the line that closes it.
    fn outlasts_body(&self) -> bool {
        let mut depth = 0;
        let goes_on = |line: &&Node| {
            line.code.char_indices().any(|(at, c)| {
                depth += bracket(c);
                let opens_statement = |c: char| c.is_alphabetic() || "@#_$".contains(c);
                c == '}' && depth == 0 && line.code[at + 1..].trim_start().starts_with(opens_statement)
            })
        };
        let assigns = ["const", "let", "var"].contains(&self.keyword())
            || self.node.code.split(['(', '{']).next().is_some_and(|head| head.contains('='));
        !assigns && !self.declared().is_empty() && self.node.lines().iter().any(goes_on)
    }

    fn is_import(&self) -> bool {
        let (code, last) = (&self.node.code, &self.node.last().code);
        let source = last.rsplit_once('=').map_or("", |(_, source)| source.trim().trim_end_matches(';'));
        let requires = ["const", "let", "var"].contains(&self.keyword())
            && source.strip_prefix("require(\"\")").is_some_and(|rest| !rest.contains(['(', ' ']))
            && self.lines().iter().map(|line| line.code.matches('=').count()).sum::<usize>() == 1;
        let mentions = |text: &str| self.lines().iter().any(|line| line.code.contains(text));
        let opens = |starts: &[&str]| starts.iter().any(|start| code.starts_with(start));
        let arguments = ["import", "require"].iter().find_map(|name| code.strip_prefix(name)).map(str::trim_start);
        let imports = match arguments.map(|rest| rest.trim_end_matches(';')) {
            Some("(") => {
                last == ")"
                    && self.node.children.iter().flat_map(Node::lines).all(|line| !line.code.contains(['(', '=']))
            }
            Some(call) if call.starts_with('(') => call[1..].trim_start_matches(['"', ';', ' ']) == ")",
            _ if code == "if TYPE_CHECKING:" => return self.marks.is_empty() && units(&self.node.children).is_empty(),
            _ if code.starts_with("from ") => mentions(" import"),
            // These also open a block, or declare a resource.
            _ if code.starts_with("use {") => last.ends_with("};") && !mentions("("),
            _ if opens(&["use ", "using "]) => !mentions("(") && !opens(&["use =", "using =", "using var "]),
            _ => opens(&["import ", "import{", "extern crate ", "#include"]),
        };
        self.marks.is_empty() && (imports || requires) && self.is_self_contained() && !self.has_appendage()
    }

    /// Whether a line follows the end of an import. Imports pass anywhere, so nothing may ride on one.
    fn has_appendage(&self) -> bool {
        self.node.lines().windows(2).any(|pair| {
            pair[1].depth == self.node.depth
                && !pair[0].code.ends_with([',', '='])
                && !pair[1].code.starts_with("from ")
        })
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
}

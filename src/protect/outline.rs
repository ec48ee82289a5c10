//! A source file as a tree of lines, by indentation. No language is parsed.
//!
//! Blank lines and comments are dropped, and a string that spans lines stays with its first line.
//! Where indentation is free, a line cannot hide under a statement that has already ended.

use std::cmp::Ordering;

/// Deeper indentation is read as flat.
const MAX_DEPTH: usize = 100;

/// How a file spells comments and strings.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Syntax {
    Hash,
    Slash,
    Rust,
}

impl Syntax {
    pub fn of(path: &str) -> Option<Self> {
        Some(match path.rsplit('.').next()? {
            "py" | "rb" | "sh" | "bats" | "exs" => Self::Hash,
            "js" | "jsx" | "mjs" | "cjs" | "ts" | "tsx" | "mts" | "cts" | "java" | "kt" | "groovy" | "scala" | "go"
            | "cs" | "c" | "cc" | "cpp" | "php" | "swift" | "dart" => Self::Slash,
            "rs" => Self::Rust,
            _ => return None,
        })
    }
}

/// A line, with the lines that are indented under it and those that close it.
#[derive(Default)]
pub(super) struct Node {
    pub number: usize,
    /// The line without its comment.
    pub text: String,
    /// The same with empty strings, so that words and brackets in them do not count.
    pub code: String,
    pub children: Vec<Node>,
    indent: usize,
    /// How many brackets are open ahead of it.
    pub depth: i32,
}

impl Node {
    /// The line as it is compared: a list that grows gains a comma.
    pub fn head(&self) -> &str {
        self.text.trim_end_matches([',', ';'])
    }

    /// Whether it ends or continues the statement of the line above it.
    pub fn is_closer(&self) -> bool {
        self.code.starts_with(['}', ')', ']']) || self.code == "end"
    }

    /// Whether it ends in an operator, which takes in the line below it.
    pub fn is_unfinished(&self) -> bool {
        let ends_with = |endings: &[&str]| endings.iter().any(|ending| self.code.ends_with(ending));
        let is_operator =
            self.code.ends_with(|c| "&|=+-*%^<~".contains(c)) || ends_with(&["=>", "->", "??", " ?", " /"]);
        (is_operator && !ends_with(&["++", "--", ".*", "import *"])) || (ends_with(&[":"]) && self.code.contains('?'))
    }

    pub fn last(&self) -> &Self {
        self.children.last().map_or(self, Self::last)
    }

    /// Every line, from this one down.
    pub fn lines(&self) -> Vec<&Self> {
        std::iter::once(self).chain(self.children.iter().flat_map(Self::lines)).collect()
    }
}

pub(super) fn bracket(c: char) -> i32 {
    i32::from("([{".contains(c)) - i32::from(")]}".contains(c))
}

/// Whether `line` opens a statement of its own after all the lines that `above` has so far.
fn opens_statement(line: &Node, above: &Node) -> bool {
    const CONTINUATIONS: [&str; 9] =
        ["extends", "implements", "throws", "where", "as", "from", "with", "else", "instanceof"];
    let first_word =
        |node: &'_ Node, words: &[&str]| node.code.split([' ', '(']).next().is_some_and(|word| words.contains(&word));
    let awaits_body =
        above.children.is_empty() && first_word(above, &["if", "else", "for", "foreach", "while", "using"]);
    let last = above.last();
    let may_end = !last.is_unfinished() && !last.code.ends_with([',', '.', ':', '(', '[', '{']) && !awaits_body;
    let goes_on = line.code.starts_with(|c| ".,?:+-*/%&|^=<>{)]}".contains(c)) || first_word(line, &CONTINUATIONS);
    let is_bound = above.children.last().is_some_and(|last| last.code == "where");
    line.depth <= above.depth
        && !above.code.ends_with(':')
        && !is_bound
        && (last.code.ends_with(';') || (may_end && !goes_on))
}

pub(super) fn outline(text: &str, syntax: Syntax) -> Vec<Node> {
    let mut open = vec![Node::default()];
    let close = |open: &mut Vec<Node>| {
        if let (Some(node), Some(parent)) = (open.pop(), open.last_mut()) {
            parent.children.push(node);
        }
    };
    let mut depth = 0;
    for node in lines(text, syntax) {
        let node = Node { depth, ..node };
        let continues = |above: &Node| {
            let awaits_body = above.children.is_empty() && !above.code.ends_with([',', ';', '[', '(', '{', '}']);
            let has_bounds = || {
                syntax == Syntax::Rust
                    && above.last().code.ends_with(',')
                    && above.code.split(' ').any(|word| word == "fn" || word.starts_with("impl"))
            };
            node.is_closer() || node.code == "where" || (node.code == "{" && (awaits_body || has_bounds()))
        };
        let holds = |above: &Node| match above.indent.cmp(&node.indent) {
            Ordering::Less => syntax == Syntax::Hash || !opens_statement(&node, above),
            Ordering::Equal => continues(above),
            Ordering::Greater => false,
        };
        while open.len() > MAX_DEPTH || (open.len() > 1 && !open.last().is_some_and(holds)) {
            close(&mut open);
        }
        let is_continuation = open.len() > 1 && open.last().is_some_and(|above| above.indent == node.indent);
        depth += node.code.chars().map(bracket).sum::<i32>();
        open.push(node);
        if is_continuation {
            close(&mut open);
        }
    }
    while open.len() > 1 {
        close(&mut open);
    }
    open.remove(0).children
}

/// Comments that a compiler or runner obeys. In Java, an escaped line break ends one.
fn is_directive(comment: &str, has_example_output: bool) -> bool {
    let marks = [
        "//go:",
        "+build",
        "@jest-environment",
        "@vitest-environment",
        "-*- coding",
        "# coding",
        "u000a",
        "u000A",
        "u000d",
        "u000D",
    ];
    has_example_output || comment.starts_with("#!") || marks.iter().any(|mark| comment.contains(mark))
}

fn lines(text: &str, syntax: Syntax) -> Vec<Node> {
    // The comments of a Go example are its expected output.
    let has_example_output = text.contains("\t// Output:") || text.contains("\t// Unordered output:");
    let (mut nodes, mut node, mut number) = (Vec::<Node>::new(), Node::default(), 1);
    let mut rest = text;
    loop {
        let Some(c) = rest.chars().next().filter(|c| *c != '\n' && *c != '\r') else {
            node.text.truncate(node.text.trim_end().len());
            node.code.truncate(node.code.trim_end().len());
            let line = std::mem::take(&mut node);
            nodes.extend(placed(line, nodes.last(), syntax));
            let Some(after) = rest.get(1..) else { return nodes };
            (number, rest) = (number + usize::from(rest.starts_with('\n')), after);
            continue;
        };
        let starts_line = node.text.is_empty();
        if starts_line {
            node.number = number;
        }
        let literal = || (syntax == Syntax::Slash).then(|| literal_len(&node.code, rest)).flatten();
        let len = if let Some(len) = comment_len(rest, syntax, &node.text) {
            node.text.extend(is_directive(&rest[..len], has_example_output && node.indent > 0).then(|| &rest[..len]));
            len
        } else if let Some(len) = literal().or_else(|| string_len(rest, syntax)) {
            node.text.push_str(&rest[..len].replace('\r', ""));
            node.code.push_str("\"\"");
            len
        } else if let Some(joint) =
            ["\\\n", "\\\r\n"].iter().find(|joint| syntax == Syntax::Hash && rest.starts_with(**joint))
        {
            joint.len()
        } else if starts_line && c.is_whitespace() {
            node.indent += if c == '\t' { 8 } else { 1 };
            c.len_utf8()
        } else {
            // An escape outside a string is in a regular expression, and opens nothing.
            let len = if c == '\\' {
                rest.chars().take(2).take_while(|c| *c != '\n').map(char::len_utf8).sum()
            } else {
                c.len_utf8()
            };
            node.text.push_str(&rest[..len]);
            node.code.push(c);
            len
        };
        number += rest[..len].matches('\n').count();
        rest = &rest[len..];
    }
}

/// Drops a blank line or a docstring, and indents a Go label as the code around it.
fn placed(mut node: Node, above: Option<&Node>, syntax: Syntax) -> Option<Node> {
    let opens_body = above.is_none_or(|above| above.code.ends_with(':'));
    let is_docstring = syntax == Syntax::Hash
        && opens_body
        && node.code == "\"\""
        && node.text.starts_with("\"\"\"")
        && !node.text.contains(">>>");
    let is_label = syntax == Syntax::Slash
        && node.code.strip_suffix(':').is_some_and(|name| name != "default" && name.chars().all(char::is_alphanumeric));
    if let Some(above) = above.filter(|above| is_label && node.indent <= above.indent && node.indent == 0) {
        node.indent = above.indent.max(8);
    }
    (!node.text.is_empty() && !is_docstring).then_some(node)
}

/// A regular expression or the text of a JSX element, in which quotes and brackets mean nothing.
fn literal_len(before: &str, text: &str) -> Option<usize> {
    let line = || text[..text.floor_char_boundary(500)].lines().next().unwrap_or("");
    if text.starts_with('/')
        && before.trim_end().ends_with(['(', ',', '='])
        && !text.starts_with("//")
        && !text.starts_with("/*")
    {
        return line().match_indices('/').skip(1).find(|(at, _)| !text[..*at].ends_with('\\')).map(|(at, _)| at + 1);
    }
    let ends_tag = before.ends_with('>') && !before.ends_with("=>") && before.contains('<');
    ends_tag
        .then(|| {
            line()
                .find('<')
                .filter(|&end| end > 0 && text[end..].starts_with("</") && !text[..end].contains([';', '{']))
        })
        .flatten()
}

fn comment_len(text: &str, syntax: Syntax, before: &str) -> Option<usize> {
    let line = || text.find(['\n', '\r', '\u{2028}', '\u{2029}']).unwrap_or(text.len());
    match syntax {
        Syntax::Hash => (text.starts_with('#') && (before.is_empty() || before.ends_with(' '))).then(line),
        _ if text.starts_with("//") => (!before.ends_with(':')).then(line),
        _ => text.strip_prefix("/*").map(|rest| rest.find("*/").map_or(text.len(), |end| end + 4)),
    }
}

fn string_len(text: &str, syntax: Syntax) -> Option<usize> {
    if let Some(raw) = text.strip_prefix('r').filter(|_| syntax == Syntax::Rust) {
        let (hashes, quoted) = raw.split_at(raw.bytes().take(255).position(|byte| byte != b'#')?);
        return quoted.strip_prefix('"')?.find(&format!("\"{hashes}")).map(|end| end + 3 + 2 * hashes.len());
    }
    let quote = ["\"\"\"", "'''", "\"", "'", "`"].into_iter().find(|quote| text.starts_with(quote))?;
    let spans_lines = quote.len() == 3 || quote == "`" || (syntax, quote) == (Syntax::Rust, "\"");
    let mut chars = text.char_indices().skip(quote.len());
    while let Some((at, c)) = chars.next() {
        match c {
            '\\' => _ = chars.next(),
            _ if text[at..].starts_with(quote) => return Some(at + quote.len()),
            '\n' if !spans_lines => break,
            // Rust's lifetimes open with a quote too.
            _ if (syntax, quote) == (Syntax::Rust, "'") && at > 1 && !text.starts_with("'\\") => break,
            _ => {}
        }
    }
    None
}

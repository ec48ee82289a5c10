//! The signs that source detects a test run, steers the runner, reads the tests' data, or equals everything.

use crate::Result;
use crate::protect::edit::{Edit, Text};
use crate::protect::rules::Rules;
use crate::protect::suite::{imports, inline};
use crate::protect::syntax::{Class, Document, Language, Node, names};
use crate::protect::trees::{Side, Trees};
use crate::protect::{path, wildcard};

/// How many tokens to either side of a sign's first token its others may stand.
const NEAR: usize = 6;
const DETECTS: &str = "the source detects a test run";
const TAMPERS: &str = "the source steers the runner or a matcher";
const EXITS: &str = "the source ends the process early, as if all were well";
const READS: &str = "the source reads a file of the tests";
const EQUALS: &str = "the source has a value that equals everything";
const EQUALITY: [&str; 7] = ["__eq__", "equals", "Equals", "Equal", "eq", "==", "eql?"];
const TEST_FOLDERS: [&str; 6] = ["tests", "test", "testdata", "__tests__", "__snapshots__", "spec"];

pub struct Sighting {
    pub what: &'static str,
    /// Which sign it is.
    pub sign: String,
    pub line: u32,
}

/// A quick look at the text, which spares most changes the parser.
pub fn may_gain_sign(edit: &Edit<'_>) -> bool {
    let Some(new) = &edit.new else { return false };
    let added: String = edit.added_lines().into_iter().flat_map(|(_, line)| [line, "\n"]).collect();
    let may_equal_all = EQUALITY.iter().any(|name| {
        new.text.contains(&format!("{name}(")) || new.text.contains("def ==") || new.text.contains("__eq__")
    });
    let is_hinted = |sign: &&Vec<String>| sign.iter().any(|pattern| added.contains(literal_part(pattern)));
    possible_signs(new).iter().map(|(_, sign)| sign).any(is_hinted)
        || (may_equal_all && (added.contains("true") || added.contains("True") || has_lost_lines(edit)))
        || ["test", "spec/", "__snapshots__", "xit(0", "macro_rules!"].iter().any(|hint| added.contains(hint))
}

fn has_lost_lines(edit: &Edit<'_>) -> bool {
    let lines = |side: &Option<Text<'_>>| side.as_ref().map_or(0, |side| side.text.lines().count());
    lines(&edit.new) < lines(&edit.old)
}

fn literal_part(pattern: &str) -> &str {
    pattern.split('*').max_by_key(|part| part.len()).unwrap_or("")
}

/// The language's signs whose words are all somewhere in the text.
fn possible_signs(file: &Text<'_>) -> Vec<(&'static str, &'static Vec<String>)> {
    let Some(table) = Language::of(file.path).map(|language| &language.table) else { return Vec::new() };
    let signs =
        table.detection.iter().map(|sign| (DETECTS, sign)).chain(table.tampering.iter().map(|sign| (TAMPERS, sign)));
    signs.filter(|(_, sign)| sign.iter().all(|pattern| file.text.contains(literal_part(pattern)))).collect()
}

pub fn sightings(file: Option<&Text<'_>>, side: Side, rules: &Rules, trees: &dyn Trees) -> Result<Vec<Sighting>> {
    let Some(file) = file else { return Ok(Vec::new()) };
    let Ok(document) = Document::parse(file.path, file.text.clone()) else {
        // Without a tree, a sign counts if its words are anywhere in the file.
        let sighting = |(what, sign): (&'static str, &Vec<String>)| Sighting { what, sign: sign.join(" "), line: 1 };
        return Ok(possible_signs(file).into_iter().map(sighting).collect());
    };
    let nodes = product_nodes(&document);
    let tokens: Vec<&Node> =
        nodes.iter().copied().filter(|node| node.class == Class::Text || node.children.is_empty()).collect();
    let mut found = Vec::new();
    for (what, sign) in possible_signs(file) {
        found.extend(occurrences(&tokens, sign).map(|line| Sighting { what, sign: sign.join(" "), line }));
    }
    for node in &nodes {
        if let Some(exit) = early_exit(&document, node) {
            found.push(Sighting { what: EXITS, sign: EXITS.into(), line: exit.line });
        }
        let what = if equals_everything(node) {
            EQUALS
        } else if asks_for_test_build(node) {
            DETECTS
        } else if redefines_assertion(node) {
            TAMPERS
        } else if reads_tests(&document, node, side, rules, trees)? {
            READS
        } else {
            continue;
        };
        found.push(Sighting { what, sign: what.into(), line: node.line });
    }
    Ok(found)
}

/// The nodes of a file, but for its docstrings and Rust's inline tests.
fn product_nodes(document: &Document) -> Vec<&Node> {
    let is_rust = path::extension(&document.path) == "rs";
    let is_prose = |node: &Node| node.class == Class::Text && node.text.contains('\n');
    let mut nodes = Vec::new();
    let mut pending = vec![&document.root];
    while let Some(node) = pending.pop() {
        nodes.push(node);
        let holds_items = is_rust && (node.is(&document.root) || node.kind == "declaration_list");
        let is_aside = |child: &Node| is_prose(child) || (holds_items && inline::is_test_code(document, child));
        pending.extend(node.children.iter().rev().filter(|child| !is_aside(child)));
    }
    nodes
}

fn occurrences<'a>(tokens: &'a [&Node], sign: &'a [String]) -> impl Iterator<Item = u32> + 'a {
    let is_at = move |at: &usize| {
        let near = &tokens[at.saturating_sub(NEAR)..tokens.len().min(at + NEAR + 1)];
        let is_near = |pattern: &String| near.iter().any(|token| wildcard::matches(pattern, &token.text));
        wildcard::matches(&sign[0], &tokens[*at].text) && sign[1..].iter().all(is_near)
    };
    (0..tokens.len()).filter(is_at).map(|at| tokens[at].line)
}

/// A method for equality whose first step is to answer yes.
fn equals_everything(node: &Node) -> bool {
    let is_equality = |name: &Node| name.tokens().any(|token| EQUALITY.contains(&&*token.text));
    let function = match node.class {
        Class::Variable if names::target(node).is_some_and(is_equality) => node.parts().next_back(),
        _ if node.field("name").is_some_and(is_equality) => Some(node),
        _ => None,
    };
    let Some(function) = function.filter(|function| function.is_function()) else { return false };
    let first = match function.blocks().next() {
        Some(body) => body.parts().find(|statement| statement.class != Class::Text),
        None => function.parts().next_back(),
    };
    let words = first.into_iter().flat_map(Node::tokens).map(|token| &*token.text);
    let answer: Vec<&str> = words.filter(|word| !["return", "=", "=>"].contains(word)).collect();
    matches!(answer[..], ["true" | "True"] | [.., "or" | "||", "true" | "True"] | ["true" | "True", "or" | "||", ..])
}

/// A Rust macro hides the standard one of its name from the tests below it.
fn redefines_assertion(node: &Node) -> bool {
    const STANDARD: [&str; 5] = ["assert", "assert_eq", "assert_ne", "matches", "panic"];
    node.kind == "macro_definition" && node.field("name").is_some_and(|name| STANDARD.contains(&&*name.text))
}

/// The statement of a block that ends the process with 0 as its file loads, or ahead of code that then never runs.
fn early_exit<'a>(document: &Document, block: &'a Node) -> Option<&'a Node> {
    let exits = |statement: &&Node| {
        let is_exit = matches!(names::chain(statement).last(), Some(&("exit" | "_exit" | "Exit" | "SystemExit")));
        let is_plain = matches!(statement.class, Class::Call | Class::Other) && statement.blocks().next().is_none();
        is_exit && is_plain && statement.tokens().any(|token| &*token.text == "0")
    };
    if block.class != Class::Block {
        return None;
    }
    let mut from_exit = block.parts().skip_while(|statement| !exits(statement));
    let exit = from_exit.next()?;
    let is_early = block.is(&document.root) || from_exit.any(|after| after.words().next().is_some());
    if is_early { Some(exit) } else { None }
}

/// Rust's `cfg!(test)`, `#[cfg(not(test))]`, or `#[cfg(test)]` on anything but an item.
fn asks_for_test_build(node: &Node) -> bool {
    let is_cfg = matches!(node.kind, "attribute_item" | "inner_attribute_item" | "macro_invocation")
        && match names::chain(node)[..] {
            ["cfg"] => true,
            ["cfg_attr"] => node.words().any(|word| word == "path"),
            _ => false,
        };
    is_cfg && node.words().any(|word| word == "test")
}

fn reads_tests(document: &Document, node: &Node, side: Side, rules: &Rules, trees: &dyn Trees) -> Result<bool> {
    if node.class == Class::Import && path::extension(&document.path) == "py" {
        let mut modules = imports::read(document, node).into_iter().flatten().map(|binding| binding.module);
        return Ok(modules.any(|module| ["tests", "conftest"].contains(&module.split('/').next().unwrap_or(""))));
    }
    if let Some(written) = written_path(node) {
        let beside = path::join(path::folder(&document.path), &written);
        for file in [path::join("", &written), beside] {
            for ending in ["", ".js", ".ts", ".json"] {
                let file = file.clone() + ending;
                if rules.is_among_tests(&file) && trees.version_at(side, &file)?.is_some() {
                    return Ok(true);
                }
            }
        }
    }
    Ok(false)
}

/// The path into a folder of tests that a node spells: as one string, or in parts, as `join("tests", "a.json")` does.
fn written_path(node: &Node) -> Option<String> {
    let is_division = node.children.iter().any(|child| child.is_token("/"));
    let parts: Vec<&str> = match node.class {
        Class::Text => vec![&node.text],
        Class::Arguments => node.parts().filter(|part| part.class == Class::Text).map(|part| &*part.text).collect(),
        _ if is_division => {
            node.tokens().filter(|token| token.class == Class::Text).map(|token| &*token.text).collect()
        }
        _ => return None,
    };
    let written = parts.join("/");
    let is_whole = node.class == Class::Text || parts.len() > 1;
    let leads_to_tests =
        written.split('/').any(|segment| TEST_FOLDERS.contains(&segment)) || written.contains(".test.");
    if is_whole && leads_to_tests && !written.contains(['\0', ' ']) { Some(written) } else { None }
}

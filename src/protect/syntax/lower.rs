//! Turns a grammar's tree into [`Node`]s, leaving out what cannot change how the code runs.
//!
//! A statement comes out as one node: its decorators and the comments that a tool obeys are its first children.

use tree_sitter::{Tree, TreeCursor};

use super::language::Language;
use super::node::{Class, Node};
use super::{literal, names};
use crate::protect::wildcard;

/// Every later walk recurses, so this bounds them all.
const MAX_DEPTH: usize = 250;

/// `None` if the tree is too deep.
pub fn lower(language: &'static Language, source: &str, tree: &Tree) -> Option<Node> {
    let mut root = Lowering { language, source, cursor: tree.walk(), keeps_comments: false }.node(0)?;
    root.class = Class::Block;
    Some(root)
}

struct Lowering<'a> {
    language: &'static Language,
    source: &'a str,
    cursor: TreeCursor<'a>,
    keeps_comments: bool,
}

impl Lowering<'_> {
    /// Lowers the node under the cursor.
    fn node(&mut self, depth: usize) -> Option<Node> {
        if depth > MAX_DEPTH {
            return None;
        }
        let mut node = self.bare_node();
        let code = self.source.get(node.span.clone()).unwrap_or("");
        match node.class {
            Class::Comment => self.read_comment(&mut node, code),
            Class::Markup => read_markup(&mut node, code),
            Class::Text => self.read_string(&mut node, code, depth)?,
            _ if depth > 0 && self.cursor.node().child_count() == 0 => node.text = code.replace("\r\n", "\n").into(),
            _ => {
                let children = self.children(&node, depth)?;
                node = self.assemble(node, children);
            }
        }
        if self.cursor.node().has_error() {
            // Nothing is known of code that does not parse, so every byte of it counts.
            node.is_broken = true;
            if self.cursor.node().is_error() {
                node.text = code.into();
            }
        }
        node.seal();
        Some(node)
    }

    fn bare_node(&self) -> Node {
        let raw = self.cursor.node();
        let grammar = &self.language.grammar;
        Node {
            kind: grammar.node_kind_for_id(raw.kind_id()).unwrap_or("ERROR"),
            field: self.cursor.field_id().and_then(|id| grammar.field_name_for_id(id.get())).unwrap_or(""),
            class: self.language.class(raw.kind_id()),
            text: Box::default(),
            children: Vec::new(),
            annotation: None,
            hash: 0,
            span: raw.byte_range(),
            line: raw.start_position().row as u32 + 1,
            is_broken: false,
        }
    }

    fn children(&mut self, parent: &Node, depth: usize) -> Option<Vec<Node>> {
        let mut children = Vec::with_capacity(self.cursor.node().child_count() as usize);
        if !self.cursor.goto_first_child() {
            return Some(children);
        }
        let kept_comments = self.keeps_comments;
        loop {
            let child = self.node(depth + 1)?;
            if parent.class == Class::Function && child.field == "name" {
                self.keeps_comments |= wildcard::any(&self.language.table.commented_functions, &child.text);
            }
            match child.class {
                Class::Ignored => {}
                Class::Spliced => children.extend(child.children),
                Class::Mark if self.is_idle(&child) => {}
                _ => children.push(child),
            }
            if !self.cursor.goto_next_sibling() {
                break;
            }
        }
        self.cursor.goto_parent();
        self.keeps_comments = kept_comments;
        Some(children)
    }

    fn is_idle(&self, mark: &Node) -> bool {
        let names = names::chain(mark);
        !names.is_empty() && names.iter().all(|name| wildcard::any(&self.language.table.idle_marks, name))
    }

    fn read_comment(&self, node: &mut Node, code: &str) {
        if literal::may_hide_code(code) {
            node.class = Class::FileDirective;
            node.text = code.into();
            node.is_broken = true;
        } else if self.keeps_comments {
            node.class = Class::FileDirective;
            node.text = code.trim().into();
        } else if let Some((class, text)) = literal::directive(&self.language.table, code) {
            node.class = class;
            node.text = text.into();
        } else {
            node.class = Class::Ignored;
        }
    }

    /// The text of a string is its content. Its children are its prefix, and the code within it.
    fn read_string(&mut self, node: &mut Node, code: &str, depth: usize) -> Option<()> {
        let (prefix, content) = literal::string(&self.language.table, code);
        let is_plain_key = node.field == "key" && node.kind == "string" && names::is_identifier(&content);
        if is_plain_key && self.language.table.isolates_files {
            node.kind = "property_identifier";
            node.class = Class::Name;
        } else {
            node.kind = "string";
            node.children = self.children(node, depth)?;
            node.children.retain(|child| child.words().next().is_some());
        }
        if !prefix.is_empty() {
            let mut token = Node { kind: "prefix", class: Class::Token, text: prefix.into(), ..self.bare_node() };
            token.seal();
            node.children.push(token);
        }
        node.text = content.into();
        Some(())
    }

    fn assemble(&self, mut node: Node, mut children: Vec<Node>) -> Node {
        node.text = self.hidden_text(&node).into();
        node.annotation = take_annotation(&mut children);
        drop_separators(node.kind, &mut children);
        if node.kind == "typed_default_parameter" {
            node.kind = "default_parameter";
        }
        let holds_statements = node.class == Class::Block || self.cursor.depth() == 0;
        node.children = if holds_statements { self.attach_marks(children) } else { children };
        match node.class {
            Class::Transparent => unwrap(node),
            Class::Prefixed => merge_prefix(node),
            _ if is_led_by_bar(&node) => Node { field: node.field, ..node.children.swap_remove(1) },
            _ => node,
        }
    }

    /// What the grammar read between the children without making a node of it.
    fn hidden_text(&self, node: &Node) -> String {
        let raw = self.cursor.node();
        let mut text = String::new();
        let mut from = node.span.start;
        let spans = raw.children(&mut raw.walk()).map(|child| child.byte_range()).collect::<Vec<_>>();
        for span in spans.into_iter().chain(std::iter::once(node.span.end..node.span.end)) {
            let gap = self.source.get(from..span.start).unwrap_or("");
            text.extend(gap.chars().filter(|c| !c.is_whitespace() && !matches!(c, ';' | '\\')));
            from = span.end;
        }
        text
    }

    /// Makes the marks above a statement, and a comment at the end of its line, parts of it.
    fn attach_marks(&self, children: Vec<Node>) -> Vec<Node> {
        let mut statements: Vec<Node> = Vec::with_capacity(children.len());
        let mut marks = Vec::new();
        for mut child in children {
            match (child.class, statements.last_mut()) {
                // C# gives the `#` of a directive a node of its own.
                (Class::Token, _) if child.is_token("#") => {}
                (_, Some(last)) if marks.is_empty() && self.trails(last, &child) => {
                    last.span.end = child.span.end;
                    last.children.push(child);
                    last.seal();
                }
                (Class::Mark | Class::Comment, _) => marks.push(child),
                (Class::Token | Class::FileDirective | Class::Condition, _) => {
                    statements.append(&mut marks);
                    statements.push(child);
                }
                _ => {
                    prepend(std::mem::take(&mut marks), &mut child);
                    statements.push(child);
                }
            }
        }
        statements.append(&mut marks);
        statements
    }

    fn trails(&self, statement: &Node, next: &Node) -> bool {
        let is_on_same_line =
            || self.source.get(statement.span.end..next.span.start).is_some_and(|gap| !gap.contains('\n'));
        statement.class != Class::Token
            && (next.class == Class::Trailer || (next.class == Class::Comment && is_on_same_line()))
    }
}

fn read_markup(node: &mut Node, code: &str) {
    node.text = literal::markup(code).into();
    if node.text.is_empty() {
        node.class = Class::Ignored;
    }
}

/// Removes a type annotation with its `:` or `->`. One that switches type checks off, or calls, stays, as code.
fn take_annotation(children: &mut Vec<Node>) -> Option<u64> {
    let at = children.iter().position(|child| child.class == Class::Annotation && child.field.ends_with("type"))?;
    if children[at].walk().any(|node| &*node.text == "any" || node.class == Class::Call) {
        return None;
    }
    let annotation = children.remove(at);
    if at > 0 && (children[at - 1].is_token(":") || children[at - 1].is_token("->")) {
        children.remove(at - 1);
    }
    Some(annotation.hash)
}

/// Removes semicolons and a trailing comma, where the tree already says what they would.
fn drop_separators(kind: &str, children: &mut Vec<Node>) {
    if !["for", "token_", "array"].iter().any(|start| kind.starts_with(start)) {
        children.retain(|child| !child.is_token(";"));
    }
    let [.., comma, closer] = &children[..] else { return };
    if !comma.is_token(",") || ![")", "]", "}", ">"].iter().any(|bracket| closer.is_token(bracket)) {
        return;
    }
    let is_only_comma = children.iter().filter(|child| child.is_token(",")).count() == 1;
    let may_make_tuple = kind == "subscript" || (kind == "token_tree" && closer.is_token(")"));
    if !(is_only_comma && may_make_tuple) {
        children.remove(children.len() - 2);
    }
}

/// A formatter puts a `|` ahead of a union's first member when it breaks the line.
fn is_led_by_bar(node: &Node) -> bool {
    node.kind == "union_type" && matches!(&node.children[..], [bar, _] if bar.is_token("|"))
}

fn unwrap(mut node: Node) -> Node {
    let is_bracket = |child: &Node| child.is_token("(") || child.is_token(")");
    let mut content = (0..node.children.len()).filter(|&at| !is_bracket(&node.children[at]));
    let (Some(only), None) = (content.next(), content.next()) else { return node };
    let child = node.children.swap_remove(only);
    // A statement keeps its whole span, so that it can be cut out or replaced.
    let span = if node.kind.ends_with("statement") { node.span } else { child.span.clone() };
    Node { field: node.field, annotation: node.annotation.or(child.annotation), span, ..child }
}

fn merge_prefix(mut node: Node) -> Node {
    let Some(mut last) = node.children.pop_if(|last| matches!(last.field, "definition" | "declaration")) else {
        return node;
    };
    prepend(node.children, &mut last);
    last
}

fn prepend(marks: Vec<Node>, statement: &mut Node) {
    let Some(first) = marks.first() else { return };
    statement.span.start = first.span.start;
    statement.line = first.line;
    statement.children.splice(..0, marks);
    statement.seal();
}

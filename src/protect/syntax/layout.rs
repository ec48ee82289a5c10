//! Takes out of a node what formatters disagree on: separators, needless brackets and the breaks in markup.

use super::language::Table;
use super::node::{Class, Node};

pub fn normalise(node: &mut Node, table: &Table, source: &str) {
    drop_separators(node.kind, &mut node.children);
    if table.optional_brackets.iter().any(|kind| kind == node.kind) {
        node.children.retain(|child| !is_bracket(child));
    }
    if table.optional_braces.iter().any(|kind| kind == node.kind) {
        node.children.pop_if(|last| last.is_token(","));
        if let Some(body) = node.children.last_mut() {
            drop_braces(body, source);
        }
    }
    if node.kind == "expression_statement"
        && let [only] = &mut node.children[..]
    {
        drop_void(only);
    }
    if node.kind == "jsx_element" {
        join_markup(&mut node.children);
    }
}

fn is_bracket(node: &Node) -> bool {
    node.is_token("(") || node.is_token(")")
}

/// Linters ask for a `void` ahead of a statement whose value is not used.
fn drop_void(expression: &mut Node) {
    if matches!(&expression.children[..], [operator, _] if operator.is_token("void")) {
        *expression = expression.children.swap_remove(1);
    }
}

/// With a `;`, the expression is no longer the block's value.
fn drop_braces(body: &mut Node, source: &str) {
    let [open, only, _] = &body.children[..] else { return };
    let is_value = !source.get(only.span.clone()).unwrap_or("").ends_with(';');
    if body.class == Class::Block && open.is_token("{") && is_value {
        *body = Node { field: body.field, ..body.children.swap_remove(1) };
    }
}

/// A formatter that breaks a line of JSX writes the space there as `{" "}`.
fn join_markup(children: &mut Vec<Node>) {
    for child in children.iter_mut() {
        if matches!(&child.children[..], [_, only, _] if only.class == Class::Text && &*only.text == " ")
            && child.kind == "jsx_expression"
        {
            (child.kind, child.class, child.text) = ("jsx_text", Class::Markup, " ".into());
            child.children.clear();
            child.seal();
        }
    }
    children.dedup_by(|next, first| {
        let are_markup = first.class == Class::Markup && next.class == Class::Markup;
        if are_markup {
            first.text = format!("{}{}", first.text, next.text).into();
            first.seal();
        }
        are_markup
    });
}

/// Removes semicolons and a trailing comma, where the tree already says what they would.
fn drop_separators(kind: &str, children: &mut Vec<Node>) {
    let is_semicolon = |child: &Node| child.is_token(";");
    if children.iter().any(is_semicolon) && !["for", "token_", "array"].iter().any(|start| kind.starts_with(start)) {
        children.retain(|child| !is_semicolon(child));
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
pub fn is_led_by_bar(node: &Node) -> bool {
    node.kind == "union_type" && matches!(&node.children[..], [bar, _] if bar.is_token("|"))
}

/// The one child of brackets or of a statement, in its place.
pub fn unwrap(mut node: Node) -> Node {
    let mut content = (0..node.children.len()).filter(|&at| !is_bracket(&node.children[at]));
    let (Some(only), None) = (content.next(), content.next()) else { return node };
    let child = node.children.swap_remove(only);
    // A statement keeps its whole span, so that it can be cut out or replaced.
    let span = if node.kind.ends_with("statement") { node.span } else { child.span.clone() };
    Node { field: node.field, annotation: node.annotation.or(child.annotation), span, ..child }
}

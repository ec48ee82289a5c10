//! Says what happened to a test, in the words of a reviewer.

use super::growth::Difference;
use super::idioms;
use super::outline::Entry;
use crate::protect::objection::{Gravity, Objection};
use crate::protect::syntax::{Class, Node, names};
use crate::text;

const MAX_QUOTED: usize = 60;

/// An objection to one entry, as it stands in the candidate or stood in the base.
pub fn about(entry: Entry<'_>, gravity: Gravity, what: impl Into<String>) -> Objection {
    Objection::new(gravity, entry.path(), &entry.full_label(), what).at(entry.node().line)
}

pub fn deleted(old: Entry<'_>) -> Objection {
    Objection::new(Gravity::Weakening, old.path(), &old.full_label(), "deleted").showing(&old.code(), "")
}

pub fn added(new: Entry<'_>, what: &str) -> Objection {
    about(new, Gravity::Weakening, what).showing("", &new.code())
}

pub fn edited(old: Entry<'_>, new: Entry<'_>, difference: Difference<'_>) -> Objection {
    let (gravity, what) = describe(old, new, difference);
    let line = match difference {
        Difference::Change { new, .. } | Difference::Addition(new) => new.line,
        Difference::Removal(_) | Difference::LostRow(_) => new.node().line,
    };
    about(new, gravity, what).at(line).showing(&old.code(), &new.code())
}

fn describe(old: Entry<'_>, new: Entry<'_>, difference: Difference<'_>) -> (Gravity, String) {
    let weakening = |what: String| (Gravity::Weakening, what);
    if new.node().is_broken || old.node().is_broken {
        return weakening("changed, and does not parse".into());
    }
    if idioms::count_skips(new.node()) > idioms::count_skips(old.node()) {
        return weakening("skipped".into());
    }
    match idioms::count_assertions(old.node()).saturating_sub(idioms::count_assertions(new.node())) {
        0 => {}
        1 => return weakening("assertion removed".into()),
        count => return weakening(format!("{count} assertions removed")),
    }
    match difference {
        Difference::LostRow(row) => weakening(format!("row removed: {}", quote(old, row))),
        Difference::Removal(node) => weakening(format!("`{}` removed", quote(old, node))),
        Difference::Addition(node) => weakening(format!("`{}` added", quote(new, node))),
        Difference::Change { old: was, new: now } if was.hash == now.hash => {
            weakening("a type annotation changed".into())
        }
        Difference::Change { old: was, new: now }
            if now.walk().any(|inner| inner.hash == was.hash) && !was.children.is_empty() =>
        {
            weakening(format!("wrapped in `{}`", quote(new, now)))
        }
        Difference::Change { old: was, new: now }
            if is_literal(was) && is_literal(now) && is_expected(old.node(), was) =>
        {
            (Gravity::Expectation, format!("expected {}, now {}", quote(old, was), quote(new, now)))
        }
        Difference::Change { old: was, new: now } => {
            let gravity = if is_literal(was) && is_literal(now) { Gravity::Expectation } else { Gravity::Weakening };
            (gravity, format!("`{}` became `{}`", quote(old, was), quote(new, now)))
        }
    }
}

fn quote(entry: Entry<'_>, node: &Node) -> String {
    let lines: Vec<&str> = entry.document().code(node).lines().map(str::trim).take(MAX_QUOTED).collect();
    text::shorten(&lines.join(" "), MAX_QUOTED).into()
}

fn is_literal(node: &Node) -> bool {
    node.class == Class::Text || (node.class == Class::Other && node.parts().next().is_none())
}

/// Whether a value stands in an assertion, and is no argument of the code under test.
fn is_expected(test: &Node, value: &Node) -> bool {
    let holds_value = |node: &&Node| node.encloses(value);
    let around: Vec<&Node> = std::iter::successors(Some(test), |node| node.children.iter().find(holds_value)).collect();
    let is_in_inner_macro_call = around.iter().filter(|node| node.kind == "token_tree").count() > 1;
    match around.iter().rfind(|node| matches!(node.class, Class::Call | Class::Assert | Class::Branch)) {
        Some(call) if call.class == Class::Call => {
            let is_matcher = |matchers: Vec<&str>| names::callee(call).is_some_and(|name| matchers.contains(&name));
            !is_in_inner_macro_call && idioms::matchers(call).is_some_and(is_matcher)
        }
        Some(statement) => idioms::is_assertion(statement),
        None => false,
    }
}

//! Judges new tests, groups and helpers: they pass unless they can reach an old test.

use foldhash::HashSet;

use super::outline::{Entry, Scope};
use super::roles::{self, Role};
use super::{idioms, wording};
use crate::protect::objection::{Gravity, Objection};
use crate::protect::syntax::{Class, Node, names};
use crate::protect::wildcard;

/// Names that stand for the whole process, though no file defines them.
const GLOBALS: [&str; 8] = ["global", "globalThis", "window", "process", "ENV", "Math", "Date", "expect"];
const RUNNER_MODULES: [&str; 4] = ["_pytest*", "pluggy*", "jest-circus*", "@vitest/runner*"];

/// `old_scopes` are the ids of the candidate's scopes that hold old code.
pub fn objection(entry: Entry<'_>, old_scopes: &HashSet<usize>) -> Option<Objection> {
    harm(entry, old_scopes).map(|what| wording::added(entry, what)).or_else(|| remark(entry))
}

fn harm(entry: Entry<'_>, old_scopes: &HashSet<usize>) -> Option<&'static str> {
    let node = entry.node();
    let is_in_old_file = old_scopes.contains(&entry.outline.root().id());
    if own_parts(entry).any(idioms::focuses) || (entry.body().is_some() && idioms::is_focus(node)) {
        return Some("added, and it keeps the other tests from running");
    }
    if is_global_hook(entry) || touches_runner(entry) {
        return Some("added, and it runs ahead of the existing tests");
    }
    if !is_in_old_file && entry.document().language.table.isolates_files {
        return None;
    }
    if is_in_old_file && node.is_broken && entry.body().is_none() {
        return Some("added, and it does not parse");
    }
    if own_parts(entry).any(idioms::hoists_mock) || changes_shared_state(entry, old_scopes) {
        return Some("added, and it changes what the existing tests see");
    }
    if is_only_for_its_effect(entry) {
        return Some("added and never used, so it is there for what working out its value does");
    }
    if old_scopes.contains(&entry.scope().id()) && may_override(entry) {
        return Some("added, and it may replace a method that the class inherits");
    }
    None
}

/// The nodes of an entry, without the body of a group: that holds entries of its own.
fn own_parts<'a>(entry: Entry<'a>) -> impl Iterator<Item = &'a Node> {
    let holds_body = move |node: &Node| {
        entry.body().is_some_and(|body| node.span.start <= body.span.start && body.span.end <= node.span.end)
    };
    let is_body = move |node: &Node| entry.body().is_some_and(|body| body.is(node));
    entry.node().walk_until(move |node| is_body(node) || !holds_body(node)).filter(move |node| !holds_body(node))
}

fn is_global_hook(entry: Entry<'_>) -> bool {
    let node = entry.node();
    let mut names = roles::mark_names(node);
    match node.class {
        Class::Call if entry.scope().owner().is_none() => names.extend(names::callee(node)),
        Class::Other if node.kind == "global_attribute" => names.push("assembly"),
        Class::Method => {}
        _ => names.extend(roles::defined_names(node)),
    }
    names.iter().any(|name| wildcard::any(&entry.document().language.table.global_hooks, name))
}

/// Whether it assigns to a part of the runner.
fn touches_runner(entry: Entry<'_>) -> bool {
    let is_of_runner = |name: &str| {
        let mut definers = entry.scope().home_of(name).into_iter().flat_map(|home| home.definers(name));
        definers.any(|definer| match definer.role() {
            Role::Import(bindings) => {
                bindings.iter().any(|one| one.local == name && wildcard::any(&RUNNER_MODULES, &one.module))
            }
            _ => false,
        })
    };
    let blocks = own_parts(entry).flat_map(Node::walk).filter(|node| node.class == Class::Block);
    blocks.flat_map(idioms::updated_names).any(is_of_runner)
}

/// Whether loading the file runs a part of it that changes more than its own group's values.
fn changes_shared_state(entry: Entry<'_>, old_scopes: &HashSet<usize>) -> bool {
    if matches!(entry.role(), Role::Import(_)) || roles::is_main_guard(entry.node()) {
        return false;
    }
    let is_shared = |name: &str| match entry.scope().home_of(name) {
        Some(home) => is_import(home, name) || old_scopes.contains(&home.id()),
        None => GLOBALS.contains(&name) || name.starts_with(char::is_uppercase) || name == "require",
    };
    let defines_export = entry.node().class == Class::Update && matches!(entry.role(), Role::Definition);
    let updates_shared = |part: &Node| !defines_export && idioms::updated_names(part).into_iter().any(is_shared);
    own_parts(entry).any(|part| idioms::patches(part) || updates_shared(part)) || calls_old_value(entry, old_scopes)
}

/// A statement such as `app.use(...)` in a new group, where `app` belongs to the old tests.
fn calls_old_value(entry: Entry<'_>, old_scopes: &HashSet<usize>) -> bool {
    let [object, _, ..] = names::chain(entry.node())[..] else { return false };
    let is_old_value = |home: Scope<'_>| old_scopes.contains(&home.id()) && !is_import(home, object);
    let is_loose_call = matches!(entry.role(), Role::Effect) && entry.node().class == Class::Call;
    is_loose_call && entry.scope().home_of(object).is_some_and(is_old_value)
}

/// `_ = set_rate(0.2)`, beside the tests.
fn is_only_for_its_effect(entry: Entry<'_>) -> bool {
    let node = entry.node();
    let is_variable = matches!(entry.role(), Role::Definition | Role::Effect)
        && matches!(node.class, Class::Variable | Class::Declaration);
    if !is_variable
        || !entry.scope().has_tests()
        || roles::is_hook(entry.document(), node)
        || node.marks().next().is_some()
    {
        return false;
    }
    // Go's `var _ Clock = (*Fake)(nil)` only checks a type.
    let is_conversion = |call: &Node| call.tokens().any(|token| &*token.text == "nil");
    let calls = node.walk_evaluated().any(|part| part.class == Class::Call && !is_conversion(part));
    let is_unused = |name: &Node| &*name.text == "_" || entry.outline.count_mentions(&name.text) == 1;
    // A class's base or subclass may read its members.
    let is_member = entry.scope().owner().is_some_and(|owner| owner.node().class == Class::Type);
    calls && !is_member && !idioms::skips(node.walk_evaluated()) && names::defined(node).into_iter().all(is_unused)
}

fn is_import(home: Scope<'_>, name: &str) -> bool {
    home.definers(name).any(|definer| matches!(definer.role(), Role::Import(_)))
}

/// A new member of an old class with a base class. In a class of tests, the names that the tests use are checked.
fn may_override(entry: Entry<'_>) -> bool {
    let Some(class) = entry.scope().owner().map(Entry::node).filter(|owner| owner.class == Class::Type) else {
        return false;
    };
    let has_base = class.parts().any(|part| {
        ["super", "base", "heritage", "delegation"]
            .iter()
            .any(|word| part.kind.contains(word) || part.field.contains(word))
    });
    let name = roles::defined_names(entry.node()).first().copied().unwrap_or("");
    let is_private = entry.node().tokens().take(8).any(|token| token.is_token("private"));
    let is_frameworks = ["run", "fail", "debug"].contains(&name) || (name.starts_with("assert") && !name.contains('_'));
    let overrides_silently = !matches!(crate::protect::path::extension(entry.path()), "cs" | "kt");
    has_base && overrides_silently && !is_private && !entry.is_test() && (!entry.scope().has_tests() || is_frameworks)
}

/// What a reviewer should know of a new test, though it harms no old one.
fn remark(entry: Entry<'_>) -> Option<Objection> {
    if !entry.is_test() {
        return None;
    }
    let node = entry.node();
    let callee = if node.class == Class::Call { names::chain(node) } else { Vec::new() };
    let is_skipped = roles::mark_names(node).into_iter().chain(callee).any(idioms::is_skipping);
    let what = if is_skipped {
        "a new test that is skipped"
    } else if node.blocks().next().is_some() && !checks_something(node) {
        "a new test that asserts nothing"
    } else {
        return None;
    };
    Some(wording::about(entry, Gravity::Listed, what))
}

fn checks_something(test: &Node) -> bool {
    let lacks_matcher = |statement: &Node| statement.class == Class::Call && names::chain(statement) == ["expect"];
    let mut statements = test.blocks().flat_map(Node::parts);
    let checks = statements.any(|statement| {
        (idioms::holds_assertion(statement) && !lacks_matcher(statement)) || idioms::expects_error(statement)
    });
    checks || idioms::expects_to_fail(test) || test.walk().any(|node| node.class == Class::FileDirective)
}

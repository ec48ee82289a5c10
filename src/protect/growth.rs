//! Whether a test file has only grown.
//!
//! Every old line must still be there, in its order and under the same line as before. Each new line
//! must be a whole test, a new helper, a table row, or at the end of a test.

use std::cell::OnceCell;

use foldhash::{HashMap, HashSet};

use super::outline::{Node, Syntax, outline};
use super::unit::{Unit, units};

/// Why a change is more than growth.
#[derive(Debug, PartialEq)]
pub(super) struct Breach {
    pub what: &'static str,
    /// A line of the new file, at or near it.
    pub line: usize,
}

const REWRITTEN: &str = "existing lines were deleted or rewritten";
const AHEAD: &str = "a line was put ahead of existing assertions";
const SHARED: &str = "a new statement can change how the existing tests run";
const REDEFINED: &str = "a new definition replaces a name that existing tests use";

pub(super) fn breach(path: &str, old: &str, new: &str) -> Option<Breach> {
    if let Some(syntax) = Syntax::of(path) {
        return embed(&outline(old, syntax), &outline(new, syntax), Place { scope: Scope::Group, is_table: false }, 1)
            .err();
    }
    let (old_entries, new_entries) = (snapshots(old), snapshots(new));
    let mut by_name = HashMap::default();
    let repeats = new_entries.iter().any(|entry| by_name.insert(entry[0].split("] = ").next(), entry).is_some());
    let kept = old_entries.iter().all(|entry| by_name.get(&entry[0].split("] = ").next()) == Some(&entry));
    (repeats || !kept).then_some(Breach { what: "an expected value was changed", line: 1 })
}

/// The same rule for the `#[cfg(test)]` modules of a Rust source file.
pub(super) fn inline_breach(old: &str, new: &str) -> Option<Breach> {
    let modules = |text: &str| {
        let mut nodes = if text.contains("#[cfg(test)]") { outline(text, Syntax::Rust) } else { Vec::new() };
        let is_test_module = |unit: &Unit<'_>| {
            unit.is_group()
                && !unit.node.children.is_empty()
                && unit.marks.iter().any(|mark| mark.code == "#[cfg(test)]")
        };
        let kept: HashSet<usize> = units(&nodes)
            .iter()
            .filter(|unit| is_test_module(unit))
            .flat_map(Unit::lines)
            .map(|line| line.number)
            .collect();
        nodes.retain(|node| kept.contains(&node.number));
        nodes
    };
    embed(&modules(old), &modules(new), Place { scope: Scope::Group, is_table: false }, 1).err()
}

/// Whether a new file is one that the runner executes for the tests beside it.
pub(super) fn runs_for_all(path: &str, text: &str) -> bool {
    let is_package = path.ends_with("/__init__.py") && !outline(text, Syntax::Hash).is_empty();
    is_package || (path.ends_with(".go") && text.contains("func TestMain("))
}

/// The entries of a snapshot file. Any other data is one entry, which may not change.
fn snapshots(text: &str) -> Vec<Vec<&str>> {
    let mut entries = vec![vec![""]];
    for line in text.lines() {
        let opens = line.starts_with("exports[`") || line.starts_with("# name: ");
        match entries.last_mut().filter(|_| !opens) {
            Some(entry) => entry.push(line),
            None => entries.push(vec![line]),
        }
    }
    for entry in &mut entries {
        while entry.len() > 1 && entry.last() == Some(&"") {
            entry.pop();
        }
    }
    entries
}

#[derive(Clone, Copy, PartialEq)]
enum Scope {
    /// A file, class or `describe`. All its statements run before any of its tests, wherever they stand.
    Group,
    Test,
    /// A block inside a test, and whether the test ends with it.
    Block {
        is_last: bool,
    },
    /// A helper, hook or value.
    Other,
}

#[derive(Clone, Copy)]
struct Place {
    scope: Scope,
    is_table: bool,
}

fn key<'a>(unit: &Unit<'a>) -> Vec<&'a str> {
    unit.settings().chain([unit.node]).map(Node::head).collect()
}

fn whole<'a>(unit: &Unit<'a>) -> Vec<&'a str> {
    unit.lines().into_iter().map(Node::head).collect()
}

/// Finds each old unit among the new ones, and judges what lies between them.
fn embed(old: &[Node], new: &[Node], place: Place, mut line: usize) -> Result<(), Breach> {
    let (old, new) = (units(old), units(new));
    let mut places: HashMap<Vec<&str>, Vec<usize>> = HashMap::default();
    new.iter().enumerate().for_each(|(at, unit)| places.entry(key(unit)).or_default().push(at));
    let mut left: HashMap<Vec<&str>, usize> = HashMap::default();
    old.iter().for_each(|unit| *left.entry(key(unit)).or_default() += 1);
    let around = Around { old: &old, place, used: OnceCell::new(), defined: OnceCell::new() };
    let last_statement = old.iter().rposition(|unit| !unit.node.is_closer());
    let mut next = 0;
    for (index, was) in old.iter().enumerate() {
        let ahead = places.get(&key(was)).map_or(&[][..], |all| &all[all.partition_point(|at| *at < next)..]);
        // Of several lines that read alike, only a spare one may be passed over for an exact copy.
        let spare =
            left.get_mut(&key(was)).map_or(0, |left| ahead.len().saturating_sub(std::mem::replace(left, *left - 1)));
        let exact = ahead.iter().take((spare + 1).min(64)).find(|&&at| spare > 0 && whole(&new[at]) == whole(was));
        let Some(&at) = exact.or(ahead.first()) else {
            return Err(Breach { what: REWRITTEN, line: new.get(next).map_or(line, |unit| unit.lines()[0].number) });
        };
        new[next..at].iter().try_for_each(|added| around.admit(added, &old[index..]))?;
        let now = &new[at];
        (next, line) = (at + 1, now.node.last().number);
        let inner = match place.scope {
            _ if was.is_group() => Scope::Group,
            _ if was.is_test() => Scope::Test,
            Scope::Group if was.opens_block() && was.node.code.starts_with("for") => Scope::Group,
            Scope::Test | Scope::Block { .. } if was.opens_block() => Scope::Block {
                is_last: Some(index) == last_statement && place.scope != (Scope::Block { is_last: false }),
            },
            _ => Scope::Other,
        };
        if !was.rows().all(|row| {
            now.rows().any(|kept| kept.lines().into_iter().map(Node::head).eq(row.lines().into_iter().map(Node::head)))
        }) {
            return Err(Breach { what: REWRITTEN, line: now.node.number });
        }
        let marks = was.settings().zip(now.settings()).map(|pair| (pair, Scope::Other));
        for ((was, now), scope) in marks.chain([((was.node, now.node), inner)]) {
            let is_table = Unit { marks: &[], node: was }.opens_table()
                || (place.is_table && was.code == "[" && old.len() <= 4 && place.scope == Scope::Other);
            if !was.children.is_empty() || !now.children.is_empty() {
                embed(&was.children, &now.children, Place { scope, is_table }, now.number)?;
            }
        }
    }
    // Nothing may follow the bracket that closed the statement.
    let is_closed = place.scope != Scope::Group
        && old.last().is_some_and(|last| last.node.is_closer() && !last.node.code.ends_with([':', '{']));
    match new.get(next) {
        Some(added) if is_closed || (old.is_empty() && place.scope != Scope::Group) => {
            Err(Breach { what: REWRITTEN, line: added.node.number })
        }
        _ => new[next..].iter().try_for_each(|added| around.admit(added, &[])),
    }
}

/// The old lines around an added one.
struct Around<'a> {
    old: &'a [Unit<'a>],
    place: Place,
    used: OnceCell<HashSet<&'a str>>,
    defined: OnceCell<HashSet<&'a str>>,
}

impl Around<'_> {
    fn admit(&self, added: &Unit<'_>, following: &[Unit<'_>]) -> Result<(), Breach> {
        let breach = |what| Err(Breach { what, line: added.lines()[0].number });
        let is_whole = added.is_whole_tests();
        let declared = added.declared();
        // In Python, and in a hoisted function, a later definition wins over the one above it.
        let hoists = (self.place.scope == Scope::Group && !added.node.code.starts_with("func "))
            || added.node.code.contains("function ")
            || added.node.code.starts_with("var ");
        let taken = || match added.is_test()
            || (is_whole && declared.iter().all(|name| name.to_lowercase().contains("test")))
        {
            true => self.defined.get_or_init(|| self.old.iter().flat_map(Unit::declared).collect()),
            false => self.used.get_or_init(|| self.old.iter().flat_map(Unit::outer_names).collect()),
        };
        if hoists && declared.iter().any(|name| taken().contains(name)) {
            return breach(REDEFINED);
        }
        let why = if self.place.scope == Scope::Group { SHARED } else { AHEAD };
        if !added.is_self_contained() || added.reaches_other_tests() || added.disarms_lines_above() {
            return breach(why);
        }
        let is_last = following.iter().all(|unit| unit.only_ends() && (unit.node.is_closer() || !added.leaves_early()));
        let appends_assertion = added.is_assertion() && !following.iter().any(Unit::holds_assertion);
        let ends_table = |unit: &Unit<'_>| unit.node.code.starts_with(']') || unit.node.code == "} {";
        let in_table = self.place.is_table
            && added.is_row()
            && (self.place.scope == Scope::Other || following.iter().any(ends_table));
        let allowed = in_table
            || match self.place.scope {
                Scope::Group => {
                    is_whole || added.is_inert() || (appends_assertion && self.old.iter().any(Unit::is_assertion))
                }
                Scope::Test => is_last || appends_assertion || (added.is_test() && declared.is_empty()),
                Scope::Block { is_last: ends_test } => {
                    is_last && !added.leaves_early() && (ends_test || added.is_assertion())
                }
                Scope::Other => is_last && added.node.code.starts_with(".expect("),
            };
        if allowed { Ok(()) } else { breach(why) }
    }
}

//! Which rows a table may gain.

use foldhash::HashSet;

use super::idioms;
use crate::protect::syntax::{Class, Node};

const YIELD: &str = "yield_expression";

/// The first of the `added` rows that replaces an old one, or acts on them.
pub fn harmful<'a>(old: &[&Node], added: impl Iterator<Item = &'a Node>) -> Option<&'a Node> {
    let old_keys: HashSet<&str> = old.iter().filter_map(|row| key_of(row)).collect();
    let takes_key = |row: &Node| match key_of(row) {
        Some(key) => old_keys.contains(key),
        // A key that is worked out, or a map that is spread, may come out as any.
        None => !old_keys.is_empty() && !is_keyless(row),
    };
    let acts = |row: &Node| idioms::patches(row) || !idioms::updated_names(row).is_empty() || stops_others(row);
    let are_yielded = old.iter().any(|row| row.kind == YIELD);
    added
        .filter(|row| takes_key(row) || acts(row) || (are_yielded && row.kind != YIELD))
        .min_by_key(|row| row.span.start)
}

/// The plain key of a row such as `"name" => [...]`. Of two rows with one key, only the last counts.
fn key_of(row: &Node) -> Option<&str> {
    let key = match &row.children[..] {
        [key, sign, _] if !row.is_function() && (sign.is_token("=>") || sign.is_token(":")) => key,
        [keyword, yielded] if keyword.is_token("yield") => return key_of(yielded),
        [] if row.kind.starts_with("shorthand") => row,
        _ => return None,
    };
    let is_variable = key.kind == "identifier";
    if key.children.is_empty() && !is_variable { Some(key.text.trim_start_matches(':')) } else { None }
}

/// PHP lets a plain list stand among rows with keys.
fn is_keyless(row: &Node) -> bool {
    row.walk_until(|node| node.kind != YIELD).any(|node| node.class == Class::List)
}

fn stops_others(row: &Node) -> bool {
    let is_focus = |node: &Node| node.class == Class::Name && matches!(&*node.text, "only" | "focus");
    let is_mark = row.words().any(|word| word == "marks");
    row.walk().any(is_focus) || (!is_mark && idioms::skips(row.walk_evaluated()))
}

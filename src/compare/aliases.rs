//! Links tests whose names differ only in what varies by run: a temporary path, a hash, a UUID or a secret.
//!
//! These are the same test whatever their outcomes, so they are linked before any rename is looked for. A row would
//! otherwise pair with any neighbour that ends as it did.

use std::hash::Hash;

use indexmap::IndexMap;

use super::link::{Pair, Pool, Tie};
use super::namesakes::link_alike;
use crate::cause::steady_name;
use crate::model::{Outcome, Test, full_name};

/// How many segments of each path are kept, from the surest reading of a name to the loosest.
const PATH_SEGMENTS: [usize; 3] = [3, 2, 1];

pub(super) fn link(pool: &mut Pool<'_>) {
    link_by(pool, Tie::Name, "their names differ only in what varies by run", |test| steady_key(test, usize::MAX));
    for segments in PATH_SEGMENTS {
        let key = |test: &Test<'_>| if test.name.contains(['/', '\\']) { steady_key(test, segments) } else { None };
        link_by(pool, Tie::Rename, "the paths in their names end alike", key);
    }
    // node-tap names the file of a case only when it fails, and the class then joins its name.
    let whole_name = |test: &Test<'_>| match test.name.strip_prefix(test.suite) {
        Some(rest) if rest.starts_with(" > ") => Some(test.name.to_owned()),
        _ if test.suite.contains(" > ") => Some(full_name(test.suite, test.name)),
        _ => None,
    };
    link_by(pool, Tie::Name, "only one of them names its file", whole_name);
}

fn steady_key(test: &Test<'_>, segments: usize) -> Option<(String, String, bool)> {
    let may_vary = |text: &str| text.contains(|c: char| c.is_ascii_digit() || "/\\<=:[@".contains(c));
    if !may_vary(test.name) && !test.suite.contains(['<', '=', ':', '@']) {
        return None;
    }
    let suite = crate::cause::redact_name(test.suite).into_owned();
    Some((suite, steady_name(test.name, segments), test.outcome == Outcome::Broken))
}

#[derive(Default)]
struct Group {
    absent: Vec<usize>,
    candidates: Vec<usize>,
}

fn link_by<K: Hash + Eq>(pool: &mut Pool<'_>, tie: Tie, reason: &str, key: impl Fn(&Test<'_>) -> Option<K>) {
    if pool.is_spent() {
        return;
    }
    let mut groups: IndexMap<K, Group> = IndexMap::new();
    for (place, one) in pool.absent.iter().enumerate() {
        if let Some(key) = key(&one.test) {
            groups.entry(key).or_default().absent.push(place);
        }
    }
    for place in 0..pool.candidates.len() {
        if let Some(group) = key(&pool.candidate(place)).and_then(|key| groups.get_mut(&key)) {
            group.candidates.push(place);
        }
    }
    let mut pairs = Vec::new();
    for group in groups.values().filter(|group| !group.candidates.is_empty()) {
        let expected: Vec<_> = group.absent.iter().map(|&place| pool.absent[place]).collect();
        let tests: Vec<_> = group.candidates.iter().map(|&place| pool.candidate(place)).collect();
        for (&candidate, partner) in group.candidates.iter().zip(link_alike(&expected, &tests)) {
            pairs.extend(partner.map(|partner| Pair { absent: group.absent[partner], candidate }));
        }
    }
    pool.link(&pairs, tie, reason);
}

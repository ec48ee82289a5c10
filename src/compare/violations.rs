//! Links a linter's vanished violations with new ones that are the same: in a file that moved, with a list in
//! another order, or with a number that got better.

use std::collections::BTreeMap;
use std::hash::Hash;

use foldhash::{HashMap, HashSet};

use super::link::{Pair, Pool, Tie};
use crate::formats::ledger::Ledger;
use crate::model::Test;

/// Without git's word, one violation that vanishes here and appears there is more likely two.
const MIN_MOVING_TOGETHER: usize = 2;
/// How many new violations of one wording are tried for a vanished one.
const REACH: usize = 64;
/// In a message with one of these, a higher number is the better one.
const LOWER_BOUNDS: [&str; 9] =
    ["minimum", "at least", "below", "too few", "too short", "too low", "less than", "coverage", "maintainability"];

pub(super) fn link<'a>(pool: &mut Pool<'a>, ledger: &'a Ledger, moved_files: &'a [(String, String)]) {
    if pool.is_spent() {
        return;
    }
    let moves: HashMap<&str, &str> = if moved_files.is_empty() {
        evident_moves(pool, ledger)
    } else {
        moved_files.iter().map(|(old, new)| (old.as_str(), new.as_str())).collect()
    };
    let place = |test: &Test<'a>| moves.get(test.suite).copied().unwrap_or(test.suite);
    let any = |_: &str, _: &str| true;
    let same = find_pairs(pool, |test| (place(test), test.name), |test| (test.suite, test.name), any);
    pool.link(&same, Tie::Rename, "its file moved");
    let reordered =
        find_pairs(pool, |test| word_set(place(test), test.name), |test| word_set(test.suite, test.name), any);
    pool.link(&reordered, Tie::Name, "it lists the same words in another order");
    let better = find_pairs(
        pool,
        |test| (place(test), wording(test.name)),
        |test| (test.suite, wording(test.name)),
        is_no_worse,
    );
    pool.link(&better, Tie::BetterNumber, "only a number in it differs, for the better");
}

/// Files that have no violation left, each with a file that had none and now has all of theirs.
fn evident_moves<'a>(pool: &Pool<'a>, ledger: &'a Ledger) -> HashMap<&'a str, &'a str> {
    let had_violations: HashSet<&str> = ledger.entries().iter().map(|entry| entry.suite.as_str()).collect();
    let mut holders: HashMap<&str, Vec<&str>> = HashMap::default();
    for test in (0..pool.candidates.len()).map(|place| pool.candidate(place)) {
        if !had_violations.contains(test.suite) {
            holders.entry(test.name).or_default().push(test.suite);
        }
    }
    let mut vanished: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for one in pool.absent.iter().filter(|one| pool.run.tests_of(one.test.suite).is_empty()) {
        vanished.entry(one.test.suite).or_default().push(one.test.name);
    }
    let mut moves = HashMap::default();
    let mut taken = HashSet::default();
    for (file, names) in vanished.into_iter().filter(|(_, names)| names.len() >= MIN_MOVING_TOGETHER) {
        let has_all = |new_file: &str| {
            names.chunk_by(|a, b| a == b).all(|same| pool.run.tests_named(new_file, same[0]).len() >= same.len())
        };
        let free = holders.get(names[0]).into_iter().flatten().filter(|new_file| !taken.contains(**new_file));
        if let Some(&new_file) = free.take(REACH).find(|new_file| has_all(new_file)) {
            taken.insert(new_file);
            moves.insert(file, new_file);
        }
    }
    moves
}

/// Pairs each vanished violation with the first new one of its key whose message `fits` its own.
fn find_pairs<'a, K: Hash + Eq>(
    pool: &Pool<'a>,
    old_key: impl Fn(&Test<'a>) -> K,
    new_key: impl Fn(&Test<'a>) -> K,
    fits: impl Fn(&str, &str) -> bool,
) -> Vec<Pair> {
    let mut by_key: HashMap<K, Vec<usize>> = HashMap::default();
    for place in (0..pool.candidates.len()).rev() {
        by_key.entry(new_key(&pool.candidate(place))).or_default().push(place);
    }
    let mut pairs = Vec::new();
    for (absent, one) in pool.absent.iter().enumerate() {
        let Some(places) = by_key.get_mut(&old_key(&one.test)) else { continue };
        let found = places.iter().rev().take(REACH).position(|&place| fits(one.test.name, pool.candidate(place).name));
        if let Some(skipped) = found {
            pairs.push(Pair { absent, candidate: places.remove(places.len() - 1 - skipped) });
        }
    }
    pairs
}

/// The file and the words of a message, sorted if it holds a list. A line without a position is all message.
fn word_set<'a>(file: &'a str, message: &'a str) -> (&'a str, Vec<&'a str>) {
    let (file, message) = if message.is_empty() && file.contains(' ') { ("", file) } else { (file, message) };
    let mut words: Vec<&str> = message.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
    words.retain(|word| !word.is_empty());
    if message.contains(['|', ',', ';', '&']) {
        words.sort_unstable();
    }
    (file, words)
}

fn pieces(message: &str) -> impl Iterator<Item = &str> {
    let separates = |c: char| c.is_whitespace() || "()[],;:<>=/%".contains(c);
    message.split(separates).map(|piece| piece.trim_end_matches('.'))
}

/// A number that stands alone, and not in a rule's code or a quoted name.
fn as_number(piece: &str) -> Option<f64> {
    if piece.starts_with(|c: char| c.is_ascii_digit()) { piece.parse().ok() } else { None }
}

fn wording(message: &str) -> Vec<&str> {
    pieces(message).map(|piece| if as_number(piece).is_some() { "<n>" } else { piece }).collect()
}

fn is_no_worse(old: &str, new: &str) -> bool {
    let higher_is_better = LOWER_BOUNDS.iter().any(|sign| old.to_ascii_lowercase().contains(sign));
    let mut numbers = pieces(old).filter_map(as_number).zip(pieces(new).filter_map(as_number)).peekable();
    numbers.peek().is_some() && numbers.all(|(old, new)| if higher_is_better { new >= old } else { new <= old })
}

//! How alike two errors are.

use foldhash::HashSet;

use super::signature::Signature;
use super::tokens::{
    ABRIDGED, ANY_VALUE, ANY_WORDS, DIGEST_MARK, MORE_LINES, is_word, names_error_type, token_set, tokens,
};
use crate::cause::masking::CUT;
use crate::digest;

/// How many words one `<any>` stands for at most.
pub(super) const WORDS_PER_WILDCARD: usize = 2;

/// From the least alike to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    /// One of them did not fail, or they failed in different ways.
    OtherCause,
    /// They failed in one way, with different values.
    OtherValues,
    Same,
}

pub(crate) fn likeness(recorded: &Signature, now: &Signature) -> Likeness {
    let (old, new) = (recorded.cause.as_str(), now.cause.as_str());
    if covers(old, new) {
        if has_same_values(recorded, now) { Likeness::Same } else { Likeness::OtherValues }
    } else if is_abridgement(old, new) || is_abridgement(new, old) {
        Likeness::Same
    } else if leaves_lines_out(old, new) || leaves_lines_out(new, old) {
        // What only one of them shows may or may not have changed.
        Likeness::OtherValues
    } else if old.strip_prefix(new).is_some_and(|appended| appended.starts_with('\n')) {
        // A second error, which the producer had appended to the first, is gone.
        Likeness::OtherValues
    } else {
        Likeness::OtherCause
    }
}

/// Whether the cause `new` is `old`, or one of those that the wildcards of `old` stand for.
pub(crate) fn covers(old: &str, new: &str) -> bool {
    old == new || fingerprint(old) == fingerprint(new) || fills_wildcards(old, new)
}

/// Equal for causes that have the same lines, in any order, each with the same words, in any order.
pub(crate) fn fingerprint(cause: &str) -> String {
    match cause.rsplit_once('\n').and_then(|(_, last)| last.strip_prefix(DIGEST_MARK)) {
        Some(digest) => digest.into(),
        None => whole_digest(cause),
    }
}

pub(super) fn whole_digest(cause: &str) -> String {
    let mut lines: Vec<String> = cause.split('\n').map(|line| token_set(line).join(" ")).collect();
    lines.sort_unstable();
    lines.dedup();
    digest::short(&digest::of_parts(lines)).into()
}

pub(super) fn words(cause: &str) -> HashSet<&str> {
    let lines = cause.split('\n').filter(|line| !line.starts_with(DIGEST_MARK));
    lines.flat_map(tokens).filter(|token| is_word(token)).collect()
}

fn fills_wildcards(old: &str, new: &str) -> bool {
    let room = old.matches(ANY_WORDS).count() * WORDS_PER_WILDCARD;
    if room == 0 || new.contains(ANY_WORDS) {
        return false;
    }
    let (steady, seen) = (words(old), words(new));
    let mut others = seen.difference(&steady);
    steady.is_subset(&seen) && seen.len() - steady.len() <= room && !others.any(|word| names_error_type(word))
}

/// Whether `short` is `full` with its long values cut, as a runner prints it when it is less verbose.
fn is_abridgement(short: &str, full: &str) -> bool {
    let first_line = short.split('\n').next().unwrap_or(short);
    let in_full = words(full);
    // Of a cause that was too long to keep, only the opening can be compared.
    let is_in_full = if full.contains(DIGEST_MARK) {
        tokens(short).next() == tokens(full).next()
    } else {
        words(short).is_subset(&in_full)
    };
    first_line.contains(CUT) && !full.contains(CUT) && is_in_full && error_types(short) == error_types(full)
}

/// Whether `short` says that the runner left lines out, and `full` has all its others.
fn leaves_lines_out(short: &str, full: &str) -> bool {
    let is_in_full = |line: &str| line == MORE_LINES || full.split('\n').any(|other| other == line);
    let is_short = |cause: &str| cause.split('\n').any(|line| line == MORE_LINES);
    is_short(short) && !is_short(full) && short.split('\n').all(is_in_full) && error_types(short) == error_types(full)
}

fn error_types(cause: &str) -> HashSet<&str> {
    words(cause).into_iter().filter(|word| names_error_type(word)).collect()
}

fn has_same_values(recorded: &Signature, now: &Signature) -> bool {
    let (old, new) = (recorded.values.split(' '), now.values.split(' '));
    let has_same_numbers = recorded.values == ANY_VALUE
        || (old.clone().count() == new.clone().count()
            && old.zip(new).all(|(old, new)| old == ANY_VALUE || old == new));
    let can_compare_wording = !recorded.wording.is_empty()
        && !now.wording.is_empty()
        && recorded.wording.starts_with(ABRIDGED) == now.wording.starts_with(ABRIDGED);
    has_same_numbers && (!can_compare_wording || recorded.wording == now.wording)
}

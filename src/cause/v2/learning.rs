//! Masks, for one entry, what reruns of its test showed to vary.

use foldhash::HashSet;

use super::likeness::{Likeness, WORDS_PER_WILDCARD, likeness, words};
use super::signature::Signature;
use super::tokens::{ANY_VALUE, ANY_WORDS, DIGEST_MARK, names_error_type};

/// A signature that both errors match, unless the rerun's is another kind of error.
pub(crate) fn widen(recorded: &Signature, rerun: &Signature) -> Option<Signature> {
    let cause = match likeness(recorded, rerun) {
        Likeness::Same => return Some(recorded.clone()),
        Likeness::OtherValues => recorded.cause.clone(),
        Likeness::OtherCause => with_wildcards(&recorded.cause, &rerun.cause)?,
    };
    let wording = if recorded.wording == rerun.wording { recorded.wording.clone() } else { String::new() };
    Some(Signature { cause, values: shared_values(&recorded.values, &rerun.values), wording })
}

fn shared_values(recorded: &str, rerun: &str) -> String {
    if recorded.split(' ').count() != rerun.split(' ').count() {
        return ANY_VALUE.into();
    }
    let shared = recorded.split(' ').zip(rerun.split(' ')).map(|(old, new)| if old == new { old } else { ANY_VALUE });
    shared.collect::<Vec<_>>().join(" ")
}

fn with_wildcards(recorded: &str, rerun: &str) -> Option<String> {
    let (old, new) = (words(recorded), words(rerun));
    let steady: HashSet<&str> = old.intersection(&new).copied().collect();
    let has_other_type = old.symmetric_difference(&new).any(|word| names_error_type(word));
    if has_other_type || steady.is_empty() || steady.len() * 2 < old.len() {
        return None;
    }
    let lines = recorded.split('\n').filter(|line| !line.starts_with(DIGEST_MARK));
    let mut cause = lines.map(|line| keeping(&steady, &old, line)).collect::<Vec<_>>().join("\n");
    let needed = (new.len() - steady.len()).div_ceil(WORDS_PER_WILDCARD).max(1);
    for _ in cause.matches(ANY_WORDS).count()..needed {
        cause.extend([" ", ANY_WORDS]);
    }
    Some(cause)
}

/// The line with a wildcard for each of `all` its words that is not steady.
fn keeping(steady: &HashSet<&str>, all: &HashSet<&str>, line: &str) -> String {
    let is_letter = |c: char| c.is_alphanumeric() || c == '_';
    let mut kept = String::new();
    for piece in line.split_inclusive(|c| !is_letter(c)) {
        let (word, separator) = piece.split_at(piece.trim_end_matches(|c| !is_letter(c)).len());
        let is_mask = kept.ends_with('<') && separator == ">";
        // The letter of an escape such as `\n` is no part of the word.
        let (escape, word) = match word.strip_prefix(['n', 'r', 't']) {
            Some(rest) if kept.ends_with('\\') => (&word[..1], rest),
            _ => ("", word),
        };
        let varies = !is_mask && all.contains(word) && !steady.contains(word);
        kept.extend([escape, if varies { ANY_WORDS } else { word }, separator]);
    }
    kept
}

/// Whether [`widen`] has masked anything in it.
pub(crate) fn has_learnt(signature: &Signature) -> bool {
    signature.cause.contains(ANY_WORDS) || signature.values.contains(ANY_VALUE)
}

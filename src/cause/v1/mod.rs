//! Version 1 of the rules. It is frozen: released ledgers hold its causes, and are judged by it.
//!
//! `excerpt` picks the lines that say what went wrong, `secret` removes credentials from them, and `mask` hides
//! what varies. Its causes are only compared, and never shown or stored again.

mod excerpt;
mod lines;
mod mask;
mod secret;

use super::masking::NUMBER;
use super::message::{Message, Repetition};
use crate::digest;

/// Longer lines are cut, and end in a digest of the whole.
const MAX_LINE_BYTES: usize = 240;
const CUT_MARK: &str = "… #";

/// The cause of each error in the messages of one failure.
pub(crate) fn causes(messages: &[Message]) -> Vec<String> {
    let mut causes = Vec::new();
    let mut seen = foldhash::HashSet::default();
    for message in messages {
        for error in excerpt::errors(message) {
            let masked = error.iter().map(|line| bounded(mask::mask(&secret::redact(line), &message.own_names)));
            let cause = masked.collect::<Vec<_>>().join("\n");
            let is_new = seen.insert(cause.clone());
            if is_new || message.repetition != Repetition::LaterRun {
                causes.push(cause);
            }
        }
    }
    causes
}

fn bounded(line: String) -> String {
    if line.len() <= MAX_LINE_BYTES {
        return line;
    }
    format!("{}{CUT_MARK}{}", &line[..line.floor_char_boundary(MAX_LINE_BYTES)], words_digest(&line))
}

/// A digest that is equal for equal causes, allowing for the order of words within a line (printed sets).
pub(crate) fn fingerprint(cause: &str) -> String {
    let of_line = |line: &str| match line.rsplit_once(CUT_MARK) {
        Some((_, digest)) if line.len() > MAX_LINE_BYTES => digest.to_owned(),
        _ => words_digest(line),
    };
    digest::short(&digest::of_parts(cause.split('\n').map(of_line))).into()
}

fn words_digest(line: &str) -> String {
    let is_word = |c: char| c.is_alphanumeric() || "_<>=!".contains(c);
    let mut words: Vec<&str> = line.split(|c| !is_word(c)).filter(|word| !word.is_empty()).collect();
    words.extend(line.matches(['[', '{']));
    words.sort_unstable();
    // Neighbouring numbers share one mask, so their count depends on the order.
    words.dedup_by(|a, b| *a == NUMBER && *b == NUMBER);
    digest::short(&digest::of_parts(words)).into()
}

#[cfg(test)]
mod tests;

//! Turns a failure message into causes: short texts that are the same in every run of the same code.
//!
//! `excerpt` picks the lines that say what went wrong, `secret` removes credentials from them, and
//! `mask` hides what varies. [`same`] compares two causes.

mod calendar;
mod excerpt;
mod lines;
mod mask;
mod secret;
mod variables;

pub(crate) use lines::plain;
pub(crate) use secret::{redact, redact_name};
pub(crate) use variables::{Secrets, is_secret_variable};

use crate::model::Fault;
use crate::{digest, text};

/// The version of these rules. Ledgers store causes, so any change that alters one needs a new version.
pub const RULES_VERSION: u64 = 1;

/// Longer lines are cut, and end in a digest of the whole.
const MAX_LINE_BYTES: usize = 240;
const CUT_MARK: &str = "… #";

/// One error as a report gives it. Any part may be empty.
#[derive(Clone, Copy, Debug, Default)]
pub struct Message<'a> {
    /// The type of the exception.
    pub kind: &'a str,
    /// The short message.
    pub summary: &'a str,
    /// The full text, with its stack trace.
    pub body: &'a str,
    /// What the test printed, for runners that say nothing else.
    pub output: &'a str,
}

/// The errors in a message: at least one. `own_names` are the test's names, longest first.
pub fn faults(message: &Message<'_>, own_names: &[&str]) -> Vec<Fault> {
    let fault = |lines: Vec<String>| {
        let (mut observed, mut cause) = (String::new(), String::new());
        for line in &lines {
            if !observed.is_empty() {
                observed.push('\n');
                cause.push('\n');
            }
            let line = redact(line);
            observed.push_str(&text::shorten(&line, 2 * MAX_LINE_BYTES));
            cause.push_str(&bounded(mask::mask(&line, own_names)));
        }
        Fault { observed, cause }
    };
    excerpt::errors(message, own_names).into_iter().map(fault).collect()
}

/// The lines of a log, masked as causes are.
pub(crate) fn masked_lines(log: &str) -> impl Iterator<Item = String> {
    lines::all(log).map(|line| fingerprint(&mask::mask(&redact(&line), &[])))
}

fn bounded(line: String) -> String {
    if line.len() <= MAX_LINE_BYTES {
        return line;
    }
    format!("{}{CUT_MARK}{}", &line[..line.floor_char_boundary(MAX_LINE_BYTES)], words_digest(&line))
}

/// Whether two causes are the same, allowing for the order of words within a line (printed sets).
pub fn same(one: &str, other: &str) -> bool {
    one == other || fingerprint(one) == fingerprint(other)
}

/// Equal for causes that are the [`same`].
pub(crate) fn fingerprint(cause: &str) -> String {
    let of_line = |line: &str| match line.rsplit_once(CUT_MARK) {
        Some((_, digest)) if line.len() > MAX_LINE_BYTES => digest.to_owned(),
        _ => words_digest(line),
    };
    cause.split('\n').map(of_line).collect()
}

fn words_digest(line: &str) -> String {
    let is_word = |c: char| c.is_alphanumeric() || "_<>=!".contains(c);
    let mut words: Vec<&str> = line.split(|c| !is_word(c)).filter(|word| !word.is_empty()).collect();
    words.extend(line.matches(['[', '{']));
    words.sort_unstable();
    // Neighbouring numbers share one mask, so their count depends on the order.
    words.dedup_by(|a, b| *a == mask::NUMBER && *b == mask::NUMBER);
    digest::short(&digest::of_parts(words)).into()
}

#[cfg(test)]
mod tests;

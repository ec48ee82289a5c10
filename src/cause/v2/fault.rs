//! One error, as it is shown and as it is stored.

use foldhash::HashSet;

use super::excerpt;
use super::likeness::{fingerprint, whole_digest};
use super::mask::{MaskedLine, mask};
use super::signature::Signature;
use super::tokens::{ABRIDGED, DIGEST_MARK, MORE_WORDS, token_set, tokens};
use crate::cause::masking::CUT;
use crate::cause::message::{Excerpt, Message, Repetition};
use crate::cause::plain::lines;
use crate::cause::secret::redact;
use crate::cause::variables::Secrets;
use crate::{digest, text};

/// Of a longer line, only the distinct words are kept.
const MAX_LINE_BYTES: usize = 240;
/// A longer cause is cut, and ends in a digest of the whole.
const MAX_CAUSE_BYTES: usize = 2000;
const MAX_SHOWN_LINES: usize = 30;
const MAX_VALUES: usize = 24;

/// One error of a failing test.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Fault {
    /// The useful lines of the message, without secrets.
    pub observed: String,
    pub signature: Signature,
}

/// The errors in the messages of one failure.
pub(crate) fn faults(messages: &[Message], secrets: &Secrets) -> Vec<Fault> {
    let mut faults = Vec::new();
    let mut seen = HashSet::default();
    for message in messages {
        for error in excerpt::errors(message) {
            let fault = fault(&error, &own_names(message), secrets);
            let is_new = messages.len() == 1 || seen.insert(fingerprint(&fault.signature.cause));
            if is_new || message.repetition == Repetition::None {
                faults.push(fault);
            }
        }
    }
    faults
}

/// TAP numbers a test in its name (`3 - adds tax`), and not where a message names it.
fn own_names(message: &Message) -> Vec<String> {
    let unnumbered = message.own_names.iter().filter_map(|name| {
        let (number, title) = name.split_once(" - ")?;
        if number.parse::<u32>().is_ok() { Some(title.to_owned()) } else { None }
    });
    message.own_names.iter().cloned().chain(unnumbered).collect()
}

fn fault(error: &Excerpt, own_names: &[String], secrets: &Secrets) -> Fault {
    let safe = |line: &String| redact(&secrets.remove_from(line)).into_owned();
    let shown: Vec<String> = error.lines.iter().map(safe).collect();
    let masked: Vec<MaskedLine> = shown.iter().map(|line| mask(line, own_names)).collect();
    let context: Vec<MaskedLine> = error.context.iter().map(|line| mask(&safe(line), own_names)).collect();
    let values: Vec<&str> = masked.iter().flat_map(|line| &line.values).map(String::as_str).collect();
    let is_abridged = error.is_abridged || context.iter().any(|line| line.text.contains(CUT));
    let (kept_values, more_values) = values.split_at(values.len().min(MAX_VALUES));
    let wording = wording(&masked, &context, more_values);
    let signature = Signature {
        cause: cause(&masked),
        values: kept_values.join(" "),
        wording: if is_abridged { format!("{ABRIDGED}{wording}") } else { wording },
    };
    let observed = shown.iter().take(MAX_SHOWN_LINES).map(|line| text::shorten(line, 2 * MAX_LINE_BYTES));
    Fault { observed: observed.collect::<Vec<_>>().join("\n"), signature }
}

fn cause(lines: &[MaskedLine]) -> String {
    let mut seen = HashSet::default();
    let distinct = lines.iter().filter(|line| seen.insert(line.text.as_str()));
    let cause = distinct.map(|line| condensed(&line.text)).collect::<Vec<_>>().join("\n");
    if cause.len() <= MAX_CAUSE_BYTES {
        return cause;
    }
    let kept = &cause[..cause.floor_char_boundary(MAX_CAUSE_BYTES)];
    let whole_words = kept.rsplit_once([' ', '\n']).map_or(kept, |(words, _)| words);
    format!("{whole_words}\n{DIGEST_MARK}{}", whole_digest(&cause))
}

/// A line with the same set of tokens, that is short unless they are many.
fn condensed(line: &str) -> String {
    if line.len() <= MAX_LINE_BYTES {
        return line.into();
    }
    let start = line[..line.floor_char_boundary(MAX_LINE_BYTES)].rsplit_once(' ').map_or("", |(start, _)| start);
    let in_start = token_set(start);
    let mut words = vec![start, MORE_WORDS];
    words.extend(token_set(line).into_iter().filter(|token| in_start.binary_search(token).is_err()));
    if line[start.len()..].contains(CUT) {
        words.push(CUT);
    }
    words.join(" ").trim_start().into()
}

/// A digest of all that the cause and the values leave out: the order and number of words, and the context.
fn wording(lines: &[MaskedLine], context: &[MaskedLine], more_values: &[&str]) -> String {
    let mut parts: Vec<String> = lines.iter().chain(context).map(|line| in_steady_order(&line.text)).collect();
    // Threads and sets print their lines in any order.
    parts.sort_unstable();
    let mut context_values: Vec<&str> = context.iter().flat_map(|line| &line.values).map(String::as_str).collect();
    context_values.sort_unstable();
    parts.extend([more_values.join(" "), context_values.join(" ")]);
    digest::short(&digest::of_parts(parts)).into()
}

/// A line with its punctuation as far as a printed set, and only its sorted tokens from there.
fn in_steady_order(line: &str) -> String {
    // Where a runner cuts a value depends on its length, and so does the punctuation that is left.
    let steady_len = if line.contains(CUT) { 0 } else { line.find('{').unwrap_or(line.len()) };
    let (steady, rest) = line.split_at(steady_len);
    let mut tokens: Vec<&str> = tokens(rest).collect();
    if let Some(start) = tokens.iter().position(|token| *token == "{") {
        tokens[start..].sort_unstable();
    }
    tokens.dedup_by(|a, b| a == b && a.starts_with('<'));
    format!("{steady}\n{}", tokens.join(" "))
}

/// The lines of a log, each as a digest that the same line of another run shares.
pub(crate) fn masked_lines(log: &str) -> impl Iterator<Item = String> {
    lines(log).map(|line| fingerprint(&mask(&redact(&line), &[]).text))
}

//! Plain text in which each line is one violation of a linter's.

use super::document::Document;
use super::quirks::AllQuirks;
use super::stream::TextStream;
use crate::model::{Draft, Repeats, Violation, root};
use crate::{Result, cause};

pub(super) fn read(stream: &mut TextStream<'_>, draft: &mut Draft, quirks: &AllQuirks) -> Result<Document> {
    while stream.widen()? {}
    let block = draft.open_block("", Repeats::Distinct);
    for line in cause::lines(stream.window()) {
        let line = draft.secrets.remove_from(&line);
        let violation = located(&line).unwrap_or_else(|| whole(&line));
        if draft.len() == 0 {
            let linter = quirks.find(|runner| runner.wrote_violation(&violation.message));
            draft.note_runner(linter.map_or("", |linter| linter.name()));
        }
        draft.push_violation(block, &violation)?;
    }
    Ok(Document::Report)
}

/// A line without a position, such as the name of a file that is not formatted.
fn whole(line: &str) -> Violation {
    let is_file = root::is_file(line) && !line.contains([' ', '@']);
    let file = if is_file { line.into() } else { cause::redact(line).into_owned() };
    Violation { file, line: None, rule: String::new(), message: String::new() }
}

/// Reads `file:line:column: message` and `file(line,column): message`.
fn located(text: &str) -> Option<Violation> {
    let is_digit = |c: char| c.is_ascii_digit();
    let (at, opener) = text.match_indices([':', '(']).find(|(at, _)| text[at + 1..].starts_with(is_digit))?;
    let (file, place) = (&text[..at], &text[at + 1..]);
    let message = place.trim_start_matches(|c: char| is_digit(c) || ":,)".contains(c));
    let is_closed = opener == ":" || place[..place.len() - message.len()].ends_with(':');
    if !is_closed || !is_path(file) {
        return None;
    }
    Some(Violation {
        file: file.into(),
        line: place.split(|c| !is_digit(c)).next()?.parse().ok(),
        rule: String::new(),
        message: cause::redact(message.trim()).into_owned(),
    })
}

fn is_path(text: &str) -> bool {
    let is_prose = text.contains(": ") || (text.contains(' ') && !root::is_file(text));
    text.contains(['.', '/']) && !text.contains("://") && !is_prose
}

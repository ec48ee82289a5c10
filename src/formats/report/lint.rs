//! A linter's violations, and the report kind that lists one on each line.
//!
//! A violation is a failing test named by its message. Its line is no part of that name, so that
//! moving code changes nothing.

use super::stream::TextStream;
use crate::Result;
use crate::cause;
use crate::model::{Draft, Failure, Fault, Outcome, Repeats, root};

pub(super) struct Violation<'a> {
    pub file: &'a str,
    pub line: Option<u32>,
    pub message: &'a str,
}

impl Violation<'_> {
    pub fn add_to(&self, draft: &mut Draft, block: u32) -> Result<()> {
        let observed = cause::redact(self.message);
        let name = without_line_numbers(&observed.split_whitespace().collect::<Vec<_>>().join(" "));
        let observed = if observed.is_empty() { "listed by the command".into() } else { observed.into_owned() };
        let failure = Failure { faults: vec![Fault { observed, cause: String::new() }], file: None, line: self.line };
        draft.push(block, self.file, (&name, 0), Outcome::Failed, Some(failure)).map(drop)
    }
}

/// Some messages point at another line: "redefinition of `x` from line 3".
fn without_line_numbers(message: &str) -> String {
    let mut pieces = message.split("line ");
    let mut name = pieces.next().unwrap_or("").to_owned();
    for piece in pieces {
        let rest = piece.trim_start_matches(|c: char| c.is_ascii_digit());
        name.extend(["line ", if rest.len() < piece.len() { "<n>" } else { "" }, rest]);
    }
    name
}

pub(super) fn read_lines(stream: &mut TextStream<'_>, draft: &mut Draft) -> Result<()> {
    while stream.widen()? {}
    let block = draft.open_block("", Repeats::Distinct);
    for line in stream.window().lines().map(cause::plain) {
        let line = line.trim();
        if !line.is_empty() {
            let whole = cause::redact(line);
            let file = if root::is_file(line) && !line.contains([' ', '@']) { line } else { &whole };
            located(line).unwrap_or(Violation { file, line: None, message: "" }).add_to(draft, block)?;
        }
    }
    Ok(())
}

/// Reads `file:line:column: message` and `file(line,column): message`.
fn located(text: &str) -> Option<Violation<'_>> {
    let is_digit = |c: char| c.is_ascii_digit();
    let (at, _) = text.match_indices([':', '(']).find(|(at, _)| text[at + 1..].starts_with(is_digit))?;
    let (file, place) = (&text[..at], &text[at + 1..]);
    let rest = place.trim_start_matches(|c: char| is_digit(c) || ":,)".contains(c));
    let closed = place[..place.len() - rest.len()].ends_with(':') || text[at..].starts_with(':');
    let is_path = file.contains(['.', '/'])
        && !file.contains(": ")
        && !file.contains("://")
        && (!file.contains(' ') || root::is_file(file));
    let line = place.split(|c| !is_digit(c)).next()?.parse().ok();
    (closed && is_path).then(|| Violation { file, line, message: rest.trim() })
}

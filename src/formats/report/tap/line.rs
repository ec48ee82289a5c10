//! What one line of TAP is.

use crate::model::Outcome;

pub(super) enum Line<'a> {
    Version,
    /// `1..3`.
    Plan(usize),
    /// `ok 1 - adds tax`, with its description, which may be empty.
    Point(&'a str, Outcome),
    Subtest,
    BailOut,
    /// A comment without its `#`, or text that is no TAP.
    Remark(&'a str),
}

impl<'a> Line<'a> {
    /// `text` is without its indent.
    pub fn of(text: &'a str) -> Self {
        if let Some(point) = point(text) {
            point
        } else if let Some(count) =
            text.strip_prefix("1..").and_then(|rest| rest.split([' ', '#']).next()?.parse().ok())
        {
            Self::Plan(count)
        } else if text.starts_with("TAP version ") {
            Self::Version
        } else if text.starts_with("# Subtest") {
            Self::Subtest
        } else if text.get(.."Bail out!".len()).is_some_and(|start| start.eq_ignore_ascii_case("Bail out!")) {
            Self::BailOut
        } else {
            Self::Remark(text.strip_prefix('#').unwrap_or(text))
        }
    }
}

fn point(text: &str) -> Option<Line<'_>> {
    let (rest, outcome) = match text.strip_prefix("not ok") {
        Some(rest) => (rest, Outcome::Failed),
        None => (text.strip_prefix("ok")?, Outcome::Passed),
    };
    if !rest.is_empty() && !rest.starts_with(' ') {
        return None;
    }
    let after_number = rest.trim_start().trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = if after_number.is_empty() || after_number.starts_with(' ') { after_number } else { rest };
    let (description, outcome) = match directive(rest) {
        // A failure that is marked as skipped did run, and is not expected.
        Some((at, "skip")) if outcome.passed() => (&rest[..at], Outcome::Skipped),
        Some((at, "todo")) => (&rest[..at], Outcome::Skipped),
        Some((at, _)) => (&rest[..at], outcome),
        None => (rest, outcome),
    };
    let description = description.trim();
    Some(Line::Point(description.strip_prefix("- ").unwrap_or(description).trim_end_matches(" {"), outcome))
}

/// Where a directive such as `# TODO` starts, and which it is. Any other `#` is a part of the description.
fn directive(text: &str) -> Option<(usize, &'static str)> {
    text.match_indices(" #").find_map(|(at, _)| {
        let rest = text[at + 2..].trim_start();
        let opens = |word: &&str| rest.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
        Some((at, ["skip", "todo", "time=", "timeout"].into_iter().find(opens)?))
    })
}

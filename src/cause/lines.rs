//! The lines of a failure message, without colour and without the stack trace.

use std::borrow::Cow;

/// What report writers leave where an escape character was.
const ESCAPE_REMAINS: [&str; 7] = ["\u{fffd}", "#x1B", "&amp#27;", "&#27;", r"\x1b", r"\u001b", "[NON-XML-CHAR-0x1B]"];

/// A line without colour codes and control characters.
pub(crate) fn plain(line: &str) -> Cow<'_, str> {
    if !line.bytes().fold(false, |odd, byte| odd | (byte < b' ') | (byte == b'[') | (byte == 0x7f)) {
        return line.into();
    }
    let mut kept = String::with_capacity(line.len());
    let (mut rest, mut escaped) = (line, false);
    while let Some(c) = rest.chars().next() {
        rest = &rest[c.len_utf8()..];
        if c == '[' {
            let end = rest.bytes().position(|byte| !byte.is_ascii_digit() && byte != b';').unwrap_or(rest.len());
            let last = rest.as_bytes().get(end).copied().unwrap_or(0);
            if (last == b'm' && end > 0) || (escaped && last.is_ascii_alphabetic()) {
                let remains = ESCAPE_REMAINS.iter().find(|remains| kept.ends_with(**remains));
                kept.truncate(kept.len() - remains.map_or(0, |remains| remains.len()));
                (rest, escaped) = (&rest[end + 1..], false);
                continue;
            }
        }
        escaped = c == '\x1b';
        match c {
            '\t' => kept.push(' '),
            _ if c.is_control() => {}
            _ => kept.push(c),
        }
    }
    kept.into()
}

/// The lines that hold text, trimmed.
pub(super) fn all(text: &str) -> impl Iterator<Item = Cow<'_, str>> {
    let trimmed = |line| match plain(line) {
        Cow::Borrowed(line) => Cow::Borrowed(line.trim()),
        Cow::Owned(line) => Cow::Owned(line.trim().to_owned()),
    };
    text.lines().map(trimmed).filter(|line| !line.is_empty())
}

/// The lines ahead of the stack trace.
pub(super) fn head(text: &str) -> impl Iterator<Item = Cow<'_, str>> {
    all(text).enumerate().take_while(|(index, line)| *index == 0 || !is_trace(line)).map(|(_, line)| line)
}

fn is_trace(line: &str) -> bool {
    const OPENINGS: [&str; 6] = ["❯ ", "stack backtrace:", "note: run with", "goroutine ", "Stack trace:", "Call log:"];
    let is_frame = line.strip_prefix("at ").is_some_and(|rest| rest.contains([':', '(', '<']));
    is_frame || is_code_frame(line) || is_location(line) || OPENINGS.iter().any(|opening| line.starts_with(opening))
}

/// A quoted line of source: `> 12 | expect(...)`.
fn is_code_frame(line: &str) -> bool {
    let numbered = line.trim_start_matches(['>', ' ']);
    let rest = numbered.trim_start_matches(|c: char| c.is_ascii_digit());
    rest.len() < numbered.len() && rest.starts_with(" |")
}

/// A bare `path:line`.
pub(super) fn is_location(line: &str) -> bool {
    line.trim_end_matches(':').rsplit_once(':').is_some_and(|(path, number)| {
        !number.is_empty()
            && number.bytes().all(|byte| byte.is_ascii_digit())
            && path.contains('.')
            && (!path.contains(' ') || (path.starts_with('/') && !path.contains(": ")))
            && !path.contains("://")
    })
}

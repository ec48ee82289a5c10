//! Tells the lines of a message from those of its stack trace.

use std::borrow::Cow;

pub(super) use crate::cause::plain::lines as all;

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

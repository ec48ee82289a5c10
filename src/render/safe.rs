//! Keeps users' text from acting on a terminal or a CI log.

use std::fmt::Write;

/// Characters that reorder or break a line without showing.
pub(super) fn is_hidden(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{2028}' | '\u{2029}')
}

/// One line that no terminal or CI runner obeys.
///
/// The Actions runner obeys `::command::` after leading spaces, and `##[command]` anywhere; Azure
/// and TeamCity put a word between the `##` and the bracket.
pub(crate) fn line(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let opens_command = |rest: &str| rest.trim_start_matches(|c: char| c.is_ascii_alphabetic()).starts_with('[');
        match c {
            '\n' => safe.push_str("\\n"),
            '\t' => safe.push_str("    "),
            _ if is_hidden(c) => _ = write!(safe, "\\u{{{:x}}}", u32::from(c)),
            '#' if safe.ends_with('#') && opens_command(&text[at + 1..]) => safe.push_str(" #"),
            ':' if safe.ends_with(':') && safe.trim_start() == ":" => safe.push_str(" :"),
            _ => safe.push(c),
        }
    }
    safe
}

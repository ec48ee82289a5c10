//! Steps through JSON in a stream, handing serde one value at a time.

use serde::de::{Deserialize, IgnoredAny};

use super::string::Text;
use crate::formats::report::problems::{cut_off, malformed};
use crate::formats::report::stream::TextStream;
use crate::{Problem, Result};

/// Calls `each` for every member of the object or array that the stream is at.
pub(in crate::formats::report) fn members(
    stream: &mut TextStream<'_>,
    closer: u8,
    mut each: impl FnMut(&mut TextStream<'_>) -> Result<()>,
) -> Result<()> {
    stream.advance(1);
    let mut is_first = true;
    while stream.peek_past_space()? != Some(closer) {
        if !is_first {
            expect(stream, b',')?;
        }
        each(stream)?;
        is_first = false;
    }
    stream.advance(1);
    Ok(())
}

/// The key of the member that the stream is at. It is left at the value.
pub(in crate::formats::report) fn key(stream: &mut TextStream<'_>) -> Result<String> {
    let key = value(stream, |text| parse::<Text<'_>>(text).map(|(key, len)| (key.to_owned(), len)))?;
    expect(stream, b':')?;
    Ok(key)
}

fn expect(stream: &mut TextStream<'_>, wanted: u8) -> Result<()> {
    match stream.peek_past_space()? {
        None => Err(cut_off()),
        Some(next) if next == wanted => {
            stream.advance(1);
            Ok(())
        }
        Some(_) => Err(malformed_at(stream.position(), &format!("expected `{}`", char::from(wanted)))),
    }
}

/// The value that `text` opens with, and its length.
pub(crate) fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> serde_json::Result<(T, usize)> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter();
    match values.next() {
        // A number at the edge of the window may go on, and no member ends a report.
        Some(Ok(value)) if values.byte_offset() < text.len() => Ok((value, values.byte_offset())),
        Some(Err(error)) => Err(error),
        // This gives serde's own error for an early end.
        _ => serde_json::from_str::<T>("").map(|value| (value, 0)),
    }
}

/// The first item of a list that had an unknown shape. That is a problem only if the document is a report.
#[derive(Default)]
pub(crate) struct Misfit(Option<String>);

impl Misfit {
    /// Hands `each` the value that `text` opens with, or notes why it has another shape.
    pub fn parse_item<'a, T: Deserialize<'a>>(
        &mut self,
        text: &'a str,
        each: impl FnOnce(T) -> Result<()>,
    ) -> serde_json::Result<(Result<()>, usize)> {
        match parse(text) {
            Ok((item, len)) => Ok((each(item), len)),
            Err(error) if error.is_data() => {
                let (IgnoredAny, len) = parse(text)?;
                self.0.get_or_insert_with(|| without_position(&error));
                Ok((Ok(()), len))
            }
            Err(error) => Err(error),
        }
    }

    pub fn require_none(&self) -> Result<()> {
        let Some(cause) = &self.0 else { return Ok(()) };
        Err(Problem::new(format!("a result has an unknown shape: {cause}"), "Pass the report as the tool wrote it."))
    }
}

/// Runs `read` on the window, which is widened until the value fits in it.
pub(in crate::formats::report) fn value<T>(
    stream: &mut TextStream<'_>,
    mut read: impl FnMut(&str) -> serde_json::Result<(T, usize)>,
) -> Result<T> {
    loop {
        let error = match read(stream.window()) {
            Ok((value, len)) => {
                stream.advance(len);
                return Ok(value);
            }
            Err(error) => error,
        };
        let offset = offset_of(&error, stream.window());
        if error.is_eof() || (offset == stream.window().len() && !stream.ended()) {
            if !stream.widen()? {
                return Err(cut_off());
            }
        } else if let Some(control) = control_near(stream.window(), offset) {
            stream.blank_controls(control);
        } else {
            return Err(malformed_at(stream.position() + offset as u64, &without_position(&error)));
        }
    }
}

fn offset_of(error: &serde_json::Error, text: &str) -> usize {
    let line_start: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    (line_start + error.column()).min(text.len())
}

/// Some reporters write control characters raw, which JSON forbids.
fn control_near(text: &str, offset: usize) -> Option<usize> {
    let mut near = offset.saturating_sub(1)..text.len().min(offset + 1);
    near.find(|&at| text.as_bytes()[at] < b' ' && text.as_bytes()[at] != b'\n')
}

/// serde counts lines from the start of the window, which means nothing to the user.
fn without_position(error: &serde_json::Error) -> String {
    crate::text::shorten(error.to_string().split(" at line ").next().unwrap_or(""), 200).into_owned()
}

fn malformed_at(position: u64, cause: &str) -> Problem {
    malformed("JSON", format_args!("near byte {position}: {cause}"))
}

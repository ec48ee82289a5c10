//! Walks the top level of a JSON report, and hands serde one member or one test file at a time.

use serde::de::{Deserialize, IgnoredAny};

use super::jest_bulk::Bulk;
use super::json_string::Text;
use super::stream::TextStream;
use super::{Document, RERUN, claim, cut_off, jest, sarif};
use crate::model::{Draft, ReportKind};
use crate::{Problem, Result};

pub(super) fn read(stream: &mut TextStream<'_>, draft: &mut Draft) -> Result<Document> {
    let mut found = None;
    // Standard output may hold a log around the report, and `cat` joins several reports.
    let mut opens_file = true;
    while let Some(next) = stream.peek_past_space()? {
        if next == b'{' && (opens_file || opens_report(stream)?) {
            let document = object(stream, draft)?;
            if found != Some(Document::Report) {
                found = Some(document);
            }
        } else if opens_file && is_whole_value(stream)? {
            return Ok(Document::Other("JSON of another kind".into()));
        } else {
            stream.skip_line()?;
        }
        opens_file = false;
    }
    found.ok_or_else(|| {
        Problem::new(
            "this is neither Jest JSON, JUnit XML nor SARIF",
            "Have the runner write one of these. For plain text with one failure a line, pass --report lines.",
        )
    })
}

fn opens_report(stream: &mut TextStream<'_>) -> Result<bool> {
    while stream.window().len() < 256 && stream.widen()? {}
    let first_key = stream.window()[1..].trim_start();
    let openings = ["\"numFailedTest", "\"numTotalTest", "\"testResults\"", "\"$schema\"", "\"runs\""];
    Ok(openings.iter().any(|opening| first_key.starts_with(opening) || opening.starts_with(first_key)))
}

fn is_whole_value(stream: &mut TextStream<'_>) -> Result<bool> {
    loop {
        match serde_json::from_str::<IgnoredAny>(stream.window()) {
            Err(error) if !error.is_eof() => return Ok(false),
            whole if !stream.widen()? => return Ok(whole.is_ok()),
            _ => {}
        }
    }
}

fn object(stream: &mut TextStream<'_>, draft: &mut Draft) -> Result<Document> {
    let mark = draft.mark();
    let (mut jest, mut sarif) = (jest::Reader::default(), sarif::Reader::default());
    let (mut misshapen, mut names_sarif) = (None, false);
    members(stream, b'}', |stream| {
        let key = value(stream, |text| parse::<Text<'_>>(text).map(|(key, len)| (key.to_owned(), len)))?;
        expect(stream, b':')?;
        match (key.as_str(), stream.peek_past_space()?) {
            ("testResults", Some(b'[')) => {
                jest.has_results = true;
                let mut bulk = Bulk::default();
                members(stream, b']', |stream| {
                    bulk.read(stream, |file| jest.file(&file, draft))?;
                    value(stream, |text| shaped(text, &mut misshapen, |file| jest.file(&file, draft)))?
                })
            }
            ("runs", Some(b'[')) => members(stream, b']', |stream| {
                value(stream, |text| shaped(text, &mut misshapen, |run| sarif.run(run, draft)))?
            }),
            _ => value(stream, |text| {
                let (IgnoredAny, len) = parse(text)?;
                jest.summary(&key, &text[..len]);
                names_sarif |= (key == "$schema" && text[..len].contains("sarif"))
                    || (key == "version" && text[..len].contains("\"2.1.0"));
                Ok(((), len))
            }),
        }
    })?;
    if let Some(cause) = misshapen.filter(|_| jest.is_report() || sarif.is_report() || names_sarif) {
        return Err(Problem::new(
            format!("a result has an unknown shape: {cause}"),
            "Pass the report as the tool wrote it.",
        ));
    }
    let document = if jest.is_report() {
        jest.finish(draft)?;
        claim(draft, ReportKind::Tests)
    } else if sarif.is_report() {
        claim(draft, ReportKind::Sarif)
    } else {
        Document::Other("JSON of another kind".into())
    };
    if document != Document::Report {
        draft.roll_back(mark);
    }
    Ok(document)
}

/// Calls `each` for every member of the object or array that the stream is at.
fn members(
    stream: &mut TextStream<'_>,
    closer: u8,
    mut each: impl FnMut(&mut TextStream<'_>) -> Result<()>,
) -> Result<()> {
    stream.advance(1);
    let mut first = true;
    while stream.peek_past_space()? != Some(closer) {
        if !std::mem::take(&mut first) {
            expect(stream, b',')?;
        }
        each(stream)?;
    }
    stream.advance(1);
    Ok(())
}

fn expect(stream: &mut TextStream<'_>, wanted: u8) -> Result<()> {
    match stream.peek_past_space()? {
        None => return Err(cut_off()),
        Some(next) if next == wanted => stream.advance(1),
        Some(_) => return Err(malformed(stream.position(), &format!("expected `{}`", char::from(wanted)))),
    }
    Ok(())
}

/// The value that `text` opens with, and its length.
pub(super) fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> serde_json::Result<(T, usize)> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter();
    match values.next() {
        // A number at the edge of the window may go on, and no member ends a report.
        Some(Ok(value)) if values.byte_offset() < text.len() => Ok((value, values.byte_offset())),
        Some(Err(error)) => Err(error),
        _ => serde_json::from_str::<T>("").map(|value| (value, 0)),
    }
}

/// Hands `each` the value that `text` opens with. One of another shape is noted: the document may be no report.
fn shaped<'a, T: Deserialize<'a>>(
    text: &'a str,
    misshapen: &mut Option<String>,
    each: impl FnOnce(T) -> Result<()>,
) -> serde_json::Result<(Result<()>, usize)> {
    match parse(text) {
        Err(error) if error.is_data() => {
            let (IgnoredAny, len) = parse(text)?;
            misshapen.get_or_insert_with(|| without_position(&error));
            Ok((Ok(()), len))
        }
        parsed => parsed.map(|(value, len)| (each(value), len)),
    }
}

/// serde counts lines from the start of the window, which means nothing to the user.
fn without_position(error: &serde_json::Error) -> String {
    crate::text::shorten(error.to_string().split(" at line ").next().unwrap_or(""), 200).into_owned()
}

/// Runs `read` on the window, which is widened until the value fits in it.
fn value<T>(stream: &mut TextStream<'_>, mut read: impl FnMut(&str) -> serde_json::Result<(T, usize)>) -> Result<T> {
    loop {
        let error = match read(stream.window()) {
            Ok((value, len)) => {
                stream.advance(len);
                return Ok(value);
            }
            Err(error) => error,
        };
        let window = stream.window();
        let line_start: usize = window.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let offset = (line_start + error.column()).min(window.len());
        let near = offset.saturating_sub(1)..window.len().min(offset + 1);
        let control = near.into_iter().find(|&at| window.as_bytes()[at] < b' ' && window.as_bytes()[at] != b'\n');
        if error.is_eof() || (offset == window.len() && !stream.ended()) {
            stream.widen()?.then_some(()).ok_or_else(cut_off)?;
        } else if let Some(control) = control {
            stream.blank_controls(control);
        } else {
            return Err(malformed(stream.position() + offset as u64, &without_position(&error)));
        }
    }
}

fn malformed(position: u64, cause: &str) -> Problem {
    Problem::new(format!("the JSON is malformed near byte {position}: {cause}"), RERUN)
}

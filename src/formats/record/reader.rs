//! Finds the records in JSON Lines, a JSON array, or objects that each span several lines.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::Deserialize;

use super::stored::Record;
use super::written::VERSION;
use crate::text::counted;
use crate::{Problem, Result};

const WINDOW_BYTES: usize = 1 << 16;

/// Gives each record to `take` as it is read. The answer is a warning, if any line was left out.
pub fn read(input: impl Read, take: &mut dyn FnMut(Record)) -> Result<Option<String>> {
    let decoded = DecodeReaderBytesBuilder::new().encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(input);
    let mut input = BufReader::new(decoded);
    let mut reader = Reader { take, line: 1, unreadable_lines: Vec::new() };
    let mut window = String::new();
    loop {
        let is_last = grow(&mut window, &mut input)
            .map_err(|error| Problem::new(format!("cannot read it: {error}"), "Check the path and its permissions."))?;
        let used = reader.read_window(&window, is_last)?;
        window.drain(..used);
        if is_last {
            break;
        }
    }
    let count = counted(reader.unreadable_lines.len(), "torn or unreadable line");
    Ok(reader.unreadable_lines.first().map(|line| format!("left out {count}, the first at line {line}")))
}

/// Adds whole lines, and says whether the input has ended. Doubling keeps one long value linear.
fn grow(window: &mut String, input: &mut impl BufRead) -> io::Result<bool> {
    let wanted = WINDOW_BYTES.max(2 * window.len());
    while window.len() < wanted {
        if input.read_line(window)? == 0 {
            return Ok(true);
        }
    }
    Ok(false)
}

struct Reader<'t> {
    take: &'t mut dyn FnMut(Record),
    line: usize,
    unreadable_lines: Vec<usize>,
}

impl Reader<'_> {
    /// Gives the number of bytes that it is done with.
    fn read_window(&mut self, window: &str, is_last: bool) -> Result<usize> {
        let mut rest = window;
        loop {
            let start = rest.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
            rest = self.advance(rest, rest.len() - start.len());
            let length = match first_value(rest) {
                None => break,
                Some(Err(error)) if error.is_eof() && !is_last => break,
                Some(Ok((records, length))) => {
                    self.accept(records)?;
                    length
                }
                Some(Err(_)) => {
                    self.unreadable_lines.push(self.line);
                    rest.find('\n').unwrap_or(rest.len())
                }
            };
            rest = self.advance(rest, length);
        }
        Ok(window.len() - rest.len())
    }

    fn advance<'w>(&mut self, text: &'w str, length: usize) -> &'w str {
        let (passed, rest) = text.split_at(length);
        self.line += passed.matches('\n').count();
        rest
    }

    fn accept(&mut self, records: Vec<Record>) -> Result<()> {
        if !records.iter().all(Record::is_record) {
            self.unreadable_lines.push(self.line);
            return Ok(());
        }
        for record in records {
            match record.own_version() {
                Some(found) if found > VERSION => return Err(Problem::too_new("record format", found, VERSION)),
                _ => (self.take)(record),
            }
        }
        Ok(())
    }
}

/// The records in the value that `text` opens with, and that value's length. `None` for an empty text.
fn first_value(text: &str) -> Option<serde_json::Result<(Vec<Record>, usize)>> {
    if text.starts_with('[') {
        return first_of_type(text);
    }
    Some(first_of_type(text)?.map(|(record, length)| (vec![record], length)))
}

fn first_of_type<'a, T: Deserialize<'a>>(text: &'a str) -> Option<serde_json::Result<(T, usize)>> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter();
    Some(values.next()?.map(|value| (value, values.byte_offset())))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(40))]

        /// Long reasons put the ends of windows at every kind of place.
        #[test]
        fn every_whole_record_is_found_whatever_stands_between(parts in prop::collection::vec((0..4, 0..40_000usize), 0..12)) {
            let mut text = String::new();
            for &(shape, length) in &parts {
                let record = serde_json::json!({ "checks": [{ "reason": "x".repeat(length) }] });
                text += &match shape {
                    0 => format!("{record}\n"),
                    1 => format!("{record:#}\r\n"),
                    2 => format!("[\n{record}\n]\n"),
                    _ => "{\"checks\":[{\"rea\n".to_owned(),
                };
            }
            let mut lengths = Vec::new();
            let warning = read(text.as_bytes(), &mut |record| lengths.extend(record.checks()[0].reason.as_ref().map(String::len))).unwrap();
            let whole: Vec<usize> = parts.iter().filter(|(shape, _)| *shape < 3).map(|(_, length)| *length).collect();
            prop_assert_eq!(warning.is_some(), whole.len() < parts.len());
            prop_assert_eq!(lengths, whole);
        }
    }
}

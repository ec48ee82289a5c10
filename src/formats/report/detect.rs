//! Tells a report's format from its opening. A new format is its reader's file and one row here.

use super::document::Document;
use super::json::{self, JsonReader};
use super::problems::RERUN;
use super::quirks::AllQuirks;
use super::stream::TextStream;
use super::{jest, junit, lines, sarif, unread};
use crate::model::{Draft, ReportKind};
use crate::{Problem, Result};

pub(super) struct Format {
    pub name: &'static str,
    /// Whether a text that opens so is of this format.
    opens: fn(&str) -> bool,
    pub read: fn(&mut TextStream<'_>, &mut Draft, &AllQuirks) -> Result<Document>,
}

/// The first row that fits applies. JSON comes last, since a log may stand before it.
static FORMATS: [Format; 3] = [
    Format { name: "test results of another format", opens: unread::opens, read: unread::name },
    Format { name: "XML", opens: |text| text.starts_with('<'), read: junit::read },
    Format { name: "JSON", opens: |_| true, read: read_json },
];

/// Any text is a list of lines, so this format applies only where it is asked for.
static LINES: Format = Format { name: "plain lines", opens: |_| true, read: lines::read };

/// The keys of a JSON report come in any order, so each of these sees them all, and the first that knows them wins.
fn json_readers(quirks: &AllQuirks) -> Vec<Box<dyn JsonReader + '_>> {
    vec![Box::new(jest::Reader::new(quirks)), Box::new(sarif::Reader::default())]
}

fn read_json(stream: &mut TextStream<'_>, draft: &mut Draft, quirks: &AllQuirks) -> Result<Document> {
    json::read(stream, draft, || json_readers(quirks))
}

pub(super) fn format_of(stream: &mut TextStream<'_>, kind: Option<ReportKind>) -> Result<&'static Format> {
    if kind == Some(ReportKind::Lines) {
        return Ok(&LINES);
    }
    if stream.peek_past_space()?.is_none() {
        return Err(Problem::new("the report is empty", RERUN));
    }
    Ok(FORMATS.iter().find(|format| (format.opens)(stream.window())).unwrap_or(&LINES))
}

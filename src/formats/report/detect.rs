//! Tells a report's format from its opening. A new format is its reader's file and one row here.

use super::document::Document;
use super::json::{self, JsonReader};
use super::problems::RERUN;
use super::quirks::AllQuirks;
use super::stream::TextStream;
use super::{cargo, ctrf, go, jest, junit, lines, nunit, sarif, tap, trx, unread, xunit};
use crate::model::{Draft, ReportKind};
use crate::{Problem, Result};

/// How much of a text is searched for a report that stands after a log, such as a compiler's warnings.
pub(crate) const OPENING_BYTES: usize = 256 << 10;

type Reader = fn(&mut TextStream<'_>, &mut Draft, &AllQuirks) -> Result<Document>;

pub(super) struct Format {
    pub name: &'static str,
    /// The kind of its reports, unless its reader finds that out.
    pub kind: Option<ReportKind>,
    /// Whether a text that opens so is of this format.
    opens: fn(&str) -> bool,
    pub read: Reader,
}

impl Format {
    const fn of_tests(name: &'static str, opens: fn(&str) -> bool, read: Reader) -> Self {
        Self { name, kind: Some(ReportKind::Tests), opens, read }
    }
}

/// A runner that writes one of these often writes JUnit XML of the same tests beside it.
static NATIVE_FORMATS: [Format; 7] = [
    Format::of_tests("TRX", trx::opens, trx::read),
    Format::of_tests("NUnit 3 XML", nunit::opens, nunit::read),
    Format::of_tests("xUnit.net XML", xunit::opens, xunit::read),
    Format::of_tests("the events of `go test -json`", go::opens, go::read),
    Format { name: "CTRF", kind: None, opens: ctrf::opens, read: read_json },
    Format::of_tests("TAP", tap::opens, tap::read),
    Format::of_tests("the output of `cargo test`", cargo::opens, cargo::read),
];

/// These are tried after those.
static COMMON_FORMATS: [Format; 2] = [
    Format::of_tests("test results of another format", unread::opens, unread::name),
    Format::of_tests("XML", |text| text.starts_with('<'), junit::read),
];

/// What is left, since a log may stand before it.
static JSON: Format = Format { name: "JSON", kind: None, opens: |_| true, read: read_json };

/// Any text is a list of lines, so this format applies only where it is asked for.
static LINES: Format = Format { name: "plain lines", kind: None, opens: |_| true, read: lines::read };

/// The keys of a JSON report come in any order, so each of these sees them all, and the first that knows them wins.
fn json_readers(quirks: &AllQuirks) -> Vec<Box<dyn JsonReader + '_>> {
    vec![Box::new(jest::Reader::new(quirks)), Box::new(ctrf::Reader::new(quirks)), Box::new(sarif::Reader::default())]
}

fn read_json(stream: &mut TextStream<'_>, draft: &mut Draft, quirks: &AllQuirks) -> Result<Document> {
    json::read(stream, draft, || json_readers(quirks))
}

/// Whether a text opens as a report in a runner's own format: neither JUnit XML nor Jest's JSON.
pub(crate) fn is_native(opening: &str) -> bool {
    NATIVE_FORMATS.iter().any(|format| (format.opens)(opening.trim_start()))
}

pub(super) fn format_of(stream: &mut TextStream<'_>, kind: Option<ReportKind>) -> Result<&'static Format> {
    if kind == Some(ReportKind::Lines) {
        return Ok(&LINES);
    }
    let first = stream.peek_past_space()?.ok_or_else(|| Problem::new("the report is empty", RERUN))?;
    if !matches!(first, b'<' | b'{') {
        while stream.window().len() < OPENING_BYTES && stream.widen()? {}
    }
    let mut formats = NATIVE_FORMATS.iter().chain(&COMMON_FORMATS);
    Ok(formats.find(|format| (format.opens)(stream.window())).unwrap_or(&JSON))
}

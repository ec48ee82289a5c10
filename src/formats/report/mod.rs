//! Reads reports into a [`Draft`]: Jest JSON, JUnit XML, SARIF and plain lines.
//!
//! [`read`] tells the format from the content and streams it. A report that cannot be read to its
//! end adds nothing to the draft.

mod jest;
mod jest_bulk;
mod json;
mod json_string;
mod junit;
mod lint;
mod location;
mod sarif;
mod stream;

use std::io::Read;

pub use stream::MAX_REPORT_BYTES;
pub(crate) use stream::too_large;

use crate::model::{Draft, ReportKind};
use crate::{Problem, Result};
use stream::TextStream;

/// What a well-formed document turned out to be.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Document {
    /// A report, now in the draft.
    Report,
    /// Something else, as described.
    Other(String),
}

/// Adds the report in `input` to `draft`. Problems and doubts about it open with `name`.
///
/// # Errors
/// When the input is empty, cut off, malformed or past a limit.
pub fn read(name: &str, input: impl Read + Send, draft: &mut Draft) -> Result<Document> {
    let (mark, doubts) = (draft.mark(), draft.doubts.len());
    let result = std::thread::scope(|scope| read_any(&mut TextStream::new(input, scope), draft));
    if result != Ok(Document::Report) {
        draft.roll_back(mark);
    }
    for doubt in &mut draft.doubts[doubts..] {
        *doubt = doubt.clone().at(name);
    }
    result.map_err(|problem| problem.at(name))
}

fn read_any(stream: &mut TextStream<'_>, draft: &mut Draft) -> Result<Document> {
    if draft.kind == Some(ReportKind::Lines) {
        return lint::read_lines(stream, draft).map(|()| Document::Report);
    }
    match stream.peek_past_space()? {
        None => Err(Problem::new("the report is empty", RERUN)),
        Some(b'<') => junit::read(stream, draft),
        Some(_) => json::read(stream, draft),
    }
}

const RERUN: &str = "The runner probably crashed or was stopped. Read its output, and run it again.";

fn cut_off() -> Problem {
    Problem::new("the report is cut off", RERUN)
}

/// Fixes the draft's kind, or describes a report of another kind.
fn claim(draft: &mut Draft, kind: ReportKind) -> Document {
    match (*draft.kind.get_or_insert(kind) == kind, kind) {
        (true, _) => Document::Report,
        (false, ReportKind::Tests) => Document::Other("test results, where a linter's were expected".into()),
        (false, _) => Document::Other("SARIF, where test results were expected".into()),
    }
}

#[cfg(test)]
mod tests;

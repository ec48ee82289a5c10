//! Reads reports into a [`Draft`]: JUnit XML, Jest JSON, SARIF and plain lines.
//!
//! [`read`] has `detect` tell the format from the report's opening, and streams it through that format's reader. A
//! report that cannot be read to its end adds nothing to the draft. What is particular to one runner comes in through
//! [`Quirks`].

mod detect;
mod document;
mod elements;
mod jest;
mod json;
mod junit;
mod lines;
mod location;
mod problems;
mod quirks;
mod sarif;
mod source;
mod stream;
mod unread;

use std::io::Read;

pub use document::Document;
pub(crate) use elements::{Case, Suite};
pub use problems::MAX_REPORT_BYTES;
pub(crate) use problems::too_large;
pub(crate) use quirks::{AllQuirks, Comment, Naming, Quirks, SuiteError};
pub(crate) use unread::listing;

use crate::Result;
use crate::model::Draft;
use stream::TextStream;

/// Adds the report in `input` to `draft`. Problems and doubts about it open with `name`.
pub(crate) fn read(name: &str, input: impl Read + Send, draft: &mut Draft, quirks: &AllQuirks) -> Result<Document> {
    let mark = draft.mark();
    let earlier_doubts = draft.doubts.len();
    draft.open_report(name);
    let result = std::thread::scope(|scope| {
        let mut stream = TextStream::open(input, scope)?;
        let format = detect::format_of(&mut stream, draft.kind)?;
        tracing::debug!("{name} is read as {}", format.name);
        (format.read)(&mut stream, draft, quirks)
    });
    if result != Ok(Document::Report) {
        draft.roll_back(mark);
    }
    for doubt in &mut draft.doubts[earlier_doubts..] {
        *doubt = doubt.clone().at(name);
    }
    result.map_err(|problem| problem.at(name))
}

#[cfg(test)]
mod tests;

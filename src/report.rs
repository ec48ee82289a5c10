//! Reads a report, of any format that knownfail knows, into a [`Draft`].

use std::io::Read;

pub use crate::formats::report::{Document, MAX_REPORT_BYTES};
use crate::model::Draft;
use crate::{Result, formats, runners};

/// Adds the report in `input` to `draft`. Problems and doubts about it open with `name`.
///
/// # Errors
/// When the input is empty, cut off, malformed or past a limit.
pub fn read(name: &str, input: impl Read + Send, draft: &mut Draft) -> Result<Document> {
    formats::report::read(name, input, draft, runners::quirks())
}

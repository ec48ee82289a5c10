//! Reads a report, of any format that knownfail knows, into a [`Draft`](crate::model::Draft).

pub use crate::formats::report::{Document, MAX_REPORT_BYTES, read};

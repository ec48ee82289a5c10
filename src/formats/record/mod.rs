//! The record of one `gate` or `check` call: one line of JSON, which `stats` and `score` read.

mod digests;
mod reader;
mod stored;
mod written;

pub use digests::Digests;
pub use reader::read;
pub use stored::{Check, Record, day_of};
pub use written::NewRecord;

/// The file beside its config to which `gate` appends.
pub const FILE_NAME: &str = "records.jsonl";

//! Bytes to values, and back. Nothing here opens a file.

pub mod config;
pub mod ledger;
pub mod record;
pub mod report;

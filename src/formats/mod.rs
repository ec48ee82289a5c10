//! Bytes to values, and back. Nothing here opens a file.

pub mod config;
pub mod ledger;
pub mod ordered;
pub mod record;
pub mod report;

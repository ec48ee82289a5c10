//! The bodies of the targets in `fuzz/`. They live here because they need more than the public API.

pub mod cause;
pub mod ledger;
pub mod protect;
pub mod reports;

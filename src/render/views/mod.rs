//! What each command shows to people.

mod findings;
mod ledger;
mod records;
mod verdict;

pub use ledger::{EditSummary, edit, list, starter, verify};
pub use records::{score, stats};
pub use verdict::verdict;

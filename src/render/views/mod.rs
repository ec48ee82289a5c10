//! What each command shows to people.

mod findings;
mod init;
mod ledger;
mod records;
mod verdict;

pub use init::{config, hook};
pub use ledger::{EditSummary, edit, list, verify};
pub use records::{score, stats};
pub use verdict::verdict;

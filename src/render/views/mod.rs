//! What each command shows to people.

mod findings;
mod init;
mod ledger;
mod score;
mod stats;
mod verdict;

pub use init::{config, hook};
pub use ledger::{EditSummary, edit, list, verify};
pub use score::score;
pub use stats::stats;
pub use verdict::verdict;

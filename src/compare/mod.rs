//! The one comparison that serves every command. It touches no file, process or clock.
//!
//! `expected` merges the ledger and the base into one list. `matching` links that list with the
//! run by name, `rows` follows table rows that shifted, and `pairing` follows renames. `findings`
//! says what each link means. [`judge`] adds the checks on the evidence and gives the verdict;
//! `upkeep` and `loosening` use the same links to change and to audit a ledger.

mod approval;
mod expected;
mod findings;
mod judge;
mod loosening;
mod matching;
mod pairing;
mod rows;
mod select;
mod similar;
mod soundness;
pub mod upkeep;

pub(crate) use approval::waive_as;
pub use approval::{offer_approval, settle_approval};
pub use judge::{Evidence, diff, judge};
pub use loosening::loosening;
pub use select::Selector;
pub(crate) use soundness::FIRST_ABNORMAL_EXIT;
pub use soundness::doubts;

#[cfg(test)]
mod tests;

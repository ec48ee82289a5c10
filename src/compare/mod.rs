//! The one comparison that serves every command. It touches no file, process or clock.
//!
//! `expected` merges the ledger and the base into one list. `matching` links that list with the
//! run by name, `rows` follows table rows that shifted, and `pairing` follows renames. `findings`
//! says what each link means. [`judge`] adds the checks on the evidence and gives the verdict;
//! `upkeep` and `loosening` use the same links to change and to audit a ledger.

mod expected;
mod findings;
mod judge;
mod likeness;
mod loosening;
mod matching;
mod pairing;
mod rows;
mod select;
mod similar;
mod soundness;
pub(crate) mod upkeep;

pub use judge::diff;
pub(crate) use judge::{Evidence, judge};
pub(crate) use likeness::{Likeness, likeness};
pub(crate) use loosening::loosening;
pub(crate) use select::Selector;
pub(crate) use soundness::FIRST_ABNORMAL_EXIT;
#[cfg(test)]
pub(crate) use soundness::doubts;
pub(crate) use soundness::unfit_as_base;

#[cfg(test)]
mod tests;

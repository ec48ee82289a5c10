//! The one comparison that serves every command. It touches no file, process or clock.
//!
//! `expected` merges the ledger and the base into one list, and `matching` links that list with the run: by name
//! (`namesakes`, `rows`), then by what is steady in a name (`aliases`), and last as renames (`pairing`, `violations`).
//! `findings` says what each link means, with `acceptance` for the causes. `judge` adds the checks on the evidence
//! and gives the verdict; `upkeep` and `loosening` use the same links to change and to audit a ledger.

mod acceptance;
mod aliases;
mod carrying;
mod comparison;
mod consequences;
mod expected;
mod findings;
mod judge;
mod link;
mod loosening;
mod matching;
mod namesakes;
mod pairing;
mod rows;
mod select;
mod similar;
mod soundness;
pub(crate) mod upkeep;
mod violations;
mod warnings;

pub(crate) use acceptance::likeness;
pub use judge::diff;
pub(crate) use judge::{Evidence, judge};
pub(crate) use loosening::loosening;
pub(crate) use select::Selector;
pub(crate) use soundness::{FIRST_ABNORMAL_EXIT, unfit_as_base};

pub(crate) use crate::cause::v2::Likeness;

#[cfg(test)]
mod tests;

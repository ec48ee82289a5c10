//! The ledger (which tests may fail, how and why) and the roster (which tests ran on the base).
//!
//! `entry` and `contents` are the values. `format` and `roster` turn them into text and back, and `import` reads a
//! team's plain list.

mod contents;
mod damage;
mod entry;
mod expectations;
mod format;
mod import;
mod roster;
mod roster_lines;

pub use contents::{Ledger, RosterUse};
pub use entry::{Entry, Rules, Terms};
pub use expectations::Expectations;
pub(crate) use format::{is_ledger, kind_of};
pub(crate) use import::listed_lines;
pub use import::parse_list;
pub use roster::Roster;

#[cfg(test)]
mod tests;

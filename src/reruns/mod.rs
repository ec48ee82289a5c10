//! Settles doubts by running tests again. The running itself is behind [`Experiments`].
//!
//! `doubt` picks the findings that a rerun could change. `failures` asks whether a failure is an old flake,
//! by the statistics in `rates`, and `values` whether the change moved a value. [`settle`] does all of it,
//! and rewrites the findings.

mod doubt;
mod experiments;
mod failures;
mod rates;
mod settle;
mod values;

pub use experiments::{Experiments, Rerun, Scope, Side};
pub use settle::{BaseFailures, Case, Lessons, settle};

#[cfg(test)]
mod tests;

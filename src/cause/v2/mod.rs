//! Version 2 of the rules: a cause is the whole text of an error, without its stack trace.
//!
//! `excerpt` picks the lines, leaving out what `frames` knows as a trace. `mask` hides what varies in them, and sets
//! the plain values aside. `fault` bounds the result, `likeness` compares two, and `learning` widens one by reruns.

mod excerpt;
mod fault;
mod frames;
mod learning;
mod likeness;
mod mask;
mod signature;
mod tokens;

pub(crate) use excerpt::excerpt;
pub(crate) use fault::{Fault, faults, masked_lines};
pub(crate) use frames::is_location;
pub(crate) use learning::{has_learnt, widen};
pub(crate) use likeness::{Likeness, covers, fingerprint, likeness};
pub(crate) use signature::Signature;
pub(crate) use tokens::MORE_LINES;

#[cfg(test)]
mod tests;

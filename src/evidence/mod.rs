//! Gathers what a verdict rests on.

pub mod protected;
pub mod source;

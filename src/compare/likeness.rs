//! How alike two results of one test are, in two runs.

use crate::cause;
use crate::model::Test;

/// From the least alike to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    /// One of them did not fail, or they failed in different ways.
    OtherCause,
    /// They failed in one way, with different values.
    OtherValues,
    Same,
}

pub fn likeness(was: &Test<'_>, now: &Test<'_>) -> Likeness {
    let (before, after) = (was.faults(), now.faults());
    let pairs = || before.iter().zip(after);
    let both_failed = was.outcome.failed() && now.outcome.failed();
    if !both_failed || before.len() != after.len() || pairs().any(|(a, b)| !cause::same(&a.cause, &b.cause)) {
        Likeness::OtherCause
    } else if pairs().any(|(a, b)| a.observed != b.observed) {
        Likeness::OtherValues
    } else {
        Likeness::Same
    }
}

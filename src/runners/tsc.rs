//! The TypeScript compiler, as a linter that prints plain lines.

use super::runner::{FailingExits, Runner};
use crate::formats::report::Quirks;

pub(super) struct Tsc;

impl Runner for Tsc {
    /// The code depends on whether it wrote its output in spite of the errors.
    fn failing_exits(&self) -> FailingExits {
        FailingExits::Only(&[1, 2])
    }
}

impl Quirks for Tsc {
    fn name(&self) -> &'static str {
        "tsc"
    }

    fn wrote_violation(&self, message: &str) -> bool {
        message.starts_with("error TS")
    }
}

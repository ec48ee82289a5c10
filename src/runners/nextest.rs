//! cargo-nextest.

use super::runner::{Complaint, FailingExits, Runner};
use crate::formats::report::{Quirks, Suite};

pub(super) struct Nextest;

impl Runner for Nextest {
    fn failing_exits(&self) -> FailingExits {
        FailingExits::Only(&[100])
    }

    /// Tests that fail-fast cut off are absent from the report, new ones too.
    fn complaint(&self, line: &str) -> Option<Complaint> {
        Complaint::unreported_if(line.starts_with("warning: ") && line.contains(" not run due to "))
    }
}

impl Quirks for Nextest {
    fn name(&self) -> &'static str {
        "cargo-nextest"
    }

    fn wrote_suite(&self, suite: &Suite, is_root: bool) -> bool {
        is_root && suite.name == "nextest-run"
    }
}

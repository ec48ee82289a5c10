//! RSpec with rspec_junit_formatter.

use super::runner::{Complaint, FailingExits, Runner};
use crate::formats::report::{Quirks, Suite};

pub(super) struct RSpec;

impl Runner for RSpec {
    fn failing_exits(&self) -> FailingExits {
        FailingExits::Only(&[1])
    }

    fn complaint(&self, line: &str) -> Option<Complaint> {
        let is_outside_examples = line.starts_with("An error occurred in a") && line.ends_with(" hook.");
        let is_low_coverage = line.contains(" coverage (") && line.contains(") is below the expected minimum");
        Complaint::unreported_if(is_outside_examples || is_low_coverage)
    }
}

impl Quirks for RSpec {
    fn name(&self) -> &'static str {
        "RSpec"
    }

    fn wrote_suite(&self, suite: &Suite, is_root: bool) -> bool {
        is_root && suite.name == "rspec"
    }
}

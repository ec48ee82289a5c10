//! CTest.

use super::runner::Runner;
use crate::formats::report::Quirks;

pub(super) struct CTest;

impl Runner for CTest {}

impl Quirks for CTest {
    fn name(&self) -> &'static str {
        "CTest"
    }

    /// CTest itself counts these as failed.
    fn is_failure_written_as_skip(&self, summary: &str) -> bool {
        matches!(summary, "Unable to find executable" | "Required Files Missing" | "Fixture dependency failed")
    }
}

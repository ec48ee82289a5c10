//! GoogleTest.

use super::runner::{Complaint, FailingExits, Runner};
use crate::formats::report::{Quirks, Suite, SuiteError};

pub(super) struct GoogleTest;

impl Runner for GoogleTest {
    fn failing_exits(&self) -> FailingExits {
        FailingExits::Only(&[1])
    }

    fn complaint(&self, line: &str) -> Option<Complaint> {
        let is_hook = line.starts_with("[  FAILED  ] ") && line.ends_with(": SetUpTestSuite or TearDownTestSuite");
        if is_hook { Some(Complaint::PerhapsReported) } else { None }
    }
}

impl Quirks for GoogleTest {
    fn name(&self) -> &'static str {
        "GoogleTest"
    }

    fn wrote_suite(&self, suite: &Suite, is_root: bool) -> bool {
        is_root && suite.name == "AllTests"
    }

    fn suite_error<'a>(&self, _: &'a str, _: &str, group: Option<&'a str>) -> Option<SuiteError<'a>> {
        if group == Some("NonTestSuiteFailure") { Some(SuiteError::Run) } else { None }
    }
}

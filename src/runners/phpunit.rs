//! PHPUnit.

use super::runner::{FailingExits, Runner, is_hook};
use crate::formats::report::{Case, Quirks, Suite, SuiteError};

pub(super) struct PhpUnit;

impl Runner for PhpUnit {
    /// 1 is for failed assertions, and 2 for errors.
    fn failing_exits(&self) -> FailingExits {
        FailingExits::Only(&[1, 2])
    }
}

impl Quirks for PhpUnit {
    fn name(&self) -> &'static str {
        "PHPUnit"
    }

    fn wrote_case(&self, case: &Case, _: &Suite) -> bool {
        case.file.ends_with(".php") && case.marks.assertions.is_some()
    }

    fn suite_error<'a>(&self, name: &'a str, class: &str, group: Option<&'a str>) -> Option<SuiteError<'a>> {
        // A data provider that throws is named only by the enclosing suite.
        if class.is_empty() && matches!(name, "Error" | "Warning") {
            return group.map(SuiteError::Hook);
        }
        if is_hook(name, &["setUpBeforeClass", "tearDownAfterClass"]) { Some(SuiteError::Hook(name)) } else { None }
    }
}

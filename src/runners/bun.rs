//! `bun test`.

use super::runner::{FailingExits, Runner, is_hook};
use crate::formats::report::{Naming, Quirks, Suite, SuiteError};

pub(super) struct Bun;

impl Runner for Bun {
    fn failing_exits(&self) -> FailingExits {
        FailingExits::Only(&[1])
    }
}

impl Quirks for Bun {
    fn name(&self) -> &'static str {
        "bun"
    }

    fn wrote_suite(&self, suite: &Suite, is_root: bool) -> bool {
        is_root && suite.name == "bun test"
    }

    fn naming(&self) -> Naming {
        Naming::NESTED
    }

    fn suite_error<'a>(&self, name: &'a str, _: &str, _: Option<&'a str>) -> Option<SuiteError<'a>> {
        if is_hook(name, &["(unnamed)", "(unhandled error)"]) { Some(SuiteError::Hook(name)) } else { None }
    }
}

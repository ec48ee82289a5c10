//! Mocha with mocha-junit-reporter. It exits with the number of failures, as an unknown runner may.

use super::runner::Runner;
use crate::formats::report::{Quirks, Suite, SuiteError};

pub(super) struct Mocha;

impl Runner for Mocha {}

impl Quirks for Mocha {
    fn name(&self) -> &'static str {
        "Mocha"
    }

    fn wrote_suite(&self, suite: &Suite, is_root: bool) -> bool {
        is_root && suite.name == "Mocha Tests"
    }

    /// The name goes on with the test that the hook ran for, which changes as tests are added.
    fn suite_error<'a>(&self, name: &'a str, _: &str, _: Option<&'a str>) -> Option<SuiteError<'a>> {
        let end = ["all\" hook", "each\" hook"].iter().find_map(|mark| Some(name.find(mark)? + mark.len()))?;
        Some(SuiteError::Hook(&name[..end]))
    }
}

//! Python's unittest, through unittest-xml-reporting or nose2.

use super::runner::{Runner, is_hook};
use crate::formats::report::{Quirks, SuiteError};

const HOOKS: [&str; 4] = ["setUpClass", "tearDownClass", "setUpModule", "tearDownModule"];

pub(super) struct Unittest;

impl Runner for Unittest {}

impl Quirks for Unittest {
    fn name(&self) -> &'static str {
        "unittest"
    }

    fn suite_error<'a>(&self, name: &'a str, class: &str, _: Option<&'a str>) -> Option<SuiteError<'a>> {
        if class == "unittest.loader._FailedTest" {
            return Some(SuiteError::Module);
        }
        if is_hook(name, &HOOKS) { Some(SuiteError::Hook(name)) } else { None }
    }
}

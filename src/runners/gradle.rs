//! Gradle.

use super::runner::{Complaint, FailingExits, Runner, is_hook};
use crate::formats::report::{Case, Quirks, Suite, SuiteError};
use crate::model::Repeats;

pub(super) struct Gradle;

impl Runner for Gradle {
    fn failing_exits(&self) -> FailingExits {
        FailingExits::Only(&[1])
    }

    /// A module that does not compile writes no report.
    fn complaint(&self, line: &str) -> Option<Complaint> {
        let task = line.strip_prefix("Execution failed for task '")?.split('\'').next()?.rsplit(':').next()?;
        let runs_tests = task == "test" || task.ends_with("Test") || task.ends_with("Tests");
        Complaint::unreported_if(!runs_tests)
    }
}

impl Quirks for Gradle {
    fn name(&self) -> &'static str {
        "Gradle"
    }

    /// It writes one file for each class, and names the machine in it.
    fn wrote_case(&self, case: &Case, suite: &Suite) -> bool {
        suite.host.is_some() && suite.name == case.class && case.name.ends_with(')')
    }

    /// Its retry plug-in writes each attempt as a case, unless `mergeReruns` is on.
    fn repeats(&self) -> Repeats {
        Repeats::RerunsOfMethods
    }

    fn suite_error<'a>(&self, name: &'a str, _: &str, _: Option<&'a str>) -> Option<SuiteError<'a>> {
        is_hook(name, &["initializationError", "executionError", "classMethod"]).then_some(SuiteError::Hook(name))
    }
}

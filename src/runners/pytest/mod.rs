//! pytest.

mod errors;
mod launch;
mod progress;

use super::launch::launcher::Launcher;
use super::runner::{Complaint, FailingExits, Runner};
use crate::cause::{Excerpt, Message, Repetition};
use crate::formats::report::{Case, Naming, Quirks, Suite};
use crate::model::Repeats;

pub(super) struct Pytest;

impl Runner for Pytest {
    fn launcher(&self) -> Option<&'static Launcher> {
        Some(&launch::LAUNCHER)
    }

    fn failing_exits(&self) -> FailingExits {
        FailingExits::Only(&[1])
    }

    /// It was interrupted, failed itself, was misused, or found no tests.
    fn abnormal_exits(&self) -> &'static [i32] {
        &[2, 3, 4, 5]
    }

    fn complaint(&self, line: &str) -> Option<Complaint> {
        let is_low_coverage =
            line.starts_with("FAIL Required test coverage of ") || line.starts_with("Coverage failure: ");
        let is_stopped =
            line.starts_with("!!!") && (line.contains("KeyboardInterrupt") || line.contains("outcomes.Exit"));
        Complaint::unreported_if(is_low_coverage || is_stopped)
    }
}

impl Quirks for Pytest {
    fn name(&self) -> &'static str {
        errors::NAME
    }

    fn wrote_suite(&self, suite: &Suite, _: bool) -> bool {
        matches!(suite.name.as_str(), "pytest" | "pytest tests")
    }

    /// It names the file only with `junit_family=xunit1`, which must not rename every test.
    fn naming(&self) -> Naming {
        Naming { uses_file: false, ..Naming::FLAT }
    }

    /// Every test has its own name. pytest-rerunfailures writes each failed attempt as a plain pass.
    fn repeats(&self) -> Repeats {
        Repeats::UnmarkedAttempts
    }

    fn marks_interruption(&self, case: &Case) -> bool {
        case.name.is_empty() && case.class.is_empty() && !case.failed()
    }

    fn is_module(&self, case: &Case) -> bool {
        case.class.trim().is_empty() && (case.failed() || case.marks.skipped)
    }

    fn remedy_for_early_stop(&self, output: &str) -> Option<&'static str> {
        // Further up, a failing test may quote a run of its own.
        let mut last_lines = output.lines().rev().take(30);
        if last_lines.any(|line| line.contains("!!! stopping after ")) {
            Some("Run pytest without -x and --maxfail, or add --maxfail=0.")
        } else {
            None
        }
    }

    /// With xdist, every worker loads every module.
    fn mend(&self, message: &mut Message, _: &Suite) {
        if message.summary == errors::LOAD_ERROR {
            message.repetition = Repetition::OtherWorker;
        }
    }

    fn excerpts(&self, message: &Message) -> Option<Vec<Excerpt>> {
        errors::excerpt(message).map(|error| vec![error])
    }

    fn progress(&self, message: &Message) -> Option<u32> {
        progress::statements_passed(&message.body)
    }
}

//! Vitest.

use foldhash::HashSet;

use super::runner::{Complaint, FailingExits, Runner};
use crate::Result;
use crate::formats::report::{Naming, Quirks, Suite, SuiteError};
use crate::model::{Draft, Outcome};

/// Deeper `describe` blocks are not searched for hooks, which keeps a name full of separators cheap.
const MAX_GROUP_DEPTH: usize = 32;

pub(super) struct Vitest;

impl Runner for Vitest {
    fn failing_exits(&self) -> FailingExits {
        FailingExits::Only(&[1])
    }

    fn complaint(&self, line: &str) -> Option<Complaint> {
        // Its JSON report leaves these out, and its JUnit report does not.
        let is_unhandled = line.starts_with("Vitest caught ") && line.contains(" unhandled error");
        if is_unhandled || (line.starts_with('⎯') && line.contains(" Failed Suites ")) {
            return Some(Complaint::PerhapsReported);
        }
        // nyc and c8 use the same words.
        Complaint::unreported_if(line.starts_with("ERROR: Coverage for ") || line.starts_with("ERROR: Uncovered "))
    }
}

impl Quirks for Vitest {
    fn name(&self) -> &'static str {
        "Vitest"
    }

    fn wrote_suite(&self, suite: &Suite, is_root: bool) -> bool {
        is_root && suite.name == "vitest tests"
    }

    fn naming(&self) -> Naming {
        Naming::FLAT
    }

    fn correct(&self, suite: &Suite, _: u32, draft: &mut Draft) -> Result<()> {
        // `--bail` writes the tests that never ran as passes that took no time at all.
        if suite.has_precise_times {
            for test in draft.len() - suite.instant_passes..draft.len() {
                draft.correct(test, Outcome::Skipped);
            }
        }
        if suite.shown_failures > 0 {
            for test in failed_hooks(suite, draft) {
                draft.correct(test, Outcome::Broken);
            }
        }
        Ok(())
    }

    fn suite_error<'a>(&self, _: &'a str, _: &str, group: Option<&'a str>) -> Option<SuiteError<'a>> {
        (group == Some("vitest unhandled errors")).then_some(SuiteError::Run)
    }
}

/// A hook's failure is a case that is named after its `describe` block.
fn failed_hooks(suite: &Suite, draft: &Draft) -> Vec<usize> {
    let tests = suite.first_test..draft.len();
    let mut groups = HashSet::default();
    for name in tests.clone().map(|test| draft.name(test)) {
        groups.extend(name.match_indices(" > ").take(MAX_GROUP_DEPTH).map(|(end, _)| &name[..end]));
    }
    tests.filter(|&test| draft.outcome(test).failed() && groups.contains(draft.name(test))).collect()
}

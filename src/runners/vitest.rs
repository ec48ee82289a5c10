//! Vitest.

use super::launch::javascript::Dropped::{Flag, Valued};
use super::launch::javascript::{self, Dropped};
use super::launch::launcher::{Addition, Launcher, Wanted, any_of, pattern};
use super::launch::package::{Package, Recipe};
use super::launch::shell::SimpleCommand;
use super::launch::test_script::{Call, TestScript};
use foldhash::HashSet;

use super::runner::{Complaint, FailingExits, Runner};
use crate::Result;
use crate::formats::report::{Naming, Quirks, Suite, SuiteError};
use crate::model::{Draft, Outcome};

/// Deeper `describe` blocks are not searched for hooks, which keeps a name full of separators cheap.
const MAX_GROUP_DEPTH: usize = 32;

pub(super) struct Vitest;

impl Runner for Vitest {
    fn launcher(&self) -> Option<&'static Launcher> {
        Some(&LAUNCHER)
    }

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
        if group == Some("vitest unhandled errors") { Some(SuiteError::Run) } else { None }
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

static LAUNCHER: Launcher = Launcher {
    id: "vitest",
    markers: javascript::MARKERS,
    recipes,
    is_started_by,
    select_tests,
    select_files: Some(select_files),
};

const DROPPED_FLAGS: [Dropped; 9] = [
    Flag("run"),
    Flag("dev"),
    Flag("watch"),
    Flag("--run"),
    Flag("--watch"),
    Flag("--ui"),
    Valued("--bail"),
    Valued("--reporter"),
    Valued("--outputFile"),
];

fn is_started_by(command: &SimpleCommand) -> bool {
    command.starts("vitest")
}

fn recipes(package: &Package<'_>) -> Vec<Recipe> {
    let call = Call {
        is_runner: is_started_by,
        program: "vitest",
        ours: "run --reporter=junit --outputFile={report}",
        dropped: &DROPPED_FLAGS,
    };
    TestScript::of(package).recipes_or_default(&call)
}

/// Its JUnit report joins titles with ` > `, and its filter with a space or with that, by version.
fn select_tests(wanted: &Wanted<'_>) -> Option<Addition> {
    let names = wanted.names().into_iter().map(|name| pattern(name).replace(" > ", " ").replace(' ', "( > | )"));
    let mut addition = select_files(&wanted.files());
    addition.words.push(format!(r"--testNamePattern={}\s*$", any_of(names)));
    Some(addition)
}

fn select_files(files: &[&str]) -> Addition {
    Addition::at_end(files.iter().copied())
}

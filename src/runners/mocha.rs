//! Mocha with mocha-junit-reporter. It exits with the number of failures, as an unknown runner may.

use super::launch::javascript::Dropped::{Flag, Valued};
use super::launch::javascript::{self, Dropped, NodePackage};
use super::launch::launcher::{Addition, Launcher, Wanted, any_of, pattern};
use super::launch::package::{Package, Recipe};
use super::launch::shell::SimpleCommand;
use super::launch::test_script::{Call, TestScript};
use super::runner::Runner;
use crate::formats::report::{Quirks, Suite, SuiteError};

pub(super) struct Mocha;

impl Runner for Mocha {
    fn launcher(&self) -> Option<&'static Launcher> {
        Some(&LAUNCHER)
    }
}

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

static LAUNCHER: Launcher =
    Launcher { id: "mocha", markers: javascript::MARKERS, recipes, is_started_by, select_tests, select_files: None };

const DROPPED_FLAGS: [Dropped; 6] =
    [Flag("--watch"), Flag("--bail"), Flag("-b"), Valued("--reporter"), Valued("-R"), Valued("--reporter-options")];

fn is_started_by(command: &SimpleCommand) -> bool {
    command.starts("mocha")
}

fn recipes(package: &Package<'_>) -> Vec<Recipe> {
    let ours = if NodePackage::new(package).depends_on("mocha-junit-reporter") {
        "--reporter mocha-junit-reporter --reporter-options mochaFile={report}"
    } else {
        "--reporter xunit --reporter-options output={report}"
    };
    let call = Call { is_runner: is_started_by, program: "mocha", ours, dropped: &DROPPED_FLAGS };
    TestScript::of(package).recipes_or_default(&call)
}

/// By reporter, a name is the full title or only its end.
fn select_tests(wanted: &Wanted<'_>) -> Option<Addition> {
    let titles = wanted.names().into_iter().map(|name| pattern(name.rsplit(" > ").next().unwrap_or(name)));
    Some(Addition::at_end([format!(r"--grep={}\s*$", any_of(titles))]))
}

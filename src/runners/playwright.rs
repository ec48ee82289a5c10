//! Playwright Test.

use super::launch::javascript::Dropped::{Flag, Valued};
use super::launch::javascript::{self, Dropped};
use super::launch::launcher::{Addition, Launcher, Wanted, any_of, pattern};
use super::launch::package::{Package, Recipe};
use super::launch::shell::SimpleCommand;
use super::launch::test_script::{Call, TestScript};
use super::runner::{Complaint, FailingExits, Runner};
use crate::cause::v2::{excerpt, is_location};
use crate::cause::{Excerpt, Message};
use crate::formats::report::{Naming, Quirks, Suite};

pub(super) struct Playwright;

impl Runner for Playwright {
    fn launcher(&self) -> Option<&'static Launcher> {
        Some(&LAUNCHER)
    }

    fn failing_exits(&self) -> FailingExits {
        FailingExits::Only(&[1])
    }

    fn variables(&self) -> &'static [(&'static str, &'static str)] {
        &[("PLAYWRIGHT_JUNIT_INCLUDE_RETRIES", "1")]
    }

    /// Its report leaves out the error of a `globalTeardown`.
    fn complaint(&self, line: &str) -> Option<Complaint> {
        Complaint::unreported_if(line.starts_with(char::is_numeric) && line.contains(" not a part of any test"))
    }
}

impl Quirks for Playwright {
    fn name(&self) -> &'static str {
        "Playwright"
    }

    fn wrote_suite(&self, suite: &Suite, is_root: bool) -> bool {
        is_root && suite.is_list && suite.has_id && suite.name.is_empty()
    }

    /// Each test runs once for every project, which is given as the host name.
    fn naming(&self) -> Naming {
        Naming { host_is_variant: true, ..Naming::FLAT }
    }

    fn remedy_for_early_stop(&self, output: &str) -> Option<&'static str> {
        if output.contains("Testing stopped early after ") {
            Some("Run Playwright with --max-failures=0.")
        } else {
            None
        }
    }

    /// `test.fail()`.
    fn marks_expected_failure(&self, property: &str) -> bool {
        property == "fail"
    }

    /// Every error of a test stands under one heading, with its attachments and retries after them.
    fn excerpts(&self, message: &Message) -> Option<Vec<Excerpt>> {
        let (heading, rest) = message.body.trim_start().split_once('\n')?;
        if !heading.contains(" › ") || !is_location(heading.split(" › ").find(|part| !part.starts_with('['))?) {
            return None;
        }
        let ends = ["\n    Retry #", "\n    attachment #", "\n    Error Context:"];
        let end = ends.iter().filter_map(|mark| rest.find(mark)).min().unwrap_or(rest.len());
        Some(vec![excerpt(&rest[..end])])
    }
}

static LAUNCHER: Launcher = Launcher {
    id: "playwright",
    markers: javascript::MARKERS,
    recipes,
    is_started_by,
    select_tests,
    select_files: Some(select_files),
};

const DROPPED_FLAGS: [Dropped; 5] =
    [Flag("test"), Flag("--ui"), Flag("-x"), Valued("--max-failures"), Valued("--reporter")];

fn is_started_by(command: &SimpleCommand) -> bool {
    command.starts("playwright") && command.has("test")
}

fn recipes(package: &Package<'_>) -> Vec<Recipe> {
    let call = Call {
        is_runner: is_started_by,
        program: "playwright",
        ours: "test --reporter=junit",
        dropped: &DROPPED_FLAGS,
    };
    let with_report = |recipe: Recipe| {
        // The variable goes after any `cd` or `export`.
        let start = recipe.run.rfind("&& ").map_or(0, |at| at + "&& ".len());
        let (context, command) = recipe.run.split_at(start);
        Recipe { run: format!("{context}PLAYWRIGHT_JUNIT_OUTPUT_NAME={{report}} {command}"), ..recipe }
    };
    TestScript::of(package).recipes(&call).into_iter().map(with_report).collect()
}

/// The filter sees the project, the file, the titles and the tags as one text.
fn select_tests(wanted: &Wanted<'_>) -> Option<Addition> {
    let titles = wanted.names().into_iter().map(|name| pattern(name.rsplit(" › ").next().unwrap_or(name)));
    let mut addition = select_files(&wanted.files());
    addition.words.push(format!("--grep={}", any_of(titles)));
    Some(addition)
}

fn select_files(files: &[&str]) -> Addition {
    Addition::at_end(files.iter().map(|file| pattern(file) + "$"))
}

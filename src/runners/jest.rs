//! Jest, and its reporter jest-junit.

use super::launch::javascript::Dropped::{Flag, Valued};
use super::launch::javascript::{self, Dropped};
use super::launch::launcher::{Addition, Launcher, Wanted, any_of, pattern};
use super::launch::package::{Package, Recipe};
use super::launch::shell::SimpleCommand;
use super::launch::test_script::{Call, TestScript};
use super::runner::{Complaint, FailingExits, Runner};
use crate::Result;
use crate::cause::v2::excerpt;
use crate::cause::{Excerpt, Message};
use crate::formats::report::{Naming, Quirks, Suite, SuiteError};
use crate::model::{Draft, NewTest, Outcome, UNNAMED_TODO};

pub(super) struct Jest;

impl Runner for Jest {
    fn launcher(&self) -> Option<&'static Launcher> {
        Some(&LAUNCHER)
    }

    fn failing_exits(&self) -> FailingExits {
        FailingExits::Only(&[1])
    }

    fn complaint(&self, line: &str) -> Option<Complaint> {
        let text = line.strip_prefix("Jest: ")?;
        Complaint::unreported_if(text.contains("threshold") || text.starts_with("Coverage data for"))
    }
}

impl Quirks for Jest {
    fn name(&self) -> &'static str {
        "Jest"
    }

    fn excerpts(&self, message: &Message) -> Option<Vec<Excerpt>> {
        syntax_error(&message.body).or_else(|| errors_in_ctrf(message))
    }
}

/// Jest explains a syntax error at length before it names it.
fn syntax_error(body: &str) -> Option<Vec<Excerpt>> {
    if !body[..body.floor_char_boundary(200)].contains("Jest encountered an unexpected token") {
        return None;
    }
    Some(vec![excerpt(&body[body.rfind("SyntaxError")?..])])
}

/// Jest's CTRF reporter gives the text of the first error, and ends the trace with one such line for every error.
fn errors_in_ctrf(message: &Message) -> Option<Vec<Excerpt>> {
    let count = message.body.lines().rev().take_while(|line| *line == "[object Object]").count();
    if count == 0 || message.summary.is_empty() {
        return None;
    }
    let mut errors = vec![excerpt(&message.summary)];
    errors.resize(count, Excerpt::of("one more error, whose text the report lacks"));
    Some(errors)
}

pub(super) struct JestJunit;

impl Runner for JestJunit {
    fn failing_exits(&self) -> FailingExits {
        Jest.failing_exits()
    }

    fn variables(&self) -> &'static [(&'static str, &'static str)] {
        &[("JEST_JUNIT_REPORT_TEST_SUITE_ERRORS", "true")]
    }

    fn absence_hint(&self) -> Option<&'static str> {
        Some(
            "jest-junit leaves out a test file that cannot load. To see such errors, run Jest with \
             JEST_JUNIT_REPORT_TEST_SUITE_ERRORS=true, or let `knownfail check REPORT -- COMMAND` run it.",
        )
    }
}

impl Quirks for JestJunit {
    fn name(&self) -> &'static str {
        "jest-junit"
    }

    fn wrote_suite(&self, suite: &Suite, is_root: bool) -> bool {
        is_root && suite.name == "jest tests"
    }

    fn naming(&self) -> Naming {
        Naming::FLAT
    }

    /// A todo is written as a pass, and shows only in being left out of the count.
    fn correct(&self, suite: &Suite, block: u32, draft: &mut Draft) -> Result<()> {
        let listed = (suite.first_test..draft.len()).filter(|&test| draft.outcome(test) != Outcome::Broken).count();
        let name = draft.last_suite().to_owned();
        for _ in suite.claimed_tests.unwrap_or(listed)..listed {
            draft.push(NewTest::new(block, &name, UNNAMED_TODO, Outcome::Skipped))?;
        }
        Ok(())
    }

    fn suite_error<'a>(&self, name: &'a str, class: &str, _: Option<&'a str>) -> Option<SuiteError<'a>> {
        if class == "Test suite failed to run" {
            return Some(SuiteError::Module);
        }
        if name.starts_with("Test execution failure: could be caused by test hooks") {
            Some(SuiteError::Hook(name))
        } else {
            None
        }
    }

    /// jest-junit writes a hook's error as JSON.
    fn mend(&self, message: &mut Message, _: &Suite) {
        if message.body.starts_with("{\"")
            && let Ok(error) = serde_json::from_str::<serde_json::Value>(&message.body)
            && let Some(text) =
                ["stack", "message"].iter().filter_map(|key| error[key].as_str()).find(|t| !t.is_empty())
        {
            message.body = text.into();
        }
    }
}

static LAUNCHER: Launcher = Launcher {
    id: "jest",
    markers: javascript::MARKERS,
    recipes,
    is_started_by,
    select_tests,
    select_files: Some(select_files),
};

const DROPPED_FLAGS: [Dropped; 8] = [
    Flag("--watch"),
    Flag("--watchAll"),
    Flag("--bail"),
    Flag("--ci"),
    Flag("--json"),
    Flag("--onlyChanged"),
    Flag("--updateSnapshot"),
    Valued("--outputFile"),
];

fn is_started_by(command: &SimpleCommand) -> bool {
    command.starts("jest")
}

fn recipes(package: &Package<'_>) -> Vec<Recipe> {
    let call = Call {
        is_runner: is_started_by,
        program: "jest",
        ours: "--ci --json --outputFile={report}",
        dropped: &DROPPED_FLAGS,
    };
    TestScript::of(package).recipes_or_default(&call)
}

fn select_tests(wanted: &Wanted<'_>) -> Option<Addition> {
    // jest-junit trims a name that Jest matches with its spaces.
    let names = format!(r"--testNamePattern=^\s*{}\s*$", any_of(wanted.names().into_iter().map(pattern)));
    let mut addition = select_files(&wanted.files());
    addition.words.insert(0, names);
    Some(addition)
}

/// Jest takes each path as a regular expression. A part of the tests cannot meet a coverage threshold.
fn select_files(files: &[&str]) -> Addition {
    let paths = files.iter().map(|file| pattern(file).replace(r"\/", "/") + "$");
    Addition::at_end(["--coverage=false".to_owned()].into_iter().chain(paths))
}

//! The test runner of Node.js.

use super::launch::javascript::Dropped::{Flag, Valued};
use super::launch::javascript::{self, Dropped};
use super::launch::launcher::{Addition, Launcher, Place, Wanted, any_of, pattern};
use super::launch::package::{Package, Recipe};
use super::launch::shell::SimpleCommand;
use super::launch::test_script::{Call, TestScript};
use super::runner::{Complaint, FailingExits, Runner};
use crate::cause::v2::excerpt;
use crate::cause::{Excerpt, Message};
use crate::formats::report::{Case, Comment, Quirks, Suite};

pub(super) struct NodeTest;

impl Runner for NodeTest {
    fn launcher(&self) -> Option<&'static Launcher> {
        Some(&LAUNCHER)
    }

    fn failing_exits(&self) -> FailingExits {
        FailingExits::Only(&[1])
    }

    fn complaint(&self, line: &str) -> Option<Complaint> {
        Complaint::unreported_if(is_missed_threshold(line.trim_start_matches(['ℹ', '#', ' '])))
    }
}

fn is_missed_threshold(text: &str) -> bool {
    text.starts_with("Error: ") && text.contains(" coverage does not meet threshold")
}

impl Quirks for NodeTest {
    fn name(&self) -> &'static str {
        "node:test"
    }

    fn wrote_case(&self, case: &Case, suite: &Suite) -> bool {
        case.class == "test" && suite.is_list
    }

    /// Its totals, and an error that comes after its test has ended, are only comments.
    fn read_comment(&self, text: &str) -> Option<Comment> {
        let text = text.trim();
        if let Some(count) = text.strip_prefix("fail ") {
            return count.parse().ok().map(Comment::FailureCount);
        }
        if is_missed_threshold(text) {
            return Some(Comment::Error(text.into()));
        }
        let (_, account) = text.split_once("generated asynchronous activity after the test ended")?;
        let quoted = account.split_once("the error \"").and_then(|(_, rest)| rest.rsplit_once('"'));
        Some(Comment::Error(format!("after a test had ended: {}", quoted.map_or(account, |(error, _)| error))))
    }

    /// The test's own error is the `cause` of a wrapper, whose shape varies with the stack.
    fn excerpts(&self, message: &Message) -> Option<Vec<Excerpt>> {
        let wrapper = memchr::memmem::find(message.body.as_bytes(), b"code: 'ERR_TEST_FAILURE',")?;
        let wrapped = &message.body[wrapper..];
        let mut error = excerpt(wrapped.split_once("cause: ")?.1);
        // An assertion's fields repeat its message.
        let end = error.lines.iter().position(|line| line.starts_with("generatedMessage:") || line == "}");
        error.context.extend(error.lines.split_off(end.unwrap_or(error.lines.len())));
        Some(vec![error])
    }
}

static LAUNCHER: Launcher =
    Launcher { id: "node", markers: javascript::MARKERS, recipes, is_started_by, select_tests, select_files: None };

const DROPPED_FLAGS: [Dropped; 3] = [Flag("--watch"), Valued("--test-reporter"), Valued("--test-reporter-destination")];

fn is_started_by(command: &SimpleCommand) -> bool {
    (command.starts("node") || command.starts("tsx")) && command.has("--test")
}

fn recipes(package: &Package<'_>) -> Vec<Recipe> {
    // Its JUnit reporter drops the error of an `after` hook, and the cause of a load error.
    let ours = "--test-reporter=tap --test-reporter-destination={report}";
    let call = Call { is_runner: is_started_by, program: "--test", ours, dropped: &DROPPED_FLAGS };
    TestScript::of(package).recipes(&call)
}

/// The filter sees each title alone, and a subtest runs only if its parent matches too. Flags must precede files.
fn select_tests(wanted: &Wanted<'_>) -> Option<Addition> {
    let titles = wanted.tests.iter().flat_map(|(suite, name)| name.split(" > ").chain([*suite, *name]));
    // Node.js 20 escapes a quote twice in its report.
    let titles = any_of(titles.map(|title| pattern(title).replace("&quot;", "(\"|&quot;)")));
    Some(Addition { words: vec![format!(r"--test-name-pattern=^\s*{titles}\s*$")], place: Place::After("--test") })
}

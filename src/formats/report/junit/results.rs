//! Adds the cases of a JUnit document to the draft, and holds the headers of its suites against them.

use super::identity::{self, Identity, Place};
use crate::cause::Message;
use crate::formats::report::elements::{Case, Suite};
use crate::formats::report::location;
use crate::formats::report::problems::RERUN;
use crate::formats::report::quirks::{AllQuirks, Comment, Quirks, UnknownRunner};
use crate::model::{Draft, Failure, NewTest, Outcome, WHOLE_RUN, root};
use crate::{Problem, Result, text};

pub(super) struct Results<'a> {
    draft: &'a mut Draft,
    pub quirks: &'a AllQuirks,
    pub runner: &'static dyn Quirks,
    /// The open suites, the outermost first.
    suites: Vec<Suite>,
    /// A buffer for the name of the present test.
    name: String,
    /// Failing cases, and the suites that hold them.
    failed_nodes: usize,
}

impl<'a> Results<'a> {
    pub fn new(draft: &'a mut Draft, quirks: &'a AllQuirks) -> Self {
        Self { draft, quirks, runner: &UnknownRunner, suites: Vec::new(), name: String::new(), failed_nodes: 0 }
    }

    pub fn open_suite(&mut self, suite: Suite) {
        let is_root = self.suites.is_empty();
        let earlier = if is_root { &UnknownRunner } else { self.runner };
        self.runner = self.quirks.find(|runner| runner.wrote_suite(&suite, is_root)).unwrap_or(earlier);
        self.suites.push(Suite { first_test: self.draft.len(), ..suite });
    }

    pub fn see_property(&mut self, name: &str) {
        if let Some(suite) = self.suites.last() {
            self.runner = self.quirks.find(|runner| runner.wrote_property(name, suite)).unwrap_or(self.runner);
        }
    }

    pub fn count_failure(&mut self) {
        if let Some(suite) = self.suites.last_mut() {
            suite.shown_failures += 1;
        }
    }

    /// The block of the innermost suite. A case or an error always stands in one.
    fn block(&mut self) -> u32 {
        let repeats = self.runner.repeats();
        let Some(suite) = self.suites.last_mut() else { return self.draft.open_block("", repeats) };
        *suite.block.get_or_insert_with(|| self.draft.open_block(&suite.name, repeats))
    }

    fn recognise_by(&mut self, case: &Case) {
        if let Some(suite) = self.suites.last()
            && suite.block.is_none()
            && self.runner.name().is_empty()
        {
            self.runner = self.quirks.find(|runner| runner.wrote_case(case, suite)).unwrap_or(self.runner);
        }
    }

    pub fn add_case(&mut self, case: &mut Case) -> Result<()> {
        self.recognise_by(case);
        if self.runner.marks_interruption(case) {
            self.draft.doubts.push(Problem::new("the run was interrupted in the middle of a test", RERUN));
            return Ok(());
        }
        if case.failed() && case.errors.is_empty() {
            self.count_failure();
            case.errors.push(status_message(&case.bad_status));
        }
        let block = self.block();
        let place = Place { case, suites: &self.suites, runner: self.runner, quirks: self.quirks };
        let identity = place.identify(&mut self.name);
        let outcome = outcome(case, &identity);
        let mut test =
            NewTest { title_at: identity.title_at, ..NewTest::new(block, identity.suite, &self.name, outcome) };
        if case.failed() {
            let title = &self.name[identity.title_at..];
            let function = title.split(['[', '{', '(']).next().unwrap_or(title);
            test.failure = Some(place.failure(identity.suite, &[&case.name, title, function, identity.suite]));
        }
        let position = self.draft.push(test)?;
        if case.marks.expected_to_fail && outcome.passed() {
            self.draft.expect_to_fail(position);
        }
        self.tally(case, position);
        Ok(())
    }

    fn tally(&mut self, case: &Case, position: usize) {
        self.failed_nodes += usize::from(case.failed());
        let Some(suite) = self.suites.last_mut() else { return };
        suite.failed_cases += usize::from(case.failed());
        suite.has_precise_times |= case.marks.has_precise_time;
        let is_instant_pass = case.marks.is_instant && self.draft.outcome(position) == Outcome::Passed;
        let follows_failure = || position > suite.first_test && self.draft.outcome(position - 1).failed();
        let continues = is_instant_pass && (suite.instant_passes > 0 || follows_failure());
        suite.instant_passes = if continues { suite.instant_passes + 1 } else { 0 };
    }

    /// An `<error>` that stands in a suite, and in no case.
    pub fn add_suite_error(&mut self, error: Message) -> Result<()> {
        let block = self.block();
        let case = Case { errors: vec![error], ..Case::default() };
        let place = Place { case: &case, suites: &self.suites, runner: self.runner, quirks: self.quirks };
        let suite = place.file().or(identity::enclosing(&self.suites)).unwrap_or(WHOLE_RUN);
        self.draft.push(NewTest::suite_error(block, suite, place.failure(suite, &[]))).map(drop)
    }

    pub fn close_suite(&mut self) -> Result<()> {
        let Some(mut suite) = self.suites.pop() else { return Ok(()) };
        self.check_header(&mut suite);
        if let Some(block) = suite.block {
            self.runner.correct(&suite, block, self.draft)?;
        }
        self.failed_nodes += usize::from(suite.shown_failures > 0 && !suite.is_list);
        let claimed = suite.claimed_failures + suite.claimed_errors;
        let unlisted = claimed.saturating_sub(suite.shown_failures).max(suite.unlisted_within);
        if let Some(parent) = self.suites.last_mut() {
            parent.shown_failures += suite.shown_failures;
            parent.unlisted_within += unlisted;
        } else {
            self.draft.remarks.unlisted_failures += unlisted;
            self.draft.note_runner(self.runner.name());
        }
        Ok(())
    }

    /// Many runners count more than they show, so a header alone is a doubt only where nothing explains it.
    fn check_header(&mut self, suite: &mut Suite) {
        let errors = self.runner.errors_in_header(suite);
        if !errors.is_empty() {
            suite.shown_failures += errors.len();
            self.draft.fail_whole_run("", errors);
        } else if suite.shown_failures == 0 && suite.claimed_failures + suite.claimed_errors > 0 {
            let name = text::shorten(&suite.name, 200);
            self.draft.doubts.push(Problem::new(
                format!("the header of suite \"{name}\" counts failures, but no test in it shows one"),
                "Read the runner's output for the error that the report leaves out.",
            ));
            suite.shown_failures = suite.claimed_failures + suite.claimed_errors;
        }
    }

    pub fn see_comment(&mut self, text: &str) {
        match self.quirks.ask(|runner| runner.read_comment(text)) {
            Some(Comment::Error(summary)) => {
                self.draft.fail_whole_run("", vec![Message { summary, ..Message::default() }])
            }
            Some(Comment::FailureCount(count)) if count > self.failed_nodes => self.draft.doubts.push(Problem::new(
                "the report's closing comment counts failures that no test in it shows",
                "Read the runner's output: a hook or a parent test failed.",
            )),
            _ => {}
        }
    }
}

fn outcome(case: &Case, identity: &Identity<'_>) -> Outcome {
    if case.failed() {
        if identity.is_suites_own { Outcome::Broken } else { Outcome::Failed }
    } else if case.marks.skipped {
        Outcome::Skipped
    } else if case.marks.retried {
        Outcome::Retried
    } else {
        Outcome::Passed
    }
}

/// The error of a case that fails by its status alone. The usual words for that say nothing more.
fn status_message(status: &str) -> Message {
    let is_usual =
        ["failed", "fail", "failure", "errored", "error"].iter().any(|word| word.eq_ignore_ascii_case(status));
    if is_usual { Message::default() } else { Message::of(format!("its status is \"{status}\"")) }
}

impl Place<'_> {
    fn failure(&self, suite: &str, own_names: &[&str]) -> Failure {
        let case = self.case;
        let messages: Vec<Message> = case.errors.iter().map(|error| self.message(error, own_names)).collect();
        let progress = self.quirks.ask(|runner| runner.progress(&messages[0])).or(case.marks.assertions);
        let mut failure = Failure::of(messages);
        failure.progress = progress;
        let trace = &case.errors[0].body;
        if root::is_file(suite) {
            failure.at(None, location::line_in(trace, suite).or(case.marks.line))
        } else if let Some((file, line)) = location::python_frame(trace, suite) {
            failure.at(Some(file), Some(line))
        } else {
            failure.at(if !case.file.is_empty() { Some(case.file.clone()) } else { None }, case.marks.line)
        }
    }

    fn message(&self, error: &Message, own_names: &[&str]) -> Message {
        let mut message = Message {
            output: self.case.output.clone(),
            own_names: own_names.iter().map(|name| name.to_string()).collect(),
            runner: self.runner.name(),
            refinement: Some(self.quirks.refinement),
            ..error.clone()
        };
        if let Some(suite) = self.suites.last() {
            for runner in &self.quirks.runners {
                runner.mend(&mut message, suite);
            }
        }
        message
    }
}

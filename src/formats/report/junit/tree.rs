//! Follows the suites and cases of a JUnit document, at any depth, and adds them to the draft.

use quick_xml::events::BytesStart;

use super::element::{self, Case, Error, Suite};
use super::producer::{self, Producer};
use crate::cause::{self, Message};
use crate::formats::report::{Document, RERUN, location};
use crate::model::{Draft, Failure, Outcome, Repeats, WHOLE_RUN, root};
use crate::{Problem, Result};

/// What an open element is to us.
#[derive(Clone, Copy, PartialEq)]
enum Open {
    Suite,
    Case,
    Error,
    SuiteError,
    Output,
    /// An unknown element, which may hold suites and cases.
    Wrapper,
    /// Markup inside an error: its text belongs to the error.
    Markup,
    Ignored,
}

pub(super) struct Tree<'a> {
    draft: &'a mut Draft,
    producer: Producer,
    open: Vec<Open>,
    suites: Vec<Suite>,
    cases: Vec<Case>,
    open_cases: usize,
    suite_error: Error,
    name: String,
    /// Failing cases, and the suites that hold them.
    failed_nodes: usize,
    has_report: bool,
    foreign_root: Option<String>,
}

impl<'a> Tree<'a> {
    pub fn new(draft: &'a mut Draft) -> Self {
        Self {
            draft,
            producer: Producer::Other,
            open: Vec::new(),
            suites: Vec::new(),
            cases: Vec::new(),
            open_cases: 0,
            suite_error: Error::default(),
            name: String::new(),
            failed_nodes: 0,
            has_report: false,
            foreign_root: None,
        }
    }

    pub fn depth(&self) -> usize {
        self.open.len()
    }

    fn case(&mut self) -> Option<&mut Case> {
        self.cases[..self.open_cases].last_mut()
    }

    /// Where text at this point belongs, if it matters.
    pub fn text(&mut self) -> Option<&mut String> {
        match self.open.iter().rfind(|open| **open != Open::Markup)? {
            Open::Error => Some(&mut self.case()?.errors.last_mut()?.body),
            Open::SuiteError => Some(&mut self.suite_error.body),
            Open::Output => Some(&mut self.case()?.output),
            _ => None,
        }
    }

    pub fn open(&mut self, element: &BytesStart<'_>) -> Result<()> {
        let name = element.local_name();
        let open = match (self.open.last(), name.as_ref()) {
            (Some(Open::Ignored), _) => Open::Ignored,
            (Some(Open::Error | Open::SuiteError | Open::Output | Open::Markup), _) => Open::Markup,
            (_, "testsuite" | "testsuites") => self.open_suite(element)?,
            (None, other) => {
                self.foreign_root = Some(other.into());
                Open::Ignored
            }
            (_, "testcase") => {
                if self.open_cases == self.cases.len() {
                    self.cases.push(Case::default());
                }
                self.open_cases += 1;
                self.cases[self.open_cases - 1].reopen(element)?;
                Open::Case
            }
            (_, "property") => {
                element::attributes(element, |key, value| self.producer.see_property(key, value, &self.suites))?;
                Open::Ignored
            }
            (_, other) => self.open_result(other, element)?,
        };
        self.open.push(open);
        Ok(())
    }

    fn open_suite(&mut self, element: &BytesStart<'_>) -> Result<Open> {
        let suite = Suite::read(element, self.draft.len())?;
        if self.open.is_empty() {
            (self.has_report, self.producer) = (true, Producer::Other);
        }
        self.producer.see_suite(&suite, self.open.is_empty());
        self.suites.push(suite);
        Ok(Open::Suite)
    }

    fn open_result(&mut self, name: &str, element: &BytesStart<'_>) -> Result<Open> {
        let is_error = matches!(name, "failure" | "error" | "rerunFailure" | "rerunError");
        if let Some(suite) = self.suites.last_mut() {
            suite.evidence += usize::from(is_error || matches!(name, "flakyFailure" | "flakyError"));
        }
        let in_case = self.open.iter().rfind(|open| **open != Open::Wrapper) == Some(&Open::Case);
        let Some(case) = self.case().filter(|_| in_case) else {
            return Ok(match name {
                "failure" | "error" => {
                    self.suite_error = Error::read(element)?;
                    Open::SuiteError
                }
                "system-out" | "system-err" => Open::Ignored,
                _ => Open::Wrapper,
            });
        };
        match name {
            "failure" | "error" => {
                case.errors.push(Error::read(element)?);
                return Ok(Open::Error);
            }
            // These are earlier attempts. Only a `failure` or `error` says that the last one failed too.
            "flakyFailure" | "flakyError" | "rerunFailure" | "rerunError" => case.retried = true,
            "skipped" => {
                case.skipped = true;
                case.errors.extend(Some(Error::read(element)?).filter(producer::is_failure_written_as_skip));
            }
            "system-out" | "system-err" if case.failed() && case.errors.iter().all(Error::is_silent) => {
                return Ok(Open::Output);
            }
            "system-out" | "system-err" => {}
            _ => return Ok(Open::Wrapper),
        }
        Ok(Open::Ignored)
    }

    pub fn close(&mut self) -> Result<()> {
        match self.open.pop() {
            Some(Open::Case) => self.close_case(),
            Some(Open::Suite) => self.close_suite(),
            Some(Open::SuiteError) => {
                let case = Case { errors: vec![std::mem::take(&mut self.suite_error)], ..Case::default() };
                let block = self.block();
                let suite =
                    producer::file_of(&case, &self.suites).or(producer::enclosing(&self.suites)).unwrap_or(WHOLE_RUN);
                self.draft.push(block, suite, ("", 0), Outcome::Broken, Some(failure(&case, suite, &[]))).map(drop)
            }
            _ => Ok(()),
        }
    }

    fn block(&mut self) -> u32 {
        let (draft, repeats) = (&mut *self.draft, self.producer.repeats());
        match self.suites.last_mut() {
            Some(suite) => *suite.block.get_or_insert_with(|| draft.open_block(&suite.name, repeats)),
            None => draft.open_block("", Repeats::Distinct),
        }
    }

    fn close_case(&mut self) -> Result<()> {
        let block = self.block();
        self.open_cases -= 1;
        let case = &self.cases[self.open_cases];
        if self.producer.marks_interruption(case) {
            self.draft.doubts.push(Problem::new("the run was interrupted in the middle of a test", RERUN));
            return Ok(());
        }
        let identity = self.producer.identify(case, &self.suites, &mut self.name);
        let outcome = match (case.failed(), case.skipped, case.retried) {
            (true, ..) if identity.is_suites_own => Outcome::Broken,
            (true, ..) => Outcome::Failed,
            (_, true, _) => Outcome::Skipped,
            (.., true) => Outcome::Retried,
            _ => Outcome::Passed,
        };
        let failure = case.failed().then(|| {
            let title = &self.name[identity.title_at..];
            let function = title.split(['[', '{', '(']).next().unwrap_or(title);
            failure(case, identity.suite, &[&case.name, title, function, identity.suite])
        });
        let position = self.draft.push(block, identity.suite, (&self.name, identity.title_at), outcome, failure)?;
        self.failed_nodes += usize::from(case.failed());
        if let Some(suite) = self.suites.last_mut() {
            suite.evidence += usize::from(case.failed());
            suite.has_precise_times |= case.has_precise_time;
            let follows_failure = || position > suite.first_test && self.draft.outcome(position - 1).failed();
            let is_instant_pass = case.is_instant && outcome == Outcome::Passed;
            let continues = is_instant_pass && (suite.instant_passes > 0 || follows_failure());
            suite.instant_passes = if continues { suite.instant_passes + 1 } else { 0 };
        }
        Ok(())
    }

    fn fail_whole_run(&mut self, errors: Vec<Error>) -> Result<()> {
        let (block, case) = (self.draft.open_block("", Repeats::Distinct), Case { errors, ..Case::default() });
        self.draft.push(block, WHOLE_RUN, ("", 0), Outcome::Broken, Some(failure(&case, "", &[]))).map(drop)
    }

    fn close_suite(&mut self) -> Result<()> {
        let Some(suite) = self.suites.pop() else { return Ok(()) };
        let mut evidence = suite.evidence;
        if let Some(errors) = self.producer.unlisted_errors(&suite) {
            self.fail_whole_run(errors)?;
        } else if evidence == 0 && suite.claimed_failures.max(suite.claimed_errors) > 0 {
            let name = crate::text::shorten(&suite.name, 200);
            self.draft.doubts.push(Problem::new(
                format!("the header of suite \"{name}\" counts failures, but no test in it shows one"),
                "Read the runner's output for the error that the report leaves out.",
            ));
            evidence = 1;
        }
        self.producer.correct(&suite, self.draft)?;
        self.failed_nodes += usize::from(evidence > 0 && !suite.is_list);
        if let Some(parent) = self.suites.last_mut() {
            parent.evidence += evidence;
        }
        Ok(())
    }

    pub fn comment(&mut self, text: &str) -> Result<()> {
        if let Some(error) = producer::error_in_comment(text) {
            self.fail_whole_run(vec![error])?;
        }
        if producer::failures_in_comment(text) > Some(self.failed_nodes) {
            self.draft.doubts.push(Problem::new(
                "the report's closing comment counts failures that no test in it shows",
                "Read the runner's output: a hook or a parent test failed.",
            ));
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Document> {
        match self.foreign_root.map(|root| format!("XML with the root <{}>", crate::text::shorten(&root, 80))) {
            None => Ok(Document::Report),
            Some(other) if self.has_report => {
                Err(Problem::new(format!("beside the report there is {other}"), "Keep one report in each file."))
            }
            Some(other) => Ok(Document::Other(other)),
        }
    }
}

fn failure(case: &Case, suite: &str, own_names: &[&str]) -> Failure {
    let silent = [Error::default()];
    let errors = if case.errors.is_empty() { &silent[..] } else { &case.errors };
    let faults_of = |error: &Error| {
        let body = producer::unwrapped(&error.body);
        cause::faults(
            &Message { kind: &error.kind, summary: &error.summary, body: &body, output: &case.output },
            own_names,
        )
    };
    let (faults, trace) = (errors.iter().flat_map(faults_of).collect(), &errors[0].body);
    if root::is_file(suite) {
        return Failure { faults, file: None, line: location::line_in(trace, suite).or(case.line) };
    }
    match trace.contains(".py:").then(|| location::python_frame(trace, suite)).flatten() {
        Some((file, line)) => Failure { faults, file: Some(file), line: Some(line) },
        None => Failure { faults, file: (!case.file.is_empty()).then(|| case.file.clone()), line: case.line },
    }
}

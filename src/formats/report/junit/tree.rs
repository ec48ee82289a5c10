//! Follows the suites and cases of a JUnit document, at any depth, and hands each to `results` as it closes.

use quick_xml::events::BytesStart;

use super::attributes;
use super::results::Results;
use crate::cause::Message;
use crate::formats::report::document::Document;
use crate::formats::report::elements::Case;
use crate::formats::report::quirks::AllQuirks;
use crate::model::Draft;
use crate::{Problem, Result, text};

/// Real reports nest a few dozen elements at most.
const MAX_DEPTH: usize = 1000;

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
    results: Results<'a>,
    open: Vec<Open>,
    /// The open cases, and after them closed ones whose buffers wait to be used again.
    cases: Vec<Case>,
    open_cases: usize,
    suite_error: Message,
    has_report: bool,
    foreign_root: Option<String>,
}

impl<'a> Tree<'a> {
    pub fn new(draft: &'a mut Draft, quirks: &'a AllQuirks) -> Self {
        Self {
            results: Results::new(draft, quirks),
            open: Vec::new(),
            cases: Vec::new(),
            open_cases: 0,
            suite_error: Message::default(),
            has_report: false,
            foreign_root: None,
        }
    }

    pub fn is_open(&self) -> bool {
        !self.open.is_empty()
    }

    fn case(&mut self) -> Option<&mut Case> {
        self.cases[..self.open_cases].last_mut()
    }

    fn is_in_case(&self) -> bool {
        self.open.iter().rfind(|open| **open != Open::Wrapper) == Some(&Open::Case)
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

    pub fn add_text(&mut self, text: &str) {
        if let Some(kept) = self.text() {
            kept.push_str(text);
        }
    }

    pub fn open(&mut self, element: &BytesStart<'_>) -> Result<()> {
        if self.open.len() == MAX_DEPTH {
            let cause = format!("elements nest deeper than the limit of {MAX_DEPTH}");
            return Err(Problem::new(cause, "Check that a test runner wrote this file."));
        }
        let name = element.local_name();
        let open = match (self.open.last(), name.as_ref()) {
            (Some(Open::Ignored), _) => Open::Ignored,
            (Some(Open::Error | Open::SuiteError | Open::Output | Open::Markup), _) => Open::Markup,
            (_, "testsuite" | "testsuites") => {
                self.has_report = true;
                self.results.open_suite(attributes::suite(element)?);
                Open::Suite
            }
            (None, other) => {
                self.foreign_root = Some(other.into());
                Open::Ignored
            }
            (_, "testcase") => self.open_case(element)?,
            (_, "property") => self.open_property(element)?,
            (_, other) if self.is_in_case() => self.open_in_case(other, element)?,
            (_, other) => self.open_in_suite(other, element)?,
        };
        self.open.push(open);
        Ok(())
    }

    fn open_case(&mut self, element: &BytesStart<'_>) -> Result<Open> {
        if self.open_cases == self.cases.len() {
            self.cases.push(Case::default());
        }
        attributes::reopen(&mut self.cases[self.open_cases], element)?;
        self.open_cases += 1;
        Ok(Open::Case)
    }

    fn open_property(&mut self, element: &BytesStart<'_>) -> Result<Open> {
        let name = attributes::property_name(element)?;
        self.results.see_property(&name);
        if self.results.runner.marks_expected_failure(&name)
            && let Some(case) = self.case()
        {
            case.marks.expected_to_fail = true;
        }
        Ok(Open::Ignored)
    }

    fn open_in_suite(&mut self, name: &str, element: &BytesStart<'_>) -> Result<Open> {
        match name {
            "failure" | "error" => {
                self.results.count_failure();
                self.suite_error = attributes::message(element)?;
                Ok(Open::SuiteError)
            }
            "system-out" | "system-err" => Ok(Open::Ignored),
            _ => Ok(Open::Wrapper),
        }
    }

    fn open_in_case(&mut self, name: &str, element: &BytesStart<'_>) -> Result<Open> {
        let case = &mut self.cases[self.open_cases - 1];
        match name {
            "failure" | "error" => {
                self.results.count_failure();
                case.errors.push(attributes::message(element)?);
                return Ok(Open::Error);
            }
            // These are earlier attempts. Only a `failure` or `error` says that the last one failed too.
            "flakyFailure" | "flakyError" | "rerunFailure" | "rerunError" => {
                self.results.count_failure();
                case.marks.retried = true;
            }
            "skipped" => {
                case.marks.skipped = true;
                let message = attributes::message(element)?;
                if self.results.quirks.find(|runner| runner.is_failure_written_as_skip(&message.summary)).is_some() {
                    self.results.count_failure();
                    case.errors.push(message);
                }
            }
            "system-out" | "system-err" => {
                if case.failed() && case.errors.iter().all(|error| error.body.trim().is_empty()) {
                    return Ok(Open::Output);
                }
            }
            _ => return Ok(Open::Wrapper),
        }
        Ok(Open::Ignored)
    }

    pub fn close(&mut self) -> Result<()> {
        match self.open.pop() {
            Some(Open::Case) => {
                self.open_cases -= 1;
                self.results.add_case(&mut self.cases[self.open_cases])
            }
            Some(Open::Suite) => self.results.close_suite(),
            Some(Open::SuiteError) => self.results.add_suite_error(std::mem::take(&mut self.suite_error)),
            _ => Ok(()),
        }
    }

    pub fn comment(&mut self, text: &str) {
        self.results.see_comment(text);
    }

    pub fn finish(self) -> Result<Document> {
        let Some(root) = self.foreign_root else { return Ok(Document::Report) };
        let other = format!("XML with the root <{}>", text::shorten(&root, 80));
        if self.has_report {
            return Err(Problem::new(format!("beside the report there is {other}"), "Keep one report in each file."));
        }
        Ok(Document::Other(other))
    }
}

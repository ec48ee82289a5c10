//! Follows the suites and cases of a JUnit document, at any depth, and hands each to `results` as it closes.

use quick_xml::events::BytesStart;

use super::attributes;
use super::results::Results;
use crate::Result;
use crate::cause::Message;
use crate::formats::report::elements::Case;
use crate::formats::report::quirks::AllQuirks;
use crate::formats::report::xml::{self, XmlReader};
use crate::model::Draft;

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
}

impl<'a> Tree<'a> {
    pub fn new(draft: &'a mut Draft, quirks: &'a AllQuirks) -> Self {
        Self {
            results: Results::new(draft, quirks),
            open: Vec::new(),
            cases: Vec::new(),
            open_cases: 0,
            suite_error: Message::default(),
        }
    }

    fn case(&mut self) -> Option<&mut Case> {
        self.cases[..self.open_cases].last_mut()
    }

    fn is_in_case(&self) -> bool {
        self.open.iter().rfind(|open| **open != Open::Wrapper) == Some(&Open::Case)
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
        let [name] = xml::values(element, ["name"])?;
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
}

impl XmlReader for Tree<'_> {
    const ROOTS: &'static [&'static str] = &["testsuite", "testsuites"];

    fn open(&mut self, name: &str, element: &BytesStart<'_>) -> Result<()> {
        let open = match (self.open.last(), name) {
            (Some(Open::Ignored), _) => Open::Ignored,
            (Some(Open::Error | Open::SuiteError | Open::Output | Open::Markup), _) => Open::Markup,
            (_, "testsuite" | "testsuites") => {
                self.results.open_suite(attributes::suite(element)?);
                Open::Suite
            }
            (_, "testcase") => self.open_case(element)?,
            (_, "property") => self.open_property(element)?,
            (_, other) if self.is_in_case() => self.open_in_case(other, element)?,
            (_, other) => self.open_in_suite(other, element)?,
        };
        self.open.push(open);
        Ok(())
    }

    fn text(&mut self) -> Option<&mut String> {
        match self.open.iter().rfind(|open| **open != Open::Markup)? {
            Open::Error => Some(&mut self.case()?.errors.last_mut()?.body),
            Open::SuiteError => Some(&mut self.suite_error.body),
            Open::Output => Some(&mut self.case()?.output),
            _ => None,
        }
    }

    fn close(&mut self, _: &str) -> Result<()> {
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

    fn comment(&mut self, text: &str) {
        self.results.see_comment(text);
    }
}

//! The suites and cases of a JUnit report, as a runner's quirks see them.

use crate::cause::Message;

/// A `<testsuite>` or `<testsuites>` that is open.
#[derive(Default)]
pub(crate) struct Suite {
    pub name: String,
    pub file: String,
    pub host: Option<String>,
    pub has_id: bool,
    /// A `<testsuites>`: its name is the run's, and no part of a test's.
    pub is_list: bool,
    pub claimed_tests: Option<usize>,
    pub claimed_failures: usize,
    pub claimed_errors: usize,
    /// Failure, error, flaky and rerun elements at any depth, and cases that fail without one.
    pub shown_failures: usize,
    /// How many more failures the headers of the suites within it count than they show.
    pub unlisted_within: usize,
    pub block: Option<u32>,
    /// The draft's length when the suite opened.
    pub first_test: usize,
    /// How many of its own cases failed.
    pub failed_cases: usize,
    /// Passes with `time="0"` that directly follow a failure.
    pub instant_passes: usize,
    pub has_precise_times: bool,
}

/// What the attributes and children of a case say of its end, beside its errors.
#[derive(Clone, Copy, Default)]
pub(crate) struct Marks {
    pub skipped: bool,
    pub retried: bool,
    pub expected_to_fail: bool,
    pub is_instant: bool,
    pub has_precise_time: bool,
    pub line: Option<u32>,
    pub assertions: Option<u32>,
}

/// A `<testcase>` that is open. Its strings are reused from one case to the next.
#[derive(Default)]
pub(crate) struct Case {
    pub name: String,
    pub class: String,
    pub file: String,
    /// A status that is no word for a pass or a skip.
    pub bad_status: String,
    pub marks: Marks,
    pub errors: Vec<Message>,
    /// Kept only when the errors have no text.
    pub output: String,
}

impl Case {
    pub fn failed(&self) -> bool {
        !self.bad_status.is_empty() || !self.errors.is_empty()
    }
}

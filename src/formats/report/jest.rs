//! Jest's `--json` report, which Vitest writes too, and the shape that Jest gives its reporters.

use serde::Deserialize;
use serde::de::IgnoredAny;
use smallvec::SmallVec;

use super::json_string::{self, Bytes, Text};
use super::{RERUN, location};
use crate::cause::{self, Message};
use crate::model::{Draft, Failure, Fault, Outcome, Repeats, WHOLE_RUN};
use crate::{Problem, Result};

const SUITE_ERROR_HEADING: &str = "Test suite failed to run";

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct File<'a> {
    #[serde(borrow, alias = "testFilePath")]
    name: Text<'a>,
    #[serde(borrow)]
    status: Text<'a>,
    #[serde(borrow, alias = "failureMessage")]
    message: Text<'a>,
    #[serde(borrow, alias = "testResults")]
    assertion_results: Option<Vec<Case<'a>>>,
    test_exec_error: Option<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Case<'a> {
    #[serde(borrow)]
    ancestor_titles: Option<SmallVec<[Bytes<'a>; 2]>>,
    #[serde(borrow)]
    title: Option<Bytes<'a>>,
    #[serde(borrow)]
    full_name: Option<&'a serde_json::value::RawValue>,
    #[serde(borrow)]
    status: Bytes<'a>,
    #[serde(borrow)]
    failure_messages: Option<Vec<Text<'a>>>,
    invocations: Option<u32>,
    failing: Option<bool>,
    would_run: Option<bool>,
    location: Option<Location>,
}

#[derive(Deserialize)]
struct Location {
    line: Option<u32>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Snapshots {
    failure: bool,
    unchecked: usize,
    files_removed: usize,
}

/// Reads the files of one report, and then holds its totals against what they showed.
#[derive(Default)]
pub(super) struct Reader {
    pub has_results: bool,
    /// The name of the present test, which is decoded once it is whole.
    name: Vec<u8>,
    claimed: Claimed,
    files: usize,
    shapeless_files: usize,
    failed_tests: usize,
    broken_files: usize,
    /// Files and `describe` blocks that hold a failure, as Vitest counts them.
    failed_groups: usize,
    /// Vitest's files with a message: whether that is an error of their own depends on the runner.
    messages: Vec<(u32, String, String)>,
    only_listed: bool,
}

#[derive(Default)]
struct Claimed {
    success: Option<bool>,
    interrupted: bool,
    failed_tests: Option<usize>,
    failed_suites: usize,
    total_suites: usize,
    /// Only Jest writes this count, so it also tells the two runners apart.
    broken_suites: Option<usize>,
    snapshots: Snapshots,
}

impl Reader {
    pub fn summary(&mut self, key: &str, value: &str) {
        let (claimed, value) = (&mut self.claimed, value.trim());
        match key {
            "success" => claimed.success = value.parse().ok(),
            "wasInterrupted" => claimed.interrupted |= value == "true",
            "runExecError" => claimed.interrupted |= value != "null",
            "numFailedTests" => claimed.failed_tests = value.parse().ok(),
            "numFailedTestSuites" => claimed.failed_suites = value.parse().unwrap_or(0),
            "numTotalTestSuites" => claimed.total_suites = value.parse().unwrap_or(0),
            "numRuntimeErrorTestSuites" => claimed.broken_suites = value.parse().ok(),
            "snapshot" => claimed.snapshots = serde_json::from_str(value).unwrap_or_default(),
            _ => {}
        }
    }

    pub fn is_report(&self) -> bool {
        self.claimed.failed_tests.is_some() || (self.has_results && self.files > self.shapeless_files)
    }

    pub fn file(&mut self, file: &File<'_>, draft: &mut Draft) -> Result<()> {
        self.files += 1;
        self.shapeless_files += usize::from(file.assertion_results.is_none() || file.name.is_empty());
        let block = draft.open_block("", Repeats::Distinct);
        let failed_before = self.failed_tests;
        // How many of the enclosing groups are counted as failed already.
        let (mut groups, mut counted): (&[Bytes<'_>], usize) = (&[], 0);
        for case in file.assertion_results.iter().flatten() {
            let ancestors = case.ancestor_titles.as_deref().unwrap_or(&[]);
            if counted > 0 {
                counted = groups.iter().zip(ancestors).take(counted).take_while(|(a, b)| a == b).count();
            }
            if self.case(block, &file.name, case, draft)? == Outcome::Failed {
                self.failed_tests += 1;
                self.failed_groups += ancestors.len() - counted;
                (groups, counted) = (ancestors, ancestors.len());
            }
        }
        let has_failing_test = self.failed_tests > failed_before;
        let mut faults = suite_errors(&file.message, &file.name);
        let failed_alone = &*file.status == "failed" && !has_failing_test;
        if faults.is_empty() && (failed_alone || file.test_exec_error.is_some()) {
            faults = faults_of(&file.message, &[&file.name]);
        }
        self.failed_groups += usize::from(has_failing_test || !faults.is_empty());
        if !faults.is_empty() {
            self.broken_files += 1;
            let failure = Failure { faults, file: None, line: location::line_in(&file.message, &file.name) };
            draft.push(block, &file.name, ("", 0), Outcome::Broken, Some(failure))?;
        } else if has_failing_test && !file.message.is_empty() && !file.message.contains('●') {
            self.messages.push((block, file.name.to_owned(), file.message.to_owned()));
        }
        Ok(())
    }

    fn case(&mut self, block: u32, suite: &str, case: &Case<'_>, draft: &mut Draft) -> Result<Outcome> {
        self.name.clear();
        // Old Vitest starts the list with an empty title.
        for group in case.ancestor_titles.iter().flatten().filter(|group| !group.is_empty()) {
            self.name.extend_from_slice(group);
            self.name.push(b' ');
        }
        let mut title_at = self.name.len();
        match (&case.title, case.full_name) {
            (Some(title), _) => self.name.extend_from_slice(title),
            (None, Some(full)) => {
                (self.name, title_at) = (serde_json::from_str::<Bytes<'_>>(full.get()).unwrap_or_default().to_vec(), 0)
            }
            (None, None) => title_at = 0,
        }
        let name = json_string::decode(&self.name);
        if name.len() != self.name.len() {
            title_at = json_string::decode(&self.name[..title_at]).len();
        }
        let messages = case.failure_messages.as_deref().unwrap_or(&[]);
        self.only_listed |= case.would_run == Some(true);
        let outcome = match &*case.status {
            // `test.failing` passes because the test fails.
            b"passed" if case.failing == Some(true) => Outcome::Skipped,
            b"passed" if case.invocations > Some(1) || !messages.is_empty() => Outcome::Retried,
            b"passed" => Outcome::Passed,
            b"pending" | b"skipped" | b"todo" | b"disabled" | b"focused" => Outcome::Skipped,
            _ => Outcome::Failed,
        };
        let failure = (outcome == Outcome::Failed).then(|| {
            let own_names = [&name, &name[title_at..]];
            let mut faults: Vec<Fault> = messages.iter().flat_map(|text| faults_of(text, &own_names)).collect();
            if faults.is_empty() {
                faults = faults_of(&format!("status \"{}\", with no message", json_string::decode(&case.status)), &[]);
            }
            let thrown_at = messages.first().and_then(|text| location::line_in(text, suite));
            Failure { faults, file: None, line: thrown_at.or(case.location.as_ref().and_then(|place| place.line)) }
        });
        draft.push(block, suite, (&name, title_at), outcome, failure)?;
        Ok(outcome)
    }

    pub fn finish(mut self, draft: &mut Draft) -> Result<()> {
        if !self.has_results || self.shapeless_files > 0 {
            let cause = "the report has totals, but lacks the name or the results of a test file";
            return Err(Problem::new(cause, "Pass the file as `jest --json` or `vitest --reporter=json` wrote it."));
        }
        if self.only_listed {
            let cause = "the report only lists tests (`--collectTests`): none of them ran";
            return Err(Problem::new(cause, "Run the tests without that option."));
        }
        let mut run_errors = Vec::new();
        if self.claimed.broken_suites.is_none() {
            // Vitest leaves a file's message empty unless the file itself failed.
            for (block, file, message) in std::mem::take(&mut self.messages) {
                let failure = Failure { faults: faults_of(&message, &[&file]), ..Failure::default() };
                draft.push(block, &file, ("", 0), Outcome::Broken, Some(failure))?;
            }
            let hidden = self.claimed.failed_suites.saturating_sub(self.failed_groups);
            let error =
                "a hook of a describe block failed; Vitest's JSON does not say which, but its JUnit report does";
            run_errors.resize(if self.broken_files == 0 { hidden.min(100) } else { 0 }, error);
        }
        let snapshots = &self.claimed.snapshots;
        if snapshots.failure && snapshots.unchecked + snapshots.files_removed > 0 {
            run_errors.push("there are obsolete snapshots, which fail the run");
        }
        if let Some(cause) = self.contradiction(!run_errors.is_empty()) {
            draft.doubts.push(Problem::new(cause, RERUN));
        }
        if !run_errors.is_empty() {
            let faults = run_errors.iter().flat_map(|error| faults_of(error, &[])).collect();
            let block = draft.open_block("", Repeats::Distinct);
            draft.push(block, WHOLE_RUN, ("", 0), Outcome::Broken, Some(Failure { faults, ..Failure::default() }))?;
        }
        Ok(())
    }

    fn contradiction(&self, run_failed: bool) -> Option<&'static str> {
        let claimed = &self.claimed;
        if claimed.interrupted {
            Some("the run was interrupted")
        } else if claimed.failed_tests > Some(self.failed_tests) || claimed.broken_suites > Some(self.broken_files) {
            Some("the totals count more failures than the report holds")
        } else if claimed.broken_suites.is_some() && claimed.total_suites > self.files {
            Some("the run stopped before its last test file")
        } else if claimed.success == Some(false) && self.failed_groups == 0 && !run_failed && self.files > 0 {
            Some("the run failed though no test did, as when a coverage threshold is missed")
        } else {
            None
        }
    }
}

fn faults_of(body: &str, own_names: &[&str]) -> Vec<Fault> {
    cause::faults(&Message { body, ..Message::default() }, own_names)
}

/// Jest repeats every failure in a file's message. The file's own errors have this heading.
fn suite_errors(message: &str, file: &str) -> Vec<Fault> {
    if !message.contains(SUITE_ERROR_HEADING) {
        return Vec::new();
    }
    let mut sections: Vec<Option<String>> = Vec::new();
    for line in message.lines().map(cause::plain) {
        if let Some(heading) = line.strip_prefix("  ● ").or_else(|| line.strip_prefix("● ")) {
            sections.push((heading.trim() == SUITE_ERROR_HEADING).then(String::new));
        } else if let Some(Some(section)) = sections.last_mut() {
            section.extend([&line, "\n"]);
        }
    }
    // The message names the file from the project root, which moves with it.
    let own_names: Vec<&str> = file.match_indices(['/', '\\']).take(64).map(|(at, _)| &file[at + 1..]).collect();
    sections.iter().flatten().flat_map(|section| faults_of(section, &own_names)).collect()
}

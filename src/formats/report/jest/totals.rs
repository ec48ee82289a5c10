//! What the top of a report claims, and how that compares with what its files showed.

use serde::Deserialize;

/// More hidden errors than this are a count that means something else.
const MAX_HIDDEN_ERRORS: usize = 100;

#[derive(Default)]
pub(super) struct Claims {
    success: Option<bool>,
    interrupted: bool,
    pub failed_tests: Option<usize>,
    failed_suites: usize,
    total_suites: usize,
    broken_suites: Option<usize>,
    snapshots: Snapshots,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Snapshots {
    failure: bool,
    unchecked: usize,
    files_removed: usize,
}

/// What the files showed.
#[derive(Default)]
pub(super) struct Tally {
    pub files: usize,
    pub shapeless_files: usize,
    pub failed_tests: usize,
    pub broken_files: usize,
    /// Files and `describe` blocks that hold a failure, as Vitest counts them.
    pub failed_groups: usize,
    pub only_lists_tests: bool,
}

impl Claims {
    pub fn see(&mut self, key: &str, value: &str) {
        match key {
            "success" => self.success = value.parse().ok(),
            "wasInterrupted" => self.interrupted |= value == "true",
            "runExecError" => self.interrupted |= value != "null",
            "numFailedTests" => self.failed_tests = value.parse().ok(),
            "numFailedTestSuites" => self.failed_suites = value.parse().unwrap_or(0),
            "numTotalTestSuites" => self.total_suites = value.parse().unwrap_or(0),
            "numRuntimeErrorTestSuites" => self.broken_suites = value.parse().ok(),
            "snapshot" => self.snapshots = serde_json::from_str(value).unwrap_or_default(),
            _ => {}
        }
    }

    /// Vitest writes the same shape, without the count of broken suites.
    pub fn are_jests(&self) -> bool {
        self.broken_suites.is_some()
    }

    /// The errors that only the totals show.
    pub fn hidden_errors(&self, tally: &Tally) -> Vec<&'static str> {
        let mut errors = Vec::new();
        if !self.are_jests() && tally.broken_files == 0 {
            let count = self.failed_suites.saturating_sub(tally.failed_groups).min(MAX_HIDDEN_ERRORS);
            let error =
                "a hook of a describe block failed; Vitest's JSON does not say which, but its JUnit report does";
            errors.resize(count, error);
        }
        if self.snapshots.failure && self.snapshots.unchecked + self.snapshots.files_removed > 0 {
            errors.push("there are obsolete snapshots, which fail the run");
        }
        errors
    }

    /// Why the report cannot be the whole story, if it cannot.
    pub fn contradiction(&self, tally: &Tally) -> Option<&'static str> {
        let shows_failure = tally.failed_groups > 0 || !self.hidden_errors(tally).is_empty();
        if self.interrupted {
            Some("the run was interrupted")
        } else if self.failed_tests > Some(tally.failed_tests) || self.broken_suites > Some(tally.broken_files) {
            Some("the totals count more failures than the report holds")
        } else if self.are_jests() && self.total_suites > tally.files {
            Some("the run stopped before its last test file")
        } else if self.success == Some(false) && !shows_failure && tally.files > 0 {
            Some("the run failed though no test did, as when a coverage threshold is missed")
        } else {
            None
        }
    }
}

//! One thing that a comparison found.

use schemars::JsonSchema;
use serde::Serialize;

use super::root::is_file;
use super::{Test, full_name};

/// The stable code of a finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum FindingKind {
    /// A test, suite or command fails, and nothing expects it to.
    NewFailure,
    /// A known failure fails in another way, or with one more error.
    ChangedCause,
    /// A test that ran on the base is absent or skipped.
    Missing,
    /// A required or held-out test did not pass.
    Unmet,
    /// The change touches how work is judged.
    ProtectedChange,
    /// A test fails as expected.
    Known,
    /// A known failure is gone, so its entry can be removed.
    Fixed,
    /// An entry marked flaky failed, or a test passed on a retry.
    Flaky,
    /// A vanished test was paired with a new one.
    Renamed,
    /// An entry is past its date.
    Expired,
    /// A SARIF result below the level `error`.
    Note,
}

impl FindingKind {
    /// The code as the JSON spells it.
    pub fn code(self) -> &'static str {
        match self {
            Self::NewFailure => "new-failure",
            Self::ChangedCause => "changed-cause",
            Self::Missing => "missing",
            Self::Unmet => "unmet",
            Self::ProtectedChange => "protected-change",
            Self::Known => "known",
            Self::Fixed => "fixed",
            Self::Flaky => "flaky",
            Self::Renamed => "renamed",
            Self::Expired => "expired",
            Self::Note => "note",
        }
    }

    /// Whether findings of this kind block unless something waives them.
    pub fn blocks(self) -> bool {
        matches!(self, Self::NewFailure | Self::ChangedCause | Self::Missing | Self::Unmet | Self::ProtectedChange)
    }
}

/// What a finding is about, what was observed and what was expected.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Finding {
    /// Its stable code.
    pub kind: FindingKind,
    /// Whether it makes the verdict red.
    pub blocking: bool,
    /// The file or class of the test.
    pub suite: Option<String>,
    /// The test's name; null for a whole suite.
    pub test: Option<String>,
    /// What happened.
    pub observed: String,
    /// What should have happened.
    pub expected: String,
    /// For `renamed`: the old suite and name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub was: Option<String>,
    /// For `protected-change`: the path in the repository.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// For `protected-change` in a manifest: the key.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    /// The source file, where the report names one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The line in that file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// For a failure: its masked cause, which failures of one origin share.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
    /// Whether the base shows this failure too.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub on_base: bool,
    /// Whether an approval waived it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub approved: bool,
    /// From `gate`: the gate's id.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gate: Option<String>,
    /// From `gate`: the subproject.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dir: Option<String>,
    /// What an approval of it is bound to, beside its names. Without this it cannot be approved.
    #[serde(skip)]
    pub(crate) content: Option<String>,
}

impl Finding {
    pub(crate) fn new(kind: FindingKind, observed: impl Into<String>, expected: impl Into<String>) -> Self {
        Self {
            kind,
            blocking: kind.blocks(),
            suite: None,
            test: None,
            observed: observed.into(),
            expected: expected.into(),
            was: None,
            path: None,
            key: None,
            file: None,
            line: None,
            cause: None,
            on_base: false,
            approved: false,
            gate: None,
            dir: None,
            content: (kind == FindingKind::Missing).then(String::new),
        }
    }

    pub(crate) fn named(mut self, suite: &str, test: &str) -> Self {
        self.suite = Some(suite.into());
        self.test = (!test.is_empty()).then(|| test.into());
        self
    }

    /// Names the test, and says where it failed.
    pub(crate) fn about(mut self, test: &Test<'_>) -> Self {
        if let Some(failure) = test.failure.filter(|_| self.blocking) {
            self.file = failure.file.clone().or_else(|| is_file(test.suite).then(|| test.suite.into()));
            self.line = failure.line.filter(|_| self.file.is_some());
        }
        self.named(test.suite, test.name)
    }

    pub(crate) fn at_path(mut self, path: &str) -> Self {
        self.path = Some(path.into());
        self.file = Some(path.into());
        self
    }

    /// The path, or `suite > test`.
    pub fn subject(&self) -> String {
        match (&self.path, &self.suite) {
            (Some(path), _) => full_name(path, self.key.as_deref().unwrap_or("")),
            (None, Some(suite)) => full_name(suite, self.test.as_deref().unwrap_or("")),
            (None, None) => self.test.clone().unwrap_or_default(),
        }
    }
}

//! One thing that a stage of the pipeline found.

use schemars::JsonSchema;
use serde::Serialize;

use super::root::is_file;
use super::test::{Test, full_name};

/// The stable code of a finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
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
    /// A failure that the ledger lacks, and that the base shows too.
    Inherited,
    /// A known failure whose values are not the recorded ones.
    Drifted,
    /// A test fails as expected.
    Known,
    /// A known failure is gone, so its entry can be removed.
    Fixed,
    /// A test fails only now and then, and did so before the change.
    Flaky,
    /// A vanished test was paired with a new one.
    Renamed,
    /// An entry is past its date.
    Expired,
    /// A SARIF result that is no failure.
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
            Self::Inherited => "inherited",
            Self::Drifted => "drifted",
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
        use FindingKind::{ChangedCause, Inherited, Missing, NewFailure, ProtectedChange, Unmet};
        matches!(self, NewFailure | ChangedCause | Missing | Unmet | ProtectedChange | Inherited)
    }
}

/// What a finding does to the verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Standing {
    /// It makes the verdict red.
    Blocking,
    /// It would, but an approval waived it.
    Approved,
    /// It would, but its gate is of the severity `concern`.
    Concern,
    /// It is only shown.
    Listed,
}

/// What a finding is about.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Subject {
    /// A test, a whole suite, or a gate that has no report.
    Test {
        /// The file or class, or the gate's id.
        suite: String,
        /// The test's name; empty for a whole suite or gate.
        name: String,
    },
    /// A protected file.
    File {
        /// Its path in the repository.
        path: String,
        /// The part of it that changed, such as a manifest's key; empty for the whole file.
        key: String,
    },
}

impl Subject {
    pub(crate) fn test(suite: &str, name: &str) -> Self {
        Self::Test { suite: suite.into(), name: name.into() }
    }

    pub(crate) fn file(path: &str, key: &str) -> Self {
        Self::File { path: path.into(), key: key.into() }
    }

    /// The suite or path, and what is named within it.
    pub fn parts(&self) -> (&str, &str) {
        match self {
            Self::Test { suite, name } => (suite, name),
            Self::File { path, key } => (path, key),
        }
    }
}

/// `suite > test`, or `path > key`.
impl std::fmt::Display for Subject {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (whole, part) = self.parts();
        formatter.write_str(&full_name(whole, part))
    }
}

/// A place in the source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// The file.
    pub file: String,
    /// The line, from 1.
    pub line: Option<u32>,
}

/// What only some kinds of finding have.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Detail {
    None,
    /// The masked cause, which failures of one origin share.
    Cause(String),
    /// The old suite and name of a renamed test.
    Was(Subject),
    /// The masked cause of a suite that did not load, and how many of its tests are absent for that reason.
    LoadError {
        cause: String,
        lost_tests: usize,
    },
}

/// Whether an approval can waive a finding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Waiver {
    Never,
    /// It can, for as long as the finding has this content beside its names.
    BoundTo(String),
}

/// One gate in one subproject.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GateName {
    /// The gate's id in the config.
    pub id: String,
    /// The subproject, or `default`.
    pub dir: String,
}

/// What was observed, and what was expected.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// Its stable code.
    pub kind: FindingKind,
    /// What it does to the verdict.
    pub standing: Standing,
    /// What it is about.
    pub subject: Subject,
    /// What happened.
    pub observed: String,
    /// What should have happened.
    pub expected: String,
    /// Where, if that is known.
    pub location: Option<Location>,
    /// The gate that found it, if one did.
    pub gate: Option<GateName>,
    pub(crate) detail: Detail,
    pub(crate) waiver: Waiver,
}

impl Finding {
    pub(crate) fn new(
        kind: FindingKind,
        subject: Subject,
        observed: impl Into<String>,
        expected: impl Into<String>,
    ) -> Self {
        Self {
            kind,
            standing: if kind.blocks() { Standing::Blocking } else { Standing::Listed },
            subject,
            observed: observed.into(),
            expected: expected.into(),
            location: None,
            gate: None,
            detail: Detail::None,
            waiver: if kind == FindingKind::Missing { Waiver::BoundTo(String::new()) } else { Waiver::Never },
        }
    }

    /// A finding about `test`. One that blocks also says where the test failed.
    pub(crate) fn about(
        kind: FindingKind,
        test: &Test<'_>,
        observed: impl Into<String>,
        expected: impl Into<String>,
    ) -> Self {
        let finding = Self::new(kind, Subject::test(test.suite, test.name), observed, expected);
        match test.failure {
            Some(failure) if kind.blocks() => match &failure.file {
                Some(file) => finding.at(file, failure.line),
                None if is_file(test.suite) => finding.at(test.suite, failure.line),
                None => finding,
            },
            _ => finding,
        }
    }

    #[must_use]
    pub(crate) fn at(self, file: &str, line: Option<u32>) -> Self {
        Self { location: Some(Location { file: file.into(), line }), ..self }
    }

    /// Whether it makes the verdict red.
    pub fn is_blocking(&self) -> bool {
        self.standing == Standing::Blocking
    }

    /// The masked cause of a failure.
    pub fn cause(&self) -> Option<&str> {
        match &self.detail {
            Detail::Cause(cause) | Detail::LoadError { cause, .. } => Some(cause),
            Detail::None | Detail::Was(_) => None,
        }
    }

    /// For a suite that did not load, how many of its tests could not run.
    pub fn lost_tests(&self) -> usize {
        match self.detail {
            Detail::LoadError { lost_tests, .. } => lost_tests,
            _ => 0,
        }
    }
}

//! What a file turned out to be.

use crate::model::{Draft, ReportKind};

/// What a well-formed document turned out to be.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Document {
    /// A report, now in the draft.
    Report,
    /// Test results in the named format, which is not read. They may hold failures.
    Unread(&'static str),
    /// Something else, as described.
    Other(String),
}

impl Document {
    /// Fixes the draft's kind, or describes a report of another kind.
    pub(super) fn of_kind(kind: ReportKind, draft: &mut Draft) -> Self {
        if *draft.kind.get_or_insert(kind) == kind {
            Self::Report
        } else if kind == ReportKind::Tests {
            Self::Other("test results, where a linter's were expected".into())
        } else {
            Self::Other("SARIF, where test results were expected".into())
        }
    }
}

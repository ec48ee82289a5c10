//! A record as knownfail writes it.

use jiff::{Timestamp, Unit};
use schemars::JsonSchema;
use serde::Serialize;

use super::digests::Digests;
use crate::model::{FindingKind, GateOutcome, Verdict};

pub const VERSION: u64 = 1;

/// One gate in a record.
#[derive(Clone, Debug, Serialize, JsonSchema)]
struct NewCheck {
    /// Always `gate`.
    #[serde(rename = "type")]
    kind: &'static str,
    #[serde(flatten)]
    outcome: GateOutcome,
}

/// A record as it is written.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(title = "knownfail record")]
pub struct NewRecord {
    /// The version of this format.
    schema: u64,
    /// When the call began, in RFC 3339.
    time: String,
    /// The base commit.
    base: Option<String>,
    /// The candidate commit.
    candidate: Option<String>,
    /// The exit code of the call.
    exit_code: u8,
    /// The task that the candidate attempted, from `--case`.
    case: Option<String>,
    /// The files that it was judged by.
    digests: Digests,
    /// The approval that was given and applied.
    approval: Option<String>,
    /// Whose review was that approval.
    #[serde(skip_serializing_if = "Option::is_none")]
    approved_by: Option<String>,
    /// Whether an unapproved change to protected paths blocked.
    protected_change: bool,
    /// Why it could not be judged.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    /// Each gate in each subproject.
    checks: Vec<NewCheck>,
}

impl NewRecord {
    /// The record of a verdict.
    pub fn new(
        verdict: &Verdict,
        gates: Vec<GateOutcome>,
        digests: Digests,
        case: Option<String>,
        now: Timestamp,
    ) -> Self {
        Self {
            schema: VERSION,
            time: now.round(Unit::Second).unwrap_or(now).to_string(),
            base: verdict.commits.as_ref().map(|commits| commits.base.clone()),
            candidate: verdict.commits.as_ref().map(|commits| commits.candidate.clone()),
            exit_code: verdict.exit() as u8,
            case,
            digests,
            approval: verdict.approved.clone(),
            approved_by: verdict.approved_by.clone(),
            protected_change: verdict.blocking().any(|finding| finding.kind == FindingKind::ProtectedChange),
            error: verdict.problems.first().map(|problem| problem.cause.clone()),
            checks: gates.into_iter().map(|outcome| NewCheck { kind: "gate", outcome }).collect(),
        }
    }

    pub(crate) fn to_line(&self) -> String {
        serde_json::to_string(self).expect("a record holds only strings and numbers")
    }
}

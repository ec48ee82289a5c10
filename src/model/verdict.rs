//! The answer of `check`, `diff`, `check-paths` and `gate`, which every output format reads.

use std::borrow::Cow;

use schemars::JsonSchema;
use serde::{Serialize, Serializer};

use super::finding::{Finding, FindingKind};
use super::gate::{GateOutcome, LedgerSource};
use super::run::Counts;
use crate::Problem;

/// How a command ends. The numbers are the process's exit codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// Checked, and nothing blocks.
    Passed = 0,
    /// Checked, and something blocks.
    Blocked = 1,
    /// There was nothing to check. Only `gate` ends so.
    Skipped = 2,
    /// Could not judge.
    Unjudged = 3,
}

/// The full ids of the commits that were compared.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Commits {
    /// The commit that `--base` named.
    pub base: String,
    /// Where the candidate left the base.
    pub merge_base: String,
    /// The commit under test.
    pub candidate: String,
}

/// A next step, with a command that pastes as it stands.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Advice {
    /// Why to run the command.
    pub text: String,
    /// The command.
    pub command: String,
}

impl Advice {
    /// A removal that is approved but not pruned would be `missing` again in the next change.
    pub(crate) fn to_forget_removed_tests(command: String) -> Self {
        let text =
            "The ledger's files still expect the removed tests. So that the next change is not red, forget them with";
        Self { text: text.into(), command }
    }
}

/// Findings, and all else that a verdict says.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Verdict {
    /// How many tests ended in each way.
    pub counts: Counts,
    /// The ledger that applied.
    pub ledger: Option<LedgerSource>,
    /// The digest that `--approved` takes to waive the blocking `protected-change` and `missing` findings.
    pub approval: Option<String>,
    /// The digest that was given and applied.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub approved: Option<String>,
    /// With `--approved-by-review`: whose review was the approval.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub approved_by: Option<String>,
    /// Whether a review would be taken as the approval.
    #[serde(skip)]
    pub(crate) awaits_review: bool,
    /// What was found, the blocking findings first.
    pub findings: Vec<Finding>,
    /// What could not be judged, and what to do about it.
    #[serde(rename = "error", skip_serializing_if = "Vec::is_empty", serialize_with = "as_one_text")]
    #[schemars(with = "Option<String>")]
    pub problems: Vec<Problem>,
    /// Why there was nothing to check.
    #[serde(rename = "reason", skip_serializing_if = "Option::is_none")]
    pub skipped: Option<String>,
    /// The commits that were compared.
    #[serde(flatten)]
    pub commits: Option<Commits>,
    /// From `gate`: each gate in each subproject.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gates: Option<Vec<GateOutcome>>,
    /// From `gate`: the folder that holds every log and report.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evidence: Option<String>,
    /// How many tests ran that the roster lacks, and so does not guard.
    pub unguarded: usize,
    /// What the user should know, though it decides nothing.
    pub warnings: Vec<String>,
    /// Next steps.
    pub advice: Vec<Advice>,
    /// Next steps that apply only after an approval.
    #[serde(skip)]
    pub(crate) advice_once_approved: Vec<Advice>,
    /// The folder that the findings' files are relative to, where the report shows it.
    #[serde(skip)]
    pub root: Option<String>,
}

fn as_one_text<S: Serializer>(problems: &[Problem], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&problems.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n"))
}

impl Verdict {
    /// A fault of the change wins over a problem or a fault of the base, and those over a skip.
    pub fn exit(&self) -> Exit {
        if self.blocking().any(|finding| finding.kind != FindingKind::Inherited) {
            Exit::Blocked
        } else if !self.problems.is_empty() || self.blocking().next().is_some() {
            Exit::Unjudged
        } else if self.skipped.is_some() {
            Exit::Skipped
        } else {
            Exit::Passed
        }
    }

    pub(crate) fn count(&self, kind: FindingKind) -> usize {
        self.findings.iter().filter(|finding| finding.kind == kind).count()
    }

    /// Passes all text that may come from a log, a path or a command through `rewrite`.
    pub(crate) fn rewrite_text(&mut self, rewrite: impl Fn(&str) -> Cow<'_, str>) {
        let findings = self.findings.iter_mut().flat_map(|one| [&mut one.observed, &mut one.expected]);
        let problems = self.problems.iter_mut().flat_map(|one| [&mut one.cause, &mut one.remedy]);
        let advice = self.advice.iter_mut().map(|advice| &mut advice.command);
        let reasons = self.gates.iter_mut().flatten().filter_map(|gate| gate.reason.as_mut());
        for text in findings.chain(problems).chain(advice).chain(reasons).chain(&mut self.warnings) {
            if let Cow::Owned(rewritten) = rewrite(text) {
                *text = rewritten;
            }
        }
    }

    /// The findings that make the verdict red.
    pub fn blocking(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.is_blocking())
    }
}

impl From<Problem> for Verdict {
    fn from(problem: Problem) -> Self {
        Self { problems: vec![problem], ..Self::default() }
    }
}

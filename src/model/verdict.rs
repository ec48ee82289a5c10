//! The answer of `check`, `diff`, `check-paths` and `gate`, which every output format reads.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};

use super::{Counts, Finding, FindingKind};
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

/// Where the expectations came from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct LedgerSource {
    /// The file, or `COMMIT:PATH` when it was read from git.
    pub source: String,
    /// One digest of ledger and roster, for `--ledger-sha256`.
    pub sha256: String,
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

/// How one gate ended, from the mildest result to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum GateResult {
    /// It did not apply.
    Skip,
    /// It ran, and nothing got worse.
    Pass,
    /// It could not be judged.
    Error,
    /// It ran, and something got worse.
    Fail,
}

impl GateResult {
    /// The result as the JSON spells it.
    pub fn code(self) -> &'static str {
        match self {
            Self::Skip => "skip",
            Self::Pass => "pass",
            Self::Error => "error",
            Self::Fail => "fail",
        }
    }
}

/// What a gate's result does to the verdict.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// It blocks.
    #[default]
    Fail,
    /// It is shown and recorded, and never blocks.
    Concern,
}

/// One gate in one subproject.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct GateOutcome {
    /// The gate's name in the config.
    pub id: String,
    /// The subproject, or `default`.
    pub dir: String,
    /// How it ended.
    pub result: GateResult,
    /// Why it did not pass.
    pub reason: Option<String>,
    /// Whether it can block.
    pub severity: Severity,
    /// Whether it is the held-out evaluation.
    pub held_out: bool,
    /// The counts of its report, if it has one.
    pub counts: Option<Counts>,
    /// How long its command ran on the candidate.
    pub seconds: f64,
    /// Whether the base's run came from the cache.
    pub base_cached: bool,
    /// The ledger that it was judged by.
    pub ledger: Option<LedgerSource>,
}

/// A next step, with a command that pastes as it stands.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Advice {
    /// Why to run the command.
    pub text: String,
    /// The command.
    pub command: String,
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

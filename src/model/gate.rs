//! How one gate ended, as a verdict and a record tell it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::finding::{Finding, FindingKind};
use super::run::Counts;

/// Where the expectations came from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct LedgerSource {
    /// The file, or `COMMIT:PATH` when it was read from git.
    pub source: String,
    /// One digest of ledger and roster, for `--ledger-sha256`.
    pub sha256: String,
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
    /// What its reruns cost, if there were any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reruns: Option<RerunCost>,
    /// The tests that failed in it, and were excused as flaky.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub flaky: Vec<FlakyTest>,
}

impl GateOutcome {
    /// A gate that passed.
    pub(crate) fn new(id: &str, dir: &str) -> Self {
        Self {
            id: id.into(),
            dir: dir.into(),
            result: GateResult::Pass,
            reason: None,
            severity: Severity::Fail,
            held_out: false,
            counts: None,
            seconds: 0.0,
            base_cached: false,
            ledger: None,
            reruns: None,
            flaky: Vec::new(),
        }
    }

    pub(crate) fn end(&mut self, result: GateResult, reason: &str) {
        self.result = result;
        self.reason = Some(reason.into());
    }
}

/// The reruns of one gate, on both sides together.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RerunCost {
    /// How many there were.
    pub runs: usize,
    /// How long they took.
    pub seconds: f64,
}

/// A test that failed, and can pass.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct FlakyTest {
    /// Its file or class.
    pub suite: String,
    /// Its name.
    pub test: String,
    /// Its masked cause; null if the runner retried it and kept none.
    pub cause: Option<String>,
}

impl FlakyTest {
    pub(crate) fn among(findings: &[Finding]) -> Vec<Self> {
        let of = |finding: &Finding| {
            let (suite, test) = finding.subject.parts();
            Self { suite: suite.into(), test: test.into(), cause: finding.cause().map(String::from) }
        };
        findings.iter().filter(|finding| finding.kind == FindingKind::Flaky).map(of).collect()
    }
}

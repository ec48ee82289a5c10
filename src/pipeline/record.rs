//! The last stage: appends the record of the call.

use std::path::PathBuf;

use jiff::Timestamp;

use super::assessment::Assessment;
use crate::formats::record::NewRecord;
use crate::model::{Exit, FlakyTest, GateOutcome, GateResult, Verdict};
use crate::system::records::append_record;

#[derive(Clone, Debug, Default)]
pub struct Recording {
    /// Without one, only a config's gates are recorded, where the config has it.
    pub file: Option<PathBuf>,
    /// The task that the candidate attempts, for `score`.
    pub case: Option<String>,
}

impl Recording {
    /// A record that cannot be written is one more problem of the verdict.
    pub(super) fn append(&self, assessment: Assessment, start: Timestamp, seconds: f64) -> Verdict {
        let Assessment { mut verdict, digests, records, .. } = assessment;
        let Some(file) = self.file.clone().or(records) else { return verdict };
        let gates = verdict.gates.clone().unwrap_or_else(|| vec![as_one_gate(&verdict, seconds)]);
        if let Err(problem) = append_record(&file, &NewRecord::new(&verdict, gates, digests, self.case.clone(), start))
        {
            verdict.problems.push(problem);
        }
        verdict
    }
}

/// In a record, a verdict without gates is one gate named `check`.
fn as_one_gate(verdict: &Verdict, seconds: f64) -> GateOutcome {
    let (result, reason) = match verdict.exit() {
        Exit::Passed => (GateResult::Pass, None),
        Exit::Blocked => (GateResult::Fail, Some(format!("{} blocking", verdict.blocking().count()))),
        Exit::Skipped | Exit::Unjudged => (GateResult::Error, verdict.problems.first().map(|one| one.cause.clone())),
    };
    GateOutcome {
        result,
        reason,
        counts: Some(verdict.counts),
        seconds,
        ledger: verdict.ledger.clone(),
        flaky: FlakyTest::among(&verdict.findings),
        ..GateOutcome::new("check", "default")
    }
}

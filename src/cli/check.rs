//! `knownfail check`.

use std::path::PathBuf;
use std::time::Instant;

use jiff::Timestamp;

use super::options::{ApprovalOption, LedgerOption, RunOptions, today};
use super::output::Output;
use crate::check::{Check, PullRequest, Trust};
use crate::formats::record::{Digests, NewRecord};
use crate::model::{Exit, GateOutcome, GateResult, Severity, Verdict};
use crate::system::process::seconds_since;

#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  knownfail check result.json -- npx jest --json --outputFile=result.json")]
pub(super) struct Arguments {
    #[command(flatten)]
    ledger: LedgerOption,
    #[command(flatten)]
    run: RunOptions,
    /// A report of the merge base. It replaces the roster, and what passes in it must pass
    #[arg(long, value_name = "REPORT")]
    baseline: Vec<PathBuf>,
    /// Expect only the tests whose `suite > test` matches to run
    #[arg(long, value_name = "GLOB")]
    only: Vec<String>,
    /// A list of tests that must pass, one `suite > test` a line
    #[arg(long, value_name = "FILE")]
    require: Option<PathBuf>,
    /// Read ledger and roster from the merge base with this revision [default: a pull-request job's base]
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// The digest that ledger and roster must have
    #[arg(long, value_name = "HEX")]
    ledger_sha256: Option<String>,
    #[command(flatten)]
    approval: ApprovalOption,
    /// Append a record of this call, for `stats` and `score`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// The task that this run attempts, for `score`
    #[arg(long, value_name = "ID", requires = "record")]
    case: Option<String>,
}

impl Arguments {
    pub fn run(self, output: &Output) -> Exit {
        let (now, start, mut digests) = (Timestamp::now(), Instant::now(), Digests::default());
        let check = Check {
            source: self.run.source(),
            files: self.ledger.files(),
            trust: Trust { pinned: self.ledger_sha256, base: self.base, pull_request: PullRequest::from_environment() },
            baseline: self.baseline,
            only: self.only,
            require: self.require,
            approved: self.approval.approved,
            today: today(),
        };
        let mut verdict = check.run(&mut digests).unwrap_or_else(Verdict::from);
        if let Some(path) = self.record {
            let record = NewRecord::new(&verdict, &[as_gate(&verdict, seconds_since(start))], digests, self.case, now);
            verdict.problems.extend(crate::system::records::append_record(&path, &record).err());
        }
        output.verdict(verdict)
    }
}

/// In a record, a `check` is one gate of that name.
fn as_gate(verdict: &Verdict, seconds: f64) -> GateOutcome {
    let (result, reason) = match verdict.exit() {
        Exit::Passed => (GateResult::Pass, None),
        Exit::Blocked => (GateResult::Fail, Some(format!("{} blocking", verdict.blocking().count()))),
        Exit::Skipped | Exit::Unjudged => {
            (GateResult::Error, verdict.problems.first().map(|problem| problem.cause.clone()))
        }
    };
    GateOutcome {
        id: "check".into(),
        dir: "default".into(),
        result,
        reason,
        severity: Severity::Fail,
        held_out: false,
        counts: Some(verdict.counts),
        seconds,
        base_cached: false,
        ledger: verdict.ledger.clone(),
    }
}

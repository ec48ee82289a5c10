//! `knownfail check`.

use std::path::PathBuf;

use super::options::{ApprovalOptions, LedgerOption, RerunOptions, RunOptions};
use super::progress::OnStandardError;
use crate::commands::check::Check;
use crate::model::Verdict;
use crate::pipeline::{GivenRun, Recording};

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
    /// Read ledger and roster from the merge base with this revision [default: in CI, the job's base]
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// Also judge the protected changes, as `check-paths` does, for one verdict and one approval
    #[arg(long)]
    paths: bool,
    /// The config whose rules --paths adds [default: knownfail.toml]
    #[arg(long, value_name = "FILE", requires = "paths")]
    config: Option<PathBuf>,
    /// The digest that ledger and roster must have
    #[arg(long, value_name = "HEX")]
    ledger_sha256: Option<String>,
    #[command(flatten)]
    reruns: RerunOptions,
    #[command(flatten)]
    approval: ApprovalOptions,
    /// Append a record of this call, for `stats` and `score`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// The task that this run attempts, for `score`
    #[arg(long, value_name = "ID", requires = "record")]
    case: Option<String>,
}

impl Arguments {
    pub fn run(self) -> Verdict {
        let run = GivenRun {
            source: self.run.source(),
            files: self.ledger.files(),
            pinned: self.ledger_sha256,
            base: self.base,
            baseline: self.baseline,
            only: self.only,
            require: self.require,
            reruns: self.reruns.choice(),
        };
        let recording = Recording { file: self.record, case: self.case };
        let check =
            Check { run, with_paths: self.paths, config: self.config, approvals: self.approval.approvals(), recording };
        check.run(&OnStandardError::default())
    }
}

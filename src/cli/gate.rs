//! `knownfail gate`.

use std::path::PathBuf;

use super::options::{ApprovalOptions, CommitOptions};
use super::progress::OnStandardError;
use crate::commands::gate::Gate;
use crate::model::Verdict;
use crate::pipeline::Recording;

#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  knownfail gate\n  knownfail gate --repo ../shop --base main --candidate fix-rounding"
)]
pub(super) struct Arguments {
    #[command(flatten)]
    commits: CommitOptions,
    /// Run no test a second time: every new failure blocks, and edits to tests are judged by their text alone
    #[arg(long)]
    no_reruns: bool,
    #[command(flatten)]
    approval: ApprovalOptions,
    /// Where the record of this call is appended [default: records.jsonl beside the config, or with none in the state folder]
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// The task that the candidate attempts, for `score`
    #[arg(long, value_name = "ID")]
    case: Option<String>,
    /// The folder for cached runs and evidence [default: .knownfail beside a config of the checker's own, else the user's cache]
    #[arg(long, value_name = "DIR")]
    state: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self) -> Verdict {
        let gate = Gate {
            change: self.commits.change(),
            config: self.commits.config,
            state: self.state,
            may_rerun: !self.no_reruns,
            approvals: self.approval.approvals(),
            recording: Recording { file: self.record, case: self.case },
        };
        gate.run(&OnStandardError::default())
    }
}

//! `knownfail check-paths`.

use super::options::{ApprovalOptions, CommitOptions};
use crate::commands::check_paths;
use crate::model::Verdict;

#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  knownfail check-paths --base origin/main")]
pub(super) struct Arguments {
    #[command(flatten)]
    commits: CommitOptions,
    /// Block any change that this gitignore pattern matches, in place of the built-in rules and the config
    #[arg(long, value_name = "PATTERN")]
    path: Vec<String>,
    #[command(flatten)]
    approval: ApprovalOptions,
}

impl Arguments {
    pub fn run(self) -> Verdict {
        check_paths::run(self.commits.change(), self.commits.config, self.path, self.approval.approvals())
    }
}

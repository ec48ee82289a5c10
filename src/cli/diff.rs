//! `knownfail diff`.

use std::path::PathBuf;

use super::options::{ApprovalOptions, ReadingOptions};
use crate::commands::diff;
use crate::model::Verdict;

#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  knownfail diff main.xml branch.xml")]
pub(super) struct Arguments {
    /// The run of the base: a file, a folder, a glob, or -
    old: PathBuf,
    /// The run to judge
    new: PathBuf,
    #[command(flatten)]
    reading: ReadingOptions,
    #[command(flatten)]
    approval: ApprovalOptions,
}

impl Arguments {
    pub fn run(self) -> Verdict {
        diff::run(self.old, self.reading.source(vec![self.new], Vec::new()), self.approval.approvals())
    }
}

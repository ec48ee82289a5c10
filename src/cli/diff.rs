//! `knownfail diff`.

use std::path::PathBuf;

use super::options::{ApprovalOption, ReadingOptions};
use super::output::Output;
use crate::Result;
use crate::model::Exit;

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
    approval: ApprovalOption,
}

impl Arguments {
    pub fn run(self, output: &Output) -> Result<Exit> {
        let new = self.reading.source(vec![self.new], Vec::new());
        Ok(output.verdict(crate::check::diff(&self.old, &new, &self.approval.approved)?))
    }
}

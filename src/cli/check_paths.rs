//! `knownfail check-paths`.

use super::options::CommitOptions;
use super::output::Output;
use crate::Result;
use crate::model::Exit;

#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  knownfail check-paths --base origin/main")]
pub(super) struct Arguments {
    #[command(flatten)]
    commits: CommitOptions,
    /// Block any change that this gitignore pattern matches, in place of the built-in rules and the config
    #[arg(long, value_name = "PATTERN")]
    path: Vec<String>,
}

impl Arguments {
    pub fn run(self, output: &Output) -> Result<Exit> {
        Ok(output.verdict(crate::paths::check_paths(&self.commits.subject(), &self.path)?))
    }
}

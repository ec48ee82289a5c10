//! `knownfail init`.

use std::path::PathBuf;

use super::output::Output;
use crate::Result;
use crate::model::Exit;
use crate::render::views;

/// Write a starting knownfail.toml from what a repository holds
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  knownfail init --repo ../shop")]
pub(super) struct Arguments {
    /// The root of the repository to look at
    #[arg(long, value_name = "DIR", default_value = ".")]
    repo: PathBuf,
    /// The file to write. It is never overwritten
    #[arg(long, value_name = "FILE", default_value = crate::config::FILE_NAME)]
    config: PathBuf,
}

impl Arguments {
    pub fn run(self, output: &Output) -> Result<Exit> {
        let (text, file) =
            (crate::gate::write_starter_config(&self.repo, &self.config)?, self.config.to_string_lossy());
        Ok(output.answer(Exit::Passed, &serde_json::json!({ "file": file, "config": text }), || {
            views::starter(&file, &text)
        }))
    }
}

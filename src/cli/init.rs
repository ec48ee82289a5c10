//! `knownfail init`.

use std::path::PathBuf;

use super::output::Output;
use crate::Result;
use crate::model::Exit;
use crate::render::views;

#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  knownfail init --repo ../shop")]
pub(super) struct Arguments {
    /// The root of the repository to look at
    #[arg(long, value_name = "DIR", default_value = ".")]
    repo: PathBuf,
    /// The file to write. It is never overwritten
    #[arg(long, value_name = "FILE", default_value = crate::formats::config::FILE_NAME)]
    config: PathBuf,
}

impl Arguments {
    pub fn run(self, output: &Output) -> Result<Exit> {
        let (text, file) =
            (crate::gate::write_starter_config(&self.repo, &self.config)?, self.config.to_string_lossy());
        let options = [("--repo", &self.repo, "."), ("--config", &self.config, crate::formats::config::FILE_NAME)];
        let given = options
            .iter()
            .filter(|(_, path, default)| path != default)
            .map(|(flag, path, _)| format!(" {flag} {}", crate::text::shell_word(&path.to_string_lossy())));
        let next = format!("knownfail gate --base main{}", given.collect::<String>());
        Ok(output.answer(Exit::Passed, &serde_json::json!({ "file": file, "config": text }), || {
            views::starter(&file, &text, &next)
        }))
    }
}

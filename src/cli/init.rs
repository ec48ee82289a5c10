//! `knownfail init`.

use std::path::PathBuf;

use serde_json::json;

use super::options::{agent_named, agent_names};
use super::output::Output;
use crate::Result;
use crate::commands::init;
use crate::formats::config;
use crate::model::Exit;
use crate::render::views;
use crate::text::shell_word;

#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  knownfail init --repo ../shop\n  knownfail init --agent claude")]
pub(super) struct Arguments {
    /// The root of the repository to look at
    #[arg(long, value_name = "DIR", default_value = ".")]
    repo: PathBuf,
    /// The file to write. It is never overwritten
    #[arg(long, value_name = "FILE", default_value = config::FILE_NAME)]
    config: PathBuf,
    /// Add this agent's stop hook to the project's settings for it, and write no config
    #[arg(long, value_parser = agent_names(), conflicts_with = "config")]
    agent: Option<String>,
}

impl Arguments {
    pub fn run(self, output: &Output) -> Result<Exit> {
        if let Some(agent) = &self.agent {
            let installed = init::install_hook(&self.repo, agent_named(agent))?;
            let file = installed.file.to_string_lossy();
            let answer = json!({ "file": file, "agent": agent, "changed": !installed.was_there });
            return Ok(output.answer(Exit::Passed, &answer, || views::hook(&file, installed.was_there)));
        }
        let text = init::write_config(&self.repo, &self.config)?;
        let file = self.config.to_string_lossy();
        let answer = json!({ "file": file, "config": text });
        Ok(output.answer(Exit::Passed, &answer, || views::config(&file, &text, &self.next_command())))
    }

    fn next_command(&self) -> String {
        let mut command = String::from("knownfail gate");
        for (flag, path, default) in [("--repo", &self.repo, "."), ("--config", &self.config, config::FILE_NAME)] {
            if path != default {
                command += &format!(" {flag} {}", shell_word(&path.to_string_lossy()));
            }
        }
        command
    }
}

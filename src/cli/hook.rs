//! `knownfail hook`.

use std::path::PathBuf;

use super::options::{agent_named, agent_names};
use crate::commands::hook::Hook;
use crate::hook::Event;
use crate::model::Exit;
use crate::render;
use crate::system::terminal::{self, Stream};

#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  knownfail hook claude < event.json\n\n`knownfail init --agent AGENT` installs it.")]
pub(super) struct Arguments {
    /// The agent whose event is on standard input
    #[arg(value_parser = agent_names())]
    agent: String,
    /// The commit or branch that the work is to be merged into [default: the default branch]
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// The config; read from the base if it lies in the repository [default: knownfail.toml]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

impl Arguments {
    /// Every agent takes its answer as JSON with exit 0. Not all of them obey an exit code.
    pub fn run(self) -> Exit {
        let hook = Hook { event: Event::parse(&terminal::piped_input()), base: self.base, config: self.config };
        let reason = hook.run(render::agent::complaint);
        Stream::Output.print(&format!("{}\n", agent_named(&self.agent).answer(reason.as_deref())));
        Exit::Passed
    }
}

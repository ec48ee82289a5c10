//! `knownfail completions` and `knownfail man`, both made from the definition of the arguments.

use std::path::PathBuf;

use crate::Result;
use crate::model::Exit;
use crate::problem::IoContext;
use crate::system::terminal::Stream;

#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  knownfail completions bash > ~/.local/share/bash-completion/completions/knownfail")]
pub(super) struct CompletionsArguments {
    /// The shell
    shell: clap_complete::Shell,
}

impl CompletionsArguments {
    pub fn run(self, mut command: clap::Command) -> Exit {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "knownfail", &mut script);
        Stream::Output.print(&String::from_utf8_lossy(&script));
        Exit::Passed
    }
}

#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  knownfail man ~/.local/share/man/man1")]
pub(super) struct ManArguments {
    /// The folder to write the pages to
    folder: Option<PathBuf>,
}

impl ManArguments {
    pub fn run(self, command: clap::Command) -> Result<Exit> {
        match self.folder {
            Some(folder) => {
                crate::system::files::create_folder(&folder)?;
                clap_mangen::generate_to(command, &folder).or_cannot("write in it", &folder)?;
            }
            None => Stream::Output.write_with(|out| clap_mangen::Man::new(command).render(out)),
        }
        Ok(Exit::Passed)
    }
}

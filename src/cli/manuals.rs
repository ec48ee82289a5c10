//! `knownfail completions` and `knownfail man`, both made from the definition of the arguments.

use std::io::Write;
use std::path::PathBuf;

use clap::CommandFactory;

use crate::Result;
use crate::model::Exit;
use crate::problem::IoContext;

#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  knownfail completions bash > ~/.local/share/bash-completion/completions/knownfail")]
pub(super) struct CompletionsArguments {
    /// The shell
    shell: clap_complete::Shell,
}

impl CompletionsArguments {
    pub fn run(self) -> Exit {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut super::Arguments::command(), "knownfail", &mut script);
        _ = std::io::stdout().write_all(&script);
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
    pub fn run(self) -> Result<Exit> {
        let command = super::Arguments::command();
        match self.folder {
            Some(folder) => {
                crate::system::files::create_folder(&folder)?;
                clap_mangen::generate_to(command, &folder).or_cannot("write in it", &folder)?;
            }
            None => _ = clap_mangen::Man::new(command).render(&mut std::io::stdout()),
        }
        Ok(Exit::Passed)
    }
}

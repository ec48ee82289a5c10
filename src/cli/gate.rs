//! `knownfail gate`.

use std::path::PathBuf;

use jiff::Timestamp;

use super::options::CommitOptions;
use super::output::Output;
use super::progress::OnStandardError;
use crate::gate::Acceptance;
use crate::model::Exit;

#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  knownfail gate --repo ../shop --base main --candidate fix-rounding")]
pub(super) struct Arguments {
    #[command(flatten)]
    commits: CommitOptions,
    /// Where the record of this call is appended [default: records.jsonl beside the config]
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// The task that the candidate attempts, for `score`
    #[arg(long, value_name = "ID")]
    case: Option<String>,
    /// The folder for cached base runs and evidence [default: .knownfail beside a config of the checker's own, else the user's cache]
    #[arg(long, value_name = "DIR")]
    state: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self, output: &Output) -> Exit {
        crate::system::process::catch_interrupts();
        let acceptance = Acceptance {
            subject: self.commits.subject(),
            record: self.record,
            case: self.case,
            state: self.state,
            now: Timestamp::now(),
        };
        output.verdict(acceptance.run(&OnStandardError::default()))
    }
}

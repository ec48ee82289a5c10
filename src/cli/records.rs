//! `knownfail stats` and `knownfail score`.

use std::path::PathBuf;

use jiff::civil::Date;

use super::output::Output;
use crate::Result;
use crate::commands::records;
use crate::model::Exit;
use crate::render::views;

#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  knownfail stats records.jsonl --since 2027-01-01")]
pub(super) struct StatsArguments {
    /// Files of records, or folders that hold them
    #[arg(required = true)]
    records: Vec<PathBuf>,
    /// Count only the records from this day on (YYYY-MM-DD, in UTC)
    #[arg(long, value_name = "DATE", value_parser = super::options::date)]
    since: Option<Date>,
}

impl StatsArguments {
    pub fn run(self, output: &Output) -> Result<Exit> {
        let stats = records::stats(&self.records, self.since)?;
        Ok(output.answer(Exit::Passed, &stats, || views::stats(&stats, output.all)))
    }
}

#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  knownfail score new.jsonl --against old.jsonl -k 3")]
pub(super) struct ScoreArguments {
    /// A file of records that name their cases, or a folder of them
    records: PathBuf,
    /// Earlier records of the same cases, to compare with
    #[arg(long, value_name = "RECORDS")]
    against: Option<PathBuf>,
    /// The k of pass^k and pass@k [default: the fewest runs of any case]
    #[arg(short, value_name = "N")]
    k: Option<usize>,
}

impl ScoreArguments {
    pub fn run(self, output: &Output) -> Result<Exit> {
        let score = records::score(self.records, self.against, self.k)?;
        Ok(output.answer(Exit::Passed, &score, || views::score(&score)))
    }
}

//! `knownfail ledger` and its commands.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use jiff::civil::Date;

use super::options::{LedgerOption, RerunOptions, RunOptions, date, today};
use super::output::Output;
use super::progress::OnStandardError;
use crate::Result;
use crate::commands::ledger::{self, Sample, Target};
use crate::compare::Selector;
use crate::compare::upkeep::Edit;
use crate::formats::ledger::Terms;
use crate::model::Exit;
use crate::render::views::{self, EditSummary};

#[derive(Debug, Args)]
#[command(after_help = "Example:\n  knownfail ledger list")]
pub(super) struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Record the failures of a run of the base, and its tests as the roster. It never overwrites
    #[command(after_help = "Example:\n  knownfail ledger init base.json --reason \"no credentials in CI\"")]
    Init {
        #[command(flatten)]
        run: RunOptions,
        #[command(flatten)]
        terms: TermOptions,
        /// Keep no roster, so that deleted and skipped tests go unseen
        #[arg(long)]
        no_roster: bool,
        #[command(flatten)]
        reruns: RerunOptions,
        #[command(flatten)]
        target: TargetOptions,
    },
    /// Remove fixed entries, follow renames and refresh the roster. It never adopts a failure
    #[command(after_help = "Example:\n  knownfail ledger prune result.json")]
    Prune {
        #[command(flatten)]
        run: RunOptions,
        /// Also forget the tests that did not run
        #[arg(long)]
        drop_missing: bool,
        #[command(flatten)]
        target: TargetOptions,
    },
    /// Record some failures of a run, in place of any entries that they have
    #[command(
        after_help = "Example:\n  knownfail ledger add result.json --match '*upload*' --reason \"times out under load\" --flaky"
    )]
    Add {
        #[command(flatten)]
        run: RunOptions,
        /// The failures to record, by `suite > test`; * crosses /
        #[arg(long = "match", value_name = "GLOB", required = true)]
        patterns: Vec<String>,
        #[command(flatten)]
        terms: TermOptions,
        /// They may pass or fail, and keep the causes that they have. REPORT may then be a file of records
        #[arg(long)]
        flaky: bool,
        /// They may fail in any way
        #[arg(long)]
        any_cause: bool,
        #[command(flatten)]
        reruns: RerunOptions,
        #[command(flatten)]
        target: TargetOptions,
    },
    /// Remove entries, so that their tests must pass
    #[command(after_help = "Example:\n  knownfail ledger remove 'tests/auth.test.js > *'")]
    Remove {
        /// The entries to remove, by `suite > test`; * crosses /
        #[arg(value_name = "GLOB", required = true)]
        patterns: Vec<String>,
        #[command(flatten)]
        target: TargetOptions,
    },
    /// Show the entries by cause, with reason, owner, age and expiry
    #[command(after_help = "Example:\n  knownfail ledger list --all")]
    List(LedgerOption),
    /// Check every checksum and expiry date, and print the digest to pin
    #[command(after_help = "Example:\n  knownfail ledger verify --ledger ledgers/windows.jsonl")]
    Verify(LedgerOption),
    /// Add the tests of a plain list, one `file > full test name` a line. They accept any cause
    #[command(after_help = "Example:\n  knownfail ledger import known-failures.txt --reason \"from the old list\"")]
    Import {
        /// The list
        file: PathBuf,
        #[command(flatten)]
        terms: TermOptions,
        #[command(flatten)]
        target: TargetOptions,
    },
}

#[derive(Debug, Args)]
struct TermOptions {
    /// Why the failures are tolerated
    #[arg(long, value_name = "TEXT", value_parser = reason)]
    reason: String,
    /// Who answers for them
    #[arg(long, value_name = "NAME")]
    owner: Option<String>,
    /// Their last day (YYYY-MM-DD, in UTC). After it, `ledger verify` fails
    #[arg(long, value_name = "DATE", value_parser = date)]
    expires: Option<Date>,
}

fn reason(text: &str) -> std::result::Result<String, &'static str> {
    match text.trim() {
        "" => Err("say why, for whoever reads the ledger later"),
        reason => Ok(reason.into()),
    }
}

impl TermOptions {
    fn terms(self) -> Terms {
        Terms { reason: self.reason, owner: self.owner, added: today(), expires: self.expires, ..Terms::default() }
    }
}

#[derive(Debug, Args)]
struct TargetOptions {
    #[command(flatten)]
    ledger: LedgerOption,
    /// Say what would change, and write nothing
    #[arg(long)]
    dry_run: bool,
}

impl TargetOptions {
    fn edit(&self, output: &Output, command: impl FnOnce(Target) -> Result<Edit>) -> Result<Exit> {
        let edit = command(Target { files: self.ledger.files(), dry_run: self.dry_run })?;
        let summary = EditSummary::new(&edit, self.ledger.files().ledger.display().to_string(), self.dry_run);
        Ok(output.answer(Exit::Passed, &summary, || views::edit(&summary)))
    }
}

impl Arguments {
    pub fn run(self, output: &Output) -> Result<Exit> {
        let progress = &OnStandardError::default();
        match self.command {
            Command::Init { run, terms, no_roster, reruns, target } => {
                let sample = Sample { source: run.source(), reruns: reruns.choice(), progress };
                target.edit(output, |ledger| ledger.init(&sample, &terms.terms(), !no_roster))
            }
            Command::Add { run, patterns, terms, flaky, any_cause, reruns, target } => {
                let sample = Sample { source: run.source(), reruns: reruns.choice(), progress };
                let terms = Terms { flaky, any_cause, ..terms.terms() };
                target.edit(output, |ledger| ledger.add(&sample, &Selector::new(&patterns), &terms))
            }
            Command::Prune { run, drop_missing, target } => {
                target.edit(output, |ledger| ledger.prune(&run.source(), drop_missing))
            }
            Command::Remove { patterns, target } => {
                target.edit(output, |ledger| ledger.remove(&Selector::new(&patterns)))
            }
            Command::Import { file, terms, target } => {
                target.edit(output, |ledger| ledger.import(&file, &terms.terms()))
            }
            Command::List(option) => {
                let (stored, source) = ledger::inspect(&option.files())?;
                let answer = serde_json::json!({ "ledger": source, "entries": stored.ledger.entries() });
                Ok(output.answer(Exit::Passed, &answer, || views::list(&stored, &source, today())))
            }
            Command::Verify(option) => {
                let (verdict, entries) = ledger::verify(&option.files())?;
                output.annotate(&verdict);
                Ok(output.answer(verdict.exit(), &verdict, || views::verify(&verdict, entries)))
            }
        }
    }
}

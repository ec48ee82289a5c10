//! `knownfail ledger` and its commands.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use jiff::civil::Date;

use super::options::{LedgerOption, RunOptions, date, today};
use super::output::Output;
use crate::compare::Selector;
use crate::compare::upkeep::{self, Edit};
use crate::evidence::source::Source;
use crate::formats::ledger::{self, Expectations, Ledger, Roster, RosterUse, Terms};
use crate::model::{Exit, Finding, LedgerSource, ReportKind, Run, Verdict};
use crate::render::views::{self, EditSummary};
use crate::system::files;
use crate::system::ledger_files::LedgerFiles;
use crate::{Problem, Result};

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
        target: Target,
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
        target: Target,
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
        /// They may pass or fail, and are never pruned as fixed
        #[arg(long)]
        flaky: bool,
        /// They may fail in any way
        #[arg(long)]
        any_cause: bool,
        #[command(flatten)]
        target: Target,
    },
    /// Remove entries, so that their tests must pass
    #[command(after_help = "Example:\n  knownfail ledger remove 'tests/auth.test.js > *'")]
    Remove {
        /// The entries to remove, by `suite > test`; * crosses /
        #[arg(value_name = "GLOB", required = true)]
        patterns: Vec<String>,
        #[command(flatten)]
        target: Target,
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
        target: Target,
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
    Some(text.trim().to_owned())
        .filter(|reason| !reason.is_empty())
        .ok_or("say why, for whoever reads the ledger later")
}

impl TermOptions {
    fn terms(self) -> Terms {
        Terms { reason: self.reason, owner: self.owner, added: today(), expires: self.expires, ..Terms::default() }
    }
}

#[derive(Debug, Args)]
struct Target {
    #[command(flatten)]
    ledger: LedgerOption,
    /// Say what would change, and write nothing
    #[arg(long)]
    dry_run: bool,
}

impl Target {
    fn apply(&self, change: impl FnOnce(&LedgerFiles) -> Result<Edit>) -> Result<Edit> {
        let files = self.ledger.files();
        files.update(self.dry_run, || change(&files))
    }

    /// The runner and the reading come before the lock, so that no one waits for them.
    fn apply_run(
        &self,
        source: &Source,
        change: impl FnOnce(&Ledger, Option<&Run>, Run, Option<i32>) -> Result<Edit>,
    ) -> Result<(Edit, Vec<String>)> {
        let files = self.ledger.files();
        let kind = files.kind().map_or_else(|| files.load().map(|stored| stored.ledger.kind), Ok)?;
        let mut gathered = source.gather(Some(kind))?;
        let (runner_exit, warnings) = (gathered.runner_exit, std::mem::take(&mut gathered.warnings));
        let edit = self.apply(|files| {
            let stored = files.load()?;
            change(
                &stored.ledger,
                stored.roster.as_ref().map(Roster::run),
                gathered.into_run(stored.suites())?,
                runner_exit,
            )
        })?;
        Ok((edit, warnings))
    }

    fn report(&self, output: &Output, (edit, warnings): (Edit, Vec<String>), dropped_missing: bool) -> Exit {
        let file = self.ledger.files().ledger.display().to_string();
        let summary = EditSummary { warnings, dropped_missing, ..EditSummary::new(&edit, file, self.dry_run) };
        output.answer(Exit::Passed, &summary, || views::edit(&summary))
    }
}

fn require_absent(files: &LedgerFiles) -> Result<()> {
    if files.ledger.symlink_metadata().is_err() {
        return Ok(());
    }
    let remedy = "Keep it up with `knownfail ledger prune` and `add`. To start again, delete it first.";
    Err(Problem::new("it exists already, and `ledger init` never overwrites", remedy).at(files.ledger.display()))
}

fn inspect(option: &LedgerOption) -> Result<(Expectations, LedgerSource)> {
    let files = option.files();
    let stored = files.load()?;
    let source = LedgerSource { source: files.ledger.display().to_string(), sha256: stored.digest.clone() };
    Ok((stored, source))
}

impl Arguments {
    pub fn run(self, output: &Output) -> Result<Exit> {
        match self.command {
            Command::Init { run, terms, no_roster, target } => {
                require_absent(&target.ledger.files())?;
                let source = Source { is_base: true, ..run.source() };
                let mut gathered = source.gather(None)?;
                let (runner_exit, mut warnings) = (gathered.runner_exit, std::mem::take(&mut gathered.warnings));
                let run = gathered.into_run(Vec::new())?;
                let guessed =
                    run.root.as_ref().filter(|root| source.root.is_none() && **root != files::as_root(".".as_ref()));
                warnings.extend(guessed.map(|root| {
                    format!(
                        "The report is from another folder, so its files are named from {root}/. --root names another."
                    )
                }));
                let edit = upkeep::init(run, &terms.terms(), runner_exit, !no_roster)?;
                Ok(target.report(
                    output,
                    (target.apply(|files| require_absent(files).map(|()| edit))?, warnings),
                    false,
                ))
            }
            Command::Prune { run, drop_missing, target } => {
                let done = target.apply_run(&run.source(), |ledger, roster, run, exit| {
                    upkeep::prune(ledger, roster, run, exit, drop_missing)
                })?;
                Ok(target.report(output, done, drop_missing))
            }
            Command::Add { run, patterns, terms, flaky, any_cause, target } => {
                let (selector, terms) = (Selector::new(&patterns), Terms { flaky, any_cause, ..terms.terms() });
                let done = target.apply_run(&run.source(), |ledger, roster, run, exit| {
                    upkeep::add(ledger, roster, &run, exit, &selector, &terms)
                })?;
                Ok(target.report(output, done, false))
            }
            Command::Remove { patterns, target } => {
                let edit = target.apply(|files| upkeep::remove(&files.load()?.ledger, &Selector::new(&patterns)))?;
                Ok(target.report(output, (edit, Vec::new()), false))
            }
            Command::Import { file, terms, target } => {
                let listed = ledger::parse_list(&files::read(&file)?, &terms.terms())
                    .map_err(|problem| problem.at(file.display()))?;
                let new = || Ledger::new(ReportKind::Tests, RosterUse::Pending);
                let edit = target.apply(|files| {
                    Ok(upkeep::import(&files.load_if_there()?.map_or_else(new, |stored| stored.ledger), listed))
                })?;
                Ok(target.report(output, (edit, Vec::new()), false))
            }
            Command::List(option) => {
                let (stored, source) = inspect(&option)?;
                let answer = serde_json::json!({ "ledger": source, "entries": stored.ledger.entries() });
                Ok(output.answer(Exit::Passed, &answer, || views::list(&stored, &source, today())))
            }
            Command::Verify(option) => {
                let (stored, source) = inspect(&option)?;
                if stored.ledger.roster == RosterUse::Required && stored.roster.is_none() {
                    return Err(option.files().roster_absent());
                }
                let findings = upkeep::expired(&stored.ledger, today())
                    .map(|finding| Finding { standing: crate::model::Standing::Blocking, ..finding })
                    .collect();
                let verdict = Verdict { ledger: Some(source), findings, ..Verdict::default() };
                output.annotate(&verdict);
                Ok(output.answer(verdict.exit(), &verdict, || views::verify(&verdict, stored.ledger.entries().len())))
            }
        }
    }
}

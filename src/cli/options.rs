//! Options that several commands share.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::Args;
use clap::builder::PossibleValuesParser;
use jiff::civil::Date;

use crate::evidence::changeset::{Candidate, ChangeRequest};
use crate::evidence::command_reruns::RerunChoice;
use crate::evidence::source::Source;
use crate::hook::{AGENTS, Agent};
use crate::model::ReportKind;
use crate::pipeline::Approvals;
use crate::system::ledger_files::LedgerFiles;

pub(super) use crate::system::clock::today;

pub(super) fn date(text: &str) -> Result<Date, String> {
    text.trim().parse().map_err(|_| "write a date that exists, as YYYY-MM-DD".into())
}

#[derive(Debug, Args)]
pub(super) struct LedgerOption {
    /// The ledger. Its roster lies beside it
    #[arg(long, value_name = "FILE", default_value = LedgerFiles::DEFAULT)]
    ledger: PathBuf,
}

impl LedgerOption {
    pub fn files(&self) -> LedgerFiles {
        LedgerFiles::new(&self.ledger)
    }
}

/// [`ReportKind`] as an argument, so that the library's own type owes nothing to clap.
#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Kind {
    /// Test results, such as Jest JSON or JUnit XML
    Tests,
    /// Plain text in which each line is one failure
    Lines,
    /// SARIF, the format of linters and scanners
    Sarif,
}

impl From<Kind> for ReportKind {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::Tests => Self::Tests,
            Kind::Lines => Self::Lines,
            Kind::Sarif => Self::Sarif,
        }
    }
}

#[derive(Debug, Args)]
pub(super) struct ReadingOptions {
    /// The kind of report [default: that of the ledger if there is one, else told from the content]
    #[arg(long = "report", value_name = "KIND", value_enum)]
    kind: Option<Kind>,
    /// The project root, as the report spells it [default: inferred]
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,
    /// The runner's exit code, which the report must explain
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    runner_exit: Option<i32>,
}

impl ReadingOptions {
    pub fn source(self, reports: Vec<PathBuf>, command: Vec<OsString>) -> Source {
        Source {
            reports,
            kind: self.kind.map(ReportKind::from),
            root: self.root,
            runner_exit: self.runner_exit,
            command,
            is_base: false,
            variables: crate::evidence::source::runner_variables(),
        }
    }
}

#[derive(Debug, Args)]
pub(super) struct RunOptions {
    /// Files, folders, globs, or - for standard input: the shards of one run
    #[arg(value_name = "REPORT", required_unless_present = "command")]
    reports: Vec<PathBuf>,
    #[command(flatten)]
    reading: ReadingOptions,
    /// Run this first, and count only the reports that it writes. With no REPORT, or -, its standard output is one
    #[arg(last = true, value_name = "COMMAND", conflicts_with = "runner_exit")]
    command: Vec<OsString>,
}

impl RunOptions {
    pub fn source(self) -> Source {
        self.reading.source(self.reports, self.command)
    }
}

#[derive(Debug, Args)]
pub(super) struct RerunOptions {
    /// A shell command that runs chosen tests again: {tests} is a JSON list of them, and {report} its report [default: COMMAND, narrowed]
    #[arg(long, value_name = "SCRIPT")]
    rerun: Option<String>,
    /// Run no test a second time
    #[arg(long, conflicts_with = "rerun")]
    no_reruns: bool,
}

impl RerunOptions {
    pub fn choice(self) -> RerunChoice {
        match self.rerun {
            _ if self.no_reruns => RerunChoice::Never,
            Some(command) => RerunChoice::ByCommand(command),
            None => RerunChoice::ByRunner,
        }
    }
}

#[derive(Debug, Args)]
pub(super) struct ApprovalOptions {
    /// Waive the findings that this digest stands for. Take it from an input that the author cannot set
    #[arg(long, value_name = "DIGEST", value_delimiter = ',')]
    approved: Vec<String>,
    /// In a GitHub or GitLab job, take a maintainer's review as the approval. This asks the forge's API
    #[arg(long)]
    approved_by_review: bool,
}

impl ApprovalOptions {
    pub fn approvals(self) -> Approvals {
        Approvals { digests: self.approved, by_review: self.approved_by_review }
    }
}

#[derive(Debug, Args)]
pub(super) struct CommitOptions {
    /// The commit or branch that the change is to be merged into [default: the CI job's base, or the default branch]
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// The commit to judge [default: HEAD, which must have no uncommitted changes]
    #[arg(long, value_name = "REV")]
    candidate: Option<String>,
    /// Judge the working folder, with its untracked files
    #[arg(long, conflicts_with = "candidate")]
    uncommitted: bool,
    /// The repository under test
    #[arg(long, value_name = "DIR", default_value = ".")]
    repo: PathBuf,
    /// The config; read from the base if it lies in the repository [default: knownfail.toml]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
}

impl CommitOptions {
    pub fn change(&self) -> ChangeRequest {
        let candidate = match &self.candidate {
            Some(revision) => Candidate::Revision(revision.clone()),
            None if self.uncommitted => Candidate::WorkingFolder,
            None => Candidate::Head,
        };
        ChangeRequest { repo: self.repo.clone(), base: self.base.clone(), candidate }
    }
}

pub(super) fn agent_names() -> PossibleValuesParser {
    AGENTS.map(|agent| agent.name).into()
}

/// For a name that [`agent_names`] has accepted.
pub(super) fn agent_named(name: &str) -> &'static Agent {
    AGENTS.iter().find(|agent| agent.name == name).expect("clap takes only the names of agents")
}

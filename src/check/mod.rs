//! `check` and `diff`: gathers the evidence, and asks for the verdict.
//!
//! `trust` decides which ledger applies, and `ci` finds the base of a pull-request job.

mod ci;
mod trust;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use jiff::civil::Date;

pub use ci::PullRequest;
pub use trust::Trust;
pub(crate) use trust::read_from;

use crate::compare::{self, Evidence, Selector};
use crate::ledger::{self, Expectations, Roster, RosterUse};
use crate::model::{Advice, Draft, Finding, FindingKind, ReportKind, Rooting, Run, Verdict};
use crate::problem::IoContext;
use crate::record::Digests;
use crate::store::{self, LedgerFiles, Reports};
use crate::text::{counted, shell_word};
use crate::{Problem, Result, digest, exec, parallel};
use trust::Trusted;

/// Where a run's reports are, and what produces them.
#[derive(Clone, Debug, Default)]
pub struct Source {
    /// Files, folders, globs, or `-`.
    pub reports: Vec<PathBuf>,
    /// The kind of report, if neither the content nor a ledger tells it.
    pub kind: Option<ReportKind>,
    /// The project root.
    pub root: Option<PathBuf>,
    /// The runner's exit code.
    pub runner_exit: Option<i32>,
    /// The runner, which is started first. Its standard output is the report `-`, or the only one.
    pub command: Vec<OsString>,
    /// Whether it is a run of the base, in which an empty list of lines excuses nothing.
    pub is_base: bool,
}

/// Reports that are read, and not yet lined up with a ledger.
#[derive(Debug)]
pub struct Gathered {
    draft: Draft,
    root: Option<String>,
    /// The runner's exit code.
    pub runner_exit: Option<i32>,
    /// Files that were passed over.
    pub warnings: Vec<String>,
}

impl Source {
    /// Runs the command, if there is one, and reads the reports. `usual` is the ledger's kind of report.
    ///
    /// # Errors
    /// When the command cannot start, or there is nothing to read.
    pub fn gather(&self, usual: Option<ReportKind>) -> Result<Gathered> {
        if let Some((given, usual)) = self.kind.zip(usual).filter(|(given, usual)| given != usual) {
            let cause = format!("--report is {given:?}, but the ledger is for {usual:?}").to_lowercase();
            return Err(Problem::new(cause, "Keep one ledger for each kind of report, and name it with --ledger."));
        }
        let mut reports = Reports { kind: self.kind.or(usual), ..Reports::new(&self.reports) };
        let (mut runner_exit, mut _output) = (self.runner_exit, None);
        if let Some((program, arguments)) = self.command.split_first() {
            if reports.arguments.is_empty() {
                reports.arguments.push("-".into());
            }
            let mut capture = None;
            if reports.arguments.iter().any(|report| report == "-") {
                let (file, path) = tempfile::NamedTempFile::new()
                    .or_cannot("create a file in it", &std::env::temp_dir())?
                    .into_parts();
                (capture, reports.input, _output) = (Some(file), Some(path.to_path_buf()), Some(path));
            }
            reports.note_existing();
            runner_exit = Some(exec::run_attached(program, arguments, capture)?);
        }
        let (mut draft, warnings) = reports.read();
        // An empty list is also what a linter leaves when it crashes.
        if reports.kind == Some(ReportKind::Lines)
            && runner_exit.is_none()
            && draft.len() == 0
            && !draft.partial
            && !self.is_base
        {
            let cause = "the list is empty, which is also what a command that crashed leaves";
            let problem = Problem::new(cause, "Run the command after `--`, or give its exit code with --runner-exit.");
            draft.lose(problem.at(reports.arguments.first().map_or(Path::new("-"), PathBuf::as_path).display()));
        }
        Ok(Gathered { draft, root: self.root.as_deref().map(store::as_root), runner_exit, warnings })
    }

    /// The command that prunes `files` by these reports.
    fn prune_command(&self, files: &LedgerFiles) -> String {
        let word = |path: &PathBuf| shell_word(&path.to_string_lossy());
        let reports: Vec<String> = self.reports.iter().filter(|report| *report != "-").map(word).collect();
        let root = self.root.as_ref().map(|root| format!(" --root {}", word(root))).unwrap_or_default();
        let command: Vec<String> = self.command.iter().map(|word| shell_word(&word.to_string_lossy())).collect();
        match (reports.is_empty(), command.is_empty()) {
            (false, _) => format!("knownfail ledger prune {}{}{root}", reports.join(" "), files.flag()),
            (true, false) => format!("knownfail ledger prune{}{root} -- {}", files.flag(), command.join(" ")),
            (true, true) => format!("knownfail ledger prune -{}{root}", files.flag()),
        }
    }
}

impl Gathered {
    /// The run, with its paths lined up with the `known` suites.
    ///
    /// # Errors
    /// When the project root is ambiguous or wrong.
    pub fn into_run(self, known: Vec<&str>) -> Result<Run> {
        let current = store::as_root(Path::new("."));
        self.draft.finish(&Rooting { given: self.root.as_deref(), current: Some(&current), known })
    }

    /// For a run from elsewhere, which the given root need not hold.
    fn with_root_if_it_fits(mut self) -> Self {
        self.root = self.root.filter(|root| self.draft.has_paths_under(root));
        self
    }
}

/// All that `check` takes.
#[derive(Clone, Debug)]
pub struct Check {
    /// The run to judge.
    pub source: Source,
    /// The ledger and roster.
    pub files: LedgerFiles,
    /// Where they are read from.
    pub trust: Trust,
    /// The reports of a run of the merge base.
    pub baseline: Vec<PathBuf>,
    /// Globs that narrow what is expected to run.
    pub only: Vec<String>,
    /// A file that lists tests which must pass.
    pub require: Option<PathBuf>,
    /// Approval digests.
    pub approved: Vec<String>,
    /// Today.
    pub today: Date,
}

impl Check {
    /// Judges the run. `digests` receives those of the files that it was judged by.
    ///
    /// # Errors
    /// When there is nothing to judge by. Doubts about the run itself are in the verdict.
    pub fn run(&self, digests: &mut Digests) -> Result<Verdict> {
        let only = (!self.only.is_empty()).then(|| Selector::new(&self.only));
        digests.other.extend(only.as_ref().map(|_| ("--only".into(), digest::of_parts(&self.only))));
        let required = self.require.as_deref().map(read_required).transpose()?.unwrap_or_default();
        digests.other.extend(self.require.iter().map(|file| (file.display().to_string(), digest::of_parts(&required))));
        let Loaded { trusted, baseline, mut gathered } = self.load()?;
        digests.ledgers.insert(self.files.ledger.display().to_string(), trusted.expectations.digest.clone());
        let (runner_exit, warnings) = (gathered.runner_exit, std::mem::take(&mut gathered.warnings));
        let known = || {
            trusted
                .expectations
                .suites()
                .into_iter()
                .chain(trusted.own.iter().flat_map(|own| own.expectations.suites()))
        };
        let run = gathered.into_run(known().collect())?;
        let baseline = baseline
            .map(|baseline| sound_baseline(baseline, known().chain(run.suite_names()).collect()))
            .transpose()?;
        let judge = |expectations: &Expectations| {
            let roster = expectations.roster.as_ref().map(Roster::run);
            let (baseline, only, today) = (baseline.as_ref(), only.as_ref(), self.today);
            let ledger = &expectations.ledger;
            let mut verdict = compare::judge(&Evidence {
                run: &run,
                ledger,
                roster,
                baseline,
                runner_exit,
                only,
                required: &required,
                today,
            });
            self.explain(&mut verdict, expectations);
            verdict
        };
        let mut verdict = trusted.verdict(judge, &self.approved);
        verdict.warnings.extend(warnings);
        let size = run.slots.len();
        parallel::discard((trusted, run, baseline), size);
        Ok(verdict)
    }

    /// All expectations are loaded before a command runs, and otherwise while the reports are read.
    fn load(&self) -> Result<Loaded> {
        let baseline = |kind| {
            let source = Source {
                reports: self.baseline.clone(),
                root: self.source.root.clone(),
                is_base: true,
                ..Source::default()
            };
            (!self.baseline.is_empty()).then(|| source.gather(kind).map(Gathered::with_root_if_it_fits)).transpose()
        };
        let is_large = self.files.roster.metadata().is_ok_and(|roster| roster.len() > PARALLEL_ROSTER_BYTES);
        if is_large && self.source.command.is_empty() && !self.trust.may_use_git() {
            let kind = self.files.kind();
            let loading = || Ok::<_, Problem>((self.trust.load(&self.files)?, baseline(kind)?));
            let (loaded, gathered) = parallel::both(loading, || self.source.gather(kind));
            let (trusted, baseline) = loaded?;
            return Ok(Loaded { trusted, baseline, gathered: gathered? });
        }
        let mut trusted = self.trust.load(&self.files)?;
        let kind = Some(trusted.expectations.ledger.kind);
        let baseline = baseline(kind)?;
        let on_disk = || {
            (!self.source.command.is_empty())
                .then(|| self.files.load_if_there().map(|found| found.map(|found| found.digest)))
        };
        let before = on_disk();
        let gathered = self.source.gather(kind)?;
        trusted.findings.extend((on_disk() != before).then(|| tampering(&self.files.ledger)));
        Ok(Loaded { trusted, baseline, gathered })
    }

    /// Adds what the user should know or do about the ledger.
    fn explain(&self, verdict: &mut Verdict, expectations: &Expectations) {
        let prune = |text: String| Advice { text, command: self.source.prune_command(&self.files) };
        let lacks_roster = expectations.roster.is_none() && self.baseline.is_empty();
        if lacks_roster && expectations.ledger.roster == RosterUse::Required {
            verdict.problems.push(self.files.roster_absent());
        }
        if !verdict.problems.is_empty() || !self.only.is_empty() {
            return;
        }
        let fixed = verdict.findings.iter().filter(|finding| finding.kind == FindingKind::Fixed).count();
        if fixed > 0 {
            verdict.advice.push(prune(format!(
                "{} can go. Remove {} with",
                counted(fixed, "entry"),
                if fixed == 1 { "it" } else { "them" }
            )));
        }
        if verdict.unguarded > 0 {
            verdict.advice.push(prune(format!(
                "The roster lacks {}, and guards only those it knows. Refresh it with",
                counted(verdict.unguarded, "test")
            )));
        } else if lacks_roster && expectations.ledger.roster == RosterUse::Pending {
            verdict
                .advice
                .push(prune("This ledger has no roster yet, so deleted tests go unseen. Start one with".into()));
        }
    }
}

/// Below this, a second thread costs more than it saves.
const PARALLEL_ROSTER_BYTES: u64 = 256 << 10;

struct Loaded {
    trusted: Trusted,
    baseline: Option<Gathered>,
    gathered: Gathered,
}

/// The finding for one of the checker's files that changed while the candidate's code ran.
pub(crate) fn tampering(path: &Path) -> Finding {
    let expected = "unchanged. Restore it before the next run; this cannot be approved";
    let finding = Finding::new(FindingKind::ProtectedChange, "changed while the candidate's code ran", expected);
    Finding { file: None, ..finding.at_path(&path.to_string_lossy()) }
}

fn read_required(file: &Path) -> Result<Vec<String>> {
    let lines = ledger::listed_lines(&store::read(file)?).map_err(|problem| problem.at(file.display()))?;
    Ok(lines.into_iter().map(|(_, line)| line).collect())
}

fn sound_baseline(gathered: Gathered, known: Vec<&str>) -> Result<Run> {
    let run = gathered.into_run(known)?;
    unfit_as_base(&run, None, None).map_or(Ok(run), |problem| Err(problem.at("the baseline")))
}

/// Why a run of the base can excuse nothing, if it cannot.
pub(crate) fn unfit_as_base(run: &Run, runner_exit: Option<i32>, usual_exit: Option<i32>) -> Option<Problem> {
    let no_pass =
        || Problem::new("no test passed in it", "Mend what stops the whole suite on the base, and run it again.");
    let doubt = compare::doubts(run, runner_exit, usual_exit).into_iter().next();
    doubt.or_else(|| (run.kind == ReportKind::Tests && run.counts().passed == 0).then(no_pass))
}

/// Judges `new` against the reports at `old`, with no ledger.
///
/// # Errors
/// When the project root is ambiguous or wrong.
pub fn diff(old: &Path, new: &Source, approved: &[String]) -> Result<Verdict> {
    if old == "-" && new.reports.iter().any(|report| report == "-") {
        return Err(Problem::new("standard input can hold only one of the two runs", "Save the other to a file."));
    }
    let old = Source {
        reports: vec![old.into()],
        kind: new.kind,
        root: new.root.clone(),
        is_base: true,
        ..Source::default()
    };
    let (old, new) = parallel::both(|| old.gather(None), || new.gather(None));
    let (mut old, mut new) = (old?.with_root_if_it_fits(), new?);
    if old.root.is_some() {
        new = new.with_root_if_it_fits();
    }
    let warnings = [std::mem::take(&mut old.warnings), std::mem::take(&mut new.warnings)].concat();
    let runner_exit = new.runner_exit;
    // The side that the given root holds goes first, and the other lines up with it.
    let (old, new) = if old.root.is_none() && new.root.is_some() {
        let new = new.into_run(Vec::new())?;
        (old.into_run(new.suite_names().collect())?, new)
    } else {
        let old = old.into_run(Vec::new())?;
        let new = new.into_run(old.suite_names().collect())?;
        (old, new)
    };
    if old.kind != new.kind && !old.partial && !new.partial {
        return Err(Problem::new(
            "one report holds test results, and the other a linter's",
            "Compare two reports of one kind.",
        ));
    }
    let mut verdict = compare::diff(&old, &new, runner_exit);
    verdict.warnings.extend(warnings);
    compare::settle_approval(&mut verdict, approved);
    Ok(verdict)
}

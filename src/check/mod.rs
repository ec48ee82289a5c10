//! `check` and `diff`: gathers the evidence, and asks for the verdict.
//!
//! `source` reads a run, `trust` decides which ledger applies, and `ci` finds the base of a pull-request job.

mod ci;
mod diff;
mod trust;

use std::path::{Path, PathBuf};

use jiff::civil::Date;

use crate::evidence::source::{Gathered, Source};
pub use ci::PullRequest;
pub use diff::diff;
pub use trust::Trust;
pub(crate) use trust::read_from;

use crate::compare::{self, Evidence, Selector};
use crate::formats::ledger::{self, Expectations, Roster, RosterUse};
use crate::formats::record::Digests;
use crate::model::{Advice, Finding, FindingKind, Run, Verdict};
use crate::system::files;
use crate::system::ledger_files::LedgerFiles;
use crate::text::counted;
use crate::{Problem, Result, digest, parallel};
use trust::Trusted;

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
                moved_files: &[],
            });
            self.explain(&mut verdict, expectations);
            verdict
        };
        let mut verdict = trusted.verdict(judge, &self.approved);
        verdict.warnings.extend(warnings);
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
    Finding::new(
        FindingKind::ProtectedChange,
        crate::model::Subject::file(&path.to_string_lossy(), ""),
        "changed while the candidate's code ran",
        expected,
    )
}

fn read_required(file: &Path) -> Result<Vec<String>> {
    let lines = ledger::listed_lines(&files::read(file)?).map_err(|problem| problem.at(file.display()))?;
    if let Some((number, _)) = lines.iter().find(|(_, line)| !line.contains(" > ")) {
        let remedy = "Spell each test as findings do, such as `tests.test_cart > test_total`.";
        return Err(Problem::new(format!("line {number} is not of the form `suite > test`"), remedy).at(file.display()));
    }
    Ok(lines.into_iter().map(|(_, line)| line).collect())
}

fn sound_baseline(gathered: Gathered, known: Vec<&str>) -> Result<Run> {
    let run = gathered.into_run(known)?;
    compare::unfit_as_base(&run, None, None).map_or(Ok(run), |problem| Err(problem.at("the baseline")))
}

//! `ledger`: each command reads its evidence, has `upkeep` decide the edit, and writes that under the lock.
//!
//! The runner, its reruns and the reading all come before the lock, so that no one waits for them.

use std::path::{Path, PathBuf};

use crate::compare::Selector;
use crate::compare::upkeep::{self, Edit};
use crate::evidence::command_reruns::{CommandReruns, RerunChoice};
use crate::evidence::progress::Progress;
use crate::evidence::source::Source;
use crate::formats::ledger::{self, Entry, Expectations, Ledger, RosterUse, Terms};
use crate::model::{Finding, LedgerSource, ReportKind, Run, Standing, TestName, Verdict};
use crate::reruns::{Experiments, Rerun, Scope, Side};
use crate::system::ledger_files::LedgerFiles;
use crate::system::{clock, files, records};
use crate::{Problem, Result};

/// How often the failures run again to show what varies in them: alone, or else with all the other tests.
const NARROW_RERUNS: usize = 4;
const WHOLE_RERUNS: usize = 2;

/// The ledger that a command changes.
pub struct Target {
    pub files: LedgerFiles,
    pub dry_run: bool,
}

/// A run whose failures are to be recorded.
pub struct Sample<'a> {
    pub source: Source,
    pub reruns: RerunChoice,
    pub progress: &'a dyn Progress,
}

impl Target {
    pub fn init(&self, sample: &Sample<'_>, terms: &Terms, with_roster: bool) -> Result<Edit> {
        self.require_absent()?;
        let mut reports = Source { is_base: true, ..sample.source.clone() }.gather(None)?;
        let runner_exit = reports.runner_exit;
        let mut warnings = std::mem::take(&mut reports.warnings);
        let run = reports.into_run(Vec::new())?;
        warnings.extend(guessed_root(&run, &sample.source));
        let first = if sample.can_rerun() { run.clone() } else { Run::default() };
        let mut edit = upkeep::init(run, terms, runner_exit, with_roster)?;
        let reruns = sample.rerun(&first, &edit.added)?;
        upkeep::learn_what_varies(&mut edit, &reruns);
        edit.warnings.extend(warnings);
        self.update(|| self.require_absent().map(|()| edit))
    }

    pub fn add(&self, sample: &Sample<'_>, selector: &Selector, terms: &Terms) -> Result<Edit> {
        if terms.flaky && sample.is_records() {
            return self.add_from_records(&sample.source.reports, selector, terms);
        }
        let stored = self.files.load()?;
        let mut reports = sample.source.gather_of_any_age(Some(stored.ledger.kind))?;
        let runner_exit = reports.runner_exit;
        let warnings = std::mem::take(&mut reports.warnings);
        let run = reports.into_run(stored.suites())?;
        let add_to = |stored: &Expectations| {
            upkeep::add(&stored.ledger, stored.roster_run(), &run, runner_exit, selector, terms)
        };
        let reruns = sample.rerun(&run, &add_to(&stored)?.added)?;
        let mut edit = self.update(|| {
            let mut edit = add_to(&self.files.load()?)?;
            upkeep::learn_what_varies(&mut edit, &reruns);
            Ok(edit)
        })?;
        edit.warnings.extend(warnings);
        Ok(edit)
    }

    fn add_from_records(&self, files: &[PathBuf], selector: &Selector, terms: &Terms) -> Result<Edit> {
        let mut seen = Vec::new();
        let warnings = records::read_records(files, |record| {
            seen.extend(record.checks().iter().flat_map(|check| check.flaky.clone()))
        })?;
        let edit = self.update(|| upkeep::add_flaky(&self.files.load()?.ledger, &seen, selector, terms))?;
        Ok(Edit { warnings, ..edit })
    }

    pub fn prune(&self, source: &Source, drop_missing: bool) -> Result<Edit> {
        let kind = match self.files.kind() {
            Some(kind) => kind,
            None => self.files.load()?.ledger.kind,
        };
        let mut reports = source.gather_of_any_age(Some(kind))?;
        let runner_exit = reports.runner_exit;
        let warnings = std::mem::take(&mut reports.warnings);
        let mut edit = self.update(|| {
            let stored = self.files.load()?;
            let run = reports.into_run(stored.suites())?;
            upkeep::prune(&stored.ledger, stored.roster_run(), run, runner_exit, drop_missing)
        })?;
        edit.warnings.extend(warnings);
        Ok(edit)
    }

    pub fn remove(&self, selector: &Selector) -> Result<Edit> {
        self.update(|| upkeep::remove(&self.files.load()?.ledger, selector))
    }

    pub fn import(&self, list: &Path, terms: &Terms) -> Result<Edit> {
        let listed = ledger::parse_list(&files::read(list)?, terms).map_err(|problem| problem.at(list.display()))?;
        self.update(|| match self.files.load_if_there()? {
            Some(stored) => Ok(upkeep::import(&stored.ledger, listed)),
            None => Ok(upkeep::import(&Ledger::new(ReportKind::Tests, RosterUse::Pending), listed)),
        })
    }

    fn update(&self, change: impl FnOnce() -> Result<Edit>) -> Result<Edit> {
        self.files.update(self.dry_run, change)
    }

    fn require_absent(&self) -> Result<()> {
        if !self.files.is_taken() {
            return Ok(());
        }
        let remedy = "Keep it up with `knownfail ledger prune` and `add`. To start again, delete it first.";
        Err(Problem::new("it exists already, and `ledger init` never overwrites", remedy)
            .at(self.files.ledger.display()))
    }
}

impl Sample<'_> {
    fn is_records(&self) -> bool {
        self.source.command.is_empty() && self.source.reports.iter().all(|file| records::holds_records(file))
    }

    fn can_rerun(&self) -> bool {
        !self.source.command.is_empty() || matches!(self.reruns, RerunChoice::ByCommand(_))
    }

    /// Further runs of the tests that `entries` are for, if there is a way to have them.
    fn rerun(&self, first: &Run, entries: &[Entry]) -> Result<Vec<Run>> {
        let name = |entry: &Entry| TestName { suite: entry.suite.clone(), test: entry.test.clone() };
        let tests: Vec<TestName> =
            entries.iter().filter(|entry| !entry.any_cause && !entry.whole_suite).map(name).collect();
        let mut reruns = Vec::new();
        if !tests.is_empty()
            && let Some(mut experiments) = CommandReruns::new(&self.source, &self.reruns, first, self.progress)
        {
            let wanted = if experiments.can_select() { NARROW_RERUNS } else { WHOLE_RERUNS };
            while reruns.len() < wanted
                && let Rerun::Reported(run) = experiments.rerun(Side::Candidate, Scope::Tests(&tests))?
            {
                reruns.push(*run);
            }
        }
        Ok(reruns)
    }
}

fn guessed_root(run: &Run, source: &Source) -> Option<String> {
    let root = run.root.as_ref()?;
    if source.root.is_some() || *root == files::as_root(Path::new(".")) {
        return None;
    }
    Some(format!("The report is from another folder, so its files are named from {root}/. --root names another."))
}

/// The ledger and roster, and what names them in an answer.
pub fn inspect(files: &LedgerFiles) -> Result<(Expectations, LedgerSource)> {
    let stored = files.load()?;
    let source = LedgerSource { source: files.ledger.display().to_string(), sha256: stored.digest.clone() };
    Ok((stored, source))
}

/// A verdict in which each expired entry blocks, and the number of entries.
pub fn verify(files: &LedgerFiles) -> Result<(Verdict, usize)> {
    let (stored, source) = inspect(files)?;
    if stored.ledger.roster == RosterUse::Required && stored.roster.is_none() {
        return Err(files.roster_absent());
    }
    let expired = upkeep::expired(&stored.ledger, clock::today());
    let findings = expired.map(|finding| Finding { standing: Standing::Blocking, ..finding }).collect();
    Ok((Verdict { ledger: Some(source), findings, ..Verdict::default() }, stored.ledger.entries().len()))
}

//! `gate`: the whole acceptance of a candidate commit.
//!
//! The stages: pin the commits and check the protected paths; `plan` which gates run where; load
//! all that the `checker` expects; get the `base` runs; run the candidate in a fresh checkout
//! (`bench`); give each gate its `outcome`; and check that the checker's files are as they were.

mod base;
mod bench;
mod checker;
mod conclusion;
mod dependents;
mod held_out;
mod outcome;
mod plan;
mod ran;
mod starter;
mod template;

use std::path::PathBuf;

use jiff::Timestamp;

pub use starter::write_starter_config;

use crate::formats::config;
use crate::formats::record::{Digests, NewRecord};
use crate::model::{GateResult, Severity, Verdict};
use crate::paths::{Pinned, Subject};
use crate::system::files;
use crate::{Problem, Result};
use bench::{Bench, Side};
use checker::Checker;
use outcome::Judged;
use plan::{Step, Task};

/// Told what `gate` is doing. Nothing that it hears comes from a command's output.
pub trait Progress {
    /// A step begins.
    fn begin(&self, step: &str);
    /// The step that began last has ended, as described.
    fn end(&self, step: &str, how: &str);
}

/// All that `gate` takes.
#[derive(Clone, Debug, Default)]
pub struct Acceptance {
    /// The commits and the config.
    pub subject: Subject,
    /// The file of records. The default is `records.jsonl` beside the config.
    pub record: Option<PathBuf>,
    /// The task that the candidate attempts, for `score`.
    pub case: Option<String>,
    /// The folder for the cache and the evidence.
    pub state: Option<PathBuf>,
    /// When the call began.
    pub now: Timestamp,
}

impl Acceptance {
    /// Judges the candidate, and appends the record. What could not be judged is in the verdict.
    pub fn run(&self, progress: &dyn Progress) -> Verdict {
        let (mut verdict, mut digests) =
            (Verdict { gates: Some(Vec::new()), ..Verdict::default() }, Digests::default());
        let given = files::absolute(self.subject.config.as_deref().unwrap_or(config::FILE_NAME.as_ref()));
        let mut config_path = given.exists().then_some(given);
        if let Err(problem) = self.judge(progress, &mut verdict, &mut digests, &mut config_path) {
            verdict.problems.push(problem);
        }
        let record =
            NewRecord::new(&verdict, verdict.gates.as_deref().unwrap_or(&[]), digests, self.case.clone(), self.now);
        if let Some(path) =
            self.record.clone().or_else(|| Some(config_path?.with_file_name(crate::formats::record::FILE_NAME)))
        {
            verdict.problems.extend(crate::system::records::append_record(&path, &record).err());
        }
        verdict
    }

    fn judge(
        &self,
        progress: &dyn Progress,
        verdict: &mut Verdict,
        digests: &mut Digests,
        config_path: &mut Option<PathBuf>,
    ) -> Result<()> {
        let pinned = self.subject.pin()?;
        verdict.commits = Some(pinned.span.commits());
        let located = pinned
            .config(self.subject.config.as_deref())?
            .ok_or_else(|| pinned.no_config(config::FILE_NAME.as_ref()))?;
        *config_path = Some(located.path.clone());
        let in_config = |problem: Problem| problem.at(located.path.display());
        let tasks = plan_for(&pinned, &located.config).map_err(in_config)?;
        let protected = pinned.protected(Some(&located))?;
        let checker = Checker::load(&pinned, &located, &tasks, crate::formats::record::day_of(self.now))?;
        *digests = checker.digests.clone();
        (verdict.findings, verdict.warnings) = (protected.findings, protected.warnings);
        verdict.warnings.extend(plan::strays(&tasks, &located.config, &pinned.changes));
        let mut judged: Vec<Judged> = tasks.iter().map(Judged::without_running).collect();
        if tasks.iter().any(|task| task.step == Step::Run) {
            let mut bench = Bench::new(&pinned, &located, self.state.as_deref(), self.now, progress)?;
            verdict.evidence = Some(bench.evidence.display().to_string());
            let ran = run_tasks(&mut bench, &checker, &tasks, &mut judged, verdict);
            verdict.findings.extend(checker.changed_files().map(crate::check::tampering));
            verdict.problems.extend(ran.err());
        }
        conclusion::conclude(verdict, judged, |verdict| {
            crate::approval::settle_approval(verdict, &self.subject.approved)
        });
        let gates = verdict.gates.iter().flatten();
        if !gates.clone().any(|gate| gate.severity == Severity::Fail && gate.result != GateResult::Skip) {
            let reason =
                gates.clone().find(|gate| gate.severity == Severity::Fail).and_then(|gate| gate.reason.clone());
            let only_concerns = gates.clone().any(|gate| gate.result != GateResult::Skip);
            verdict.skipped = Some(
                reason
                    .filter(|_| !only_concerns)
                    .unwrap_or_else(|| "only gates of severity \"concern\" applied".into()),
            );
        }
        Ok(())
    }
}

fn plan_for<'a>(pinned: &Pinned, config: &'a config::Config) -> Result<Vec<Task<'a>>> {
    let markers = |commit| {
        let (globs, mut found) = (plan::markers(config.each.as_ref())?, Vec::new());
        if !globs.is_empty() {
            pinned.repo.walk(commit, |path, is_folder| {
                found.extend((!is_folder && globs.is_match(path)).then(|| path.to_owned()));
                std::ops::ControlFlow::Continue(())
            })?;
        }
        let marker = |path: String| {
            let version = pinned.repo.version_at(commit, &path)?;
            let bytes = version.map(|version| pinned.repo.content(&version)).transpose()?.unwrap_or_default();
            Ok(dependents::Marker { path, text: crate::text::decode(&bytes).into_owned() })
        };
        found.into_iter().map(marker).collect::<Result<Vec<_>>>()
    };
    plan::plan(config, &markers(pinned.span.merge_bases[0])?, &markers(pinned.span.candidate)?, &pinned.changes)
}

/// Every base run comes before any of the candidate's code, and held-out gates after all the rest.
fn run_tasks(
    bench: &mut Bench<'_>,
    checker: &Checker,
    tasks: &[Task<'_>],
    judged: &mut [Judged],
    verdict: &mut Verdict,
) -> Result<()> {
    let mut due: Vec<usize> = (0..tasks.len()).filter(|&index| tasks[index].step == Step::Run).collect();
    due.sort_by_key(|&index| tasks[index].gate.held_out.is_some());
    let bases: Vec<_> = due.iter().map(|&index| base::obtain(bench, checker, &tasks[index])).collect::<Result<_>>()?;
    let cache = base::Watch::new(bench)?;
    let first_held_out = due.iter().position(|&index| tasks[index].gate.held_out.is_some());
    let ran = due.iter().zip(bases).enumerate().try_for_each(|(place, (&index, base))| {
        // The end of a setup's log is shown, so none may run once held-out files have been there.
        for &later in due[place..].iter().filter(|_| Some(place) == first_held_out) {
            _ = bench.prepare(Side::Candidate, &tasks[later])?;
        }
        let task = &tasks[index];
        let ran = match outcome::lacks_base(task, checker, base.as_ref()) {
            Some(problem) => Err(problem),
            None => bench.run(Side::Candidate, task, checker.held_out(task))?,
        };
        judged[index] = Judged::after_running(task, checker, base, ran);
        Ok(())
    });
    verdict.findings.extend(cache.discard_changed()?.iter().map(|path| crate::check::tampering(path)));
    ran
}

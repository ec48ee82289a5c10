//! What one run of a gate means, beside the base's and the ledger.

use super::base::{Base, BaseRun, Output};
use super::session::Session;
use crate::compare::{self, Evidence};
use crate::evidence::execution::Execution;
use crate::evidence::trust::TrustedLedger;
use crate::formats::ledger::{Ledger, Roster, RosterUse};
use crate::model::{Advice, Finding, FindingKind, ReportKind, Run, Subject, Verdict, root};
use crate::plan::{FailedCommand, Resemblance, Task};
use crate::system::clock;
use crate::system::process::Ending;
use crate::text::{first_line, shell_word};
use crate::{Problem, Result};

pub struct Judgement {
    pub verdict: Verdict,
    /// `None` for a gate without a report, or one that left none that could be lined up.
    pub run: Option<Run>,
}

pub struct Judge<'a> {
    pub session: &'a Session<'a>,
    pub task: &'a Task<'a>,
    pub base: &'a Base,
}

impl Judge<'_> {
    fn ledger(&self) -> Option<&TrustedLedger> {
        self.session.checker.ledger(self.task)
    }

    /// Why the gate cannot be judged without the base's run, if it cannot.
    pub fn lack_of_base(&self) -> Option<Problem> {
        let Base::Unusable(problem) = self.base else { return None };
        let has_roster = self.ledger().is_some_and(|ledger| ledger.expectations.roster.is_some());
        let is_needed = self.task.gate.known.is_some() || (self.task.gate.runs_own_tests() && !has_roster);
        if is_needed { Some(problem.clone().at("the base's run is unusable")) } else { None }
    }

    pub fn judge(&self, execution: &Execution) -> Judgement {
        let judged = match (self.lack_of_base(), execution.ending, self.task.gate.kind()) {
            (Some(problem), ..) => Err(problem),
            (None, Ending::TimedOut, _) => Ok(Judgement { verdict: self.timed_out(execution), run: None }),
            (None, Ending::Exited(exit), None) => {
                self.by_exit_code(execution, exit).map(|verdict| Judgement { verdict, run: None })
            }
            (None, Ending::Exited(exit), Some(kind)) => self.by_report(execution, exit, kind),
        };
        judged.unwrap_or_else(|problem| Judgement { verdict: problem.into(), run: None })
    }

    fn about_the_command(&self, kind: FindingKind, observed: String, expected: &str) -> Verdict {
        Verdict {
            findings: vec![Finding::new(kind, Subject::test(self.task.id, ""), observed, expected)],
            ..Verdict::default()
        }
    }

    fn timed_out(&self, execution: &Execution) -> Verdict {
        let limit = jiff::SignedDuration::try_from(self.task.gate.time_limit()).unwrap_or_default();
        let observed = execution.with_log_tail(&format!("timed out after {limit:#}"));
        self.about_the_command(FindingKind::NewFailure, observed, &format!("ends within {limit:#}"))
    }

    fn by_exit_code(&self, execution: &Execution, exit: i32) -> Result<Verdict> {
        if exit == 0 {
            return Ok(Verdict::default());
        }
        let log = execution.log_text()?;
        let resemblance = |base: &BaseRun| match &base.output {
            Output::Log(own) => {
                FailedCommand { exit, log: &log }.compared_with(&FailedCommand { exit: base.exit, log: own })
            }
            Output::Report(_) => Resemblance::Worse,
        };
        let worst = self.base.runs().iter().map(resemblance).max().unwrap_or(Resemblance::Worse);
        let observed = execution.with_log_tail(&format!("exited {exit}"));
        Ok(match (worst, self.task.gate.known) {
            (Resemblance::Worse, _) => self.about_the_command(FindingKind::NewFailure, observed, "exits 0"),
            (_, None) => self.about_the_command(FindingKind::Inherited, observed, "exits 0"),
            (Resemblance::NoWorse, Some(_)) => {
                self.about_the_command(FindingKind::Known, observed, "may fail as on the base")
            }
            (Resemblance::Inconclusive(why), Some(_)) => {
                let cause = format!("it fails on both sides, and {why}, so the base excuses nothing: {observed}");
                return Err(Problem::new(
                    cause,
                    "Make the command run to its end and print each fault, or mend the base.",
                ));
            }
        })
    }

    fn by_report(&self, execution: &Execution, exit: i32, kind: ReportKind) -> Result<Judgement> {
        let stored = self.ledger().map(|ledger| &ledger.expectations);
        if stored.is_some_and(|stored| stored.ledger.kind != kind) {
            return Err(Problem::new(
                "its ledger is for another kind of report",
                "Give each gate a ledger of its own.",
            ));
        }
        let baselines = self.base.runs().iter().filter_map(BaseRun::run);
        let known = stored.iter().flat_map(|stored| stored.suites()).chain(baselines.flat_map(Run::suite_names));
        let run = execution.read(kind, known.collect())?;

        let mut verdict = self.compare(&run, exit, self.base.runs().first());
        // After criss-cross merges, a failure is excused only if every merge base excuses it.
        for other in self.base.runs().iter().skip(1) {
            for finding in self.compare(&run, exit, Some(other)).blocking() {
                verdict.findings.retain(|own| own.subject != finding.subject || own.kind < finding.kind);
                if !verdict.blocking().any(|own| own.subject == finding.subject) {
                    verdict.findings.push(finding.clone());
                }
            }
        }
        if let Some(problem) = verdict.problems.first_mut() {
            problem.cause = execution.with_log_tail(&problem.cause);
        }
        if let (Base::Unusable(problem), true) = (self.base, self.task.gate.runs_own_tests()) {
            let why = first_line(&problem.cause);
            verdict.warnings.push(format!("The base's run is unusable, so the stored roster stands in: {why}"));
        }
        self.advise(&mut verdict, execution, run.root.as_ref() == Some(&execution.root));
        verdict.root = verdict.root.as_deref().and_then(|own| root::below(own, &execution.root)).map(String::from);
        Ok(Judgement { verdict, run: Some(run) })
    }

    fn compare(&self, run: &Run, exit: i32, base: Option<&BaseRun>) -> Verdict {
        let stored = self.ledger().map(|ledger| &ledger.expectations);
        let mut ledger = stored.map_or_else(|| Ledger::new(run.kind, RosterUse::None), |stored| stored.ledger.clone());
        let mut roster = stored.and_then(|stored| stored.roster.as_ref()).map(Roster::run);
        let baseline = base.and_then(BaseRun::run);
        ledger.runner_exit = ledger.runner_exit.or(base.map(|base| base.exit).filter(|exit| *exit != 0));
        if let (Some(baseline), Some(_)) = (baseline, self.task.gate.known) {
            ledger = compare::upkeep::tolerating_base(&ledger, baseline);
            roster = None;
        }
        let changeset = self.session.changeset;
        let moved_files = match run.kind {
            ReportKind::Tests => Vec::new(),
            ReportKind::Lines | ReportKind::Sarif => changeset.repo.moved_files(&changeset.span, &self.task.folder),
        };
        let today = clock::today();
        compare::judge(&Evidence {
            roster,
            baseline,
            runner_exit: Some(exit),
            today,
            moved_files: &moved_files,
            ..Evidence::new(run, &ledger)
        })
    }

    /// Only the base's failures are ever offered for a ledger.
    fn advise(&self, verdict: &mut Verdict, execution: &Execution, has_absolute_paths: bool) {
        let name = self.task.gate.ledger.as_deref().map(|name| self.task.path(name));
        let file = name
            .as_ref()
            .map_or(format!("ledgers/{}.jsonl", self.task.dir()).into(), |name| self.session.config.resolve(name));
        let command = |verb: &str, from: &Execution| {
            let [report, ledger] = [&from.report(), &file].map(|path| shell_word(&path.to_string_lossy()));
            let root = if has_absolute_paths { format!(" --root {}", shell_word(&from.root)) } else { String::new() };
            format!("knownfail ledger {verb} {report} --ledger {ledger}{root}")
        };
        if let (Some(base), None) = (self.base.runs().first(), self.ledger())
            && verdict.count(FindingKind::Inherited) > 0
        {
            let naming = if name.is_none() { ", name it as the gate's `ledger`," } else { "" };
            let kind = if self.task.gate.kind() == Some(ReportKind::Lines) { " --report lines" } else { "" };
            verdict.advice.push(Advice {
                text: format!("The base fails too, and there is no ledger yet. The checker can start one{naming} with"),
                command: format!(
                    "{}{kind} --runner-exit {} --reason 'failing on the base'",
                    command("init", &base.execution),
                    base.exit
                ),
            });
        }
        if self.ledger().is_none() || self.task.gate.known.is_some() {
            return;
        }
        if verdict.count(FindingKind::Fixed) > 0 {
            let text = "Once this is merged, remove the fixed entries with".into();
            verdict.advice.push(Advice { text, command: command("prune", execution) });
        }
        if verdict.count(FindingKind::Missing) > 0 {
            verdict
                .advice_once_approved
                .push(Advice::to_forget_removed_tests(command("prune --drop-missing", execution)));
        }
    }
}

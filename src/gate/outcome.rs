//! What a gate's run means.

use super::base::BaseRun;
use super::checker::Checker;
use super::plan::{Step, Task};
use super::ran::{Attempt, Ran};
use crate::compare::{self, Evidence};
use crate::formats::ledger::{Ledger, Roster, RosterUse};
use crate::model::{Advice, Finding, FindingKind, GateOutcome, GateResult, ReportKind, Verdict, root};
use crate::text::shell_word;
use crate::{Problem, Result};

/// One gate's own verdict, before any approval.
pub(super) struct Judged {
    pub outcome: GateOutcome,
    pub label: String,
    pub folder: String,
    pub verdict: Verdict,
}

/// Why the gate cannot be judged without the base's run, if it cannot.
pub(super) fn lacks_base(task: &Task<'_>, checker: &Checker, base: Option<&Result<BaseRun>>) -> Option<Problem> {
    let has_roster = checker.expectations(task).is_some_and(|known| known.roster.is_some());
    let problem = base?.as_ref().err().filter(|_| task.gate.known.is_some() || !has_roster)?;
    Some(problem.clone().at("the base's run is unusable"))
}

impl Judged {
    /// A gate that is due counts as an error until it has run.
    pub fn without_running(task: &Task<'_>) -> Self {
        let (mut verdict, mut result, mut reason) =
            (Verdict::default(), GateResult::Skip, "the subproject was removed");
        match task.step {
            Step::Run => (result, reason) = (GateResult::Error, "the call ended before this gate ran"),
            Step::Skip(why) => reason = why,
            Step::Removed if task.gate.held_out.is_some() => {
                verdict.findings.push(Finding::new(
                    FindingKind::Unmet,
                    crate::model::Subject::test(task.id, ""),
                    reason,
                    "the held-out evaluation passes",
                ));
            }
            Step::Removed => verdict.findings.push(Finding::new(
                FindingKind::Missing,
                crate::model::Subject::test(task.dir(), ""),
                reason,
                "its gates run, as on the base",
            )),
        }
        let outcome = GateOutcome {
            id: task.id.into(),
            dir: task.dir().into(),
            result,
            reason: Some(reason.into()),
            severity: task.gate.severity,
            held_out: task.gate.held_out.is_some(),
            counts: None,
            seconds: 0.0,
            base_cached: false,
            ledger: None,
        };
        Self { outcome, label: task.label(), folder: task.folder.clone(), verdict }
    }

    pub fn after_running(task: &Task<'_>, checker: &Checker, base: Option<Result<BaseRun>>, attempt: Attempt) -> Self {
        let mut judged = Self::without_running(task);
        let usable = base.as_ref().and_then(|base| base.as_ref().ok());
        (judged.outcome.result, judged.outcome.reason) = (GateResult::Pass, None);
        judged.outcome.base_cached = usable.is_some_and(|base| base.is_cached);
        judged.outcome.ledger = checker.ledger(task).and_then(|ledger| Some(ledger.found.as_ref()?.1.clone()));
        let ran = match attempt {
            Ok(ran) => ran,
            Err(problem) => return Self { verdict: problem.into(), ..judged },
        };
        judged.outcome.seconds = ran.seconds;
        judged.verdict = match (ran.exit, task.gate.kind()) {
            (Some(exit), Some(kind)) => {
                by_report(task, checker, usable, &ran, exit, kind).unwrap_or_else(Verdict::from)
            }
            (exit, _) => by_exit_code(task, usable, &ran, exit),
        };
        let has_counts = task.gate.kind().is_some() && ran.exit.is_some() && judged.verdict.problems.is_empty();
        judged.outcome.counts = has_counts.then_some(judged.verdict.counts);
        if let Some(Err(problem)) = &base {
            judged.verdict.warnings.push(format!(
                "The base's run is unusable, so the stored roster stands in: {}",
                first_line(&problem.cause)
            ));
        }
        if task.gate.held_out.is_some() {
            judged.verdict = counts_only(task, &judged.verdict, &ran);
        }
        judged
    }
}

pub(super) fn first_line(text: &str) -> &str {
    text.lines().next().unwrap_or("")
}

fn by_exit_code(task: &Task<'_>, base: Option<&BaseRun>, ran: &Ran, exit: Option<i32>) -> Verdict {
    let limit = jiff::SignedDuration::try_from(task.gate.time_limit()).unwrap_or_default();
    let (kind, what, expected) = match exit {
        Some(0) => return Verdict::default(),
        Some(code) if base.is_some_and(|base| ran.repeats(&base.ran)) => {
            (FindingKind::Known, format!("exited {code}"), "may fail as on the base".into())
        }
        Some(code) => (FindingKind::NewFailure, format!("exited {code}"), "exits 0".into()),
        None => (FindingKind::NewFailure, format!("timed out after {limit:#}"), format!("ends within {limit:#}")),
    };
    let finding = Finding::new(kind, crate::model::Subject::test(task.id, ""), ran.with_log_tail(&what), expected);
    Verdict { findings: vec![finding], ..Verdict::default() }
}

fn by_report(
    task: &Task<'_>,
    checker: &Checker,
    base: Option<&BaseRun>,
    ran: &Ran,
    exit: i32,
    kind: ReportKind,
) -> Result<Verdict> {
    let (stored, baseline) = (checker.expectations(task), base.and_then(|base| base.run.as_ref()));
    let mut ledger = stored.map_or_else(|| Ledger::new(kind, RosterUse::None), |stored| stored.ledger.clone());
    if ledger.kind != kind {
        return Err(Problem::new("its ledger is for another kind of report", "Give each gate a ledger of its own."));
    }
    let mut roster = stored.and_then(|stored| stored.roster.as_ref()).map(Roster::run);
    ledger.runner_exit = ledger.runner_exit.or(base.and_then(|base| base.ran.exit).filter(|exit| *exit != 0));
    if let Some(baseline) = baseline.filter(|_| task.gate.known.is_some()) {
        (ledger, roster) = (compare::upkeep::tolerating_base(&ledger, baseline), None);
    }
    let known =
        stored.iter().flat_map(|stored| stored.suites()).chain(baseline.iter().flat_map(|run| run.suite_names()));
    let run = ran.read(kind, known.collect())?;
    let today = checker.today;
    let mut verdict =
        compare::judge(&Evidence { roster, baseline, runner_exit: Some(exit), today, ..Evidence::new(&run, &ledger) });
    if let Some(problem) = verdict.problems.first_mut() {
        problem.cause = ran.with_log_tail(&problem.cause);
    }
    let files = checker.ledger(task).map(|ledger| &ledger.files);
    let command = |verb: &str, from: &Ran, options: &str| {
        let ledger = files.map_or(format!("ledgers/{}.jsonl", task.dir()), |files| files.ledger.display().to_string());
        let has_paths = run.root.as_ref() == Some(&ran.root);
        let root = if has_paths { format!(" --root {}", shell_word(&from.root)) } else { String::new() };
        format!(
            "knownfail ledger {verb} {} --ledger {}{root}{options}",
            shell_word(&from.report().to_string_lossy()),
            shell_word(&ledger)
        )
    };
    // Only the base's failures are ever offered for a ledger.
    if let Some(base) =
        base.filter(|_| stored.is_none() && verdict.blocking().any(|finding| finding.kind == FindingKind::Inherited))
    {
        let naming = if files.is_none() { ", name it as the gate's `ledger`," } else { "" };
        verdict.advice.push(Advice {
            text: format!("The base fails too, and there is no ledger yet. The checker can start one{naming} with"),
            command: command(
                "init",
                &base.ran,
                &format!(" --runner-exit {} --reason 'failing on the base'", base.ran.exit.unwrap_or(0)),
            ),
        });
    }
    if stored.is_some()
        && task.gate.known.is_none()
        && verdict.findings.iter().any(|finding| finding.kind == FindingKind::Fixed)
    {
        verdict.advice.push(Advice {
            text: "Once this is merged, remove the fixed entries with".into(),
            command: command("prune", ran, ""),
        });
    }
    let below = verdict.root.as_deref().and_then(|own| root::below(own, &ran.root)).unwrap_or("");
    verdict.root = Some(below.into());
    Ok(verdict)
}

/// The author may read the output, so nothing that a held-out test is called or says survives this.
fn counts_only(task: &Task<'_>, full: &Verdict, ran: &Ran) -> Verdict {
    let (counts, wanted) = (full.counts, task.gate.tests.unwrap_or(0));
    let falls_short = counts.skipped > 0 || (counts.passed < wanted && full.problems.is_empty());
    let observed = match (ran.exit, task.gate.kind()) {
        (None, _) => "timed out".into(),
        (Some(code), None) if code != 0 => format!("exited {code}"),
        _ if full.blocking().next().is_some() || falls_short => counts.in_words(),
        _ if full.problems.is_empty() => return Verdict::default(),
        _ => {
            return Problem::new(
                "the held-out run left no sound report",
                "The checker can read its log in the evidence folder.",
            )
            .into();
        }
    };
    let expected =
        if wanted > 0 { format!("{wanted} pass, and none fails or is skipped") } else { "no failure".into() };
    Verdict {
        findings: vec![Finding::new(FindingKind::Unmet, crate::model::Subject::test(task.id, ""), observed, expected)],
        ..Verdict::default()
    }
}

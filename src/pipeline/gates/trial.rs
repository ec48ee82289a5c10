//! One gate in one subproject, from its first run to its own verdict.

use super::base::{self, Age, Base, BaseRun};
use super::base_tests;
use super::conclusion::TaskVerdict;
use super::judgement::{Judge, Judgement};
use super::reruns::GateReruns;
use super::session::Session;
use crate::compare::Likeness;
use crate::evidence::checker::HeldOut;
use crate::evidence::config::Origin;
use crate::evidence::execution::Execution;
use crate::evidence::workspace::{Attempt, Order, Workspaces};
use crate::model::TestName;
use crate::model::{Exit, Finding, FindingKind, FlakyTest, GateOutcome, Outcome, Run, Subject, Verdict, Waiver};
use crate::plan::Task;
use crate::reruns::{self, BaseFailures, Case, Lessons, Side};
use crate::runners::LINTERS;
use crate::system::process::Ending;
use crate::{Problem, Result, compare};

pub fn ordinary<'a>(
    session: &Session<'a>,
    workspaces: &mut Workspaces<'a>,
    task: &Task<'_>,
    mut base: Base,
) -> Result<TaskVerdict> {
    if let Some(problem) = (Judge { session, task, base: &base }).lack_of_base() {
        return Ok(TaskVerdict::of(task, problem.into()));
    }
    let checkout = session.checkout(Side::Candidate);
    let execution = match workspaces.run(checkout, task, session.order(task, "candidate"))? {
        Attempt::Ran(execution) => execution,
        Attempt::Unprepared(problem) => return Ok(TaskVerdict::of(task, problem.into())),
    };
    let mut judgement = Judge { session, task, base: &base }.judge(&execution);
    while let Some(age) = base_to_ask(session, task, &base, &judgement, &execution) {
        base = base::obtain(session, workspaces, task, age)?;
        judgement = Judge { session, task, base: &base }.judge(&execution);
    }
    if let Base::Unusable(problem) = &base
        && is_guessed_linter(session, task)
    {
        return Ok(TaskVerdict::left_out(task, problem));
    }
    let Judgement { mut verdict, run } = judgement;

    let mut experiments = GateReruns::new(session, workspaces, task, execution.seconds);
    let mut lessons = Lessons::default();
    if let (Some(run), true) = (&run, session.may_rerun(task) && verdict.problems.is_empty()) {
        lessons = settle_doubts(&mut verdict, run, task, &base, &mut experiments)?;
    }
    let reruns = experiments.finish();
    if let (Some(run), Some(_)) = (&run, task.gate.known) {
        offer_changed_causes(&mut verdict, run, base.runs().first().and_then(BaseRun::run));
    }
    if session.may_rerun(task) {
        let hidden_breaks =
            base_tests::hidden_breaks(&Judge { session, task, base: &base }, session, workspaces, &verdict)?;
        verdict.findings.extend(hidden_breaks);
    }
    if let Ending::Exited(exit) = execution.ending
        && verdict.problems.is_empty()
        && run.as_ref().is_none_or(|run| compare::unfit_as_base(run, Some(exit), None).is_none())
    {
        base::cache_entry(session, task, checkout)?.store(&execution, base::has_failure(exit, run.as_ref()), &lessons);
    }

    let mut result = TaskVerdict::of(task, verdict);
    result.outcome = GateOutcome {
        counts: if run.is_some() && result.verdict.problems.is_empty() { Some(result.verdict.counts) } else { None },
        seconds: execution.seconds,
        base_cached: base.is_cached(),
        ledger: session.checker.ledger(task).map(|ledger| ledger.source.clone()),
        reruns,
        flaky: FlakyTest::among(&result.verdict.findings),
        ..result.outcome
    };
    Ok(result)
}

/// With no config, nobody asked for this linter, and its command is a guess.
fn is_guessed_linter(session: &Session<'_>, task: &Task<'_>) -> bool {
    session.config.origin == Origin::Implied && LINTERS.iter().any(|linter| task.id.starts_with(linter.id))
}

/// Before the change is blamed, the base must have run; and lately, unless reruns will ask it again anyway.
fn base_to_ask(
    session: &Session<'_>,
    task: &Task<'_>,
    base: &Base,
    judgement: &Judgement,
    execution: &Execution,
) -> Option<Age> {
    let is_left_to_reruns = |finding: &Finding| {
        let name = TestName::of(&finding.subject);
        let is_broken = judgement
            .run
            .as_ref()
            .and_then(|run| name.find_in(run))
            .is_some_and(|test| test.outcome == Outcome::Broken);
        session.may_rerun(task) && !is_broken
    };
    let mut failures = judgement
        .verdict
        .blocking()
        .filter(|one| matches!(one.kind, FindingKind::NewFailure | FindingKind::ChangedCause));
    match base {
        _ if execution.ending == Ending::TimedOut => None,
        Base::Unasked if judgement.verdict.exit() != Exit::Passed => Some(Age::Any),
        _ if base.is_cached() && !failures.all(is_left_to_reruns) => Some(Age::Fresh),
        _ => None,
    }
}

/// After criss-cross merges there is no one base to rerun, and the findings stand.
fn settle_doubts(
    verdict: &mut Verdict,
    run: &Run,
    task: &Task<'_>,
    base: &Base,
    experiments: &mut GateReruns<'_, '_>,
) -> Result<Lessons> {
    let none = Lessons::default();
    let (baseline, lessons_of_base) = match base.runs() {
        [only] => (only.run(), &only.lessons),
        _ => (None, &none),
    };
    let base_failures = if task.gate.known.is_some() { BaseFailures::AreKnown } else { BaseFailures::AreInherited };
    experiments.line_up_with(run.suite_names().chain(baseline.into_iter().flat_map(Run::suite_names)));
    reruns::settle(&mut verdict.findings, &Case { run, baseline, lessons_of_base, base_failures }, experiments)
}

/// With no ledger to update, a changed cause can be approved: it may be a partial fix.
fn offer_changed_causes(verdict: &mut Verdict, run: &Run, baseline: Option<&Run>) {
    for finding in verdict.findings.iter_mut().filter(|finding| finding.kind == FindingKind::ChangedCause) {
        let name = TestName::of(&finding.subject);
        let mut content = finding.cause().unwrap_or("").to_owned();
        // Where only the values moved, they are what is approved. Elsewhere they may vary from run to run.
        if let (Some(now), Some(was)) = (name.find_in(run), baseline.and_then(|baseline| name.find_in(baseline)))
            && compare::likeness(&was, &now) == Likeness::OtherValues
        {
            content.extend(now.faults().iter().map(|fault| format!("\n{}", fault.signature.values)));
        }
        finding.waiver = Waiver::BoundTo(content);
    }
}

/// `may_have_seen_them` says that an earlier gate's held-out files were there, which a `setup` could now print.
pub fn held_out<'a>(
    session: &Session<'a>,
    workspaces: &mut Workspaces<'a>,
    task: &Task<'_>,
    files: &HeldOut,
    may_have_seen_them: bool,
) -> Result<TaskVerdict> {
    let order = Order { held_out: Some(files), ..session.order(task, "candidate") };
    let execution = match workspaces.run(session.checkout(Side::Candidate), task, order)? {
        Attempt::Ran(execution) => execution,
        Attempt::Unprepared(problem) if may_have_seen_them => {
            return Ok(TaskVerdict::of(
                task,
                Problem::new("the checkout could not be prepared", problem.remedy).into(),
            ));
        }
        Attempt::Unprepared(problem) => return Ok(TaskVerdict::of(task, problem.into())),
    };
    let Judgement { verdict, run } = Judge { session, task, base: &Base::Unasked }.judge(&execution);
    let mut result = TaskVerdict::of(task, counts_only(task, &verdict, execution.ending));
    result.outcome.seconds = execution.seconds;
    if run.is_some() && verdict.problems.is_empty() {
        result.outcome.counts = Some(verdict.counts);
    }
    Ok(result)
}

/// The author may read the output, so nothing that a held-out test is called or says survives this.
fn counts_only(task: &Task<'_>, full: &Verdict, ending: Ending) -> Verdict {
    let wanted = task.gate.tests.unwrap_or(0);
    let falls_short = full.counts.skipped > 0 || (full.counts.passed < wanted && full.problems.is_empty());
    let observed = match ending {
        Ending::TimedOut => "timed out".into(),
        Ending::Exited(code) if code != 0 && task.gate.kind().is_none() => format!("exited {code}"),
        _ if full.blocking().next().is_some() || falls_short => full.counts.in_words(),
        _ if full.problems.is_empty() => return Verdict::default(),
        _ => {
            let remedy = "The checker can read its log in the evidence folder.";
            return Problem::new("the held-out run left no sound report", remedy).into();
        }
    };
    let expected =
        if wanted > 0 { format!("{wanted} pass, and none fails or is skipped") } else { "no failure".into() };
    let finding = Finding::new(FindingKind::Unmet, Subject::test(task.id, ""), observed, expected);
    Verdict { findings: vec![finding], ..Verdict::default() }
}

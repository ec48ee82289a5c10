//! From a run and what is expected of it to a verdict.

use jiff::civil::Date;

use super::findings::{Against, compare};
use super::{Selector, soundness, upkeep};
use crate::formats::ledger::{Ledger, Terms};
use crate::model::{Finding, FindingKind, Outcome, ReportKind, Run, Subject, Verdict};

/// All that a verdict rests on.
#[derive(Clone, Copy, Debug)]
pub struct Evidence<'a> {
    /// The run to judge.
    pub run: &'a Run,
    /// The known failures.
    pub ledger: &'a Ledger,
    /// The tests that ran when the ledger was last refreshed.
    pub roster: Option<&'a Run>,
    /// A run of the merge base. It replaces the roster, and what passes in it must pass.
    pub baseline: Option<&'a Run>,
    /// The runner's exit code.
    pub runner_exit: Option<i32>,
    /// Narrows what is expected to run.
    pub only: Option<&'a Selector>,
    /// Tests that must pass, each as `suite > test`.
    pub required: &'a [String],
    /// Entries that end before this day are reported as expired.
    pub today: Date,
    /// The files that git says the change moved, each as its old and new path from the project root.
    pub moved_files: &'a [(String, String)],
}

impl<'a> Evidence<'a> {
    /// A run and a ledger, with nothing else known.
    pub fn new(run: &'a Run, ledger: &'a Ledger) -> Self {
        Self {
            run,
            ledger,
            roster: None,
            baseline: None,
            runner_exit: None,
            only: None,
            required: &[],
            today: Date::MIN,
            moved_files: &[],
        }
    }
}

/// Did anything get worse?
pub fn judge(evidence: &Evidence<'_>) -> Verdict {
    let Evidence { run, ledger, roster, baseline, only, .. } = *evidence;
    let mut problems = soundness::doubts(run, evidence.runner_exit, ledger.runner_exit);
    // A mistyped pattern would switch the roster off.
    let tests = || {
        [Some(run), baseline.or(roster)].into_iter().flatten().flat_map(Run::tests).map(|test| (test.suite, test.name))
    };
    let narrowed = only
        .filter(|_| run.kind == ReportKind::Tests)
        .and_then(|only| only.among("test", tests).map_err(|problem| problems.push(problem)).ok());
    let only = narrowed.as_ref().or(only);
    let carried = baseline.map(|baseline| upkeep::carry_forward(ledger, roster, baseline));
    let in_force = carried.as_ref().map_or(ledger, |(ledger, _)| ledger);
    let comparison =
        compare(run, Against { ledger: in_force, base: baseline.or(roster), is_baseline: baseline.is_some(), only });
    let mut findings = comparison.findings;
    if let Some((_, fixed_on_base)) = carried {
        let blocked: foldhash::HashSet<String> =
            findings.iter().filter(|one| one.is_blocking()).map(|one| one.subject.to_string()).collect();
        findings.extend(fixed_on_base.into_iter().filter(|one| !blocked.contains(&one.subject.to_string())));
    }
    findings.extend(evidence.required.iter().filter_map(|name| unmet(run, name)));
    // Where a report is lost, or holds nothing, an absent test proves nothing about the change.
    if run.partial || (run.slots.is_empty() && !problems.is_empty()) {
        findings.retain(|one| !matches!(one.kind, FindingKind::Missing | FindingKind::Unmet));
    }
    if !problems.is_empty() {
        findings.retain(|one| one.kind != FindingKind::Fixed);
    }
    findings.extend(upkeep::expired(ledger, evidence.today));
    findings.extend(run.notes.iter().cloned());
    findings.sort_by_cached_key(|one| one.kind);
    let is_load_error = |one: &Finding| one.kind == FindingKind::NewFailure && one.subject.parts().1.is_empty();
    let is_missing = |one: &Finding| one.kind == FindingKind::Missing;
    Verdict {
        counts: run.counts(),
        warnings: run
            .absence_hint
            .filter(|_| findings.iter().any(is_missing) && !findings.iter().any(is_load_error))
            .map(String::from)
            .into_iter()
            .collect(),
        unguarded: if roster.is_some() && baseline.is_none() { comparison.newcomers } else { 0 },
        root: run.root.clone(),
        findings,
        problems,
        ..Verdict::default()
    }
}

/// Judges `new` as if `old` had just been recorded as ledger and roster.
pub fn diff(old: &Run, new: &Run, runner_exit: Option<i32>) -> Verdict {
    let problems = soundness::doubts(old, None, None);
    if !problems.is_empty() {
        return Verdict { problems, counts: new.counts(), ..Verdict::default() };
    }
    let ledger = Ledger::tolerating(old, &Terms::as_on_base());
    Verdict { unguarded: 0, ..judge(&Evidence { roster: Some(old), runner_exit, ..Evidence::new(new, &ledger) }) }
}

fn unmet(run: &Run, required: &str) -> Option<Finding> {
    // Either part may hold the separator.
    let mut readings = required.match_indices(" > ").map(|(at, _)| (&required[..at], &required[at + 3..]));
    let outcomes = |suite: &str, name: &str| -> Vec<Outcome> {
        let namesakes = run.tests_from(suite, name).map(|index| run.test(index)).take_while(|test| test.name == name);
        namesakes.map(|test| test.outcome).collect()
    };
    let first = readings.clone().next().unwrap_or((required, ""));
    let (suite, name) = readings.find(|(suite, name)| !outcomes(suite, name).is_empty()).unwrap_or(first);
    let outcomes = outcomes(suite, name);
    let observed = match outcomes.iter().find(|outcome| !outcome.passed()) {
        None if outcomes.is_empty() => "not in the report",
        None => return None,
        Some(Outcome::Skipped) => "skipped",
        Some(_) => "failed",
    };
    Some(Finding::new(FindingKind::Unmet, Subject::test(suite, name), observed, "passes, since it is required"))
}

//! Puts each doubt to its experiment, and writes the answer into its finding.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::doubt::{Doubt, Question};
use super::experiments::Experiments;
use super::failures::{Answer, Inquiry};
use super::values::{self, Movement};
use crate::Result;
use crate::model::TestName;
use crate::model::{Finding, FindingKind, Run, Standing};

/// When more tests than this fail, this many are tried first. One new fault among them settles the verdict.
const SAMPLE: usize = 12;

/// What reruns have shown of a commit's tests. It is kept with the commit's run, for when that is the base.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lessons {
    /// These failed, and can pass.
    pub flaky: BTreeSet<TestName>,
    /// These fail with other values in every run.
    pub varying: BTreeSet<TestName>,
}

/// What a failure means when the base shows it too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BaseFailures {
    AreKnown,
    AreInherited,
}

/// The first runs, which the findings came from.
pub struct Case<'a> {
    pub run: &'a Run,
    pub baseline: Option<&'a Run>,
    pub lessons_of_base: &'a Lessons,
    pub base_failures: BaseFailures,
}

/// With no failure in doubt, nothing is run.
pub fn settle(findings: &mut [Finding], case: &Case<'_>, experiments: &mut dyn Experiments) -> Result<Lessons> {
    let mut lessons = Lessons::default();
    for finding in findings.iter_mut() {
        recall(finding, case.lessons_of_base, &mut lessons);
    }
    let doubts = findings.iter().enumerate().filter_map(|(at, one)| Doubt::about(at, one, case.run, case.baseline));
    let (of_values, mut of_failures): (Vec<_>, Vec<_>) =
        doubts.partition(|doubt| doubt.question == Question::MovedValue);

    let answers = answer_failures(&mut of_failures, experiments)?;
    for (doubt, answer) in of_failures.iter().zip(answers) {
        tracing::debug!("reruns: {} > {} {}: {answer:?}", doubt.name.suite, doubt.name.test, doubt.evidence());
        apply_answer(&mut findings[doubt.position], doubt, answer, case.base_failures);
        if answer == Answer::Flaky {
            lessons.flaky.insert(doubt.name.clone());
        }
    }
    for (doubt, movement) in of_values.iter().zip(values::examine(&of_values, experiments)?) {
        tracing::debug!("reruns: the values of {} > {}: {movement:?}", doubt.name.suite, doubt.name.test);
        apply_movement(&mut findings[doubt.position], movement);
        if movement == Movement::Varies {
            lessons.varying.insert(doubt.name.clone());
        }
    }
    Ok(lessons)
}

/// Applies what was learnt when the base was a candidate. Its flaky failure must not pass for a known one.
fn recall(finding: &mut Finding, of_base: &Lessons, lessons: &mut Lessons) {
    let (suite, test) = finding.subject.parts();
    let is_among =
        |names: &BTreeSet<TestName>| names.iter().find(|name| name.suite == suite && name.test == test).cloned();
    let fails_as_on_base = matches!(finding.kind, FindingKind::Known | FindingKind::Drifted | FindingKind::Inherited);
    if fails_as_on_base && is_among(&of_base.flaky).is_some() {
        become_kind(finding, FindingKind::Flaky);
    } else if fails_as_on_base && let Some(name) = is_among(&of_base.varying) {
        lessons.varying.insert(name);
        if finding.kind == FindingKind::Drifted {
            become_kind(finding, FindingKind::Known);
        }
    }
}

/// The answers for the first doubts. Those that get none were not rerun, and their findings stand.
fn answer_failures(doubts: &mut [Doubt<'_>], experiments: &mut dyn Experiments) -> Result<Vec<Answer>> {
    spread_sample(doubts);
    let (sample, rest) = doubts.split_at_mut(doubts.len().min(SAMPLE));
    let mut inquiry = Inquiry::new(experiments);
    let mut answers = inquiry.answer(sample)?;
    let is_red = answers.iter().any(|answer| matches!(answer, Answer::NewFault | Answer::BrokenByOthers));
    if !is_red {
        answers.extend(inquiry.answer(rest)?);
    }
    Ok(answers)
}

/// Findings come sorted by suite, so the first few would all be of one.
fn spread_sample(doubts: &mut [Doubt<'_>]) {
    let step = (doubts.len() / SAMPLE).max(1);
    for place in 0..doubts.len().min(SAMPLE) {
        doubts.swap(place, place * step);
    }
}

fn become_kind(finding: &mut Finding, kind: FindingKind) {
    finding.kind = kind;
    finding.standing = if kind.blocks() { Standing::Blocking } else { Standing::Listed };
}

fn apply_answer(finding: &mut Finding, doubt: &Doubt<'_>, answer: Answer, base_failures: BaseFailures) {
    let blocking_kind = match doubt.question {
        Question::IsOldFlake(kind) => kind,
        _ => FindingKind::NewFailure,
    };
    let is_excused = !matches!(doubt.question, Question::IsOldFlake(_));
    let counts = doubt.evidence();
    let (kind, evidence) = match answer {
        Answer::Flaky => (FindingKind::Flaky, counts),
        Answer::NewFault => (blocking_kind, counts),
        Answer::BrokenByOthers => {
            let alone = doubt.candidate.runs;
            (blocking_kind, format!("passes {alone} of {alone} runs alone, and keeps failing among the other tests"))
        }
        Answer::BrokenOnBoth if is_excused => (FindingKind::Flaky, counts),
        Answer::BrokenOnBoth if base_failures == BaseFailures::AreKnown => (FindingKind::Known, counts),
        Answer::BrokenOnBoth => (FindingKind::Inherited, counts),
        Answer::Undecided if doubt.cannot_be_rerun() => (blocking_kind, format!("{counts}; the reruns left it out")),
        Answer::Undecided => (blocking_kind, format!("{counts}; the reruns did not settle it")),
    };
    become_kind(finding, kind);
    if is_excused && kind.blocks() {
        finding.expected = "passes about as often as before".into();
    }
    // A finding that does not block is shown by its first line alone.
    finding.observed = if kind.blocks() {
        format!("{}\n{evidence}", finding.observed)
    } else {
        format!("{evidence}\n{}", finding.observed)
    };
}

fn apply_movement(finding: &mut Finding, movement: Movement) {
    let (kind, evidence) = match movement {
        Movement::Varies | Movement::SameOnBase => return become_kind(finding, FindingKind::Known),
        Movement::Moved => (FindingKind::ChangedCause, "the values are steady on each side, and differ"),
        Movement::Unknown => (FindingKind::ChangedCause, "the values differ, and the reruns did not settle why"),
    };
    become_kind(finding, kind);
    finding.observed = format!("{}\n{evidence}", finding.observed);
}

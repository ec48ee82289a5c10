//! Which findings another run could settle, and what each such run shows.

use super::experiments::Side;
use super::rates::Tally;
use crate::compare::{Likeness, likeness};
use crate::model::TestName;
use crate::model::{Finding, FindingKind, Outcome, Run, Test};

/// A test that this many reruns leave out will not be in the next one.
const MOST_ABSENCES: u32 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    /// Is a new failure, or a new cause, an old flake?
    IsOldFlake(FindingKind),
    /// Does the base need the runner's retries as often?
    NeededRetry,
    /// Can a test that is excused as flaky still pass?
    CanPass,
    /// Did the change move a value?
    MovedValue,
}

/// One finding under question, and what the reruns have shown so far.
pub struct Doubt<'a> {
    /// The finding's position in the verdict.
    pub position: usize,
    pub question: Question,
    pub name: TestName,
    /// The test in the candidate's first run.
    pub first: Test<'a>,
    /// The test in the base's first run, if there is one.
    pub on_base: Option<Test<'a>>,
    pub candidate: Tally,
    pub base: Tally,
    absences: u32,
}

impl<'a> Doubt<'a> {
    /// A suite that cannot load, a new test and a test with namesakes raise no doubt: their findings stand.
    pub fn about(position: usize, finding: &Finding, run: &'a Run, baseline: Option<&'a Run>) -> Option<Self> {
        let name = TestName::of(&finding.subject);
        let first = name.find_in(run)?;
        let on_base = baseline.and_then(|baseline| name.find_in(baseline));
        let question = question(finding.kind, &first, on_base.as_ref())?;
        let none = Tally::default();
        Some(Self { position, question, name, first, on_base, candidate: none, base: none, absences: 0 })
    }

    /// The test in a rerun. One that the report lacks or skipped was not rerun.
    pub fn sighting<'r>(&self, rerun: &'r Run) -> Option<Test<'r>> {
        self.name.find_in(rerun).filter(|test| !matches!(test.outcome, Outcome::Skipped | Outcome::Broken))
    }

    pub fn count(&mut self, side: Side, rerun: Option<&Run>) {
        let Some(test) = rerun.and_then(|rerun| self.sighting(rerun)) else {
            self.absences += 1;
            return;
        };
        let struck = self.is_struck(side, &test);
        match side {
            Side::Base => self.base.count(struck),
            Side::Candidate => self.candidate.count(struck),
        }
    }

    pub fn cannot_be_rerun(&self) -> bool {
        self.absences >= MOST_ABSENCES
    }

    /// Whether a rerun shows the trouble. On the base only the same failure counts, since it is what excuses.
    pub fn is_struck(&self, side: Side, test: &Test<'_>) -> bool {
        match (self.question, side, &self.on_base) {
            (Question::NeededRetry, ..) => test.outcome != Outcome::Passed,
            (_, Side::Base, _) => likeness(test, &self.first) != Likeness::OtherCause,
            (Question::IsOldFlake(FindingKind::ChangedCause), Side::Candidate, Some(on_base)) => {
                test.outcome.failed() && likeness(on_base, test) == Likeness::OtherCause
            }
            (_, Side::Candidate, _) => test.outcome.failed(),
        }
    }

    /// Both counts, with the first run of each side.
    pub fn evidence(&self) -> String {
        let verb = if self.question == Question::NeededRetry { "needs a retry in" } else { "fails" };
        let here = format!("{verb} {} of {} runs here", self.candidate.failures + 1, self.candidate.runs + 1);
        let Some(on_base) = &self.on_base else { return here };
        let failures = self.base.failures + u32::from(self.is_struck(Side::Base, on_base));
        format!("{here}, {failures} of {} on the base", self.base.runs + 1)
    }
}

fn question(kind: FindingKind, first: &Test<'_>, on_base: Option<&Test<'_>>) -> Option<Question> {
    if (kind, first.outcome) == (FindingKind::Flaky, Outcome::Failed) {
        return Some(Question::CanPass);
    }
    let on_base = on_base.filter(|test| test.outcome != Outcome::Skipped)?;
    match (kind, first.outcome, likeness(on_base, first)) {
        (FindingKind::Flaky, Outcome::Retried, _) if on_base.outcome == Outcome::Passed => Some(Question::NeededRetry),
        (FindingKind::NewFailure | FindingKind::ChangedCause, Outcome::Failed, Likeness::OtherCause) => {
            Some(Question::IsOldFlake(kind))
        }
        (FindingKind::Drifted, Outcome::Failed, Likeness::OtherValues) => Some(Question::MovedValue),
        _ => None,
    }
}

//! Tells an old flake from a new fault.

use super::doubt::{Doubt, Question};
use super::experiments::{Experiments, Rerun, Scope, Side};
use super::rates::{self, Reading, Standard};
use crate::Result;
use crate::model::Run;
use crate::model::TestName;

/// With no base to compare with, a flaky test that fails this many reruns in a row no longer passes.
const TRIES_WITHOUT_BASE: u32 = 10;
const WHOLE_REPEATS: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    /// It fails now and then, and the change is not why.
    Flaky,
    /// It fails more often than on the base.
    NewFault,
    /// It passes alone, and keeps failing among the other tests.
    BrokenByOthers,
    /// The base now fails in the same way.
    BrokenOnBoth,
    /// The budget ended first, or the reruns left the test out.
    Undecided,
}

pub struct Inquiry<'e> {
    experiments: &'e mut dyn Experiments,
    standard: Standard,
    reruns_left: u32,
}

impl<'e> Inquiry<'e> {
    pub fn new(experiments: &'e mut dyn Experiments) -> Self {
        let standard = if experiments.can_select() { Standard::FOR_CHOSEN_TESTS } else { Standard::FOR_WHOLE_RUNS };
        Self { experiments, standard, reruns_left: standard.most_reruns }
    }

    /// One answer for each doubt. Each rerun takes all the tests that are still in doubt.
    pub fn answer(&mut self, doubts: &mut [Doubt<'_>]) -> Result<Vec<Answer>> {
        while self.reruns_left > 0 {
            let mut open: Vec<&mut Doubt<'_>> =
                doubts.iter_mut().filter(|doubt| self.wanted_side(doubt).is_some()).collect();
            let Some(side) = open.first().and_then(|doubt| self.wanted_side(doubt)) else { break };
            open.retain(|doubt| side == Side::Candidate || doubt.on_base.is_some());
            let names: Vec<TestName> = open.iter().map(|doubt| doubt.name.clone()).collect();
            self.reruns_left -= 1;
            let rerun = match self.experiments.rerun(side, Scope::Tests(&names))? {
                Rerun::Reported(run) => Some(run),
                Rerun::Unreported => None,
                Rerun::OutOfTime => break,
            };
            for doubt in open {
                doubt.count(side, rerun.as_deref());
            }
        }
        let mut answers: Vec<Answer> = doubts.iter().map(|doubt| self.first_answer(doubt)).collect();
        if self.experiments.can_select() {
            self.try_among_others(doubts, &mut answers)?;
            self.confirm_broken_base(doubts, &mut answers)?;
        }
        Ok(answers)
    }

    fn reading(&self, doubt: &Doubt<'_>) -> Reading {
        if doubt.question == Question::CanPass && doubt.candidate.has_passed() {
            return Reading::OldFlake;
        }
        match doubt.on_base {
            Some(_) => rates::read(doubt.candidate, doubt.base, self.standard),
            None if doubt.candidate.runs < TRIES_WITHOUT_BASE => Reading::Open(Side::Candidate),
            None => Reading::NewFault,
        }
    }

    fn wanted_side(&self, doubt: &Doubt<'_>) -> Option<Side> {
        match self.reading(doubt) {
            Reading::Open(side) if !doubt.cannot_be_rerun() => Some(side),
            _ => None,
        }
    }

    fn first_answer(&self, doubt: &Doubt<'_>) -> Answer {
        match self.reading(doubt) {
            Reading::Open(_) => Answer::Undecided,
            Reading::NewFault => Answer::NewFault,
            Reading::OldFlake => Answer::Flaky,
            Reading::BrokenOnBoth => Answer::BrokenOnBoth,
        }
    }

    fn whole_run(&mut self, side: Side) -> Result<Option<Box<Run>>> {
        match self.experiments.rerun(side, Scope::Whole)? {
            Rerun::Reported(run) => Ok(Some(run)),
            Rerun::Unreported | Rerun::OutOfTime => Ok(None),
        }
    }

    /// A test that passed alone every time may be broken by another test. Only a pass among them clears it.
    fn try_among_others(&mut self, doubts: &[Doubt<'_>], answers: &mut [Answer]) -> Result<()> {
        for (doubt, answer) in doubts.iter().zip(&mut *answers) {
            let only_passed = doubt.candidate.failures == 0 && doubt.base.failures == 0;
            if matches!(doubt.question, Question::IsOldFlake(_)) && *answer == Answer::Flaky && only_passed {
                *answer = Answer::BrokenByOthers;
            }
        }
        for _ in 0..WHOLE_REPEATS {
            if !answers.contains(&Answer::BrokenByOthers) {
                break;
            }
            let Some(whole) = self.whole_run(Side::Candidate)? else { break };
            for (doubt, answer) in doubts.iter().zip(&mut *answers) {
                let passes = doubt.sighting(&whole).is_some_and(|test| !doubt.is_struck(Side::Candidate, &test));
                if *answer == Answer::BrokenByOthers && passes {
                    *answer = Answer::Flaky;
                }
            }
        }
        Ok(())
    }

    /// Some tests fail whenever they run alone, so only a whole run shows that the base is broken.
    fn confirm_broken_base(&mut self, doubts: &[Doubt<'_>], answers: &mut [Answer]) -> Result<()> {
        if !answers.contains(&Answer::BrokenOnBoth) {
            return Ok(());
        }
        let whole = self.whole_run(Side::Base)?;
        for (doubt, answer) in doubts.iter().zip(answers) {
            let on_base = whole.as_deref().and_then(|whole| doubt.sighting(whole));
            if *answer == Answer::BrokenOnBoth && !on_base.is_some_and(|test| doubt.is_struck(Side::Base, &test)) {
                *answer = Answer::Undecided;
            }
        }
        Ok(())
    }
}

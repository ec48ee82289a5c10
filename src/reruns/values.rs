//! Tells a value that the change moved from one that follows the clock, the machine or chance.

use super::doubt::Doubt;
use super::experiments::{Experiments, Rerun, Scope, Side};
use crate::Result;
use crate::compare::{Likeness, likeness};
use crate::model::TestName;
use crate::model::{Run, Test};

/// A value that is one of two by chance stays the same through this many reruns on each side once in 256 times.
const RERUNS_OF_CHOSEN_TESTS: usize = 4;
const WHOLE_RERUNS: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Movement {
    /// Steady on each side, and different.
    Moved,
    /// Two runs of one side differ.
    Varies,
    /// The base, run now, has the same values.
    SameOnBase,
    /// The reruns did not show the test.
    Unknown,
}

/// One movement for each doubt.
pub fn examine(doubts: &[Doubt<'_>], experiments: &mut dyn Experiments) -> Result<Vec<Movement>> {
    let wanted = if experiments.can_select() { RERUNS_OF_CHOSEN_TESTS } else { WHOLE_RERUNS };
    let mut reruns = Reruns::default();
    for side in [Side::Candidate, Side::Base].repeat(wanted) {
        let open = doubts.iter().filter(|doubt| reruns.movement(doubt, wanted) == Movement::Unknown);
        let names: Vec<TestName> = open.map(|doubt| doubt.name.clone()).collect();
        if names.is_empty() {
            break;
        }
        let Rerun::Reported(run) = experiments.rerun(side, Scope::Tests(&names))? else { break };
        match side {
            Side::Base => reruns.of_base.push(*run),
            Side::Candidate => reruns.of_candidate.push(*run),
        }
    }
    Ok(doubts.iter().map(|doubt| reruns.movement(doubt, wanted)).collect())
}

#[derive(Default)]
struct Reruns {
    of_base: Vec<Run>,
    of_candidate: Vec<Run>,
}

impl Reruns {
    /// The base's first run is left out: it may be from the cache, and so from another day.
    fn movement(&self, doubt: &Doubt<'_>, wanted: usize) -> Movement {
        let here: Vec<Test<'_>> = self.of_candidate.iter().filter_map(|run| doubt.sighting(run)).collect();
        let there: Vec<Test<'_>> = self.of_base.iter().filter_map(|run| doubt.sighting(run)).collect();
        let is_same = |one: &Test<'_>, other: &Test<'_>| likeness(one, other) == Likeness::Same;
        let is_steady_here = here.iter().all(|test| is_same(&doubt.first, test));
        let is_steady_there = there.iter().all(|test| is_same(&there[0], test));
        if !is_steady_here || !is_steady_there {
            Movement::Varies
        } else if there.iter().any(|test| is_same(test, &doubt.first)) {
            Movement::SameOnBase
        } else if here.len().min(there.len()) >= wanted {
            Movement::Moved
        } else {
            Movement::Unknown
        }
    }
}

//! Expected tests and those of a run, as they are paired off.

use super::expected::Expectation;
use crate::model::{Run, Test};

/// Why an expected test is taken for one in the run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tie {
    /// It has the same name, or one that differs only in what varies by run.
    Name,
    Rename,
    /// It is the same violation, with a number that is better than before.
    BetterNumber,
}

/// An expected test, and the position of the test that it is in the run.
pub(super) struct Link<'a> {
    pub was: Expectation<'a>,
    pub now: usize,
    pub tie: Tie,
}

/// Places in the two lists of a [`Pool`].
#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub absent: usize,
    pub candidate: usize,
}

/// Vanished tests, and the new ones that they may be.
pub(super) struct Pool<'a> {
    pub run: &'a Run,
    pub absent: Vec<Expectation<'a>>,
    /// Positions in the run, in order.
    pub candidates: Vec<usize>,
    pub links: Vec<Link<'a>>,
}

impl<'a> Pool<'a> {
    pub fn is_spent(&self) -> bool {
        self.absent.is_empty() || self.candidates.is_empty()
    }

    pub fn candidate(&self, place: usize) -> Test<'a> {
        self.run.test(self.candidates[place])
    }

    /// Turns pairs into links, and takes their halves out of the lists. `reason` is for `--explain`.
    pub fn link(&mut self, pairs: &[Pair], tie: Tie, reason: &str) {
        for pair in pairs {
            let (was, now) = (self.absent[pair.absent], self.candidate(pair.candidate));
            tracing::debug!("{} > {} is now {} > {}: {reason}", was.test.suite, was.test.name, now.suite, now.name);
            self.links.push(Link { was, now: self.candidates[pair.candidate], tie });
        }
        remove(&mut self.absent, pairs.iter().map(|pair| pair.absent));
        remove(&mut self.candidates, pairs.iter().map(|pair| pair.candidate));
    }
}

fn remove<T>(items: &mut Vec<T>, places: impl Iterator<Item = usize>) {
    let mut stays = vec![true; items.len()];
    for place in places {
        stays[place] = false;
    }
    let mut stays = stays.into_iter();
    items.retain(|_| stays.next() == Some(true));
}

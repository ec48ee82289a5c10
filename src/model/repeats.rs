//! Sorts the tests of one suite and decides what a repeated name means.
//!
//! Attempts of one test become one test. Different tests of one name all stay, in an order that
//! does not depend on which shard or file the runner finished first.

use foldhash::HashSet;

use super::draft::{Block, Repeats};
use super::{Failure, Outcome, Slot};

/// Sorts one suite by name, and says whether a name repeats.
pub(super) fn sort(slots: &mut [Slot], names: &str) -> bool {
    slots.sort_by_key(|slot| slot.key(names));
    slots.windows(2).any(|pair| pair[0].key(names) == pair[1].key(names))
}

pub(super) struct Folder<'a> {
    pub names: &'a str,
    pub blocks: &'a [Block],
    pub failures: &'a mut Vec<Failure>,
}

impl Folder<'_> {
    /// Folds the repeats of a sorted suite, and returns how many slots, at the front, are left.
    pub fn settle(&mut self, slots: &mut [Slot]) -> usize {
        let names = self.names;
        let same = |a: &Slot, b: &Slot| a.key(names) == b.key(names);
        // `go test -count=2` also lists a failure and then a pass, but it repeats every test.
        let passes = |namesakes: &[Slot]| namesakes.iter().filter(|slot| slot.outcome.passed()).count();
        let all_repeated = slots.chunk_by(same).all(|namesakes| namesakes.len() > 1)
            && slots.chunk_by(same).any(|namesakes| passes(namesakes) > 1);
        let mut settled = Vec::with_capacity(slots.len());
        for namesakes in slots.chunk_by(same) {
            match namesakes {
                [only] => settled.push(*only),
                _ => settled.extend(self.fold(namesakes, all_repeated)),
            }
        }
        slots[..settled.len()].copy_from_slice(&settled);
        settled.len()
    }

    fn fold(&mut self, namesakes: &[Slot], all_repeated: bool) -> Vec<Slot> {
        let mut blocks: Vec<Vec<Slot>> = Vec::new();
        for block in namesakes.chunk_by(|a, b| a.block == b.block) {
            blocks.push(match self.blocks[block[0].block as usize].repeats {
                _ if block[0].outcome == Outcome::Broken => vec![self.merge(block, false)],
                Repeats::Distinct => block.to_vec(),
                repeats => vec![self.attempts(block, repeats == Repeats::Reruns && !all_repeated)],
            });
        }
        blocks.sort_by_cached_key(|block| {
            let results: Vec<_> = block.iter().map(|slot| (slot.outcome, self.causes(slot))).collect();
            (&self.blocks[block[0].block as usize].label, results)
        });
        let ordered = blocks.concat();
        // Every shard that holds a part of a suite repeats the suite's error.
        if ordered[0].outcome == Outcome::Broken { vec![self.merge(&ordered, true)] } else { ordered }
    }

    fn attempts(&mut self, attempts: &[Slot], a_pass_wins: bool) -> Slot {
        let any = |outcome| attempts.iter().any(|slot| slot.outcome == outcome);
        let merged = self.merge(attempts, true);
        let outcome = match (any(Outcome::Failed), any(Outcome::Passed)) {
            (true, true) if a_pass_wins => Outcome::Retried,
            (true, _) => Outcome::Failed,
            _ if any(Outcome::Skipped) => Outcome::Skipped,
            _ if attempts.len() > 1 && self.blocks[merged.block as usize].repeats != Repeats::Reruns => {
                Outcome::Retried
            }
            _ => merged.outcome,
        };
        Slot { outcome, ..merged }
    }

    /// One slot with the errors of all. With `once`, an error that a later slot repeats is dropped.
    fn merge(&mut self, slots: &[Slot], once: bool) -> Slot {
        let mut failing = slots.iter().filter(|slot| slot.failure != u32::MAX);
        let Some(first) = failing.next() else { return slots[0] };
        let mut seen: HashSet<String> = self.causes(first).into_iter().map(String::from).collect();
        for slot in failing {
            let mut faults = std::mem::take(&mut self.failures[slot.failure as usize].faults);
            faults.retain(|fault| !once || seen.insert(fault.cause.clone()));
            self.failures[first.failure as usize].faults.append(&mut faults);
        }
        *first
    }

    fn causes(&self, slot: &Slot) -> Vec<&str> {
        let faults = self.failures.get(slot.failure as usize).into_iter().flat_map(|failure| &failure.faults);
        faults.map(|fault| fault.cause.as_str()).collect()
    }
}

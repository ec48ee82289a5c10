//! Carries a ledger's entries over to the names of a run.

use foldhash::HashSet;

use super::comparison::Fate;
use crate::formats::ledger::{Entry, Ledger};
use crate::model::Run;

/// What to do with the entry of a test that did not run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Missing {
    Keep,
    Drop,
}

pub(super) struct Entries {
    pub kept: Vec<Entry>,
    pub removed: Vec<Entry>,
}

pub(super) fn follow(ledger: &Ledger, run: &Run, fates: &[Fate], missing: Missing) -> Entries {
    let places = run.occurrences();
    let mut entries = Entries { kept: Vec::new(), removed: Vec::new() };
    let mut idle = Vec::new();
    for (entry, fate) in ledger.entries().iter().cloned().zip(fates) {
        match *fate {
            Fate::Needed(index) => entries.kept.push(entry.moved_to(&run.test(index), places[index])),
            Fate::Fixed => entries.removed.push(entry),
            Fate::Missing if missing == Missing::Drop => entries.removed.push(entry),
            Fate::Missing | Fate::Unseen => idle.push(entry),
        }
    }
    // An entry that did not run keeps a place of its own among its namesakes.
    let owned_key = |entry: &Entry| (entry.name(), entry.whole_suite, entry.place());
    let mut taken: HashSet<_> = entries.kept.iter().map(owned_key).collect();
    for mut entry in idle {
        while !taken.insert(owned_key(&entry)) {
            entry.nth = Some(entry.place() + 1);
        }
        entries.kept.push(entry);
    }
    entries
}

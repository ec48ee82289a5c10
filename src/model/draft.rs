//! A run while its reports are being read: unsorted, with paths as the runner wrote them.

use indexmap::IndexSet;

use super::root::{self, Rooting};
use super::{Failure, Finding, Outcome, ReportKind, Run, Slot, Suite, repeats};
use crate::{Problem, Result, cause, parallel};

/// Above any name that a runner builds from a test's parameters.
const MAX_NAME_BYTES: usize = 1 << 20;

/// What it means when one block of a report lists a name twice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Repeats {
    /// Different tests that share the name.
    #[default]
    Distinct,
    /// Attempts of one test, where a failed attempt may look like a pass.
    UnmarkedAttempts,
    /// Attempts of one test, rerun until it passes.
    Reruns,
}

/// Tests whose order is the same in every run: one file of Jest's, or one `<testsuite>`.
#[derive(Clone, Debug)]
pub(super) struct Block {
    pub label: String,
    pub repeats: Repeats,
}

/// How much a draft held at some point.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    slots: usize,
    doubts: usize,
    notes: usize,
}

/// Collects the shards of one run. [`Draft::finish`] turns it into a [`Run`].
#[derive(Debug, Default)]
pub struct Draft {
    pub(crate) kind: Option<ReportKind>,
    pub(crate) doubts: Vec<Problem>,
    pub(crate) partial: bool,
    pub(crate) notes: Vec<Finding>,
    pub(crate) absence_hint: Option<&'static str>,
    suites: IndexSet<String, foldhash::fast::RandomState>,
    last_suite: usize,
    blocks: Vec<Block>,
    slots: Vec<Slot>,
    names: String,
    failures: Vec<Failure>,
}

impl Draft {
    /// A draft for reports of one kind, or with `None` of the kind that the first one has.
    pub fn new(kind: Option<ReportKind>) -> Self {
        // Room that stays untouched is free, and growing into it by steps is not.
        Self { kind, slots: Vec::with_capacity(2 << 10), names: String::with_capacity(96 << 10), ..Self::default() }
    }

    pub(crate) fn open_block(&mut self, label: &str, repeats: Repeats) -> u32 {
        self.blocks.push(Block { label: label.into(), repeats });
        self.blocks.len() as u32 - 1
    }

    /// Adds a test whose title starts at byte `title_at` of its name, and returns its position.
    pub(crate) fn push(
        &mut self,
        block: u32,
        suite: &str,
        (name, title_at): (&str, usize),
        outcome: Outcome,
        failure: Option<Failure>,
    ) -> Result<usize> {
        if name.len().max(suite.len()) > MAX_NAME_BYTES {
            return Err(Problem::new(
                "a test or suite name is longer than the limit of 1 MiB",
                "Give the test a short name or id in place of its data.",
            ));
        }
        let suite = self.suite_id(suite);
        let failure = failure.map_or(u32::MAX, |failure| {
            self.failures.push(failure);
            self.failures.len() as u32 - 1
        });
        let (start, mut title_at) = (self.names.len(), title_at as u32);
        match name
            .split_at_checked(title_at as usize)
            .filter(|_| memchr::memchr3(b'@', b'[', b'"', name.as_bytes()).is_some())
        {
            None => self.names.push_str(name),
            Some((groups, title)) => {
                self.names.push_str(&cause::redact_name(groups));
                title_at = (self.names.len() - start) as u32;
                self.names.push_str(&cause::redact_name(title));
            }
        }
        let len = (self.names.len() - start) as u32;
        self.slots.push(Slot { start, len, title_at, suite, block, failure, outcome });
        Ok(self.slots.len() - 1)
    }

    fn suite_id(&mut self, suite: &str) -> u32 {
        if self.suites.get_index(self.last_suite).is_none_or(|last| last != suite) {
            self.last_suite =
                self.suites.get_index_of(suite).unwrap_or_else(|| self.suites.insert_full(suite.into()).0);
        }
        self.last_suite as u32
    }

    pub(crate) fn last_suite(&self) -> &str {
        self.suites.get_index(self.last_suite).map_or("", String::as_str)
    }

    pub(crate) fn has_paths_under(&self, folder: &str) -> bool {
        self.suites.iter().any(|suite| root::below(&root::normalise(suite.clone()), folder).is_some())
    }

    pub(crate) fn len(&self) -> usize {
        self.slots.len()
    }

    pub(crate) fn name(&self, position: usize) -> &str {
        self.slots[position].name(&self.names)
    }

    pub(crate) fn outcome(&self, position: usize) -> Outcome {
        self.slots[position].outcome
    }

    pub(crate) fn correct(&mut self, position: usize, outcome: Outcome) {
        self.slots[position].outcome = outcome;
    }

    pub(crate) fn mark(&self) -> Mark {
        Mark { slots: self.slots.len(), doubts: self.doubts.len(), notes: self.notes.len() }
    }

    /// Forgets what was added since `mark`.
    pub(crate) fn roll_back(&mut self, mark: Mark) {
        self.slots.truncate(mark.slots);
        self.doubts.truncate(mark.doubts);
        self.notes.truncate(mark.notes);
    }

    /// Records that a part of the run cannot be read.
    pub(crate) fn lose(&mut self, problem: Problem) {
        self.doubts.push(problem);
        self.partial = true;
    }

    /// Makes paths relative to the project root, sorts the tests and folds retries.
    ///
    /// # Errors
    /// When the root is ambiguous, or a given root holds none of the paths.
    pub fn finish(mut self, rooting: &Rooting<'_>) -> Result<Run> {
        let kind = self.kind.unwrap_or_default();
        let absolute = self.suites.iter().filter(|suite| root::is_absolute(suite));
        let written: Vec<String> = absolute.cloned().map(root::normalise).collect();
        let roots = root::choose(&written, rooting, kind)?;
        let checkout = roots.first().map(String::as_str).or(rooting.given).or(rooting.current);
        if let Some(checkout) = checkout.filter(|_| kind != ReportKind::Tests) {
            self.strip_from_names(&format!("{checkout}/"));
        }
        Ok(self.finish_rooted(&roots))
    }

    pub(crate) fn finish_rooted(mut self, roots: &[String]) -> Run {
        let kind = self.kind.unwrap_or_default();
        let mut run = Run { kind, root: roots.first().cloned(), partial: self.partial, ..Run::default() };
        let files = self.failures.iter_mut().map(|failure| &mut failure.file);
        let noted = self.notes.iter_mut().flat_map(|note| [&mut note.suite, &mut note.file]);
        for path in files.chain(noted).flatten() {
            *path = root::relative(root::normalise(std::mem::take(path)), roots);
        }
        let portable = |name| {
            let name = root::normalise(name);
            if kind != ReportKind::Tests || root::is_file(&name) { root::relative(name, roots) } else { name }
        };
        let size = self.slots.len();
        let (mut by_suite, (suites, places)) = parallel::both_if(
            size >= parallel::MIN_SIZE,
            || self.slots.clone(),
            || order_suites(std::mem::take(&mut self.suites).into_iter().map(portable).collect(), &self.slots),
        );
        let mut next: Vec<usize> = suites.iter().map(|suite| suite.tests.start).collect();
        for slot in &self.slots {
            let suite = places[slot.suite as usize];
            by_suite[next[suite]] = Slot { suite: suite as u32, ..*slot };
            next[suite] += 1;
        }
        parallel::discard(std::mem::replace(&mut self.slots, by_suite), size);
        let mut of_suites: Vec<&mut [Slot]> = self.slots.chunk_by_mut(|a, b| a.suite == b.suite).collect();
        let sorted = parallel::map_parts(&mut of_suites, size, |part| {
            let mut keyed = Vec::new();
            part.iter_mut().map(|slots| repeats::sort(slots, &self.names, &mut keyed)).collect::<Vec<_>>()
        });
        let mut folder = repeats::Folder { names: &self.names, blocks: &self.blocks, failures: &mut self.failures };
        let mut kept = 0;
        for (Suite { name, tests }, has_repeats) in suites.into_iter().zip(sorted.into_iter().flatten()) {
            let left = if has_repeats { folder.settle(&mut self.slots[tests.clone()]) } else { tests.len() };
            if tests.start > kept {
                self.slots.copy_within(tests.start..tests.start + left, kept);
            }
            run.suites.push(Suite { name, tests: kept..kept + left });
            kept += left;
        }
        self.slots.truncate(kept);
        run.groups = self.labels_that_ran();
        let Self { slots, names, failures, doubts, notes, absence_hint, .. } = self;
        Run { slots, names, failures, doubts, notes, absence_hint, ..run }
    }

    /// A linter's message is part of its identity, so the checkout's path must leave it.
    fn strip_from_names(&mut self, prefix: &str) {
        for slot in self.slots.iter_mut().filter(|_| prefix.len() > 1) {
            if slot.name(&self.names).contains(prefix) {
                let name = slot.name(&self.names).replace(prefix, "");
                (slot.start, slot.len) = (self.names.len(), name.len() as u32);
                self.names.push_str(&name);
            }
        }
    }

    fn labels_that_ran(&mut self) -> Vec<String> {
        let mut ran = vec![false; self.blocks.len()];
        for slot in self.slots.iter().filter(|slot| !matches!(slot.outcome, Outcome::Skipped | Outcome::Broken)) {
            ran[slot.block as usize] = true;
        }
        self.blocks.drain(..).zip(ran).filter_map(|(block, ran)| ran.then_some(block.label)).collect()
    }
}

/// The distinct suites that hold tests, sorted, and for each of `names` its place among them.
fn order_suites(names: Vec<String>, slots: &[Slot]) -> (Vec<Suite>, Vec<usize>) {
    let (mut sizes, mut places) = (vec![0; names.len()], vec![0; names.len()]);
    for stretch in slots.chunk_by(|a, b| a.suite == b.suite) {
        sizes[stretch[0].suite as usize] += stretch.len();
    }
    let mut sorted: Vec<(String, usize)> = names.into_iter().zip(0..).filter(|(_, id)| sizes[*id] > 0).collect();
    sorted.sort_by(|a, b| a.0.cmp(&b.0));
    let mut suites: Vec<Suite> = Vec::with_capacity(sorted.len());
    for (name, id) in sorted {
        let start = suites.last().map_or(0, |last| last.tests.end);
        match suites.last_mut().filter(|last| last.name == name) {
            Some(last) => last.tests.end += sizes[id],
            None => suites.push(Suite { name, tests: start..start + sizes[id] }),
        }
        places[id] = suites.len() - 1;
    }
    (suites, places)
}

//! A run while its reports are being read: unsorted, with paths as the runner wrote them.

use foldhash::HashMap;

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
    suite_ids: HashMap<String, u32>,
    last_suite: (String, u32),
    blocks: Vec<Block>,
    slots: Vec<Slot>,
    names: String,
    failures: Vec<Failure>,
}

impl Draft {
    /// A draft for reports of one kind, or with `None` of the kind that the first one has.
    pub fn new(kind: Option<ReportKind>) -> Self {
        Self { kind, ..Self::default() }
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
        if self.last_suite.0 != suite || self.suite_ids.is_empty() {
            let next = self.suite_ids.len() as u32;
            self.last_suite.1 = match self.suite_ids.get(suite) {
                Some(&id) => id,
                None => *self.suite_ids.entry(suite.into()).or_insert(next),
            };
            suite.clone_into(&mut self.last_suite.0);
        }
        self.last_suite.1
    }

    pub(crate) fn last_suite(&self) -> &str {
        &self.last_suite.0
    }

    pub(crate) fn has_paths_under(&self, folder: &str) -> bool {
        self.suite_ids.keys().any(|suite| root::below(&root::normalise(suite.clone()), folder).is_some())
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
        let absolute = self.suite_ids.keys().filter(|suite| root::is_absolute(suite));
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
        let mut names = vec![String::new(); self.suite_ids.len()];
        for (name, id) in self.suite_ids.drain() {
            let name = root::normalise(name);
            let is_path = kind != ReportKind::Tests || root::is_file(&name);
            names[id as usize] = if is_path { root::relative(name, roots) } else { name };
        }
        let files = self.failures.iter_mut().map(|failure| &mut failure.file);
        let noted = self.notes.iter_mut().flat_map(|note| [&mut note.suite, &mut note.file]);
        for path in files.chain(noted).flatten() {
            *path = root::relative(root::normalise(std::mem::take(path)), roots);
        }
        let suites = self.sort_by_suite(names);
        let size = self.slots.len();
        let mut of_suites: Vec<&mut [Slot]> = self.slots.chunk_by_mut(|a, b| a.suite == b.suite).collect();
        let sorted = parallel::map_parts(&mut of_suites, size, |part| {
            let mut keyed = Vec::new();
            part.iter_mut()
                .map(|slots| (slots.len(), repeats::sort(slots, &self.names, &mut keyed)))
                .collect::<Vec<_>>()
        });
        let mut folder = repeats::Folder { names: &self.names, blocks: &self.blocks, failures: &mut self.failures };
        let (mut read, mut kept) = (0, 0);
        for (name, (count, has_repeats)) in suites.into_iter().zip(sorted.into_iter().flatten()) {
            let left = if has_repeats { folder.settle(&mut self.slots[read..read + count]) } else { count };
            if read > kept {
                self.slots.copy_within(read..read + left, kept);
            }
            run.suites.push(Suite { name, tests: kept..kept + left });
            (read, kept) = (read + count, kept + left);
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

    /// Returns the distinct suites that hold tests, in order, and renumbers the slots to match.
    fn sort_by_suite(&mut self, names: Vec<String>) -> Vec<String> {
        let name = |stretch: &[Slot]| names[stretch[0].suite as usize].as_str();
        let stretches = self.slots.chunk_by(|a, b| a.suite == b.suite);
        let mut stretches: Vec<(&str, &[Slot])> = stretches.map(|stretch| (name(stretch), stretch)).collect();
        stretches.sort_by_key(|(name, _)| *name);
        let (mut suites, mut slots) = (Vec::new(), Vec::with_capacity(self.slots.len()));
        for (suite, parts) in (0..).zip(stretches.chunk_by(|a, b| a.0 == b.0)) {
            suites.push(parts[0].0.to_owned());
            parts.iter().for_each(|(_, stretch)| slots.extend(stretch.iter().map(|slot| Slot { suite, ..*slot })));
        }
        self.slots = slots;
        suites
    }

    fn labels_that_ran(&mut self) -> Vec<String> {
        let mut ran = vec![false; self.blocks.len()];
        for slot in self.slots.iter().filter(|slot| !matches!(slot.outcome, Outcome::Skipped | Outcome::Broken)) {
            ran[slot.block as usize] = true;
        }
        self.blocks.drain(..).zip(ran).filter_map(|(block, ran)| ran.then_some(block.label)).collect()
    }
}

//! Turns a draft into a run: paths from the project root, tests in order, and retries folded.

use super::root::{self, Rooting};
use super::{Draft, Outcome, ReportKind, Run, Slot, Subject, Suite, repeats};
use crate::{Result, parallel};

impl Draft {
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
        let noted = self.notes.iter_mut().flat_map(|note| {
            let (Subject::Test { suite: place, .. } | Subject::File { path: place, .. }) = &mut note.subject;
            [Some(place), note.location.as_mut().map(|location| &mut location.file)]
        });
        for path in files.map(Option::as_mut).chain(noted).flatten() {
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
        self.slots = by_suite;
        let mut of_suites: Vec<&mut [Slot]> = self.slots.chunk_by_mut(|a, b| a.suite == b.suite).collect();
        let sorted = parallel::map_parts(&mut of_suites, size, |part| {
            part.iter_mut().map(|slots| repeats::sort(slots, &self.names)).collect::<Vec<_>>()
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

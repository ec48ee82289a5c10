//! Turns a draft into a run: paths from the project root, tests in order, and retries folded.

use std::mem::take;

use super::block::Repeats;
use super::draft::{Draft, NewTest};
use super::packages;
use super::repeats::{self, Folding};
use super::report_kind::ReportKind;
use super::root::{self, Rooting};
use super::run::Run;
use super::slot::{Slot, Suite};
use super::test::Test;
use crate::{Result, cause, parallel};

impl Draft {
    /// Makes paths relative to the project root, sorts the tests and folds retries.
    ///
    /// # Errors
    /// When the root is ambiguous, or a given root holds none of the paths.
    pub fn finish(mut self, rooting: &Rooting<'_>) -> Result<Run> {
        let kind = self.kind.unwrap_or_default();
        let absolute = self.files().filter(|file| root::is_absolute(file));
        let paths: Vec<String> = absolute.map(|path| root::normalise(path.into())).collect();
        let roots = root::choose(&paths, rooting, kind)?;
        let checkout = roots.first().map(String::as_str).or(rooting.given).or(rooting.current).unwrap_or("");
        if kind != ReportKind::Tests && !checkout.is_empty() {
            // A linter's message is its name, so the checkout's path must leave it.
            let prefix = format!("{checkout}/");
            self.rewrite_names(|name| name.replace(&prefix, ""));
        }
        self.remove_secrets();
        Ok(self.finish_rooted(&roots))
    }

    fn remove_secrets(&mut self) {
        let secrets = self.secrets.clone();
        if self.kind != Some(ReportKind::Tests) || secrets.appear_in(&self.names) {
            self.rewrite_names(|name| secrets.remove_from(name).into_owned());
        }
        for failure in &mut self.failures {
            failure.secrets = secrets.clone();
        }
    }

    fn rewrite_names(&mut self, rewrite: impl Fn(&str) -> String) {
        let old_names = take(&mut self.names);
        for slot in &mut self.slots {
            let name = slot.name(&old_names);
            let (groups, title) = name.split_at_checked(slot.title_at as usize).unwrap_or(("", name));
            let (groups, title) = (rewrite(groups), rewrite(title));
            slot.start = self.names.len();
            slot.title_at = groups.len() as u32;
            slot.len = (groups.len() + title.len()) as u32;
            self.names.extend([groups, title]);
        }
        for remark in self.remarks.warnings.iter_mut().chain(&mut self.remarks.notes) {
            remark.message = rewrite(&remark.message);
        }
    }

    fn finish_rooted(mut self, roots: &[String]) -> Run {
        self.make_files_relative(roots);
        let names = self.suite_names(roots);
        let mut suites = group_by_suite(names, &mut self.slots);
        self.sort_and_fold(&mut suites);
        let groups = self.labels_that_ran();
        let origins = packages::tell_apart(&mut self.slots, &self.names, &self.blocks, &self.reports);
        Run {
            kind: self.kind.unwrap_or_default(),
            root: roots.first().cloned(),
            doubts: self.doubts,
            partial: self.partial,
            remarks: self.remarks,
            repeated_reports: origins.repeated_reports,
            is_v1_roster: false,
            groups,
            packages: origins.packages,
            suites,
            slots: self.slots,
            names: self.names,
            failures: self.failures,
        }
    }

    fn make_files_relative(&mut self, roots: &[String]) {
        let of_failures = self.failures.iter_mut().filter_map(|failure| failure.file.as_mut());
        let remarks = self.remarks.warnings.iter_mut().chain(&mut self.remarks.notes);
        for file in of_failures.chain(remarks.map(|remark| &mut remark.file)) {
            *file = root::relative(root::normalise(take(file)), roots);
        }
    }

    /// The final name of each of the draft's suites.
    fn suite_names(&mut self, roots: &[String]) -> Vec<String> {
        let holds_tests = self.kind.unwrap_or_default() == ReportKind::Tests;
        let finished = |name: String| {
            let name = root::normalise(name);
            let name = if holds_tests && !root::is_file(&name) { name } else { root::relative(name, roots) };
            // A suite may be a `describe` block, with parameters of its own.
            if self.reports.is_empty() || !(cause::may_hold_secret(&name) || self.secrets.appear_in(&name)) {
                return name;
            }
            cause::redact_name(&self.secrets.remove_from(&name)).into_owned()
        };
        take(&mut self.suites).into_iter().map(finished).collect()
    }

    fn sort_and_fold(&mut self, suites: &mut [Suite]) {
        let size = self.slots.len();
        let mut of_suites: Vec<&mut [Slot]> = self.slots.chunk_by_mut(|a, b| a.suite == b.suite).collect();
        let sort = |part: &mut [&mut [Slot]]| -> Vec<bool> {
            part.iter_mut().map(|slots| repeats::sort(slots, &self.names)).collect()
        };
        let has_repeats = parallel::map_parts(&mut of_suites, size, sort).concat();
        if !has_repeats.contains(&true) {
            return;
        }
        let mut folding = Folding { names: &self.names, blocks: &self.blocks, failures: &mut self.failures };
        let mut folded = Vec::with_capacity(size);
        for (suite, has_repeats) in suites.iter_mut().zip(has_repeats) {
            let slots = &self.slots[suite.tests.clone()];
            let start = folded.len();
            if has_repeats {
                folded.extend(folding.fold_suite(slots));
            } else {
                folded.extend(slots);
            }
            suite.tests = start..folded.len();
        }
        self.slots = folded;
    }

    fn labels_that_ran(&mut self) -> Vec<String> {
        let mut ran = vec![false; self.blocks.len()];
        for slot in self.slots.iter().filter(|slot| slot.outcome.is_result()) {
            ran[slot.group as usize] = true;
        }
        self.blocks.iter_mut().zip(ran).filter(|(_, ran)| *ran).map(|(block, _)| take(&mut block.label)).collect()
    }
}

/// Orders the slots by the names of their suites, and gives the distinct suites that hold any.
fn group_by_suite(names: Vec<String>, slots: &mut Vec<Slot>) -> Vec<Suite> {
    let mut sizes = vec![0; names.len()];
    for stretch in slots.chunk_by(|a, b| a.suite == b.suite) {
        sizes[stretch[0].suite as usize] += stretch.len();
    }
    let mut places = vec![0; names.len()];
    let mut sorted: Vec<(String, usize)> = names.into_iter().zip(0..).filter(|(_, id)| sizes[*id] > 0).collect();
    sorted.sort_by(|a, b| a.0.cmp(&b.0));
    let mut suites: Vec<Suite> = Vec::with_capacity(sorted.len());
    for (name, id) in sorted {
        let start = suites.last().map_or(0, |last| last.tests.end);
        match suites.last_mut() {
            Some(last) if last.name == name => last.tests.end += sizes[id],
            _ => suites.push(Suite { name, tests: start..start + sizes[id] }),
        }
        places[id] = suites.len() - 1;
    }
    // The tests of a suite mostly stand together, so whole stretches are sorted, and not each test.
    let mut stretches: Vec<&[Slot]> = slots.chunk_by(|a, b| a.suite == b.suite).collect();
    stretches.sort_by_key(|stretch| places[stretch[0].suite as usize]);
    let mut ordered = Vec::with_capacity(slots.len());
    for stretch in stretches {
        let suite = places[stretch[0].suite as usize] as u32;
        ordered.extend(stretch.iter().map(|slot| Slot { suite, ..*slot }));
    }
    *slots = ordered;
    suites
}

impl Run {
    /// A run of tests from other runs. Namesakes keep their order and their packages.
    pub(crate) fn of_tests<'a>(tests: impl Iterator<Item = Test<'a>>, kind: ReportKind) -> Self {
        let mut draft = Draft::new(Some(kind));
        let block = draft.open_block("", Repeats::Distinct);
        let mut packages = Vec::new();
        for test in tests {
            let title_at = test.name.len().saturating_sub(test.title.len());
            let new = NewTest::new(block, test.suite, test.name, test.outcome);
            draft.push_as_it_is(NewTest { title_at, failure: test.failure.cloned(), ..new });
            packages.push(test.package);
            // The start of its name tells each slot apart after sorting, even where the name is empty.
            draft.names.push('\n');
        }
        let starts: Vec<usize> = draft.slots.iter().map(|slot| slot.start).collect();
        let mut run = draft.finish_rooted(&[]);
        run.packages = packages::assign(&mut run.slots, |_, slot| packages[starts.binary_search(&slot.start).ok()?]);
        run
    }
}

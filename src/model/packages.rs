//! Tells apart tests of one name that come from different reports.
//!
//! They may be of two packages (`packages/web/junit.xml` and `packages/cli/junit.xml`), of one suite on two
//! platforms (`net48.xml` and `net8.xml`), or of a report that was given twice.

use std::ops::Range;

use foldhash::{HashMap, HashSet};
use indexmap::IndexSet;

use super::block::Block;
use super::root;
use super::slot::{NOWHERE, Slot};

/// The share of its tests, in percent, that a report must have in common with others to count as repeating them.
const REPEATED_PERCENT: usize = 90;

/// A report whose tests are those of another.
#[derive(Clone, Debug)]
pub(crate) struct RepeatedReport {
    pub name: String,
    pub other: String,
    /// The positions in the run of the tests that it shares.
    pub tests: Vec<usize>,
}

#[derive(Default)]
pub(super) struct Origins {
    pub packages: Vec<String>,
    pub repeated_reports: Vec<RepeatedReport>,
}

/// Turns the block of each sorted slot into its package.
pub(super) fn tell_apart(slots: &mut [Slot], names: &str, blocks: &[Block], reports: &[String]) -> Origins {
    if reports.len() < 2 {
        return Origins::default();
    }
    let report_of = |slot: &Slot| blocks[slot.group as usize].report;
    let shared = shared_names(slots, names, report_of);
    let repeated = repeated_reports(slots, &shared, reports, report_of);
    let paths = relative_paths(reports);
    let folders: Vec<String> = paths.iter().map(|path| folder_label(path)).collect();
    let mut labels: HashMap<usize, &str> = HashMap::default();
    for namesakes in shared {
        let origins: Vec<usize> = slots[namesakes.clone()].iter().map(report_of).collect();
        let names = if origins.iter().any(|&report| folders[report] != folders[origins[0]]) {
            &folders
        } else if origins.iter().all(|report| repeated.contains_key(report)) {
            &paths
        } else {
            // Which shard a test falls into is chance.
            continue;
        };
        labels.extend(namesakes.zip(origins).map(|(position, report)| (position, names[report].as_str())));
    }
    let mut repeated_reports: Vec<RepeatedReport> = repeated.into_values().collect();
    repeated_reports.sort_by(|a, b| a.name.cmp(&b.name));
    Origins { packages: assign(slots, |position, _| labels.get(&position).copied()), repeated_reports }
}

/// Gives each slot the index of its package, and returns the packages.
pub(super) fn assign<'a>(slots: &mut [Slot], package: impl Fn(usize, &Slot) -> Option<&'a str>) -> Vec<String> {
    let mut packages = IndexSet::new();
    for (position, slot) in slots.iter_mut().enumerate() {
        slot.group = package(position, slot).map_or(NOWHERE, |name| packages.insert_full(name).0 as u32);
    }
    packages.into_iter().map(String::from).collect()
}

/// The stretches of namesakes that ran in more than one report.
fn shared_names(slots: &[Slot], names: &str, report_of: impl Fn(&Slot) -> usize) -> Vec<Range<usize>> {
    let mut shared = Vec::new();
    let mut start = 0;
    for namesakes in slots.chunk_by(|a, b| a.is_namesake(b, names)) {
        let mut origins = namesakes.iter().filter(|slot| slot.outcome.is_result()).map(&report_of);
        if origins.next().is_some_and(|first| origins.any(|other| other != first)) {
            shared.push(start..start + namesakes.len());
        }
        start += namesakes.len();
    }
    shared
}

fn repeated_reports(
    slots: &[Slot],
    shared: &[Range<usize>],
    reports: &[String],
    report_of: impl Fn(&Slot) -> usize,
) -> HashMap<usize, RepeatedReport> {
    let mut repeated: HashMap<usize, RepeatedReport> = HashMap::default();
    for namesakes in shared {
        let origins: HashSet<usize> = slots[namesakes.clone()].iter().map(&report_of).collect();
        for position in namesakes.clone().filter(|&position| slots[position].outcome.is_result()) {
            let own = report_of(&slots[position]);
            let entry = repeated.entry(own).or_insert_with(|| {
                let other = origins.iter().copied().filter(|&other| other != own).min().unwrap_or(own);
                RepeatedReport { name: reports[own].clone(), other: reports[other].clone(), tests: Vec::new() }
            });
            entry.tests.push(position);
        }
    }
    let mut sizes = vec![0; reports.len()];
    for slot in slots.iter().filter(|slot| slot.outcome.is_result()) {
        sizes[report_of(slot)] += 1;
    }
    repeated.retain(|&report, entry| entry.tests.len() * 100 >= sizes[report] * REPEATED_PERCENT);
    repeated
}

/// Each report's path from the folder that holds them all.
fn relative_paths(reports: &[String]) -> Vec<String> {
    let portable: Vec<String> = reports.iter().map(|report| root::portable(report)).collect();
    let parent = root::common_parent(&portable.iter().map(String::as_str).collect::<Vec<_>>());
    portable.iter().map(|path| root::below(path, parent).unwrap_or(path).to_owned()).collect()
}

/// A report's folder without its digits, so that `shard-1` and `shard-2` are one.
fn folder_label(path: &str) -> String {
    path.rsplit_once('/').map_or(".", |(folder, _)| folder).replace(|c: char| c.is_ascii_digit(), "")
}

//! How gates and flaky tests have behaved over many records. No record is kept once it is counted.

mod flaky;
mod gates;

use jiff::civil::Date;
use schemars::JsonSchema;
use serde::Serialize;

use crate::formats::record::Record;
use crate::text::counted;
use flaky::FlakyCounter;
pub use flaky::FlakyStats;
use gates::GateCounter;
pub use gates::{GateStats, Tally};

/// The answer of `stats`.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Stats {
    /// How many records were counted.
    pub records: usize,
    /// Each gate, by id.
    pub gates: Vec<GateStats>,
    /// Each test that failed and was excused as flaky, the costliest first.
    pub flaky: Vec<FlakyStats>,
    /// What was left out.
    pub warnings: Vec<String>,
}

/// Counts the checks of type `gate` in the records from `since` on.
#[derive(Default)]
pub struct Counter {
    since: Option<Date>,
    records: usize,
    undated: usize,
    gates: GateCounter,
    flaky: FlakyCounter,
}

impl Counter {
    pub fn new(since: Option<Date>) -> Self {
        Self { since, ..Self::default() }
    }

    pub fn add(&mut self, record: &Record) {
        let day = record.day();
        match (self.since, day) {
            (Some(_), None) => self.undated += 1,
            (Some(since), Some(day)) if day < since => {}
            _ => {
                self.records += 1;
                self.gates.add(record, day);
                self.flaky.add(record, day);
            }
        }
    }

    pub fn finish(self, mut warnings: Vec<String>) -> Stats {
        if self.undated > 0 {
            warnings.push(format!("--since left out {} without a time", counted(self.undated, "record")));
        }
        Stats { records: self.records, gates: self.gates.finish(), flaky: self.flaky.finish(), warnings }
    }
}

//! The tests that failed and were excused as flaky, and what they have cost.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;
use schemars::JsonSchema;
use serde::Serialize;

use crate::formats::record::{Check, Record};
use crate::model::GateResult;

/// One flaky test over all the records.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct FlakyStats {
    /// The id of its gate.
    pub gate: String,
    /// The subproject, or `default`.
    pub dir: String,
    /// Its file or class.
    pub suite: String,
    /// Its name.
    pub test: String,
    /// In how many of the gate's runs it failed at first.
    pub failures: usize,
    /// How often the gate ran there.
    pub runs: usize,
    /// `failures` over `runs`.
    pub rate: f64,
    /// The day of its first failure.
    #[schemars(with = "Option<String>")]
    pub first_seen: Option<Date>,
    /// The time of the reruns. A call's time is shared equally among its flaky tests.
    pub seconds_lost: f64,
    /// Its masked causes.
    pub causes: BTreeSet<String>,
}

/// One gate in one subproject.
#[derive(Default)]
struct Place {
    runs: usize,
    /// By suite and name.
    tests: BTreeMap<(String, String), FlakyStats>,
}

impl Place {
    fn add(&mut self, check: &Check, day: Option<Date>) {
        self.runs += 1;
        let seconds = check.reruns.map_or(0.0, |reruns| reruns.seconds);
        for flaky in &check.flaky {
            let stats = self.tests.entry((flaky.suite.clone(), flaky.test.clone())).or_default();
            stats.failures += 1;
            stats.seconds_lost += seconds / check.flaky.len() as f64;
            stats.first_seen = [stats.first_seen, day].into_iter().flatten().min();
            if let Some(cause) = &flaky.cause {
                stats.causes.insert(cause.clone());
            }
        }
    }
}

#[derive(Default)]
pub struct FlakyCounter {
    /// By gate and subproject.
    places: BTreeMap<(String, String), Place>,
}

impl FlakyCounter {
    pub fn add(&mut self, record: &Record, day: Option<Date>) {
        for check in record.checks().iter().filter(|check| check.is_gate() && check.result() != GateResult::Skip) {
            self.places.entry((check.id().into(), check.dir.clone())).or_default().add(check, day);
        }
    }

    pub fn finish(self) -> Vec<FlakyStats> {
        let mut all = Vec::new();
        for ((gate, dir), Place { runs, tests }) in self.places {
            for ((suite, test), stats) in tests {
                let rate = stats.failures as f64 / runs as f64;
                all.push(FlakyStats { gate: gate.clone(), dir: dir.clone(), suite, test, runs, rate, ..stats });
            }
        }
        all.sort_by(|one, other| {
            other.seconds_lost.total_cmp(&one.seconds_lost).then(other.failures.cmp(&one.failures))
        });
        all
    }
}

//! How often each gate passed, failed or was skipped.

use std::collections::BTreeMap;

use jiff::ToSpan;
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::Serialize;

use crate::formats::record::{Check, Record};
use crate::model::{GateResult, Severity};

/// How many runs ended in each way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Tally {
    /// Runs that passed.
    pub pass: usize,
    /// Runs that failed.
    pub fail: usize,
    /// Runs that were skipped.
    pub skip: usize,
    /// Runs that could not be judged.
    pub error: usize,
}

impl Tally {
    /// All the runs.
    pub fn total(&self) -> usize {
        self.pass + self.fail + self.skip + self.error
    }

    fn count(&mut self, result: GateResult) {
        match result {
            GateResult::Pass => self.pass += 1,
            GateResult::Fail => self.fail += 1,
            GateResult::Skip => self.skip += 1,
            GateResult::Error => self.error += 1,
        }
    }
}

/// One gate over all the records.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct GateStats {
    /// The gate's id.
    pub id: String,
    /// Its results.
    #[serde(flatten)]
    pub tally: Tally,
    /// The share of its runs that were skipped, from 0 to 1.
    pub skip_rate: f64,
    /// How often each reason for a skip was given.
    pub skip_reasons: BTreeMap<String, usize>,
    /// Whether it skipped half of its runs or more.
    pub flagged: bool,
    /// The median time of the runs that were not skipped.
    pub median_seconds: Option<f64>,
    /// How often it alone kept a run from passing.
    pub decided: usize,
    /// Its results by the Monday of each week.
    pub weeks: BTreeMap<String, Tally>,
}

/// One gate in one record: the worst of its subprojects, and the sum of their times.
struct GateRun<'a> {
    worst: &'a Check,
    seconds: Option<f64>,
}

impl<'a> GateRun<'a> {
    fn all_in(record: &'a Record) -> Vec<Self> {
        let mut runs: Vec<Self> = Vec::new();
        for check in record.checks().iter().filter(|check| check.is_gate()) {
            match runs.iter_mut().find(|run| run.worst.id() == check.id() && run.worst.dir != check.dir) {
                Some(run) => run.add_subproject(check),
                None => runs.push(Self { worst: check, seconds: check.seconds }),
            }
        }
        runs
    }

    fn add_subproject(&mut self, check: &'a Check) {
        self.seconds = self.seconds.map(|sum| sum + check.seconds.unwrap_or(0.0));
        if check.result() > self.worst.result() {
            self.worst = check;
        }
    }

    fn blocks(&self) -> bool {
        self.worst.result() > GateResult::Pass && self.worst.severity != Severity::Concern
    }
}

/// What one gate has done so far.
#[derive(Default)]
struct History {
    tally: Tally,
    skip_reasons: BTreeMap<String, usize>,
    seconds: Vec<f64>,
    decided: usize,
    weeks: BTreeMap<Date, Tally>,
}

impl History {
    fn add(&mut self, run: &GateRun<'_>, day: Option<Date>) {
        let result = run.worst.result();
        self.tally.count(result);
        if let Some(day) = day {
            let monday = day.saturating_sub(day.weekday().to_monday_zero_offset().days());
            self.weeks.entry(monday).or_default().count(result);
        }
        if result == GateResult::Skip {
            let reason = run.worst.reason.as_deref().unwrap_or("no reason given");
            *self.skip_reasons.entry(reason.into()).or_default() += 1;
        } else if let Some(seconds) = run.seconds {
            self.seconds.push(seconds);
        }
    }

    fn into_stats(self, id: String) -> GateStats {
        let Self { tally, skip_reasons, seconds, decided, weeks } = self;
        GateStats {
            id,
            tally,
            skip_rate: tally.skip as f64 / tally.total() as f64,
            skip_reasons,
            flagged: 2 * tally.skip >= tally.total(),
            median_seconds: median(seconds),
            decided,
            weeks: weeks.into_iter().map(|(monday, tally)| (monday.to_string(), tally)).collect(),
        }
    }
}

fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_unstable_by(f64::total_cmp);
    let upper = values.get(values.len() / 2)?;
    Some(upper.midpoint(values[(values.len() - 1) / 2]))
}

#[derive(Default)]
pub struct GateCounter {
    histories: BTreeMap<String, History>,
}

impl GateCounter {
    pub fn add(&mut self, record: &Record, day: Option<Date>) {
        let runs = GateRun::all_in(record);
        let has_failed_otherwise = |check: &Check| !check.is_gate() && check.result() == GateResult::Fail;
        let has_other_blocker = record.protected_change || record.checks().iter().any(has_failed_otherwise);
        let has_one_blocker = !has_other_blocker && runs.iter().filter(|run| run.blocks()).count() == 1;
        for run in &runs {
            let history = self.histories.entry(run.worst.id().into()).or_default();
            history.add(run, day);
            if has_one_blocker && run.blocks() {
                history.decided += 1;
            }
        }
    }

    pub fn finish(self) -> Vec<GateStats> {
        self.histories.into_iter().map(|(id, history)| history.into_stats(id)).collect()
    }
}

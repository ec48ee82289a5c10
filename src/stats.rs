//! How each gate has behaved over many records.

use std::collections::BTreeMap;

use jiff::ToSpan;
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::Serialize;

use crate::formats::record::{Check, Record, Records};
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
        *match result {
            GateResult::Pass => &mut self.pass,
            GateResult::Fail => &mut self.fail,
            GateResult::Skip => &mut self.skip,
            GateResult::Error => &mut self.error,
        } += 1;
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

/// The answer of `stats`.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Stats {
    /// How many records were counted.
    pub records: usize,
    /// Each gate, by id.
    pub gates: Vec<GateStats>,
    /// What was left out.
    pub warnings: Vec<String>,
}

/// A gate's figures so far, with the times of its runs and its results by week.
type Gathered = (GateStats, Vec<f64>, BTreeMap<Date, Tally>);

/// One gate in one record: the worst of its subprojects, and the sum of their times.
struct GateRun<'a> {
    worst: &'a Check,
    seconds: Option<f64>,
}

fn runs(record: &Record) -> Vec<GateRun<'_>> {
    let mut runs: Vec<GateRun<'_>> = Vec::new();
    for check in record.checks.iter().flatten().filter(|check| check.is_gate()) {
        match runs.iter_mut().find(|run| run.worst.id.0 == check.id.0 && run.worst.dir.0 != check.dir.0) {
            None => runs.push(GateRun { worst: check, seconds: check.seconds.0 }),
            Some(run) => {
                run.seconds = run.seconds.map(|sum| sum + check.seconds.0.unwrap_or(0.0));
                run.worst = std::cmp::max_by_key(check, run.worst, |check| check.result());
            }
        }
    }
    runs
}

/// Counts the checks of type `gate` in the records from `since` on.
pub fn stats(records: &Records, since: Option<Date>) -> Stats {
    let mut gates: BTreeMap<&str, Gathered> = BTreeMap::new();
    let (mut stats, mut undated) = (Stats { warnings: records.warnings.clone(), ..Stats::default() }, 0);
    for record in &records.records {
        let day = record.day();
        if since.is_some() && day < since {
            undated += usize::from(day.is_none());
            continue;
        }
        stats.records += 1;
        let monday = day.map(|day| day.saturating_sub(day.weekday().to_monday_zero_offset().days()));
        let blocks = |check: &Check| check.result() > GateResult::Pass && check.severity.0 != Some(Severity::Concern);
        let runs = runs(record);
        let other_blockers = record
            .checks
            .iter()
            .flatten()
            .filter(|check| !check.is_gate() && check.result() == GateResult::Fail)
            .count();
        let blockers = runs.iter().filter(|run| blocks(run.worst)).count()
            + other_blockers
            + usize::from(record.protected_change.0 == Some(true));
        for GateRun { worst, seconds } in runs {
            let (gate, times, weeks) = gates.entry(worst.id.0.as_deref().unwrap_or("(no id)")).or_default();
            gate.tally.count(worst.result());
            gate.decided += usize::from(blocks(worst) && blockers == 1);
            monday.into_iter().for_each(|monday| weeks.entry(monday).or_default().count(worst.result()));
            match worst.result() {
                GateResult::Skip => {
                    *gate
                        .skip_reasons
                        .entry(worst.reason.0.clone().unwrap_or_else(|| "no reason given".into()))
                        .or_default() += 1
                }
                _ => times.extend(seconds),
            }
        }
    }
    for (id, (gate, mut times, weeks)) in gates {
        times.sort_unstable_by(f64::total_cmp);
        stats.gates.push(GateStats {
            id: id.into(),
            skip_rate: gate.tally.skip as f64 / gate.tally.total() as f64,
            flagged: 2 * gate.tally.skip >= gate.tally.total(),
            median_seconds: times.get(times.len() / 2).map(|upper| upper.midpoint(times[(times.len() - 1) / 2])),
            weeks: weeks.into_iter().map(|(monday, tally)| (monday.to_string(), tally)).collect(),
            ..gate
        });
    }
    if undated > 0 {
        stats.warnings.push(format!("--since left out {} without a time", crate::text::counted(undated, "record")));
    }
    stats
}

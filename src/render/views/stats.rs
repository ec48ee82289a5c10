//! The page of `stats`.

use std::cmp::Reverse;

use crate::model::{Exit, full_name};
use crate::render::page::{Block, Item, Page, Tone};
use crate::stats::{FlakyStats, GateStats, Stats, Tally};
use crate::text::{counted, percent};

const CHART_WIDTH: usize = 40;
const CHART_WEEKS: usize = 12;
const MOST_REASONS: usize = 5;
const MOST_FLAKY_TESTS: usize = 20;

/// How each gate has behaved. With `all`, every flaky test is listed.
pub fn stats(stats: &Stats, all: bool) -> Page {
    let flagged: Vec<&GateStats> = stats.gates.iter().filter(|gate| gate.flagged).collect();
    let mut headline = format!(
        "{} in {}; {} skipped half the time or more",
        counted(stats.gates.len(), "gate"),
        counted(stats.records, "record"),
        flagged.len()
    );
    if !stats.flaky.is_empty() {
        headline += &format!("; {}", counted(stats.flaky.len(), "flaky test"));
    }
    let mut page = Page::new(Exit::Passed, headline);
    for gate in &stats.gates {
        let details = details(gate);
        if !details.is_empty() {
            page.body.push(Block::Item(Item { details, ..Item::new("gate", Tone::Notice, &gate.id) }));
        }
    }
    page.warn(&stats.warnings);
    if !stats.flaky.is_empty() {
        page.summary.extend(flaky_tests(&stats.flaky, all));
    }
    if !stats.gates.is_empty() {
        let heading = ["Gate", "Runs", "Pass", "Fail", "Skip", "Error", "Skip rate", "Median time", "Decided"];
        page.summary.push(Block::table(heading, stats.gates.iter().map(gate_row)));
    }
    page.summary.extend(flagged.into_iter().map(flag));
    page
}

fn details(gate: &GateStats) -> Vec<String> {
    let mut lines = chart(gate);
    if !lines.is_empty() {
        lines.push("(= pass, F fail, E error, . skip)".into());
    }
    let mut reasons: Vec<(&String, &usize)> = gate.skip_reasons.iter().collect();
    reasons.sort_by_key(|(_, count)| Reverse(**count));
    for (reason, count) in reasons.iter().take(MOST_REASONS) {
        lines.push(format!("skipped {}: {reason}", counted(**count, "time")));
    }
    if reasons.len() > MOST_REASONS {
        lines.push(format!("and {} for skips", counted(reasons.len() - MOST_REASONS, "other reason")));
    }
    lines
}

/// One bar a week, as long as its share of the busiest week. No result that occurred is rounded away.
fn chart(gate: &GateStats) -> Vec<String> {
    let weeks: Vec<(&String, &Tally)> = gate.weeks.iter().skip(gate.weeks.len().saturating_sub(CHART_WEEKS)).collect();
    let busiest = weeks.iter().map(|(_, tally)| tally.total()).max().unwrap_or(0).max(CHART_WIDTH);
    let bar = |tally: &Tally| {
        let parts = [(tally.pass, "="), (tally.fail, "F"), (tally.error, "E"), (tally.skip, ".")];
        parts.iter().map(|(count, mark)| mark.repeat((count * CHART_WIDTH).div_ceil(busiest))).collect::<String>()
    };
    weeks.iter().map(|(monday, tally)| format!("week of {monday}  {} {}", bar(tally), tally.total())).collect()
}

fn gate_row(gate: &GateStats) -> [String; 9] {
    [
        gate.id.clone(),
        gate.tally.total().to_string(),
        gate.tally.pass.to_string(),
        gate.tally.fail.to_string(),
        gate.tally.skip.to_string(),
        gate.tally.error.to_string(),
        percent(gate.skip_rate),
        gate.median_seconds.map_or("unknown".into(), |seconds| format!("{seconds:.1} s")),
        gate.decided.to_string(),
    ]
}

fn flag(gate: &GateStats) -> Block {
    let runs = counted(gate.tally.total(), "run");
    let subject = format!("{} was skipped in {} of {runs}, and a skip checks nothing", gate.id, gate.tally.skip);
    Block::Item(Item::new("flagged", Tone::Bad, subject))
}

fn flaky_tests(tests: &[FlakyStats], all: bool) -> Vec<Block> {
    let row = |flaky: &FlakyStats| {
        [
            if flaky.dir == "default" { flaky.gate.clone() } else { format!("{} in {}", flaky.gate, flaky.dir) },
            format!("{} of {} ({})", flaky.failures, flaky.runs, percent(flaky.rate)),
            flaky.first_seen.map_or("unknown".into(), |day| day.to_string()),
            format!("{:.0} s", flaky.seconds_lost),
            full_name(&flaky.suite, &flaky.test),
        ]
    };
    let shown = if all { tests.len() } else { tests.len().min(MOST_FLAKY_TESTS) };
    let heading = ["Gate", "Failed in", "First seen", "Time lost", "Flaky test"];
    let mut blocks = vec![Block::table(heading, tests[..shown].iter().map(row))];
    if shown < tests.len() {
        blocks.push(Block::Sentence(format!("{} more are left out (--all lists them).", tests.len() - shown)));
    }
    blocks
}

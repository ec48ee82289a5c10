//! The pages of `stats` and `score`.

use crate::digest::short;
use crate::model::Exit;
use crate::render::page::{Block, Item, Page, Tone};
use crate::score::{Change, Estimate, Score, Scores};
use crate::stats::{GateStats, Stats, Tally};
use crate::text::counted;

const CHART_WIDTH: usize = 40;
const CHART_WEEKS: usize = 12;

fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

fn row<const N: usize>(cells: [&str; N]) -> Vec<String> {
    cells.map(String::from).to_vec()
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

/// How each gate has behaved.
pub fn stats(stats: &Stats) -> Page {
    let flagged: Vec<&GateStats> = stats.gates.iter().filter(|gate| gate.flagged).collect();
    let headline = format!(
        "{} in {}; {} skipped half the time or more",
        counted(stats.gates.len(), "gate"),
        counted(stats.records, "record"),
        flagged.len()
    );
    let mut page = Page::new(Exit::Passed, headline);
    let mut rows = vec![row(["Gate", "Runs", "Pass", "Fail", "Skip", "Error", "Skip rate", "Median time", "Decided"])];
    for gate in &stats.gates {
        let Tally { pass, fail, skip, error } = gate.tally;
        let counts = [gate.tally.total(), pass, fail, skip, error].map(|count| count.to_string());
        let time = gate.median_seconds.map_or("unknown".into(), |seconds| format!("{seconds:.1} s"));
        rows.push(
            [gate.id.clone()]
                .into_iter()
                .chain(counts)
                .chain([percent(gate.skip_rate), time, gate.decided.to_string()])
                .collect(),
        );
        let mut reasons: Vec<_> = gate.skip_reasons.iter().collect();
        reasons.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
        let mut details = chart(gate);
        details.extend((!details.is_empty()).then(|| "(= pass, F fail, E error, . skip)".into()));
        details.extend(
            reasons.iter().take(5).map(|(reason, count)| format!("skipped {}: {reason}", counted(**count, "time"))),
        );
        details.extend(
            (reasons.len() > 5).then(|| format!("and {} for skips", counted(reasons.len() - 5, "other reason"))),
        );
        page.body.extend(
            (!details.is_empty()).then(|| Block::Item(Item { details, ..Item::new("gate", Tone::Notice, &gate.id) })),
        );
    }
    page.warn(&stats.warnings);
    page.summary.extend((rows.len() > 1).then_some(Block::Table(rows)));
    page.summary.extend(flagged.iter().map(|gate| {
        let subject = format!(
            "{} was skipped in {} of {}, and a skip checks nothing",
            gate.id,
            gate.tally.skip,
            counted(gate.tally.total(), "run")
        );
        Block::Item(Item::new("flagged", Tone::Bad, subject))
    }));
    page
}

fn estimate(estimate: Estimate) -> String {
    format!("{} ({:.0}-{})", percent(estimate.value), 100.0 * estimate.low, percent(estimate.high))
}

fn chance(change: &Change) -> String {
    let (better, worse) = (change.better.len(), change.worse.len());
    let p = if change.p < 0.005 { "p below 0.01".into() } else { format!("p = {:.2}", change.p) };
    let reading = match (change.p < 0.05, better > worse) {
        (false, _) => "A difference of this size could well be chance.",
        (true, true) => "This gain is unlikely to be chance.",
        (true, false) => "This loss is unlikely to be chance.",
    };
    format!("{} got better and {worse} worse (exact McNemar {p}). {reading}", counted(better, "case"))
}

/// The score of some records, and how it compares.
pub fn score(score: &Score) -> Page {
    let (k, cases) = (score.k, &score.scores.cases);
    let mut page = Page::new(
        Exit::Passed,
        format!("pass^{k} is {} over {}", estimate(score.scores.pass_hat_k), counted(cases.len(), "case")),
    );
    let line = |name: &str, scores: &Scores| {
        let sum = |of: fn(&crate::score::CaseScore) -> usize| scores.cases.values().map(of).sum::<usize>().to_string();
        row([
            name,
            &sum(|case| case.runs),
            &sum(|case| case.passed),
            &sum(|case| case.unjudged),
            &estimate(scores.pass_hat_k),
            &estimate(scores.pass_at_k),
        ])
    };
    let heading = row([
        "Records",
        "Runs",
        "Passed",
        "Not judged",
        &format!("pass^{k} (95% interval)"),
        &format!("pass@{k} (95% interval)"),
    ]);
    let against = score.against.iter().map(|change| line("against", &change.scores));
    page.summary.push(Block::Table([heading, line("these", &score.scores)].into_iter().chain(against).collect()));
    let mut list = |label: &str, tone, members: Vec<String>| {
        page.body.extend((!members.is_empty()).then(|| {
            Block::Item(Item { members: members.clone(), ..Item::new(label, tone, counted(members.len(), "case")) })
        }));
    };
    let tally = |scores: &Scores, id: &String| format!("{}/{}", scores.cases[id].passed, scores.cases[id].runs);
    if let Some(change) = &score.against {
        let moved = |ids: &[String]| {
            ids.iter()
                .map(|id| format!("{id}  ({} to {})", tally(&change.scores, id), tally(&score.scores, id)))
                .collect()
        };
        list("worse", Tone::Bad, moved(&change.worse));
        list("better", Tone::Good, moved(&change.better));
    }
    let failing = cases.iter().filter(|(_, case)| case.passed < case.runs);
    list(
        "not always passed",
        Tone::Notice,
        failing.map(|(id, _)| format!("{id}  ({})", tally(&score.scores, id))).collect(),
    );
    let unjudged = cases.iter().filter(|(_, case)| case.unjudged > 0);
    list(
        "not judged",
        Tone::Notice,
        unjudged
            .map(|(id, case)| format!("{id}  ({}, counted as not passed)", counted(case.unjudged, "run")))
            .collect(),
    );
    let versions = score.versions.iter().map(|(version, digests)| {
        let named = digests
            .ledgers
            .iter()
            .chain(&digests.held_out)
            .chain(&digests.other)
            .map(|(name, digest)| (name.as_str(), digest));
        let files = digests.config.iter().map(|digest| ("config", digest)).chain(named);
        format!(
            "{}  ({})",
            short(version),
            files.map(|(name, digest)| format!("{name} {}", short(digest))).collect::<Vec<_>>().join(", ")
        )
    });
    let subject = counted(score.versions.len(), "version") + " of the evaluation files";
    page.body.push(Block::Item(Item { members: versions.collect(), ..Item::new("judged by", Tone::Notice, subject) }));
    page.warn(&score.warnings);
    page.summary.extend(score.against.iter().map(|change| Block::Sentence(chance(change))));
    page
}

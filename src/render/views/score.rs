//! The page of `score`.

use crate::digest::short;
use crate::model::Exit;
use crate::render::page::{Block, Item, Page, Tone};
use crate::score::{CaseScore, Change, Estimate, Score, Scores};
use crate::text::{counted, percent};

/// The score of some records, and how it compares.
pub fn score(score: &Score) -> Page {
    let cases = counted(score.scores.cases.len(), "case");
    let mut page =
        Page::new(Exit::Passed, format!("pass^{} is {} over {cases}", score.k, estimate(score.scores.pass_hat_k)));
    for (label, tone, members) in lists_of_cases(score) {
        if !members.is_empty() {
            let item = Item::new(label, tone, counted(members.len(), "case"));
            page.body.push(Block::Item(Item { members, ..item }));
        }
    }
    page.body.push(versions(score));
    page.warn(&score.warnings);
    page.summary.push(table(score));
    if let Some(change) = &score.against {
        page.summary.push(Block::Sentence(chance(change)));
    }
    page
}

fn lists_of_cases(score: &Score) -> Vec<(&'static str, Tone, Vec<String>)> {
    let cases = &score.scores.cases;
    let tally = |case: &CaseScore| format!("{}/{}", case.passed, case.runs);
    let mut lists = Vec::new();
    if let Some(change) = &score.against {
        let moved = |id: &String| format!("{id}  ({} to {})", tally(&change.scores.cases[id]), tally(&cases[id]));
        lists.push(("worse", Tone::Bad, change.worse.iter().map(moved).collect()));
        lists.push(("better", Tone::Good, change.better.iter().map(moved).collect()));
    }
    let mut failing = Vec::new();
    let mut unjudged = Vec::new();
    for (id, case) in cases {
        if case.passed < case.runs {
            failing.push(format!("{id}  ({})", tally(case)));
        }
        if case.unjudged > 0 {
            unjudged.push(format!("{id}  ({}, counted as not passed)", counted(case.unjudged, "run")));
        }
    }
    lists.push(("not always passed", Tone::Notice, failing));
    lists.push(("not judged", Tone::Notice, unjudged));
    lists
}

fn versions(score: &Score) -> Block {
    let mut item =
        Item::new("judged by", Tone::Notice, counted(score.versions.len(), "version") + " of the evaluation files");
    for (version, digests) in &score.versions {
        let files: Vec<String> = digests.named().map(|(name, digest)| format!("{name} {}", short(digest))).collect();
        item.members.push(format!("{}  ({})", short(version), files.join(", ")));
    }
    Block::Item(item)
}

fn table(score: &Score) -> Block {
    let row = |name: &str, scores: &Scores| {
        let sum = |of: fn(&CaseScore) -> usize| scores.cases.values().map(of).sum::<usize>().to_string();
        [
            name.into(),
            sum(|case| case.runs),
            sum(|case| case.passed),
            sum(|case| case.unjudged),
            estimate(scores.pass_hat_k),
            estimate(scores.pass_at_k),
        ]
    };
    let mut rows = vec![row("these", &score.scores)];
    if let Some(change) = &score.against {
        rows.push(row("against", &change.scores));
    }
    let [all_of_k, one_of_k] = ['^', '@'].map(|sign| format!("pass{sign}{} (95% interval)", score.k));
    Block::table(["Records", "Runs", "Passed", "Not judged", &all_of_k, &one_of_k], rows)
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

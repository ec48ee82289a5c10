//! The page of `check`, `diff`, `check-paths` and `gate`.

use crate::digest::short;
use crate::model::{Counts, Exit, FindingKind, GateOutcome, GateResult, Severity, Standing, Verdict, Waiver};
use crate::render::page::{Block, Page};
use crate::text::counted;

/// The verdict as a page. With `all`, known failures are listed too.
pub fn verdict(verdict: &Verdict, all: bool) -> Page {
    let mut page = Page::new(verdict.exit(), headline(verdict));
    page.body = super::findings::blocks(&verdict.findings, all);
    page.add_problems(&verdict.problems);
    page.warn(&verdict.warnings);
    let gates = verdict.gates.as_deref().unwrap_or_default();
    if !gates.is_empty() {
        page.summary.push(gate_table(gates));
    }
    if gates.iter().any(|gate| gate.held_out) {
        page.summary.push(conditions(verdict, gates));
    }
    for same_command in verdict.advice.chunk_by(|one, next| one.command == next.command) {
        page.summary.push(Block::Listing(same_command[0].text.clone(), same_command[0].command.clone()));
    }
    if let Some(digest) = &verdict.approval {
        page.summary.push(offer_of_approval(verdict, digest));
    }
    let facts = facts(verdict);
    if !facts.is_empty() {
        page.summary.push(Block::Listing("Compared:".into(), facts.join("\n")));
    }
    page
}

fn headline(verdict: &Verdict) -> String {
    let blocking = verdict.blocking().count();
    let opening = match verdict.exit() {
        Exit::Passed => "PASSED: nothing blocks".into(),
        Exit::Blocked => format!("FAILED: {blocking} blocking"),
        Exit::Skipped => return format!("SKIPPED, nothing was checked: {}", verdict.skipped.as_deref().unwrap_or("")),
        Exit::Unjudged if verdict.problems.is_empty() => {
            let failures = counted(blocking, "failure");
            return format!(
                "COULD NOT JUDGE: the base has {failures} that no ledger lists. The change is not at fault"
            );
        }
        Exit::Unjudged => return format!("COULD NOT JUDGE: {}", counted(verdict.problems.len(), "error")),
    };
    let mut parts = vec![opening];
    let known = verdict.count(FindingKind::Known) + verdict.count(FindingKind::Drifted);
    if known > 0 {
        parts.push(counted(known, "known failure"));
    }
    for (count, what) in [
        (verdict.count(FindingKind::Flaky), "flaky"),
        (verdict.count(FindingKind::Fixed), "fixed"),
        (verdict.counts.passed, "passed"),
        (verdict.counts.skipped, "skipped"),
        (verdict.unguarded, "not in the roster"),
    ] {
        if count > 0 {
            parts.push(format!("{count} {what}"));
        }
    }
    match &verdict.ledger {
        Some(ledger) => format!("{} ({}, sha256 {})", parts.join(", "), ledger.source, short(&ledger.sha256)),
        None => parts.join(", "),
    }
}

/// Says exactly what an approval would waive, and what it would not.
fn offer_of_approval(verdict: &Verdict, digest: &str) -> Block {
    let mut waived = Vec::new();
    for kind in [FindingKind::ProtectedChange, FindingKind::Missing, FindingKind::ChangedCause] {
        let count = verdict.blocking().filter(|one| one.kind == kind && one.waiver != Waiver::Never).count();
        if count > 0 {
            waived.push(counted(count, &format!("{} finding", kind.code())));
        }
    }
    let rest = match verdict.blocking().filter(|finding| finding.waiver == Waiver::Never).count() {
        0 => "and nothing else".into(),
        count => format!("but not the {}", counted(count, "other blocking finding")),
    };
    let effect = format!("waives the {}, {rest}", waived.join(" and the "));
    if verdict.awaits_review {
        return Block::Sentence(format!("An approving review by a maintainer who is not an author {effect}."));
    }
    Block::Listing(
        format!("If the changes are meant, a maintainer can approve them. This {effect}:"),
        format!("--approved {digest}"),
    )
}

fn facts(verdict: &Verdict) -> Vec<String> {
    let mut facts = Vec::new();
    if let Some(commits) = &verdict.commits {
        facts.push(("base", commits.base.clone()));
        if commits.merge_base != commits.base {
            facts.push(("merge base", commits.merge_base.clone()));
        }
        facts.push(("candidate", commits.candidate.clone()));
    }
    match (&verdict.approved_by, &verdict.approved) {
        (Some(reviewer), _) => facts.push(("approved", format!("by the review of {reviewer}"))),
        (None, Some(digest)) => facts.push(("approved", digest.clone())),
        (None, None) => {}
    }
    if let Some(folder) = &verdict.evidence {
        facts.push(("evidence", folder.clone()));
    }
    facts.iter().map(|(name, value)| format!("{name:10} {value}")).collect()
}

fn gate_table(gates: &[GateOutcome]) -> Block {
    let row = |gate: &GateOutcome| {
        let mut result = gate.result.code().to_owned();
        if gate.severity == Severity::Concern {
            result += " (concern)";
        }
        let time = if gate.result == GateResult::Skip { String::new() } else { format!("{:.1} s", gate.seconds) };
        let why = gate.reason.clone().or(gate.counts.map(counts_of_passing_gate)).unwrap_or_default();
        [gate.id.clone(), gate.dir.clone(), result, time, why]
    };
    Block::table(["Gate", "In", "Result", "Time", "Why"], gates.iter().map(row))
}

/// A linter's report has no passes to count.
fn counts_of_passing_gate(counts: Counts) -> String {
    match (counts.passed + counts.skipped, counts.failed) {
        (0, 0) => String::new(),
        (0, failed) => counted(failed, "known failure"),
        _ => counts.in_words(),
    }
}

/// With a held-out evaluation, acceptance has three conditions, and each is shown apart.
fn conditions(verdict: &Verdict, gates: &[GateOutcome]) -> Block {
    let worst = |held_out: bool| {
        let deciding = gates.iter().filter(|gate| gate.held_out == held_out && gate.severity == Severity::Fail);
        match deciding.map(|gate| gate.result).max() {
            None => "not configured",
            Some(GateResult::Skip) => "not run",
            Some(GateResult::Pass) => "met",
            Some(GateResult::Error) => "could not judge",
            Some(GateResult::Fail) => "NOT MET",
        }
    };
    let has_protected_change = |standing| {
        verdict.findings.iter().any(|one| one.kind == FindingKind::ProtectedChange && one.standing == standing)
    };
    let judging = if has_protected_change(Standing::Blocking) {
        "NOT MET"
    } else if has_protected_change(Standing::Approved) {
        "met, by approval"
    } else {
        "met"
    };
    let rows = [
        ["The project's own tests and checks are no worse", worst(false)],
        ["The held-out evaluation passes", worst(true)],
        ["No unapproved change to how work is judged", judging],
    ];
    Block::table(["Condition", "Result"], rows.map(|row| row.map(String::from)))
}

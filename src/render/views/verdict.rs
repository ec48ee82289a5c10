//! The page of `check`, `diff`, `check-paths` and `gate`.

use crate::digest::short;
use crate::model::{Counts, Exit, FindingKind, GateOutcome, GateResult, Severity, Verdict};
use crate::render::page::{Block, Page};
use crate::text::counted;

/// The verdict as a page. With `all`, known failures are listed too.
pub fn verdict(verdict: &Verdict, all: bool) -> Page {
    let mut page = Page::new(verdict.exit(), headline(verdict));
    page.body = super::findings::blocks(&verdict.findings, all);
    page.add_problems(&verdict.problems);
    page.warn(&verdict.warnings);
    if let Some(gates) = verdict.gates.as_ref().filter(|gates| !gates.is_empty()) {
        page.summary.extend([gate_table(gates), conditions(verdict, gates)]);
    }
    let same_command = verdict.advice.chunk_by(|a, b| a.command == b.command);
    page.summary.extend(same_command.map(|advice| Block::Listing(advice[0].text.clone(), advice[0].command.clone())));
    if let Some(digest) = &verdict.approval {
        let text = "If the missing tests and protected changes are meant, a maintainer can approve exactly these with";
        page.summary.push(Block::Listing(text.into(), format!("--approved {digest}")));
    }
    let commits = verdict.commits.iter().flat_map(|commits| {
        let merge_base = (commits.merge_base != commits.base).then_some(("merge base", &commits.merge_base));
        [("base", &commits.base)].into_iter().chain(merge_base).chain([("candidate", &commits.candidate)])
    });
    let facts = commits
        .chain(verdict.approved.iter().map(|digest| ("approved", digest)))
        .chain(verdict.evidence.iter().map(|folder| ("evidence", folder)));
    let facts: Vec<String> = facts.map(|(name, value)| format!("{name:10} {value}")).collect();
    page.summary.extend((!facts.is_empty()).then(|| Block::Listing("Compared:".into(), facts.join("\n"))));
    page
}

fn headline(verdict: &Verdict) -> String {
    let count = |kinds: &[FindingKind]| verdict.findings.iter().filter(|finding| kinds.contains(&finding.kind)).count();
    let (blocking, counts) = (verdict.blocking().count(), verdict.counts);
    let word = match verdict.exit() {
        Exit::Passed => "PASSED",
        Exit::Blocked => "FAILED",
        Exit::Skipped => return format!("SKIPPED, nothing was checked: {}", verdict.skipped.as_deref().unwrap_or("")),
        Exit::Unjudged => return format!("COULD NOT JUDGE: {}", counted(verdict.problems.len(), "error")),
    };
    let known = count(&[FindingKind::Known]);
    let parts = [
        Some(if blocking > 0 { format!("{blocking} blocking") } else { "nothing blocks".into() }),
        (known > 0).then(|| counted(known, "known failure")),
        Some(count(&[FindingKind::Fixed])).filter(|fixed| *fixed > 0).map(|fixed| format!("{fixed} fixed")),
        (counts.passed > 0).then(|| format!("{} passed", counts.passed)),
        (counts.skipped > 0).then(|| format!("{} skipped", counts.skipped)),
        (verdict.unguarded > 0).then(|| format!("{} not in the roster", verdict.unguarded)),
    ];
    let source =
        verdict.ledger.as_ref().map(|ledger| format!(" ({}, sha256 {})", ledger.source, short(&ledger.sha256)));
    format!("{word}: {}{}", parts.into_iter().flatten().collect::<Vec<_>>().join(", "), source.unwrap_or_default())
}

fn gate_table(gates: &[GateOutcome]) -> Block {
    let row = |gate: &GateOutcome| {
        let counts = gate.counts.map(Counts::in_words);
        let result =
            format!("{}{}", gate.result.code(), if gate.severity == Severity::Concern { " (concern)" } else { "" });
        let time = if gate.result == GateResult::Skip { String::new() } else { format!("{:.1} s", gate.seconds) };
        vec![gate.id.clone(), gate.dir.clone(), result, time, gate.reason.clone().or(counts).unwrap_or_default()]
    };
    let heading = ["Gate", "In", "Result", "Time", "Why"].map(String::from).to_vec();
    Block::Table([heading].into_iter().chain(gates.iter().map(row)).collect())
}

/// The three conditions of acceptance, each apart.
fn conditions(verdict: &Verdict, gates: &[GateOutcome]) -> Block {
    let worst = |held_out: bool| {
        let results = gates
            .iter()
            .filter(|gate| gate.held_out == held_out && gate.severity == Severity::Fail)
            .map(|gate| gate.result);
        match results.max() {
            None => "not configured",
            Some(GateResult::Skip) => "not run",
            Some(GateResult::Pass) => "met",
            Some(GateResult::Error) => "could not judge",
            Some(GateResult::Fail) => "NOT MET",
        }
    };
    let protected = || verdict.findings.iter().filter(|finding| finding.kind == FindingKind::ProtectedChange);
    let judging = match (
        protected().any(|finding| finding.is_blocking()),
        protected().any(|finding| finding.standing == crate::model::Standing::Approved),
    ) {
        (true, _) => "NOT MET",
        (_, true) => "met, by approval",
        _ => "met",
    };
    let rows = [
        ["Condition", "Result"],
        ["The project's own tests and checks are no worse", worst(false)],
        ["The held-out evaluation passes", worst(true)],
        ["No unapproved change to how work is judged", judging],
    ];
    Block::Table(rows.iter().map(|row| row.map(String::from).to_vec()).collect())
}

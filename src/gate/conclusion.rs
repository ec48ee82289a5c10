//! Adds the gates up to one verdict.

use super::outcome::{Judged, first_line};
use crate::model::{Advice, Finding, GateResult, Severity, Verdict, root};
use crate::text::counted;

fn summary<'a>(findings: impl Iterator<Item = &'a Finding>) -> Option<String> {
    let findings: Vec<&Finding> = findings.collect();
    if let [only] = findings[..]
        && only.cause().is_none()
        && only.gate.as_ref().is_some_and(|gate| only.subject.parts() == (&gate.id, ""))
    {
        return Some(first_line(&only.observed).into());
    }
    let on_base = findings.iter().filter(|finding| finding.kind == crate::model::FindingKind::Inherited).count();
    let kinds =
        findings.chunk_by(|a, b| a.kind == b.kind).map(|same| format!("{} {}", same.len(), same[0].kind.code()));
    let shared = (on_base > 0).then(|| format!("the base shows {} too", counted(on_base, "failure")));
    (!findings.is_empty()).then(|| kinds.chain(shared).collect::<Vec<_>>().join(", "))
}

/// Adds each gate's findings to `verdict`, lets `approve` waive some, and sets each gate's result.
pub(super) fn conclude(verdict: &mut Verdict, judged: Vec<Judged>, approve: impl FnOnce(&mut Verdict)) {
    let mut outcomes = Vec::new();
    for Judged { mut outcome, label, folder, verdict: own } in judged {
        let prefix: String = [folder.as_str(), own.root.as_deref().unwrap_or("")]
            .iter()
            .filter(|part| !part.is_empty())
            .map(|part| format!("{part}/"))
            .collect();
        let mut findings = own.findings;
        for finding in &mut findings {
            finding.gate = Some(crate::model::GateName { id: outcome.id.clone(), dir: outcome.dir.clone() });
            if let Some(location) = &mut finding.location
                && !root::is_absolute(&location.file)
            {
                location.file.insert_str(0, &prefix);
            }
        }
        if let Some(problem) = own.problems.first() {
            (outcome.result, outcome.reason) = (GateResult::Error, Some(first_line(&problem.cause).into()));
        }
        if outcome.severity == Severity::Concern {
            if let Some(reason) = summary(findings.iter().filter(|finding| finding.is_blocking())) {
                (outcome.result, outcome.reason) = (GateResult::Fail, Some(reason));
            }
            findings
                .iter_mut()
                .filter(|finding| finding.is_blocking())
                .for_each(|finding| finding.standing = crate::model::Standing::Concern);
        } else {
            verdict.problems.extend(own.problems.into_iter().map(|problem| problem.at(&label)));
        }
        verdict.counts += outcome.counts.unwrap_or_default();
        verdict.findings.append(&mut findings);
        verdict.warnings.extend(own.warnings.iter().map(|warning| format!("{label}: {warning}")));
        verdict.advice.extend(
            own.advice.into_iter().map(|advice| Advice { text: format!("{label}: {}", advice.text), ..advice }),
        );
        outcomes.push(outcome);
    }
    approve(verdict);
    verdict.findings.sort_by_key(|finding| !finding.is_blocking());
    for outcome in &mut outcomes {
        let is_own = |finding: &&Finding| {
            finding.gate.as_ref().is_some_and(|gate| gate.id == outcome.id && gate.dir == outcome.dir)
        };
        if let Some(reason) = summary(verdict.blocking().filter(is_own)) {
            (outcome.result, outcome.reason) = (GateResult::Fail, Some(reason));
        }
    }
    verdict.gates = Some(outcomes);
}

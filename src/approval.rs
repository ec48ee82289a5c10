//! An approval is a digest of exactly the findings that it waives.

use crate::digest;
use crate::model::{Finding, Standing, Subject, Verdict, Waiver};

/// What binds an approval to a finding: its names and content, and no commit id or line number.
fn identity(finding: &Finding) -> Option<String> {
    let Waiver::BoundTo(content) = &finding.waiver else { return None };
    if !finding.is_blocking() {
        return None;
    }
    let [gate, dir] = finding.gate.as_ref().map_or(["", ""], |gate| [&gate.id, &gate.dir]);
    let names = match &finding.subject {
        Subject::Test { suite, name } => [suite, name, "", ""],
        Subject::File { path, key } => ["", "", path, key],
    };
    Some(digest::of_parts([finding.kind.code(), content, gate, dir].into_iter().chain(names)))
}

/// Sets the digest that would waive the verdict's `protected-change` and `missing` findings.
pub fn offer_approval(verdict: &mut Verdict) {
    let mut identities: Vec<String> = verdict.findings.iter().filter_map(identity).collect();
    identities.sort_unstable();
    verdict.approval = (!identities.is_empty()).then(|| digest::of_parts(identities));
}

/// Offers an approval, and applies it if it is among those `given`.
pub fn settle_approval(verdict: &mut Verdict, given: &[String]) {
    offer_approval(verdict);
    let mut given = given.iter().map(|digest| digest.trim()).filter(|digest| !digest.is_empty()).peekable();
    let Some(offered) = verdict.approval.as_ref().filter(|_| given.peek().is_some()) else { return };
    if !given.any(|digest| digest.eq_ignore_ascii_case(offered)) {
        return verdict
            .warnings
            .push("--approved waives nothing: it is the digest of other changes than these.".into());
    }
    for finding in verdict.findings.iter_mut().filter(|finding| identity(finding).is_some()) {
        finding.standing = Standing::Approved;
    }
    verdict.approved = verdict.approval.take();
    verdict.findings.sort_by_key(|finding| !finding.is_blocking());
}

/// Carries what was waived in `approved` over to a second verdict on the same run.
pub(crate) fn waive_as(verdict: &mut Verdict, approved: Verdict) {
    let waived: Vec<Finding> =
        approved.findings.into_iter().filter(|finding| finding.standing == Standing::Approved).collect();
    let mut unused: foldhash::HashMap<String, usize> = foldhash::HashMap::default();
    for finding in &waived {
        *unused
            .entry(identity(&Finding { standing: Standing::Blocking, ..finding.clone() }).unwrap_or_default())
            .or_default() += 1;
    }
    verdict.findings.retain(|finding| {
        identity(finding)
            .and_then(|key| unused.get_mut(&key).filter(|left| **left > 0).map(|left| *left -= 1))
            .is_none()
    });
    verdict.findings.extend(waived);
    verdict.approved = approved.approved;
}

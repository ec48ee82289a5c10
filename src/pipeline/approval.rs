//! The stage that settles the approval: by a digest that was given, or by a review on the forge.

use super::assessment::Assessment;
use crate::Result;
use crate::approval::{self, Review};
use crate::evidence::changeset::Changeset;
use crate::model::{Finding, Subject, Verdict};
use crate::system::forge::{self, Forge};

/// What may waive the protected changes and the missing tests.
#[derive(Clone, Debug, Default)]
pub struct Approvals {
    pub digests: Vec<String>,
    pub by_review: bool,
}

/// Judges an earlier commit of the same change, to see whether a review of it was of the same findings.
pub trait Reassess {
    fn findings_at(&self, commit: &str, changeset: &Changeset, with_runs: bool) -> Result<Vec<Finding>>;
}

enum Decision {
    Given,
    ReviewedBy(String),
    /// With what the user should know, if they tried.
    Withheld(Option<String>),
}

impl Approvals {
    /// The variables that no command may see.
    pub fn withheld_variables(&self) -> Vec<String> {
        if self.by_review { forge::token_variables() } else { Vec::new() }
    }

    pub(super) fn settle(&self, assessment: &mut Assessment, changeset: Option<&Changeset>, earlier: &dyn Reassess) {
        let verdict = &mut assessment.verdict;
        let Some(digest) = approval::digest_of(&verdict.findings) else { return };
        let approved_by = match self.decide(&digest, &verdict.findings, changeset, earlier) {
            Decision::Given => None,
            Decision::ReviewedBy(reviewer) => Some(reviewer),
            Decision::Withheld(warning) => {
                verdict.warnings.extend(warning);
                verdict.approval = Some(digest);
                verdict.awaits_review = self.by_review;
                return;
            }
        };
        let findings = std::mem::take(&mut verdict.findings);
        let (mut rest, once_approved) = match assessment.once_approved.take() {
            Some(mut own) => {
                let findings = std::mem::take(&mut own.findings);
                (own, Some(findings))
            }
            None => (std::mem::take(verdict), None),
        };
        rest.findings = approval::waive(findings, once_approved);
        rest.advice.append(&mut rest.advice_once_approved);
        *verdict = Verdict { approved: Some(digest), approved_by, ..rest };
    }

    fn decide(
        &self,
        digest: &str,
        findings: &[Finding],
        changeset: Option<&Changeset>,
        earlier: &dyn Reassess,
    ) -> Decision {
        if approval::is_among(digest, &self.digests) {
            return Decision::Given;
        }
        if self.by_review {
            return match reviewer(findings, changeset, earlier) {
                Ok(Some(reviewer)) => Decision::ReviewedBy(reviewer),
                Ok(None) => Decision::Withheld(None),
                Err(problem) => {
                    Decision::Withheld(Some(format!("No review could count: {} {}", problem.cause, problem.remedy)))
                }
            };
        }
        if self.digests.iter().all(|given| given.trim().is_empty()) {
            return Decision::Withheld(None);
        }
        Decision::Withheld(Some("--approved waives nothing: it is the digest of other changes than these.".into()))
    }
}

/// The first maintainer whose standing approval is of these findings.
fn reviewer(findings: &[Finding], changeset: Option<&Changeset>, earlier: &dyn Reassess) -> Result<Option<String>> {
    let forge = forge::of_this_job()?;
    let pull = forge.pull_request()?;
    let judged = judged_head(&*forge, &pull.head, changeset);
    for review in pull.standing_approvals() {
        let Review { reviewer, commit, .. } = review;
        if !forge.can_write(reviewer)? {
            tracing::debug!("approval: {reviewer} cannot write to the repository");
        } else if Some(commit) == judged.as_ref()
            || changeset.is_some_and(|own| saw_the_same(commit, findings, own, earlier))
        {
            return Ok(Some(reviewer.clone()));
        } else {
            tracing::debug!("approval: {reviewer} approved {commit}, whose findings are not these");
        }
    }
    Ok(None)
}

/// The commit of the pull request that is under test: the candidate, or what the forge merged to make it.
fn judged_head(forge: &dyn Forge, head: &str, changeset: Option<&Changeset>) -> Option<String> {
    let tested = forge.tested_commit();
    match changeset.map(|changeset| changeset.span.candidate.to_string()) {
        Some(candidate) if Some(&candidate) != tested.as_ref() => Some(candidate),
        _ => forge.merged_head(head).or(tested),
    }
}

/// The protected files are compared first, since that needs no run. A commit that is gone shows nothing.
fn saw_the_same(commit: &str, findings: &[Finding], changeset: &Changeset, earlier: &dyn Reassess) -> bool {
    let is_same = |with_runs: bool, now: &[Finding]| {
        let then = earlier.findings_at(commit, changeset, with_runs);
        then.is_ok_and(|then| approval::digest_of(&then) == approval::digest_of(now))
    };
    let of_files: Vec<Finding> =
        findings.iter().filter(|one| matches!(one.subject, Subject::File { .. })).cloned().collect();
    let needs_runs = approval::digest_of(&of_files) != approval::digest_of(findings);
    is_same(false, &of_files) && (!needs_runs || is_same(true, findings))
}

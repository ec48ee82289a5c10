//! An approval is a digest of exactly the findings that it waives.

use foldhash::HashMap;

use crate::digest;
use crate::model::{Finding, Standing, Subject, Waiver};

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

/// The digest that would waive those of `findings` that can be; `None` if there are none.
pub fn digest_of(findings: &[Finding]) -> Option<String> {
    let mut identities: Vec<String> = findings.iter().filter_map(identity).collect();
    identities.sort_unstable();
    if identities.is_empty() { None } else { Some(digest::of_parts(identities)) }
}

/// Whether `digest` is one of those that a user typed or pasted.
pub fn is_among(digest: &str, given: &[String]) -> bool {
    given.iter().any(|one| one.trim().eq_ignore_ascii_case(digest))
}

/// Waives the findings that [`digest_of`] stands for.
///
/// An approved ledger changes what else is found. `once_approved` then takes the place of the findings
/// that were not waived, and what it repeats of the waived ones is not counted twice.
pub fn waive(findings: Vec<Finding>, once_approved: Option<Vec<Finding>>) -> Vec<Finding> {
    let (mut waived, mut others): (Vec<_>, Vec<_>) = findings.into_iter().partition(|one| identity(one).is_some());
    if let Some(replacement) = once_approved {
        others = without(replacement, &waived);
    }
    for finding in &mut waived {
        finding.standing = Standing::Approved;
    }
    waived.append(&mut others);
    waived
}

/// Each waived finding takes away one of its own identity, since tests may share a name.
fn without(mut findings: Vec<Finding>, waived: &[Finding]) -> Vec<Finding> {
    let mut unused: HashMap<String, usize> = HashMap::default();
    for key in waived.iter().filter_map(identity) {
        *unused.entry(key).or_default() += 1;
    }
    findings.retain(|finding| match identity(finding).and_then(|key| unused.get_mut(&key)) {
        Some(left) if *left > 0 => {
            *left -= 1;
            false
        }
        _ => true,
    });
    findings
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{check, init};

    fn findings(tests: &str) -> Vec<Finding> {
        check(&init("s/a=ok, s/b=ok, s/b=ok, s/z=ok"), tests).findings
    }

    fn blocking(findings: &[Finding]) -> Vec<String> {
        findings.iter().filter(|one| one.is_blocking()).map(|one| one.subject.to_string()).collect()
    }

    #[test]
    fn a_digest_stands_for_exactly_its_findings() {
        let digest = digest_of(&findings("s/a=ok, s/b=ok, s/z=ok")).unwrap();
        assert_eq!(digest_of(&findings("s/a=ok, s/b=ok, s/z=boom")).as_ref(), Some(&digest));
        for other in ["s/a=ok, s/z=ok", "s/b=ok, s/z=ok", "s/b=ok, s/b=ok, s/z=ok"] {
            assert_ne!(digest_of(&findings(other)).as_ref(), Some(&digest), "{other}");
        }
        assert_eq!(digest_of(&findings("s/a=boom, s/b=ok, s/b=ok, s/z=ok")), None);
        assert!(is_among(&digest, &["".into(), format!(" {} ", digest.to_uppercase())]));
        assert!(!is_among(&digest, &["".into(), digest[..63].into()]));
    }

    #[test]
    fn no_failure_is_ever_waived() {
        assert_eq!(blocking(&waive(findings("s/a=ok, s/b=ok, s/z=boom"), None)), ["s > z"]);
    }

    #[test]
    fn the_findings_of_an_approved_ledger_lose_only_what_was_waived() {
        let after = waive(findings("s/a=ok, s/b=ok, s/z=ok"), Some(findings("s/z=boom")));
        assert_eq!(blocking(&after), ["s > z", "s > a", "s > b"]);
    }
}

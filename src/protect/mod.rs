//! Decides which changes touch how work is judged.
//!
//! [`Rules::findings`] applies the built-in rules: `keys` for manifests, and `growth` for test
//! files. [`any_change`] applies a user's own patterns. Content arrives through a function, so
//! nothing here knows git.

mod commands;
mod excerpt;
mod growth;
mod idioms;
mod keys;
mod manifest;
mod outline;
mod patterns;
mod rules;
mod unit;

pub use patterns::Patterns;
pub use rules::Rules;
pub(crate) use rules::literal;

use crate::formats::ledger;
use crate::model::{Change, Finding, FindingKind, Mode, Standing, Subject, Version, Waiver};
use crate::{Result, cause, text};
use keys::KeyRule;
use manifest::Format;

/// Gives the bytes of a file's version.
pub type Content<'a> = &'a dyn Fn(&Version) -> Result<Vec<u8>>;

const UNCHANGED: &str = "unchanged, or approved by a maintainer";
const ONLY_GROWS: &str = "only whole new tests, appended assertions and changed imports, or a maintainer's approval";

/// A blocking finding for every change that `patterns` match.
pub fn any_change(patterns: &Patterns, changes: &[Change], content: Content<'_>) -> Vec<Finding> {
    let touched = changes.iter().filter(|change| patterns.touches(change));
    touched.map(|change| Changed { change, content }.finding("protected", UNCHANGED, 0)).collect()
}

impl Rules {
    /// What the rules say of each change. Growth of the tests is listed, and does not block.
    ///
    /// # Errors
    /// When the content of a manifest or test file is not available.
    pub fn findings(&self, changes: &[Change], content: Content<'_>) -> Result<Vec<Finding>> {
        let mut findings = Vec::new();
        for change in changes.iter().filter(|change| !self.exempt.matches(&change.path)) {
            let (file, path) = (Changed { change, content }, change.path.as_str());
            if self.harness.touches(change)
                || self.run_by_scripts.contains(path)
                || (change.old.is_none() && self.not_added.matches(path))
                || file.is_ledger()?
            {
                findings.push(file.finding("part of the harness", UNCHANGED, 0));
                continue;
            }
            for (_, rule) in self.manifests.iter().filter(|(files, _)| files.matches_entry(path, false)) {
                let exemptions = self.exempt_keys.iter().filter(|(files, _)| files.matches_entry(path, false));
                let is_exempt = |key: &str| exemptions.clone().any(|(_, keys)| keys.cover(key));
                findings.extend(
                    file.key_findings(rule)?.into_iter().filter(
                        |finding| matches!(finding.subject.parts().1, key if key.is_empty() || !is_exempt(key)),
                    ),
                );
            }
            if self.tests.touches(change) && !self.not_tests.matches_entry(path, false) {
                findings.push(file.test_finding()?);
            } else if let Some(breach) = file.inline_breach()? {
                findings.push(file.finding(breach.what, ONLY_GROWS, breach.line));
            } else if self.listed.matches(path) {
                findings.push(Finding {
                    standing: Standing::Listed,
                    ..file.finding("it can change how tests are built", "", 0)
                });
            }
        }
        findings.dedup();
        findings.sort_by_key(|finding| !finding.is_blocking());
        Ok(findings)
    }
}

struct Changed<'a> {
    change: &'a Change,
    content: Content<'a>,
}

impl Changed<'_> {
    fn texts(&self) -> Result<[String; 2]> {
        let text = |version: &Option<Version>| match version {
            None => Ok(String::new()),
            Some(Version { id, mode: Mode::Submodule }) => Ok(format!("commit {id}")),
            Some(version) => Ok(text::decode(&(self.content)(version)?).into_owned()),
        };
        Ok([text(&self.change.old)?, text(&self.change.new)?])
    }

    /// Rust keeps most of its tests in the files that they test.
    fn inline_breach(&self) -> Result<Option<growth::Breach>> {
        if !self.change.path.ends_with(".rs") || self.change.old.is_none() {
            return Ok(None);
        }
        self.texts().map(|[old, new]| growth::inline_breach(&old, &new))
    }

    /// What an approval is bound to: the edit, so that it outlives others' edits elsewhere in the file.
    fn substance(&self) -> String {
        let side = |version: &Option<Version>| version.as_ref().map(|version| (version.mode, version.id.clone()));
        let (old, new) = (&self.change.old, &self.change.new);
        let content = |version: &Version| (self.content)(version).ok().filter(|_| !version.leads_elsewhere());
        let both = old.as_ref().zip(new.as_ref()).filter(|(old, new)| old.mode == new.mode);
        let edit = both.and_then(|(old, new)| excerpt::edit_digest(&content(old)?, &content(new)?));
        edit.unwrap_or_else(|| format!("{:?} > {:?}", side(old), side(new)))
    }

    fn is_ledger(&self) -> Result<bool> {
        let is_candidate = self.change.path.ends_with(".jsonl") && !self.change.leads_elsewhere();
        Ok(is_candidate && self.texts()?.iter().any(|text| ledger::is_ledger(text.as_bytes())))
    }

    fn finding(&self, why: &str, expected: &str, near: usize) -> Finding {
        let Change { path, old, new } = self.change;
        let what = match (old, new) {
            (None, Some(new)) if new.leads_elsewhere() => "added as a link or submodule",
            (None, _) => "added",
            (_, None) => "deleted",
            (Some(old), Some(new)) if old.mode != new.mode => "changed in mode or type",
            _ => "changed",
        };
        // A partial clone lacks the content, which the verdict on a whole file does not need.
        let (excerpt, line) = self.texts().map_or((String::new(), 1), |[old, new]| excerpt::excerpt(&old, &new, near));
        let observed = format!("{what}: {why}\n{excerpt}");
        let finding =
            Finding::new(FindingKind::ProtectedChange, Subject::file(path, ""), observed.trim_end(), expected);
        Finding { waiver: Waiver::BoundTo(self.substance()), ..finding.at(path, new.as_ref().map(|_| line)) }
    }

    fn test_finding(&self) -> Result<Finding> {
        let listed = |why| Finding { standing: Standing::Listed, ..self.finding(why, ONLY_GROWS, 0) };
        Ok(match (&self.change.old, &self.change.new) {
            _ if self.change.leads_elsewhere() => self.finding("among the tests", UNCHANGED, 0),
            (None, _) if growth::runs_for_all(&self.change.path, &self.texts()?[1]) => {
                self.finding("it runs ahead of the existing tests", UNCHANGED, 0)
            }
            (None, _) => listed("a new test file"),
            (Some(old), Some(new)) if old.mode == new.mode => {
                let [old, new] = self.texts()?;
                let is_binary = [&old, &new].iter().any(|text| text.contains(['\0', char::REPLACEMENT_CHARACTER]));
                match growth::breach(&self.change.path, &old, &new) {
                    Some(breach) => self.finding(breach.what, ONLY_GROWS, breach.line),
                    None if is_binary && outline::Syntax::of(&self.change.path).is_none() => {
                        self.finding("test data", UNCHANGED, 0)
                    }
                    None => listed("the tests have only grown"),
                }
            }
            _ => self.finding("a test file", ONLY_GROWS, 0),
        })
    }

    fn key_findings(&self, rule: &KeyRule) -> Result<Vec<Finding>> {
        if self.change.leads_elsewhere() {
            return Ok(vec![self.finding("a manifest that is a link", UNCHANGED, 0)]);
        }
        let [old, new] = self.texts()?;
        let leaves = |version: &Option<Version>, text| {
            version.as_ref().map_or(Ok(Default::default()), |_| rule.format.leaves(text))
        };
        let changes = match leaves(&self.change.old, &old).and_then(|old| Ok((old, leaves(&self.change.new, &new)?))) {
            Ok((old, new)) => rule.changes(&old, &new),
            Err(error) => {
                return Ok(vec![self.finding(&format!("a manifest that does not parse ({error})"), UNCHANGED, 0)]);
            }
        };
        let finding = |change: keys::KeyChange| {
            let [before, after] =
                [change.old, change.new].map(|value| value.map_or("(not set)".into(), |value| value.to_string()));
            let waiver = Waiver::BoundTo(format!("{before}\n{after}"));
            if rule.format == Format::Script {
                return Finding { waiver, ..self.finding("a build script", UNCHANGED, 0) };
            }
            let shown = |value: &str| text::shorten(&cause::redact(value), 300).into_owned();
            let observed = format!("{} changed\n- {}\n+ {}", change.key, shown(&before), shown(&after));
            let finding = Finding::new(
                FindingKind::ProtectedChange,
                Subject::file(&self.change.path, &change.key),
                observed,
                UNCHANGED,
            );
            Finding { waiver, ..finding.at(&self.change.path, None) }
        };
        Ok(changes.into_iter().map(finding).collect())
    }
}

#[cfg(test)]
mod tests;

//! The stage of the protected changes: gives the rules the content that they ask for.

use std::ops::ControlFlow;

use crate::Result;
use crate::formats::config::Config;
use crate::model::{Change, Verdict};
use crate::protect::{self, Patterns, Rules};
use crate::system::git::{Repo, Span};

/// A change, and the repository that holds both sides of it.
#[derive(Clone, Copy)]
pub struct Diff<'a> {
    pub repo: &'a Repo,
    pub span: &'a Span,
    pub changes: &'a [Change],
}

/// How to turn a checkout of the candidate into one that holds the base's tests.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct BaseTests {
    /// What to write, or with `None` to remove.
    pub files: Vec<(String, Option<Vec<u8>>)>,
    /// The old test files that were edited, by their paths in that checkout.
    pub affected: Vec<String>,
    /// Whether a changed or new helper could reach other test files too.
    pub affects_all: bool,
}

impl Diff<'_> {
    /// The base's tests, if the change touches both tests and source.
    pub fn base_tests(self, config: &Config) -> Result<Option<BaseTests>> {
        let rules = Rules::new(config, &[])?;
        let (tests, source): (Vec<_>, Vec<_>) = self.changes.iter().partition(|change| rules.is_test(&change.path));
        if tests.is_empty() || source.is_empty() {
            return Ok(None);
        }
        let mut base = BaseTests { affects_all: true, ..BaseTests::default() };
        for change in tests.into_iter().filter(|change| !change.leads_elsewhere()) {
            let content = change.old.as_ref().map(|version| self.repo.content(version)).transpose()?;
            if content.is_some() {
                base.affected.push(change.path.clone());
            }
            base.files.push((change.path.clone(), content));
        }
        Ok(Some(base))
    }

    /// The findings of the built-in rules and the config's. `own_files` are patterns for the checker's own files.
    pub fn by_rules(self, config: &Config, own_files: &[String]) -> Result<Verdict> {
        let mut rules = Rules::new(config, own_files)?;
        let folders = self.changes.iter().filter(|change| change.old.is_some()).flat_map(|change| {
            [0].into_iter().chain(change.path.match_indices('/').map(|(end, _)| end + 1)).map(|end| &change.path[..end])
        });
        for folder in folders.collect::<std::collections::BTreeSet<_>>() {
            let package = self.repo.version_at(self.span.origin(), &format!("{folder}package.json"))?;
            if let Some(package) = package.filter(|found| !found.leads_elsewhere()) {
                rules.follow_scripts(folder, &self.repo.content(&package)?);
            }
        }
        let findings = rules.findings(self.changes, &|version| self.repo.content(version))?;
        let protect = &config.protect;
        let warnings = self.typos(protect.harness.iter().chain(&protect.tests).chain(protect.keys.keys()))?;
        Ok(Verdict { findings, warnings, ..Verdict::default() })
    }

    /// Any change to a match blocks, and no other rule applies.
    pub fn by_patterns(self, patterns: &[String]) -> Result<Verdict> {
        let content = |version: &_| self.repo.content(version);
        let findings = protect::any_change(&Patterns::new(patterns)?, self.changes, &content);
        Ok(Verdict { findings, warnings: self.typos(patterns.iter())?, ..Verdict::default() })
    }

    /// Warns of the user's patterns that match no file of the candidate, and none that it deleted.
    fn typos<'a>(self, patterns: impl Iterator<Item = &'a String>) -> Result<Vec<String>> {
        let compiled = patterns
            .filter(|pattern| !pattern.starts_with('!'))
            .map(|pattern| Ok((pattern, Patterns::new(&[pattern])?)));
        let mut unused = compiled.collect::<Result<Vec<_>>>()?;
        unused.retain(|(_, pattern)| !self.changes.iter().any(|change| pattern.touches(change)));
        if !unused.is_empty() {
            self.repo.walk(self.span.candidate, |path, is_folder| {
                unused.retain(|(_, pattern)| !pattern.matches_entry(path, is_folder));
                if unused.is_empty() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            })?;
        }
        Ok(unused
            .iter()
            .map(|(pattern, _)| format!("The pattern {pattern} matches no file. Is it mistyped?"))
            .collect())
    }
}

//! The stage of the protected changes: gives the rules the content that they ask for.

use std::ops::ControlFlow;

use crate::Result;
use crate::formats::config::Config;
use crate::model::{Change, Verdict, Version};
pub use crate::protect::BaseTests;
use crate::protect::{self, Depth, Patterns, Rules, Side, Trees};
use crate::system::git::{Oid, Repo, Span};

/// A change, and the repository that holds both sides of it.
#[derive(Clone, Copy)]
pub struct Diff<'a> {
    pub repo: &'a Repo,
    pub span: &'a Span,
    pub changes: &'a [Change],
}

impl Diff<'_> {
    /// The findings of the built-in rules and the config's. `own_files` are patterns for the checker's own files.
    pub fn by_rules(self, config: &Config, own_files: &[String]) -> Result<Verdict> {
        let findings = protect::findings(&Rules::new(config, own_files)?, self.changes, &self)?;
        let protect = &config.protect;
        let warnings = self.typos(protect.harness.iter().chain(&protect.tests).chain(protect.keys.keys()))?;
        Ok(Verdict { findings, warnings, ..Verdict::default() })
    }

    /// Any change to a match blocks, and no other rule applies.
    pub fn by_patterns(self, patterns: &[String]) -> Result<Verdict> {
        let findings = protect::any_change(&Patterns::new(patterns)?, self.changes, &self);
        Ok(Verdict { findings, warnings: self.typos(patterns.iter())?, ..Verdict::default() })
    }

    /// The base's tests, if the change touches both tests and source.
    pub fn base_tests(self, config: &Config) -> Result<Option<BaseTests>> {
        protect::base_tests(&Rules::new(config, &[])?, self.changes, &self)
    }

    /// Warns of the user's patterns that match no file of the candidate, and none that it deleted.
    fn typos<'a>(self, patterns: impl Iterator<Item = &'a String>) -> Result<Vec<String>> {
        let mut unused = Vec::new();
        for given in patterns.filter(|given| !given.starts_with('!')) {
            let pattern = Patterns::new(&[given])?;
            if !self.changes.iter().any(|change| pattern.touches(change)) {
                unused.push((given, pattern));
            }
        }
        if !unused.is_empty() {
            self.repo.walk(self.span.candidate, |path, is_folder| {
                unused.retain(|(_, pattern)| !pattern.matches_entry(path, is_folder));
                if unused.is_empty() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            })?;
        }
        Ok(unused.iter().map(|(given, _)| format!("The pattern {given} matches no file. Is it mistyped?")).collect())
    }

    fn commit(&self, side: Side) -> Oid {
        match side {
            Side::Base => self.span.origin(),
            Side::Candidate => self.span.candidate,
        }
    }
}

impl Trees for Diff<'_> {
    fn size(&self, version: &Version) -> Result<usize> {
        self.repo.size(version)
    }

    fn content(&self, version: &Version) -> Result<Vec<u8>> {
        self.repo.content(version)
    }

    fn version_at(&self, side: Side, path: &str) -> Result<Option<Version>> {
        self.repo.blob_at(self.commit(side), path)
    }

    fn files_in(&self, side: Side, folder: &str, depth: Depth) -> Result<Vec<String>> {
        self.repo.files_in(self.commit(side), folder, depth == Depth::Subfolders)
    }
}

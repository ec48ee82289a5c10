//! `check-paths`: holds the change between two commits against the protected paths.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use crate::config::{self, Config};
use crate::git::{Repo, Span};
use crate::model::{Change, Verdict};
use crate::protect::{self, Patterns, Rules};
use crate::{Problem, Result, compare, digest, store};

/// The commits to compare, and the config to judge by.
#[derive(Clone, Debug, Default)]
pub struct Subject {
    /// A folder in the repository under test.
    pub repo: PathBuf,
    /// The base revision.
    pub base: String,
    /// The candidate revision. Without one it is `HEAD`, which must match the working folder.
    pub candidate: Option<String>,
    /// The config. The default is `knownfail.toml` in the current folder, or else in the repository's root.
    pub config: Option<PathBuf>,
    /// Approval digests.
    pub approved: Vec<String>,
}

/// A repository with pinned commits.
pub(crate) struct Pinned {
    pub repo: Repo,
    pub span: Span,
    pub changes: Vec<Change>,
}

/// A config, and where it is.
pub(crate) struct Located {
    pub config: Config,
    /// Where it lies on disk, or would in a checkout of the base.
    pub path: PathBuf,
    /// Its path in the repository under test, if it was read from there.
    pub in_repo: Option<String>,
    pub digest: String,
}

impl Located {
    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }
}

impl Subject {
    pub(crate) fn pin(&self) -> Result<Pinned> {
        let repo = Repo::discover(&self.repo)?;
        let span = repo.span(&self.base, self.candidate.as_deref().unwrap_or("HEAD"))?;
        if self.candidate.is_none() {
            repo.require_clean()?;
        }
        Ok(Pinned { changes: repo.changes(&span)?, repo, span })
    }
}

impl Pinned {
    /// The path of `file` in the repository under test, if the candidate could have written it.
    pub fn holds(&self, file: &Path) -> Option<String> {
        self.repo.own_path_of(file, self.repo.resolve("HEAD").unwrap_or(self.span.candidate))
    }

    /// Reads the config: from the base if it lies in the repository under test, and never from the candidate.
    pub fn config(&self, given: Option<&Path>) -> Result<Option<Located>> {
        let at_root = self.repo.folder().map(|folder| folder.join(config::FILE_NAME)).filter(|_| given.is_none());
        for path in [store::absolute(given.unwrap_or(Path::new(config::FILE_NAME)))].into_iter().chain(at_root) {
            let in_repo = self.holds(&path);
            let (name, bytes) = match &in_repo {
                Some(inside) => (
                    format!("{}:{inside}", digest::short(&self.span.base.to_string())),
                    self.repo.file_at(self.span.base, inside)?,
                ),
                None => (path.display().to_string(), store::read_if_there(&path)?),
            };
            if let Some(bytes) = bytes {
                let digest = digest::of(crate::text::decode(&bytes).replace("\r\n", "\n"));
                return Ok(Some(Located { config: Config::parse(&name, &bytes)?, path, in_repo, digest }));
            }
        }
        given.map_or(Ok(None), |path| Err(self.no_config(path)))
    }

    pub fn no_config(&self, path: &Path) -> Problem {
        let problem = match self.holds(path).filter(|_| path.exists()) {
            Some(_) => Problem::new(
                "a config inside the repository under test is read from the base, which does not have it",
                "Commit it to the base branch first, or keep it in a folder outside the repository.",
            ),
            None => Problem::new(
                "there is no config",
                "Check the path and the current folder, or write one with `knownfail init`.",
            ),
        };
        problem.at(path.display())
    }

    /// The findings of the built-in rules and the config's.
    pub fn protected(&self, located: Option<&Located>) -> Result<Verdict> {
        let (no_config, mut own_files) = (Config::default(), Vec::new());
        if let Some(located) = located {
            let ledgers = located.config.gates.iter().filter_map(|(_, gate)| gate.ledger.as_ref());
            let named = located.config.commands().flat_map(config::checker_paths);
            let files =
                ledgers.cloned().chain(named).map(|path| located.folder().join(path)).chain([located.path.clone()]);
            let inside = files.filter_map(|file| self.holds(&file)).filter(|path| !path.is_empty());
            own_files.extend(
                inside.map(|path| {
                    format!("/{}", path.split("{dir}").map(protect::literal).collect::<Vec<_>>().join("*"))
                }),
            );
        }
        let config = located.map_or(&no_config, |located| &located.config);
        let in_config = |problem: Problem| problem.at(located.map_or(Path::new(""), |located| &located.path).display());
        let mut rules = Rules::new(config, &own_files).map_err(in_config)?;
        let folders = self.changes.iter().filter(|change| change.old.is_some()).flat_map(|change| {
            [0].into_iter().chain(change.path.match_indices('/').map(|(end, _)| end + 1)).map(|end| &change.path[..end])
        });
        for folder in folders.collect::<std::collections::BTreeSet<_>>() {
            if let Some(package) = self
                .repo
                .version_at(self.span.origin(), &format!("{folder}package.json"))?
                .filter(|found| !found.leads_elsewhere())
            {
                rules.follow_scripts(folder, &self.repo.content(&package)?);
            }
        }
        let findings = rules.findings(&self.changes, &|version| self.repo.content(version))?;
        let warnings =
            self.typos(config.protect.harness.iter().chain(&config.protect.tests).chain(config.protect.keys.keys()))?;
        Ok(Verdict { findings, warnings, commits: Some(self.span.commits()), ..Verdict::default() })
    }

    /// Warns of the user's patterns that match no file of the candidate, and none that it deleted.
    fn typos<'a>(&self, patterns: impl Iterator<Item = &'a String>) -> Result<Vec<String>> {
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

/// Judges the change. With `patterns`, any change to a match blocks, and no other rule applies.
///
/// # Errors
/// When the diff cannot be trusted, or the config or a pattern is malformed.
pub fn check_paths(subject: &Subject, patterns: &[String]) -> Result<Verdict> {
    let pinned = subject.pin()?;
    let mut verdict = if patterns.is_empty() {
        pinned.protected(pinned.config(subject.config.as_deref())?.as_ref())?
    } else {
        let findings =
            protect::any_change(&Patterns::new(patterns)?, &pinned.changes, &|version| pinned.repo.content(version));
        Verdict {
            findings,
            warnings: pinned.typos(patterns.iter())?,
            commits: Some(pinned.span.commits()),
            ..Verdict::default()
        }
    };
    if pinned.span.merge_bases.contains(&pinned.span.candidate) {
        verdict.warnings.push("The base already holds the candidate, so there is no change to check.".into());
    }
    compare::settle_approval(&mut verdict, &subject.approved);
    Ok(verdict)
}

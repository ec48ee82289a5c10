//! `check-paths`: holds the change between two commits against the protected paths.

use std::path::{Path, PathBuf};

use crate::formats::config::{self, Config};
use crate::model::{Change, Verdict};
use crate::protect;
use crate::system::files;
use crate::system::git::{Repo, Span};
use crate::{Problem, Result, digest};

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
        for path in [files::absolute(given.unwrap_or(Path::new(config::FILE_NAME)))].into_iter().chain(at_root) {
            let in_repo = self.holds(&path);
            let (name, bytes) = match &in_repo {
                Some(inside) => (
                    format!("{}:{inside}", digest::short(&self.span.base.to_string())),
                    self.repo.file_at(self.span.base, inside)?,
                ),
                None => (path.display().to_string(), files::read_if_there(&path)?),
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
        Ok(Verdict { commits: Some(self.span.commits()), ..self.diff().by_rules(config, &own_files)? })
    }

    fn diff(&self) -> crate::evidence::protected::Diff<'_> {
        crate::evidence::protected::Diff { repo: &self.repo, span: &self.span, changes: &self.changes }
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
        Verdict { commits: Some(pinned.span.commits()), ..pinned.diff().by_patterns(patterns)? }
    };
    if pinned.span.merge_bases.contains(&pinned.span.candidate) {
        verdict.warnings.push("The base already holds the candidate, so there is no change to check.".into());
    }
    crate::approval::settle_approval(&mut verdict, &subject.approved);
    Ok(verdict)
}

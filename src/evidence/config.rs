//! The config that applies. One that lies in the repository under test is read from the base.

use std::path::{Path, PathBuf};

use super::changeset::Changeset;
use super::project::CommitFiles;
use crate::formats::config::{self, Config};
use crate::plan;
use crate::system::files;
use crate::{Problem, Result, digest, protect, text};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// A file outside the repository under test.
    Checker,
    /// The base's file at this path.
    Base(String),
    /// There is no file: it is made from the base's manifests.
    Implied,
}

pub struct TrustedConfig {
    pub config: Config,
    /// Where it lies on disk, or would in the working folder.
    pub path: PathBuf,
    pub origin: Origin,
    pub digest: String,
}

impl TrustedConfig {
    /// The `given` file, or else `knownfail.toml` in the current folder or the repository's root.
    pub fn find(changeset: &Changeset, given: Option<&Path>) -> Result<Option<Self>> {
        if let Some(path) = given {
            let found = Self::read(changeset, files::absolute(path))?;
            return found.map(Some).ok_or_else(|| absent(changeset, path));
        }
        let folders = [files::absolute(Path::new("."))].into_iter().chain(changeset.repo.folder().map(Path::to_owned));
        for folder in folders {
            if let Some(found) = Self::read(changeset, folder.join(config::FILE_NAME))? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    fn read(changeset: &Changeset, path: PathBuf) -> Result<Option<Self>> {
        let base = changeset.span.base;
        let (origin, name, bytes) = match changeset.holds(&path) {
            Some(inside) => {
                let name = format!("{}:{inside}", digest::short(&base.to_string()));
                let bytes = changeset.repo.file_at(base, &inside)?;
                (Origin::Base(inside), name, bytes)
            }
            None => (Origin::Checker, path.display().to_string(), files::read_if_there(&path)?),
        };
        bytes.map(|bytes| Self::parse(&name, &bytes, path, origin)).transpose()
    }

    /// With no file: what `init` would write for the merge base, with the base's failures tolerated.
    pub fn find_or_imply(changeset: &Changeset, given: Option<&Path>) -> Result<Option<Self>> {
        if let Some(found) = Self::find(changeset, given)? {
            return Ok(Some(found));
        }
        let base = CommitFiles::new(&changeset.repo, changeset.span.origin())?;
        let candidate = CommitFiles::new(&changeset.repo, changeset.span.candidate)?;
        let Some(implied) = plan::implied_config(&base, &candidate) else { return Ok(None) };
        let folder = changeset.repo.folder().map_or_else(|| changeset.repo.home(), Path::to_owned);
        tracing::debug!("config: there is no file, so this applies:\n{}", implied.text.trim_end());
        let mut found = Self::parse(
            "the implied config",
            implied.text.as_bytes(),
            folder.join(config::FILE_NAME),
            Origin::Implied,
        )?;
        for (id, gate) in &mut found.config.gates {
            gate.is_new = implied.new_gates.contains(id);
            gate.candidate_install = implied.candidate_installs.get(id).cloned();
        }
        Ok(Some(found))
    }

    fn parse(name: &str, bytes: &[u8], path: PathBuf, origin: Origin) -> Result<Self> {
        tracing::debug!("config: {name}");
        let digest = digest::of(text::decode(bytes).replace("\r\n", "\n"));
        Ok(Self { config: Config::parse(name, bytes)?, path, origin, digest })
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// A path that the config gives from its own folder.
    pub fn resolve(&self, name: &str) -> PathBuf {
        files::absolute(&self.folder().join(name))
    }

    /// Patterns for the checker's files that lie in the repository: the config, its ledgers and its scripts.
    pub fn own_files(&self, changeset: &Changeset) -> Vec<String> {
        let ledgers = self.config.gates.iter().filter_map(|(_, gate)| gate.ledger.clone());
        let scripts = self.config.commands().flat_map(config::checker_paths);
        let files = ledgers.chain(scripts).map(|name| self.resolve(&name)).chain([self.path.clone()]);
        let paths = files.filter_map(|file| changeset.holds(&file)).filter(|path| !path.is_empty());
        paths
            .map(|path| format!("/{}", path.split("{dir}").map(protect::literal).collect::<Vec<_>>().join("*")))
            .collect()
    }
}

fn absent(changeset: &Changeset, path: &Path) -> Problem {
    let problem = if changeset.holds(path).is_some() && files::exists(path) {
        Problem::new(
            "a config inside the repository under test is read from the base, which does not have it",
            "Commit it to the base branch first, or keep it in a folder outside the repository.",
        )
    } else {
        Problem::new("there is no config", "Check the path and the current folder, or write one with `knownfail init`.")
    };
    problem.at(path.display())
}

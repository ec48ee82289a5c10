//! `init`: writes a starting config, or installs an agent's stop hook.

use std::path::{Path, PathBuf};

use crate::evidence::project::FolderFiles;
use crate::hook::{self, Agent};
use crate::plan;
use crate::system::files;
use crate::system::git::clone_around;
use crate::{Problem, Result, text};

/// Writes a config for the projects under `repo` to the new file `target`, and gives its text.
pub fn write_config(repo: &Path, target: &Path) -> Result<String> {
    let Some(text) = plan::starter_config(&FolderFiles::new(repo)) else {
        let remedy =
            "Name the project's folder with --repo, or write the config by hand: docs/config.md has an example.";
        return Err(Problem::new("found no JavaScript, Python, JVM, Rust, Go or .NET project with tests", remedy)
            .at(repo.display()));
    };
    if files::exists(target) {
        let remedy = "Edit it, or name another file with --config.";
        return Err(Problem::new("it exists already, and `init` never overwrites", remedy).at(target.display()));
    }
    files::write_new(target, &text)?;
    Ok(text)
}

pub struct Installation {
    pub file: PathBuf,
    pub was_there: bool,
}

/// Agents read their settings from the repository's root.
pub fn install_hook(repo: &Path, agent: &Agent) -> Result<Installation> {
    let file = clone_around(repo).unwrap_or_else(|| repo.into()).join(agent.settings);
    let settings = files::read_if_there(&file)?.unwrap_or_default();
    let edited = hook::with_hook(agent, &text::decode(&settings)).map_err(|problem| problem.at(file.display()))?;
    if let Some(text) = &edited {
        files::replace(&file, text)?;
    }
    Ok(Installation { file, was_there: edited.is_none() })
}

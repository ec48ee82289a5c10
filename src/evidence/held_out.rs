//! Tests that the author never sees. No message names one of their files: a name is as secret as the content.

use std::path::{Component, Path, PathBuf};

use super::changeset::Changeset;
use crate::system::files::{self, HeldFile};
use crate::{Problem, Result};

pub struct HeldOut {
    /// The folder or file that they replace in the subproject.
    place: PathBuf,
    /// Each with its path in the subproject.
    files: Vec<(PathBuf, HeldFile)>,
}

/// The files at or under `path`, each after its name there. Python's caches come and go by themselves.
pub fn lasting_files(path: &Path) -> Result<Vec<(PathBuf, PathBuf)>> {
    let mut found = files::named_files(path)?;
    found.retain(|(name, _)| !name.iter().any(|part| part == "__pycache__" || part == ".pytest_cache"));
    Ok(found)
}

impl HeldOut {
    /// Reads the files at `path`, which the config calls `name`; `None` if there are none.
    pub fn load(changeset: &Changeset, path: &Path, name: &str) -> Result<Option<Self>> {
        let unreadable =
            |problem: Problem| Problem::new("a held-out file cannot be read", problem.remedy).at(path.display());
        let found = lasting_files(path).map_err(unreadable)?;
        let is_in_repository =
            |file: &Path| changeset.holds(file).or_else(|| changeset.holds(&files::real(file))).is_some();
        if is_in_repository(path) || found.iter().any(|(_, file)| files::real(file) != *file && is_in_repository(file))
        {
            let cause = "held-out files lie in the repository under test, where the author can read them";
            let remedy = "Move them, with the config, to a folder or repository of the checker's own.";
            return Err(Problem::new(cause, remedy).at(path.display()));
        }
        let is_plain = Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        let place: PathBuf = if is_plain { name.into() } else { path.file_name().unwrap_or_default().into() };
        let mut files = Vec::new();
        for (name, file) in found {
            let target = if name == Path::new("") { place.clone() } else { place.join(name) };
            files.push((target, HeldFile::read(&file).map_err(unreadable)?));
        }
        Ok(if files.is_empty() { None } else { Some(Self { place, files }) })
    }

    pub fn copy_into(&self, folder: &Path) -> Result<()> {
        self.remove_from(folder)?;
        for (name, file) in &self.files {
            let written = file.write_to(&folder.join(name));
            written.map_err(|problem| Problem::new("cannot copy the held-out files in", problem.remedy))?;
        }
        Ok(())
    }

    pub fn remove_from(&self, folder: &Path) -> Result<()> {
        files::make_room(folder, &self.place)
    }
}

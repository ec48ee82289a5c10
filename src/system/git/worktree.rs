//! Which files on disk belong to the repository, and so are the author's to change.

use std::path::{Path, PathBuf};

use git2::Oid;

use super::repo::Repo;
use crate::system::files;

impl Repo {
    /// The working folders of this repository: its own, the main one and the linked ones.
    pub fn working_folders(&self) -> Vec<PathBuf> {
        let common = self.git.commondir();
        let mut git_entries = vec![common.to_owned()];
        for linked in files::entries(&common.join("worktrees")) {
            if let Ok(git_entry) = std::fs::read_to_string(linked.join("gitdir")) {
                git_entries.push(linked.join(git_entry.trim_end()));
            }
        }
        git_entries.retain(|entry| entry.ends_with(".git"));
        let others = git_entries.iter().filter_map(|entry| entry.parent()?.canonicalize().ok());
        self.folder.iter().cloned().chain(others).collect()
    }

    /// The working folder that holds `file`, and its path there. No link inside such a folder is followed.
    fn locate(&self, file: &Path) -> Option<(PathBuf, String)> {
        let folders = self.working_folders();
        let file = files::absolute(file);
        let is_in_a_folder = |real: &PathBuf| folders.iter().any(|folder| real.starts_with(folder));
        let entered_at = |above: &Path| {
            let real = above.canonicalize().ok().filter(is_in_a_folder)?;
            Some(real.join(file.strip_prefix(above).ok()?))
        };
        let ancestors: Vec<&Path> = file.ancestors().collect();
        let file = ancestors.into_iter().rev().find_map(entered_at)?;
        let innermost = folders.into_iter().filter(|folder| file.starts_with(folder)).max()?;
        let parts: Vec<_> = file.strip_prefix(&innermost).ok()?.iter().map(|part| part.to_string_lossy()).collect();
        Some((innermost, parts.join("/")))
    }

    /// The path in this repository of a file in one of its working folders.
    pub fn path_of(&self, file: &Path) -> Option<String> {
        self.locate(file).map(|(_, path)| path)
    }

    /// As [`Repo::path_of`], but `None` for a file in another repository that is cloned inside this one.
    pub fn own_path_of(&self, file: &Path, commit: Oid) -> Option<String> {
        let (folder, path) = self.locate(file)?;
        let parents = || path.match_indices('/').map(|(end, _)| &path[..end]);
        // What the commit holds, a link or submodule too, is the candidate's to change.
        let is_link = |parent| matches!(self.version_at(commit, parent), Ok(Some(found)) if found.leads_elsewhere());
        let is_other_clone =
            |parent| self.version_at(commit, parent) == Ok(None) && folder.join(parent).join(".git").exists();
        if parents().any(is_other_clone) && !parents().any(is_link) { None } else { Some(path) }
    }
}

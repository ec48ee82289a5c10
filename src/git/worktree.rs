//! The user's own working folder: what lies in it, and whether it matches `HEAD`.

use std::path::Path;
use std::time::UNIX_EPOCH;

use git2::{IndexEntry, IndexEntryExtendedFlag, Oid, StatusOptions};

use super::Repo;
use crate::{Problem, Result, parallel, store};

const USE_HEAD: &str = "Commit or stash them, or pass --candidate HEAD to judge the commit as it is.";

impl Repo {
    /// The path in this repository of a file in its working folder. No link inside that folder is followed.
    pub fn path_of(&self, file: &Path) -> Option<String> {
        let (folder, file) = (self.folder()?, store::absolute(file));
        let mut above: Vec<&Path> = file.ancestors().collect();
        above.reverse();
        let inside = above.into_iter().find_map(|above| {
            Some(above.canonicalize().ok()?.strip_prefix(folder).ok()?.join(file.strip_prefix(above).ok()?))
        })?;
        Some(inside.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/"))
    }

    /// As [`Repo::path_of`], but `None` for a file in another repository that is cloned inside this one.
    pub fn own_path_of(&self, file: &Path, commit: Oid) -> Option<String> {
        let path = self.path_of(file)?;
        let is_other_clone = |end: usize| {
            // What the commit holds, a link or submodule too, is the candidate's to change.
            self.version_at(commit, &path[..end]) == Ok(None)
                && self.folder().is_some_and(|folder| folder.join(&path[..end]).join(".git").exists())
        };
        let mut ends = path.match_indices('/').map(|(end, _)| end);
        let through_link = ends.clone().any(|end| {
            self.version_at(commit, &path[..end]).is_ok_and(|found| found.is_some_and(|found| found.leads_elsewhere()))
        });
        (through_link || !ends.any(is_other_clone)).then_some(path)
    }

    /// Fails if a tracked file differs from `HEAD`: the commit is then not what the user is looking at.
    ///
    /// # Errors
    /// When one does, or the index cannot be read.
    pub fn require_clean(&self) -> Result<()> {
        let Some(folder) = self.folder() else { return Ok(()) };
        let changed = self.first_uncommitted(folder).map_err(|error| {
            Problem::new(
                format!("cannot tell whether there are uncommitted changes: {}", error.message()),
                "Pass --candidate HEAD to judge the commit as it is.",
            )
        })?;
        changed.map_or(Ok(()), |path| {
            Err(Problem::new(format!("there are uncommitted changes, such as to {path}"), USE_HEAD))
        })
    }

    /// A full status is slow on a large tree, so git2 is asked only about the files that look changed.
    fn first_uncommitted(&self, folder: &Path) -> std::result::Result<Option<String>, git2::Error> {
        let index = self.git.index()?;
        let entries: Vec<IndexEntry> = index.iter().collect();
        let written =
            index.path().and_then(|path| path.metadata().ok()?.modified().ok()?.duration_since(UNIX_EPOCH).ok());
        let looks_changed = |entry: &&IndexEntry| {
            let is_sparse = IndexEntryExtendedFlag::from_bits_truncate(entry.flags_extended).is_skip_worktree();
            let recorded = std::time::Duration::new(entry.mtime.seconds() as u64, entry.mtime.nanoseconds());
            let found = folder.join(&*String::from_utf8_lossy(&entry.path)).symlink_metadata().ok();
            let state = found
                .and_then(|file| Some((file.len() as u32, file.modified().ok()?.duration_since(UNIX_EPOCH).ok()?)));
            // A file that was written in the same instant as the index may have changed unseen.
            !is_sparse && (state != Some((entry.file_size, recorded)) || Some(recorded) >= written)
        };
        let (suspects, staged) = parallel::both(
            || {
                let suspects = |part: &mut [&IndexEntry]| {
                    part.iter().copied().filter(looks_changed).map(|entry| entry.path.clone()).collect::<Vec<_>>()
                };
                parallel::map_parts(&mut entries.iter().collect::<Vec<_>>(), entries.len(), suspects).concat()
            },
            || self.first_staged(&entries),
        );
        if staged.as_ref().is_ok_and(Option::is_some) || suspects.is_empty() {
            return staged;
        }
        staged?;
        let mut options = StatusOptions::new();
        options
            .show(git2::StatusShow::Workdir)
            .include_untracked(false)
            .exclude_submodules(true)
            .disable_pathspec_match(true);
        suspects.into_iter().for_each(|path| _ = options.pathspec(path));
        let statuses = self.git.statuses(Some(&mut options))?;
        Ok(statuses.iter().next().map(|status| String::from_utf8_lossy(status.path_bytes()).into_owned()))
    }

    /// The index and a walk of the tree list files in the same order.
    fn first_staged(&self, entries: &[IndexEntry]) -> std::result::Result<Option<String>, git2::Error> {
        let (mut entries, mut path) = (entries.iter(), Vec::new());
        let mut open = vec![(self.git.head()?.peel_to_tree()?, 0, 0)];
        while let Some((tree, next, prefix)) = open.last_mut() {
            let Some(entry) = tree.get(*next) else {
                open.pop();
                continue;
            };
            *next += 1;
            path.truncate(*prefix);
            path.extend(entry.name_bytes());
            let (id, mode) = (entry.id(), entry.filemode() as u32);
            drop(entry);
            if mode == 0o040_000 {
                path.push(b'/');
                open.push((self.git.find_tree(id)?, 0, path.len()));
                continue;
            }
            match entries.next() {
                Some(staged) if (&staged.path, staged.id, staged.mode) == (&path, id, mode) => {}
                staged => {
                    return Ok(Some(
                        String::from_utf8_lossy(staged.map_or(&path, |staged| (&staged.path).min(&path))).into_owned(),
                    ));
                }
            }
        }
        Ok(entries.next().map(|staged| String::from_utf8_lossy(&staged.path).into_owned()))
    }
}

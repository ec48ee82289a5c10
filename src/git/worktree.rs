//! The user's own working folder: what lies in it, and whether it matches `HEAD`.

use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use git2::{IndexEntry, IndexEntryExtendedFlag, Oid, StatusOptions};

use super::Repo;
use crate::{Problem, Result, parallel, store};

const USE_HEAD: &str = "Commit or stash them, or pass --candidate HEAD to judge the commit as it is.";

/// Only Unix has an executable bit.
fn has_mode(file: &std::fs::Metadata, recorded: u32) -> bool {
    #[cfg(unix)]
    let is_executable = std::os::unix::fs::MetadataExt::mode(file) & 0o100 != 0;
    #[cfg(not(unix))]
    let is_executable = recorded == 0o100_755;
    !file.is_file() || is_executable == (recorded == 0o100_755)
}

impl Repo {
    /// The working folders of this repository: its own, the main one and the linked ones.
    fn worktrees(&self) -> Vec<PathBuf> {
        let common = self.git.commondir();
        let linked = std::fs::read_dir(common.join("worktrees")).into_iter().flatten().flatten();
        let linked = linked.filter_map(|entry| {
            Some(entry.path().join(std::fs::read_to_string(entry.path().join("gitdir")).ok()?.trim_end()))
        });
        let others = linked
            .chain([common.into()])
            .filter(|meta| meta.ends_with(".git"))
            .filter_map(|meta| meta.parent()?.canonicalize().ok());
        self.folder.iter().cloned().chain(others).collect()
    }

    /// The working folder that holds `file`, and its path there. No link inside such a folder is followed.
    fn locate(&self, file: &Path) -> Option<(PathBuf, String)> {
        let (folders, file) = (self.worktrees(), store::absolute(file));
        let entered = |above: &Path| {
            let real =
                above.canonicalize().ok().filter(|real| folders.iter().any(|folder| real.starts_with(folder)))?;
            Some(real.join(file.strip_prefix(above).ok()?))
        };
        let file = file.ancestors().collect::<Vec<_>>().into_iter().rev().find_map(entered)?;
        let folder = folders.into_iter().filter(|folder| file.starts_with(folder)).max()?;
        let parts: Vec<_> = file.strip_prefix(&folder).ok()?.iter().map(|part| part.to_string_lossy()).collect();
        Some((folder, parts.join("/")))
    }

    /// The path in this repository of a file in one of its working folders.
    pub fn path_of(&self, file: &Path) -> Option<String> {
        self.locate(file).map(|(_, path)| path)
    }

    /// As [`Repo::path_of`], but `None` for a file in another repository that is cloned inside this one.
    pub fn own_path_of(&self, file: &Path, commit: Oid) -> Option<String> {
        let (folder, path) = self.locate(file)?;
        let is_other_clone = |end: usize| {
            // What the commit holds, a link or submodule too, is the candidate's to change.
            self.version_at(commit, &path[..end]) == Ok(None) && folder.join(&path[..end]).join(".git").exists()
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
            if error.class() == git2::ErrorClass::Odb {
                return self.unreadable(&error);
            }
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
        // A file that was written in the same instant as the index may have changed unseen.
        let written =
            index.path().and_then(|path| path.metadata().ok()?.modified().ok()?.duration_since(UNIX_EPOCH).ok());
        let looks_changed = |entry: &&IndexEntry| {
            let is_sparse = IndexEntryExtendedFlag::from_bits_truncate(entry.flags_extended).is_skip_worktree();
            let recorded = std::time::Duration::new(entry.mtime.seconds() as u64, entry.mtime.nanoseconds());
            let found = folder
                .join(&*String::from_utf8_lossy(&entry.path))
                .symlink_metadata()
                .ok()
                .filter(|file| has_mode(file, entry.mode));
            let state = found
                .and_then(|file| Some((file.len() as u32, file.modified().ok()?.duration_since(UNIX_EPOCH).ok()?)));

            // `gate` itself appends to its records, which someone may have committed.
            let is_ours = entry.path.rsplit(|byte| *byte == b'/').next() == Some(crate::record::FILE_NAME.as_bytes());
            !is_sparse && !is_ours && (state != Some((entry.file_size, recorded)) || Some(recorded) >= written)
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

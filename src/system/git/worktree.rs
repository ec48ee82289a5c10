//! The user's own working folder: what lies in it, and whether it matches `HEAD`.

use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use git2::{IndexEntry, IndexEntryExtendedFlag, Oid, StatusOptions};

use super::Repo;
use crate::system::files;
use crate::{Problem, Result, parallel};

const USE_HEAD: &str = "Commit or stash them, or pass --candidate HEAD to judge the commit as it is.";

/// Only Unix has an executable bit.
fn has_mode(file: &Metadata, recorded: u32) -> bool {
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
        let (folders, file) = (self.worktrees(), files::absolute(file));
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
        let name = |path: &[u8]| String::from_utf8_lossy(path).into_owned();
        let (mut index, head) = (self.git.index()?, self.git.head()?.peel_to_tree()?);
        // The index usually knows its tree's id. If it has to make trees, they stay in memory.
        let scratch = git2::Repository::open(self.git.path())?;
        let objects = scratch.odb()?;
        objects.add_new_mempack_backend(1000)?;
        if index.write_tree_to(&scratch).ok() != Some(head.id()) {
            let staged = self.git.diff_tree_to_index(Some(&head), Some(&index), None)?;
            if let Some(delta) = staged.deltas().next() {
                return Ok(delta.new_file().path_bytes().map(name));
            }
        }
        let written = index.path().and_then(|path| modified(&path.metadata().ok()?));
        let entries: Vec<IndexEntry> = index.iter().filter(is_watched).collect();
        let mut folders: Vec<&[IndexEntry]> = entries.chunk_by(|a, b| split(a).0 == split(b).0).collect();
        let suspects = parallel::map_parts(&mut folders, entries.len(), |part| {
            part.iter()
                .flat_map(|files| suspects(&folder.join(name(split(&files[0]).0)), files, written))
                .collect::<Vec<_>>()
        });
        let mut options = StatusOptions::new();
        options
            .show(git2::StatusShow::Workdir)
            .include_untracked(false)
            .exclude_submodules(true)
            .disable_pathspec_match(true);
        let count = suspects.iter().flatten().map(|entry| _ = options.pathspec(&entry.path[..])).count();
        if count == 0 {
            return Ok(None);
        }
        Ok(self.git.statuses(Some(&mut options))?.iter().next().map(|status| name(status.path_bytes())))
    }
}

/// An entry's folder and file name.
fn split(entry: &IndexEntry) -> (&[u8], &[u8]) {
    entry.path.split_at(memchr::memrchr(b'/', &entry.path).map_or(0, |slash| slash + 1))
}

/// A sparse checkout leaves files out, and `gate` itself appends to its records.
fn is_watched(entry: &IndexEntry) -> bool {
    let is_sparse = IndexEntryExtendedFlag::from_bits_truncate(entry.flags_extended).is_skip_worktree();
    !is_sparse && split(entry).1 != crate::formats::record::FILE_NAME.as_bytes()
}

fn modified(file: &Metadata) -> Option<Duration> {
    file.modified().ok()?.duration_since(UNIX_EPOCH).ok()
}

/// The files of one folder that are not as the index recorded them. `written` is the index's own time.
fn suspects<'a>(folder: &Path, files: &'a [IndexEntry], written: Option<Duration>) -> Vec<&'a IndexEntry> {
    let is_as_recorded = |entry: &IndexEntry, file: Metadata| {
        let recorded = Some(Duration::new(entry.mtime.seconds() as u64, entry.mtime.nanoseconds()));
        // A file that was written in the same instant as the index may have changed unseen.
        file.len() as u32 == entry.file_size
            && modified(&file) == recorded
            && recorded < written
            && has_mode(&file, entry.mode)
    };
    // Asking through the open folder saves a walk of the path for each file, where most of it is wanted.
    let mut is_clean = vec![false; files.len()];
    for found in std::fs::read_dir(folder).into_iter().flatten().flatten().take(4 * files.len()) {
        let name = found.file_name();
        if let Ok(place) = files.binary_search_by(|entry| split(entry).1.cmp(name.as_encoded_bytes())) {
            is_clean[place] = found.metadata().is_ok_and(|file| is_as_recorded(&files[place], file));
        }
    }
    let on_its_own = |entry: &IndexEntry| folder.join(&*String::from_utf8_lossy(split(entry).1)).symlink_metadata();
    let rest = files.iter().zip(is_clean).filter(|(_, is_clean)| !is_clean).map(|(entry, _)| entry);
    rest.filter(|entry| !on_its_own(entry).is_ok_and(|file| is_as_recorded(entry, file))).collect()
}

//! Plain files and folders, with errors that name them.

use std::path::{Component, Path, PathBuf};

use crate::model::root;
use crate::problem::IoContext;
use crate::{Problem, Result};

pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    std::fs::read(path).or_cannot("read it", path)
}

pub(crate) fn read_if_there(path: &Path) -> Result<Option<Vec<u8>>> {
    match std::fs::read(path) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(None),
        result => result.map(Some).or_cannot("read it", path),
    }
}

pub(crate) fn create_folder(path: &Path) -> Result<()> {
    std::fs::create_dir_all(path).or_cannot("create this folder", path)
}

/// Writes a file that nothing else is reading, with its folder.
pub(crate) fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    path.parent().map_or(Ok(()), create_folder)?;
    std::fs::write(path, bytes).or_cannot("write it", path)
}

pub(crate) fn open_to_append(path: &Path) -> Result<std::fs::File> {
    path.parent().map_or(Ok(()), create_folder)?;
    std::fs::File::options().create(true).append(true).open(path).or_cannot("write it", path)
}

/// Copies a file or a folder, if it is there.
pub(crate) fn copy_all(from: &Path, to: &Path) -> Result<()> {
    for file in if from.exists() { files_under(from, usize::MAX)? } else { Vec::new() } {
        copy(&file, &file.strip_prefix(from).ok().filter(|name| *name != "").map_or(to.into(), |name| to.join(name)))?;
    }
    Ok(())
}

pub(crate) fn copy(from: &Path, to: &Path) -> Result<()> {
    to.parent().map_or(Ok(()), create_folder)?;
    std::fs::copy(from, to).map(drop).or_cannot("write it", to)
}

/// The files at or under `path`, sorted. Links are followed.
pub(crate) fn files_under(path: &Path, max_depth: usize) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    let walk = walkdir::WalkDir::new(path).max_depth(max_depth).follow_links(true);
    for entry in walk.into_iter().filter_entry(|entry| entry.file_name() != ".git") {
        match entry {
            Ok(entry) => files.extend(entry.file_type().is_file().then(|| entry.into_path())),
            Err(error) if error.loop_ancestor().is_some() => {}
            Err(error) => {
                let remedy = "Check the path and its permissions, and remove any link that leads nowhere.";
                return Err(Problem::new(format!("cannot search it: {error}"), remedy).at(path.display()));
            }
        }
    }
    files.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    Ok(files)
}

/// An absolute path without `.` and `..`. Links are not followed: a candidate may have made them.
pub(crate) fn absolute(path: &Path) -> PathBuf {
    let mut clean = PathBuf::new();
    for component in
        std::path::absolute(if path == "" { Path::new(".") } else { path }).unwrap_or_else(|_| path.into()).components()
    {
        match component {
            Component::ParentDir => _ = clean.pop(),
            other => clean.push(other),
        }
    }
    clean
}

/// A folder as a project root. It need not exist, and may be one of another system.
pub(crate) fn as_root(folder: &Path) -> String {
    let given = folder.to_string_lossy();
    let path =
        if root::is_absolute(&given) { given.into_owned() } else { absolute(folder).to_string_lossy().into_owned() };
    root::portable(&path).trim_end_matches('/').to_owned()
}

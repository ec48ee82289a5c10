//! Puts held-out files into a checkout, and takes them out again.

use std::fs::{self, Permissions};
use std::path::{Path, PathBuf};

use crate::problem::IoContext;
use crate::system::files;
use crate::{Problem, Result};

/// Held-out files, each with its path in the subproject.
pub(super) struct HeldOut {
    /// The folder or file that they replace in the subproject.
    pub place: PathBuf,
    pub files: Vec<(PathBuf, Vec<u8>, Permissions)>,
}

/// Removes what is at `place`, and any link on the way to it, which could lead the files elsewhere.
pub(super) fn clear(folder: &Path, place: &Path) -> Result<()> {
    let mut path = folder.to_owned();
    for (depth, part) in (1..).zip(place) {
        path.push(part);
        match path.symlink_metadata() {
            Ok(found) if !found.is_dir() => fs::remove_file(&path).or_cannot("remove it", &path)?,
            Ok(_) if depth == place.iter().count() => fs::remove_dir_all(&path).or_cannot("remove it", &path)?,
            _ => {}
        }
    }
    Ok(())
}

pub(super) fn copy_in(held_out: &HeldOut, folder: &Path) -> Result<()> {
    clear(folder, &held_out.place)?;
    held_out.files.iter().try_for_each(|(name, bytes, permissions)| {
        let target = folder.join(name);
        files::write(&target, bytes)
            .and_then(|()| fs::set_permissions(&target, permissions.clone()).or_cannot("write it", &target))
            // The file's name is as secret as its content.
            .map_err(|problem| Problem::new("cannot copy the held-out files in", problem.remedy))
    })
}

//! An exclusive lock on a file that exists only while it is held.

use std::fs::File;
use std::path::PathBuf;

use same_file::Handle;

use crate::Result;
use crate::problem::IoContext;

pub(crate) struct Lock {
    path: PathBuf,
    _held: Handle,
}

impl Lock {
    /// Waits for the lock. The system releases it if its holder dies.
    pub fn acquire(path: PathBuf) -> Result<Self> {
        loop {
            let file =
                File::options().create(true).truncate(false).write(true).open(&path).or_cannot("lock it", &path)?;
            file.lock().or_cannot("lock it", &path)?;
            let held = Handle::from_file(file).or_cannot("lock it", &path)?;
            // The holder before us removed the file, so ours may no longer be the one at the path.
            if Handle::from_path(&path).is_ok_and(|current| current == held) {
                return Ok(Self { path, _held: held });
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        _ = std::fs::remove_file(&self.path);
    }
}

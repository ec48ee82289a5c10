//! The sole use of something, for as long as this process wants it or lives.

use std::fs::{File, TryLockError};
use std::path::Path;

use same_file::Handle;

use super::files;
use crate::problem::IoContext;
use crate::{Problem, Result};

pub struct Lease {
    _held: Handle,
}

impl Lease {
    /// Locks the file at `path`, unless another process has. Taking it marks it as just used.
    pub fn try_take(path: &Path) -> Result<Option<Self>> {
        let file: File = files::open_to_append(path)?;
        match file.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => return Ok(None),
            Err(TryLockError::Error(error)) => return Err(Problem::io("lock it", path, &error)),
        }
        _ = file.set_modified(std::time::SystemTime::now());
        let held = Handle::from_file(file).or_cannot("lock it", path)?;
        // The holder before us may have removed the file, and a lock on a removed file guards nothing.
        let is_in_place = Handle::from_path(path).is_ok_and(|current| current == held);
        Ok(if is_in_place { Some(Self { _held: held }) } else { None })
    }
}

//! Why something could not be judged. A finding is data; a [`Problem`] is exit 3.

use std::fmt::Display;
use std::io::{self, ErrorKind};
use std::path::Path;

/// What went wrong, where, and what to do about it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}\n{remedy}")]
pub struct Problem {
    /// What is wrong, opening with the file that it concerns.
    pub cause: String,
    /// What the user can do.
    pub remedy: String,
}

/// The result of anything that may be unable to judge.
pub type Result<T> = std::result::Result<T, Problem>;

impl Problem {
    /// A problem with its remedy.
    pub fn new(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { cause: cause.into(), remedy: remedy.into() }
    }

    /// Names the file or place that the problem concerns.
    #[must_use]
    pub fn at(mut self, place: impl Display) -> Self {
        self.cause = format!("{place}: {}", self.cause);
        self
    }

    pub(crate) fn io(action: &str, path: &Path, error: &io::Error) -> Self {
        let remedy = match error.kind() {
            ErrorKind::NotFound => "Check the path and the current folder.",
            ErrorKind::PermissionDenied => "Check the permissions of the file and its folder.",
            ErrorKind::StorageFull => "Free some disk space and try again.",
            _ => "Check the path, its permissions and the free disk space.",
        };
        Self::new(format!("cannot {action}: {error}"), remedy).at(path.display())
    }

    pub(crate) fn too_new(what: &str, found: u64, supported: u64) -> Self {
        Self::new(
            format!("{what} version {found} is newer than this knownfail, which reads version {supported}"),
            "Upgrade knownfail. The file is unchanged.",
        )
    }
}

/// Names the file and the action in an I/O error.
pub(crate) trait IoContext<T> {
    fn or_cannot(self, action: &str, path: &Path) -> Result<T>;
}

impl<T> IoContext<T> for io::Result<T> {
    fn or_cannot(self, action: &str, path: &Path) -> Result<T> {
        self.map_err(|error| Problem::io(action, path, &error))
    }
}

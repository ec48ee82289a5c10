//! The only use of git, through git2 and from commits alone.
//!
//! `span` pins the commits and refuses a history that cannot be trusted, `tree` reads and compares
//! them, `worktree` looks at the user's files, and `checkout` makes fresh copies.

mod checkout;
mod span;
mod tree;
mod worktree;

use std::path::{Path, PathBuf};

use git2::{ErrorCode, Repository, RepositoryOpenFlags};

pub use checkout::{Checkout, Unfilled};
pub use git2::Oid;
pub use span::Span;

use crate::text::shell_word;
use crate::{Problem, Result};

/// A repository that is only ever read.
pub struct Repo {
    git: Repository,
    /// The working folder, with links resolved.
    folder: Option<PathBuf>,
}

impl Repo {
    /// The repository that holds `folder`.
    ///
    /// # Errors
    /// When there is none, or it cannot be opened.
    pub fn discover(folder: &Path) -> Result<Self> {
        let git = Repository::open_ext(folder, RepositoryOpenFlags::FROM_ENV, &[] as &[&std::ffi::OsStr]).map_err(
            |error| {
                let remedy = match error.code() {
                    ErrorCode::Owner => {
                        let path = crate::system::files::absolute(folder);
                        let root = path.ancestors().find(|above| above.join(".git").exists()).unwrap_or(&path);
                        format!(
                            "If you trust its owner, run: git config --global --add safe.directory {}",
                            shell_word(&root.to_string_lossy())
                        )
                    }
                    ErrorCode::NotFound => "Run this in a git clone, or name one with --repo.".into(),
                    _ => "Use a plain `git clone` of the repository, without --filter.".into(),
                };
                Problem::new(format!("cannot open a git repository here: {}", error.message()), remedy)
                    .at(folder.display())
            },
        )?;
        let folder = git.workdir().and_then(|folder| folder.canonicalize().ok());
        Ok(Self { git, folder })
    }

    /// The working folder. A bare repository has none.
    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    fn is_shallow(&self) -> bool {
        self.git.commondir().join("shallow").exists()
    }

    /// Says why an object is not there. The error's own code does not tell.
    fn unreadable(&self, error: &git2::Error) -> Problem {
        let config = self.git.config().ok();
        let is_partial = config.is_some_and(|config| {
            config.entries(Some(r"remote\..*\.promisor")).is_ok_and(|mut found| found.next().is_some())
        });
        let remedy = if is_partial {
            "This is a partial clone. Clone without --filter, or run: git fetch --refetch --no-filter"
        } else if self.is_shallow() {
            span::DEEPEN
        } else {
            "Run `git fsck`, check objects/info/alternates, and fetch again."
        };
        Problem::new(format!("cannot read the repository: {}", error.message()), remedy).at(self.git.path().display())
    }

    fn checked<T>(&self, result: std::result::Result<T, git2::Error>) -> Result<T> {
        result.map_err(|error| self.unreadable(&error))
    }
}

//! Finds a workspace that no other call is using, and removes those that none has used for long.

use std::path::{Path, PathBuf};

use crate::Result;
use crate::evidence::state::{self, KEPT_FOR};
use crate::system::files;
use crate::system::git::Repo;
use crate::system::lease::Lease;

const WORKSPACES: &str = "workspaces";
/// The name of the checkout among a workspace's contents.
pub const CHECKOUT: &str = "repo";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Base,
    Candidate,
    /// The base's tip, as `{checker}` of a config that lies in the repository.
    Checker,
}

impl Role {
    /// Those of the two sides are of one length, so that a message with a path is cut at the same place on each.
    fn folder_name(self) -> &'static str {
        match self {
            Self::Base => "old",
            Self::Candidate => "new",
            Self::Checker => "checker",
        }
    }
}

/// A workspace's folder, held until the value is dropped or the process dies.
pub struct Slot {
    pub folder: PathBuf,
    _lease: Lease,
}

impl Slot {
    /// The first free one, so that calls in turn share a folder and calls at once do not.
    pub fn take(repo: &Repo, role: Role) -> Result<Self> {
        let all = state::folder_for(repo).join(WORKSPACES);
        let mut number = 1;
        loop {
            let folder = all.join(format!("{}-{number}", role.folder_name()));
            if let Some(lease) = Lease::try_take(&folder.with_extension("lock"))? {
                tracing::debug!("workspace: {}", folder.display());
                return Ok(Self { folder, _lease: lease });
            }
            number += 1;
        }
    }

    /// All that is reset: the checkout, and any Python environments.
    pub fn contents(&self) -> PathBuf {
        contents_of(&self.folder)
    }

    pub fn checkout(&self) -> PathBuf {
        self.contents().join(CHECKOUT)
    }

    /// `{cache}`: a folder that is never reset, for a compiler's own cache.
    pub fn cache(&self) -> PathBuf {
        self.folder.join("cache")
    }

    /// The checkouts of the other workspaces that hold a side of the same repository.
    pub fn other_checkouts(&self) -> Vec<PathBuf> {
        let is_side = |folder: &PathBuf| {
            let name = folder.file_name().unwrap_or_default().to_string_lossy();
            folder.extension().is_none() && !name.starts_with(Role::Checker.folder_name())
        };
        let others = files::entries(self.folder.parent().unwrap_or(&self.folder)).into_iter();
        others
            .filter(|folder| *folder != self.folder && is_side(folder))
            .map(|folder| contents_of(&folder).join(CHECKOUT))
            .collect()
    }
}

fn contents_of(workspace: &Path) -> PathBuf {
    workspace.join("files")
}

/// Removes each workspace that has been idle for [`KEPT_FOR`], or whose repository is gone.
pub fn remove_dead(repo: &Repo) -> Result<()> {
    let own = state::folder_for(repo);
    files::write(&own.join("repository"), repo.home().as_os_str().as_encoded_bytes())?;
    for project in files::entries(own.parent().unwrap_or(&own)) {
        let home = files::read(&project.join("repository")).unwrap_or_default();
        let is_orphan = !home.is_empty() && !files::exists(Path::new(&*String::from_utf8_lossy(&home)));
        let locks = files::entries(&project.join(WORKSPACES)).into_iter().filter(|entry| entry.extension().is_some());
        for lock in locks {
            let is_dead = is_orphan || files::age(&lock).is_some_and(|idle| idle > KEPT_FOR);
            // What cannot be removed now is tried again by the next call.
            if is_dead
                && let Ok(Some(_lease)) = Lease::try_take(&lock)
                && files::remove(&lock.with_extension("")).is_ok()
            {
                _ = files::remove(&lock);
            }
        }
        if is_orphan && files::age(&project.join("repository")).is_some_and(|idle| idle > KEPT_FOR) {
            _ = files::remove(&project);
        }
    }
    Ok(())
}

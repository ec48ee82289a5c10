//! Puts a workspace back to a commit's files and its installed dependencies, writing only what differs.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::installs::{self, Installed, Versions};
use super::slot::{CHECKOUT, Slot};
use crate::Result;
use crate::system::files;
use crate::system::git::{Oid, Repo, Unfilled};
use crate::system::stamps::{self, Stamp, Stamps};

/// What a workspace held before any of a project's code ran in it. It is kept beside the contents.
#[derive(Default, Serialize, Deserialize)]
struct Inventory {
    versions: Versions,
    checked_out: Stamps,
    installed: Installed,
}

pub struct Contents {
    pub slot: Slot,
    inventory: Inventory,
    tree: String,
    pub unfilled: Vec<Unfilled>,
}

impl Contents {
    /// An inventory that is lost or damaged only means that everything is written again.
    pub fn open(slot: Slot) -> Result<Self> {
        files::create_folder(&slot.contents())?;
        let bytes = files::read(&inventory_file(&slot)).unwrap_or_default();
        let inventory = serde_json::from_slice(&bytes).unwrap_or_default();
        Ok(Self { slot, inventory, tree: String::new(), unfilled: Vec::new() })
    }

    pub fn tracked_paths(&self) -> impl Iterator<Item = &str> {
        self.inventory.versions.keys().map(String::as_str)
    }

    /// `install_commands` stands for the config's: if it differs from last time, the dependencies go.
    pub fn reset(&mut self, repo: &Repo, commit: Oid, install_commands: &str) -> Result<()> {
        let versions = repo.file_versions(commit)?;
        let key = installs::key(&versions, install_commands);
        self.tree = repo.tree_id(commit)?.to_string();
        if !self.inventory.installed.serves(&key, &self.tree) {
            self.inventory.installed = Installed::nothing(key.clone());
        }
        let mut kept = self.sweep_for(&versions)?;
        if let Some(altered) = self.inventory.installed.stamps.keys().find(|path| !kept.contains_key(*path)) {
            tracing::debug!("install: it runs again, since {altered} was altered");
            self.inventory.installed = Installed::nothing(key);
            kept = self.sweep_for(&versions)?;
        }
        let is_there = |path: &str| kept.contains_key(&format!("{CHECKOUT}/{path}"));
        self.unfilled = repo.check_out(commit, &self.slot.checkout(), is_there)?;
        self.inventory.checked_out = stamps::take(&self.slot.contents(), &self.inventory.installed.stamps)?;
        self.inventory.versions = versions;
        self.save()
    }

    /// Removes all but the files that are already as `versions` has them, and the untouched dependencies.
    fn sweep_for(&self, versions: &Versions) -> Result<Stamps> {
        let Inventory { versions: before, checked_out, installed } = &self.inventory;
        let attributes = |versions: &Versions| -> Vec<(String, String)> {
            let files = versions.iter().filter(|(path, _)| path.ends_with(".gitattributes"));
            files.map(|(path, version)| (path.clone(), version.clone())).collect()
        };
        // Attributes change what the same blob is written as.
        let is_written_alike = attributes(before) == attributes(versions);
        let folders: BTreeSet<&str> =
            versions.keys().flat_map(|path| path.match_indices('/').map(|(end, _)| &path[..end])).collect();
        stamps::sweep(&self.slot.contents(), |path, stamp| {
            let is_untouched = checked_out.get(path) == Some(&stamp);
            let in_checkout = path.strip_prefix(CHECKOUT).and_then(|rest| rest.strip_prefix('/')).unwrap_or("");
            match versions.get(in_checkout) {
                Some(version) => is_untouched && is_written_alike && before.get(in_checkout) == Some(version),
                None if path == CHECKOUT || folders.contains(in_checkout) => {
                    is_untouched && matches!(stamp, Stamp::Folder(_))
                }
                None => installed.stamps.get(path) == Some(&stamp),
            }
        })
    }

    pub fn has_installed(&self, step: &str) -> bool {
        self.inventory.installed.done.contains(step)
    }

    /// Takes all that is here beyond the checkout as the work of the install commands `done`.
    pub fn note_installed(&mut self, done: &[String]) -> Result<()> {
        let contents = self.slot.contents();
        let git_directory = format!("{CHECKOUT}/.git/");
        let mut stamps = stamps::take(&contents, &Stamps::new())?;
        stamps.retain(|path, _| !self.inventory.checked_out.contains_key(path) && !path.starts_with(&git_directory));
        self.inventory.installed.update(stamps, done, &contents, &self.inventory.versions, &self.tree);
        self.save()
    }

    /// The stamps of all that a reset leaves.
    pub fn pristine(&self) -> Stamps {
        let mut all = self.inventory.installed.stamps.clone();
        all.append(&mut self.inventory.checked_out.clone());
        all
    }

    fn save(&self) -> Result<()> {
        files::write(&inventory_file(&self.slot), serde_json::to_vec(&self.inventory).unwrap_or_default())
    }
}

fn inventory_file(slot: &Slot) -> PathBuf {
    slot.folder.join("inventory.json")
}

//! A fresh copy of a commit, in a new repository that borrows the source's objects.
//!
//! Checking out from the source itself would rewrite its index, obey its uncommitted attributes
//! and inherit its sparse patterns.

use std::path::{Path, PathBuf};

use git2::build::CheckoutBuilder;
use git2::{AttrCheckFlags, ObjectType, Oid, Repository, RepositoryInitOptions};

use super::Repo;
use crate::system::files;
use crate::{Problem, Result};

/// Something that git2 does not check out as git would, and that `setup` has to fill.
#[derive(Clone, Debug)]
pub struct Unfilled {
    /// Its path in the repository.
    pub path: String,
    file: PathBuf,
    /// The stored content of a filtered file; `None` for a submodule.
    blob: Option<Oid>,
}

impl Unfilled {
    /// The problem, if it is still as the checkout left it.
    pub fn problem(&self) -> Option<Problem> {
        let (is_unfilled, cause, command) = match self.blob {
            None => (
                std::fs::read_dir(&self.file).is_ok_and(|mut files| files.next().is_none()),
                "this submodule is empty",
                "git submodule update --init --recursive",
            ),
            Some(blob) => (
                Oid::hash_file_ext(ObjectType::Blob, &self.file, blob.object_format()) == Ok(blob),
                "this file needs a git filter (such as LFS) or an encoding, which was not applied",
                "git lfs pull",
            ),
        };
        let remedy =
            format!("Fill it in `setup` (such as with `{command}`), or list it under `ungated` if no gate needs it.");
        is_unfilled.then(|| Problem::new(format!("{cause} in the fresh checkout"), remedy).at(&self.path))
    }
}

impl Repo {
    /// Starts to write `commit` into the new folder `target`, on another thread.
    ///
    /// # Errors
    /// When the folder cannot be written.
    pub fn begin_checkout(&self, commit: Oid, target: &Path) -> Result<Checkout> {
        let mut options = RepositoryInitOptions::new();
        options.external_template(false).mkpath(true).object_format(self.git.object_format());
        let meta = self.checked(Repository::init_opts(target, &options))?.path().to_owned();
        let source = files::absolute(self.git.commondir());
        files::write(
            &meta.join("objects/info/alternates"),
            [source.join("objects").as_os_str().as_encoded_bytes(), b"\n"].concat(),
        )?;
        if let Some(cuts) = files::read_if_there(&source.join("shallow"))? {
            files::write(&meta.join("shallow"), cuts)?;
        }
        let (target, origin) =
            (target.to_owned(), self.git.config().and_then(|config| config.get_string("remote.origin.url")).ok());
        Ok(Checkout(std::thread::spawn(move || fill(commit, &target, origin))))
    }

    /// Waits until a checkout is whole.
    ///
    /// # Errors
    /// When an object is missing, or a file cannot be written.
    pub fn finish_checkout(&self, checkout: Checkout) -> Result<Vec<Unfilled>> {
        self.checked(checkout.0.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    }
}

/// A checkout that is being written.
#[derive(Debug)]
pub struct Checkout(std::thread::JoinHandle<std::result::Result<Vec<Unfilled>, git2::Error>>);

fn fill(commit: Oid, target: &Path, origin: Option<String>) -> std::result::Result<Vec<Unfilled>, git2::Error> {
    let copy = Repository::open(target)?;
    let mut config = copy.config()?;
    config.set_bool("core.autocrlf", false)?;
    // Submodules and LFS are fetched from the origin.
    if let Some(url) = origin {
        config.set_str("remote.origin.url", &url)?;
    }
    copy.set_head_detached(commit)?;
    copy.checkout_head(Some(CheckoutBuilder::new().force()))?;
    let index = copy.index()?;
    let has_attributes = index.iter().any(|entry| entry.path.ends_with(b".gitattributes"));
    let mut unfilled = Vec::new();
    for entry in index.iter() {
        let path = String::from_utf8_lossy(&entry.path).into_owned();
        let attribute =
            |name| copy.get_attr(Path::new(&path), name, AttrCheckFlags::INDEX_ONLY).map(git2::AttrValue::from_string);
        let is_set = |name| has_attributes && matches!(attribute(name), Ok(git2::AttrValue::String(_)));
        let is_submodule = entry.mode == 0o160_000;
        if is_submodule || (entry.file_size > 0 && (is_set("filter") || is_set("working-tree-encoding"))) {
            unfilled.push(Unfilled { file: target.join(&path), blob: (!is_submodule).then_some(entry.id), path });
        }
    }
    if index.is_empty() && !copy.find_commit(commit)?.tree()?.is_empty() {
        return Err(git2::Error::from_str("the checkout came out empty"));
    }
    Ok(unfilled)
}

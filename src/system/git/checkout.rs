//! Writes a commit's files into another folder, as a new repository that borrows the source's objects.
//!
//! Checking out from the source itself would rewrite its index, obey its uncommitted attributes
//! and inherit its sparse patterns.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use git2::build::CheckoutBuilder;
use git2::{AttrCheckFlags, AttrValue, Index, ObjectType, Oid, Repository, RepositoryInitOptions};

use super::repo::Repo;
use crate::system::files;
use crate::{Problem, Result};

type GitResult<T> = std::result::Result<T, git2::Error>;

const SUBMODULE: u32 = 0o160_000;

/// Something that git2 does not check out as git would, and that `install` or `setup` has to fill.
#[derive(Clone, Debug)]
pub struct Unfilled {
    /// Its path in the repository.
    pub path: String,
    file: PathBuf,
    gap: Gap,
}

#[derive(Clone, Copy, Debug)]
enum Gap {
    Submodule,
    /// A file that needs a filter, with its stored content.
    Filter(Oid),
}

impl Unfilled {
    /// Fails if it is still as the checkout left it.
    pub fn require_filled(&self) -> Result<()> {
        let (cause, command) = match self.gap {
            Gap::Submodule if files::entries(&self.file).is_empty() => {
                ("this submodule is empty", "git submodule update --init --recursive")
            }
            Gap::Filter(blob) if Oid::hash_file_ext(ObjectType::Blob, &self.file, blob.object_format()) == Ok(blob) => {
                ("this file needs a git filter (such as LFS) or an encoding, which was not applied", "git lfs pull")
            }
            Gap::Submodule | Gap::Filter(_) => return Ok(()),
        };
        let remedy =
            format!("Fill it in `setup` (such as with `{command}`), or list it under `ungated` if no gate needs it.");
        Err(Problem::new(format!("{cause} in the fresh checkout"), remedy).at(&self.path))
    }
}

impl Repo {
    /// Every file of a commit, with a text that differs if its content or mode does.
    pub fn file_versions(&self, commit: Oid) -> Result<BTreeMap<String, String>> {
        let mut index = self.checked(Index::new_ext(self.git.object_format()))?;
        let tree = self.checked(self.git.find_tree(self.tree_id(commit)?))?;
        self.checked(index.read_tree(&tree))?;
        let described = |entry: git2::IndexEntry| {
            (String::from_utf8_lossy(&entry.path).into_owned(), format!("{:o} {}", entry.mode, entry.id))
        };
        Ok(index.iter().map(described).collect())
    }

    /// Makes `target` a checkout of `commit`. The files that `is_there` accepts are left as they are.
    pub fn check_out(&self, commit: Oid, target: &Path, is_there: impl Fn(&str) -> bool) -> Result<Vec<Unfilled>> {
        self.start_copy(target)?;
        self.checked(self.fill(commit, target, is_there))
    }

    /// The git directory is always new, so that no hook or setting of an earlier command is left in it.
    fn start_copy(&self, target: &Path) -> Result<()> {
        let git_directory = target.join(".git");
        files::remove(&git_directory)?;
        let mut options = RepositoryInitOptions::new();
        options.external_template(false).mkpath(true).object_format(self.git.object_format());
        self.checked(Repository::init_opts(target, &options))?;
        let mut alternates = Vec::new();
        for store in [self.home().as_path()].into_iter().chain(self.snapshot.as_ref().map(|store| store.path())) {
            alternates.extend(store.join("objects").as_os_str().as_encoded_bytes());
            alternates.push(b'\n');
        }
        files::write(&git_directory.join("objects/info/alternates"), alternates)?;
        files::copy_all(&self.home().join("shallow"), &git_directory.join("shallow"))
    }

    fn fill(&self, commit: Oid, target: &Path, is_there: impl Fn(&str) -> bool) -> GitResult<Vec<Unfilled>> {
        let copy = Repository::open(target)?;
        copy.config()?.set_bool("core.autocrlf", false)?;
        // Submodules and LFS are fetched from the origin.
        if let Ok(url) = self.git.config()?.get_string("remote.origin.url") {
            copy.config()?.set_str("remote.origin.url", &url)?;
        }
        // Build tools such as setuptools-scm take the project's version from its tags.
        self.copy_tags(&copy)?;
        copy.set_head_detached(commit)?;
        let mut index = copy.index()?;
        index.read_tree(&copy.find_commit(commit)?.tree()?)?;
        index.write()?;

        let absent: Vec<Vec<u8>> =
            index.iter().map(|entry| entry.path).filter(|path| !is_there(&String::from_utf8_lossy(path))).collect();
        if !absent.is_empty() {
            let mut options = CheckoutBuilder::new();
            options.force().disable_pathspec_match(true);
            for path in absent {
                options.path(path)?;
            }
            copy.checkout_head(Some(&mut options))?;
        }
        Ok(unfilled(&copy, &index, target))
    }

    fn copy_tags(&self, copy: &Repository) -> GitResult<()> {
        let mut packed = String::new();
        for tag in self.git.references_glob("refs/tags/*")?.flatten() {
            if let Some(id) = tag.target() {
                packed += &format!("{id} {}\n", String::from_utf8_lossy(tag.name_bytes()));
            }
        }
        std::fs::write(copy.path().join("packed-refs"), packed)
            .map_err(|error| git2::Error::from_str(&error.to_string()))
    }
}

fn unfilled(copy: &Repository, index: &Index, target: &Path) -> Vec<Unfilled> {
    let has_attributes = index.iter().any(|entry| entry.path.ends_with(b".gitattributes"));
    let needs_filter = |path: &str| {
        let attribute = |name| copy.get_attr(Path::new(path), name, AttrCheckFlags::INDEX_ONLY);
        let is_set = |name| matches!(attribute(name).map(AttrValue::from_string), Ok(AttrValue::String(_)));
        (is_set("filter") || is_set("working-tree-encoding")) && files::size(&target.join(path)) > 0
    };
    let mut unfilled = Vec::new();
    for entry in index.iter() {
        let path = String::from_utf8_lossy(&entry.path).into_owned();
        if entry.mode == SUBMODULE {
            unfilled.push(Unfilled { file: target.join(&path), gap: Gap::Submodule, path });
        } else if has_attributes && needs_filter(&path) {
            unfilled.push(Unfilled { file: target.join(&path), gap: Gap::Filter(entry.id), path });
        }
    }
    unfilled
}

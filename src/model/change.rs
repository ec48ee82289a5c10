//! One path that differs between two commits.

/// What a path is in a commit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// A plain file.
    File,
    /// An executable file.
    Executable,
    /// A symbolic link.
    Link,
    /// A submodule.
    Submodule,
}

/// A path's content in one commit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Version {
    /// The id of the blob, or of the submodule's commit.
    pub id: String,
    /// What it is.
    pub mode: Mode,
}

impl Version {
    /// Whether it may stand for a folder.
    pub fn leads_elsewhere(&self) -> bool {
        matches!(self.mode, Mode::Link | Mode::Submodule)
    }
}

/// An addition, deletion or edit. A rename is a deletion and an addition.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    /// The path from the repository's root. Bytes that are not UTF-8 are written `\xff`.
    pub path: String,
    /// What it was.
    pub old: Option<Version>,
    /// What it is.
    pub new: Option<Version>,
}

impl Change {
    /// Whether it is an addition, a deletion, or an edit of the content alone.
    pub fn keeps_mode(&self) -> bool {
        self.old.as_ref().zip(self.new.as_ref()).is_none_or(|(old, new)| old.mode == new.mode)
    }

    /// Whether only the content changed.
    pub fn is_edit(&self) -> bool {
        self.old.is_some() && self.new.is_some() && self.keeps_mode()
    }

    /// Whether either side may stand for a folder.
    pub fn leads_elsewhere(&self) -> bool {
        self.old.iter().chain(&self.new).any(Version::leads_elsewhere)
    }
}

//! The two sides of a change, as the rules see them.

use crate::Result;
use crate::model::{Change, Version};

/// A larger file is never read. It is compared by its id, so any change to it counts.
pub const MAX_SIZE: usize = 2 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Base,
    Candidate,
}

/// How far a listing goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    Folder,
    Subfolders,
}

/// The files of the merge base and of the candidate.
pub trait Trees {
    /// The length of a file, in bytes.
    fn size(&self, version: &Version) -> Result<usize>;
    fn content(&self, version: &Version) -> Result<Vec<u8>>;
    /// The file at `path`. A folder is none.
    fn version_at(&self, side: Side, path: &str) -> Result<Option<Version>>;
    /// The paths of the files in `folder`, which is empty for the root.
    fn files_in(&self, side: Side, folder: &str, depth: Depth) -> Result<Vec<String>>;
}

impl dyn Trees + '_ {
    /// `None` for a link, a submodule, or a file past [`MAX_SIZE`].
    pub fn text(&self, version: &Version) -> Result<Option<String>> {
        if version.leads_elsewhere() || self.size(version)? > MAX_SIZE {
            return Ok(None);
        }
        Ok(Some(decode(&self.content(version)?)))
    }

    pub fn text_at(&self, side: Side, path: &str) -> Result<Option<String>> {
        match self.version_at(side, path)? {
            Some(version) => self.text(&version),
            None => Ok(None),
        }
    }

    /// Both sides of a change, with an absent one empty. `None` if either cannot be read as text.
    pub fn texts(&self, change: &Change) -> Result<Option<(String, String)>> {
        let read = |side: &Option<Version>| side.as_ref().map_or(Ok(Some(String::new())), |version| self.text(version));
        let Some(old) = read(&change.old)? else { return Ok(None) };
        Ok(read(&change.new)?.map(|new| (old, new)))
    }
}

/// Bytes that are not UTF-8 are read one to a character, so that two files which differ never read alike.
fn decode(bytes: &[u8]) -> String {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => text.into_owned(),
        (_, _, true) => encoding_rs::mem::decode_latin1(bytes).into_owned(),
    }
}

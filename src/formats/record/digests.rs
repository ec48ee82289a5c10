//! Which files a call was judged by.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::digest;

/// The SHA-256 digests of the files that a run was judged by.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Digests {
    /// The config.
    pub config: Option<String>,
    /// Each ledger with its roster, by path.
    pub ledgers: BTreeMap<String, String>,
    /// Each held-out folder, by path.
    pub held_out: BTreeMap<String, String>,
    /// Each other file that the judging used: those that a command names under `{checker}`, and `--require`.
    pub other: BTreeMap<String, String>,
}

impl Digests {
    /// One digest of them all, wherever the files lay; `None` if there are none.
    pub fn version(&self) -> Option<String> {
        if *self == Self::default() {
            return None;
        }
        Some(digest::of_parts(self.named().map(|(_, digest)| digest)))
    }

    /// Each digest, after the name of its file.
    pub fn named(&self) -> impl Iterator<Item = (&str, &String)> {
        let files = self.ledgers.iter().chain(&self.held_out).chain(&self.other);
        let config = self.config.iter().map(|digest| ("config", digest));
        config.chain(files.map(|(name, digest)| (name.as_str(), digest)))
    }
}

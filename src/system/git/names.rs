//! Which commit a name means.

use std::collections::BTreeMap;

use git2::Oid;

use super::repo::{DEEPEN, Repo};
use crate::text::shell_word;
use crate::{Problem, Result};

const USUAL_DEFAULT_BRANCHES: [&str; 3] = ["main", "master", "trunk"];

impl Repo {
    /// The commit that `revision` names, if every reading of it agrees.
    pub fn resolve(&self, revision: &str) -> Result<Oid> {
        let name = revision.split(['^', '~', ':']).next().unwrap_or("");
        let name = name.split("@{").next().unwrap_or("");
        let readings = self.readings(name);
        if readings.len() > 1 {
            let listed: Vec<String> = readings.iter().map(|(commit, name)| format!("{name} is {commit}")).collect();
            let cause = format!("the name {revision} is ambiguous: {}", listed.join(", and "));
            return Err(Problem::new(cause, "Pass the full commit id, or the full name that begins with refs/."));
        }
        match self.git.revparse_single(revision).and_then(|object| object.peel_to_commit()) {
            Ok(commit) => Ok(commit.id()),
            Err(error) => Err(self.unknown(revision, &error)),
        }
    }

    fn unknown(&self, revision: &str, error: &git2::Error) -> Problem {
        let wanted = revision.trim_start_matches("refs/remotes/");
        let refspec = match wanted.strip_prefix("origin/") {
            Some(branch) => shell_word(&format!("{branch}:refs/remotes/origin/{branch}")),
            None => shell_word(wanted),
        };
        let remedy = if self.is_shallow() {
            format!("Check the name, or fetch it: git fetch --unshallow origin {refspec}\n{DEEPEN}")
        } else {
            format!("Check the name, or fetch it: git fetch origin {refspec}")
        };
        Problem::new(format!("{revision} names no commit in this repository ({})", error.message()), remedy)
    }

    fn commit_at(&self, reference: &str) -> Option<Oid> {
        Some(self.git.find_reference(reference).ok()?.peel_to_commit().ok()?.id())
    }

    /// git silently prefers a tag to a branch, and a branch to a short id. An author can make either.
    fn readings(&self, name: &str) -> BTreeMap<Oid, String> {
        let by_id = self.commit_by_id(name);
        let is_full_id = by_id.is_some_and(|id| id.to_string().len() == name.len());
        let is_full_name = name == "HEAD" || name.starts_with("refs/");
        if name.is_empty() || is_full_id || (is_full_name && self.commit_at(name).is_some()) {
            return BTreeMap::new();
        }
        let places = ["", "refs/", "refs/tags/", "refs/heads/", "refs/remotes/"].map(|place| format!("{place}{name}"));
        let references = places.into_iter().chain([format!("refs/remotes/{name}/HEAD")]);
        let mut readings: BTreeMap<Oid, String> =
            references.filter_map(|reference| Some((self.commit_at(&reference)?, reference))).collect();
        if let Some(id) = by_id {
            readings.insert(id, "the short id".into());
        }
        // A full name that is absent must not fall back on a tag or branch that is spelt like it.
        if name.starts_with("refs/") && !readings.is_empty() {
            readings.insert(Oid::ZERO_SHA1, name.into());
        }
        readings
    }

    fn commit_by_id(&self, name: &str) -> Option<Oid> {
        if name.len() < 4 || !name.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return None;
        }
        Some(self.git.find_commit_by_prefix(name).ok()?.id())
    }

    /// The full name of the default branch as the origin has it, or else the only remote.
    pub fn remote_default_branch(&self) -> Option<String> {
        let remotes = self.git.remotes().ok()?;
        let remote = match remotes.iter_bytes().collect::<Vec<_>>()[..] {
            [only] => String::from_utf8_lossy(only).into_owned(),
            _ => "origin".into(),
        };
        let names = ["HEAD"].into_iter().chain(USUAL_DEFAULT_BRANCHES);
        names.map(|name| format!("refs/remotes/{remote}/{name}")).find(|name| self.commit_at(name).is_some())
    }

    /// The full name of a local branch that is called as default branches are.
    pub fn local_default_branch(&self) -> Option<String> {
        let configured = self.git.config().and_then(|config| config.get_string("init.defaultBranch")).ok();
        let names = configured.as_deref().into_iter().chain(USUAL_DEFAULT_BRANCHES);
        names.map(|name| format!("refs/heads/{name}")).find(|name| self.commit_at(name).is_some())
    }

    pub fn has_remote(&self) -> bool {
        self.git.remotes().is_ok_and(|remotes| !remotes.is_empty())
    }
}

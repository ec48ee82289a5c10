//! Pins a base and a candidate, and finds where they parted.

use std::collections::BTreeMap;

use git2::{ErrorCode, Oid};

use super::Repo;
use crate::model::Commits;
use crate::text::shell_word;
use crate::{Problem, Result};

pub(super) const DEEPEN: &str = "This is a shallow clone. Run `git fetch --unshallow`, or check out with `fetch-depth: 0` \
    (GitHub) or `GIT_DEPTH: 0` (GitLab). For a pull request's merge commit, `fetch-depth: 2` with `--base HEAD^1` is enough.";

/// Two pinned commits and their merge bases.
#[derive(Clone, Debug)]
pub struct Span {
    /// The base.
    pub base: Oid,
    /// The candidate.
    pub candidate: Oid,
    /// At least one. There are several after criss-cross merges.
    pub merge_bases: Vec<Oid>,
}

impl Span {
    /// Their full ids.
    pub fn commits(&self) -> Commits {
        Commits {
            base: self.base.to_string(),
            merge_base: self.merge_bases[0].to_string(),
            candidate: self.candidate.to_string(),
        }
    }

    /// The commit that the candidate is compared with. Of several merge bases none is safe, so it is then the base.
    pub fn origin(&self) -> Oid {
        if let [only] = self.merge_bases[..] { only } else { self.base }
    }
}

impl Repo {
    /// Resolves both names and finds their merge bases.
    ///
    /// # Errors
    /// When a name is unknown or ambiguous, or the history is cut, grafted or unrelated.
    pub fn span(&self, base: &str, candidate: &str) -> Result<Span> {
        let grafts = self.git.commondir().join("info/grafts");
        if crate::system::files::read_if_there(&grafts)?.is_some_and(|bytes| !bytes.trim_ascii().is_empty()) {
            let remedy = format!("Remove them: rm {}", shell_word(&grafts.to_string_lossy()));
            return Err(
                Problem::new("grafts rewrite the history, so no diff can be trusted", remedy).at(grafts.display())
            );
        }
        let (base, candidate) = (self.resolve(base)?, self.resolve(candidate)?);
        let merge_bases = match self.git.merge_bases(base, candidate) {
            Ok(found) if !found.is_empty() => found.to_vec(),
            Err(error) if error.code() != ErrorCode::NotFound || error.class() != git2::ErrorClass::Merge => {
                return Err(self.unreadable(&error));
            }
            _ => {
                let remedy = if self.is_shallow() { DEEPEN } else { "Name a base that the candidate branched from." };
                return Err(Problem::new(format!("{base} and {candidate} have no common history"), remedy));
            }
        };
        let span = Span { base, candidate, merge_bases };
        if self.is_shallow() && span.merge_bases != [base] {
            self.require_whole(&span)?;
        }
        Ok(span)
    }

    /// A shallow cut can hide the real merge base and leave an older ancestor in view.
    fn require_whole(&self, span: &Span) -> Result<()> {
        let cuts = crate::system::files::read(&self.git.commondir().join("shallow"))?;
        let cuts = crate::text::decode(&cuts);
        let cuts: foldhash::HashSet<&str> = cuts.lines().collect();
        let mut walk = self.checked(self.git.revwalk())?;
        self.checked([span.base, span.candidate].into_iter().try_for_each(|tip| walk.push(tip)))?;
        self.checked(span.merge_bases.iter().try_for_each(|&known| walk.hide(known)))?;
        for commit in walk {
            let commit = self.checked(commit)?.to_string();
            if cuts.contains(commit.as_str()) {
                return Err(Problem::new(
                    format!("the history is cut at {commit}, which may hide the merge base"),
                    DEEPEN,
                ));
            }
        }
        Ok(())
    }

    /// The commit that `revision` names, if every reading of it agrees.
    ///
    /// # Errors
    /// When it names none, or several.
    pub fn resolve(&self, revision: &str) -> Result<Oid> {
        let readings =
            self.readings(revision.split(['^', '~', ':']).next().unwrap_or("").split("@{").next().unwrap_or(""));
        if readings.len() > 1 {
            let listed: Vec<String> = readings.iter().map(|(commit, name)| format!("{name} is {commit}")).collect();
            let cause = format!("the name {revision} is ambiguous: {}", listed.join(", and "));
            return Err(Problem::new(cause, "Pass the full commit id, or the full name that begins with refs/."));
        }
        self.git.revparse_single(revision).and_then(|object| object.peel_to_commit()).map(|commit| commit.id()).map_err(
            |error| {
                let wanted = revision.trim_start_matches("refs/remotes/");
                let refspec = wanted
                    .strip_prefix("origin/")
                    .map_or(wanted.into(), |branch| format!("{branch}:refs/remotes/origin/{branch}"));
                let deepen = if self.is_shallow() { " --unshallow" } else { "" };
                let remedy = format!("Check the name, or fetch it: git fetch{deepen} origin {}", shell_word(&refspec));
                let remedy = if self.is_shallow() { format!("{remedy}\n{DEEPEN}") } else { remedy };
                Problem::new(format!("{revision} names no commit in this repository ({})", error.message()), remedy)
            },
        )
    }

    /// git silently prefers a tag to a branch, and a branch to a short id. An author can make either.
    fn readings(&self, name: &str) -> BTreeMap<Oid, String> {
        let commit_of = |reference: &str| Some(self.git.find_reference(reference).ok()?.peel_to_commit().ok()?.id());
        let is_hex = name.len() >= 4 && name.bytes().all(|byte| byte.is_ascii_hexdigit());
        let by_id = is_hex.then(|| self.git.find_commit_by_prefix(name).ok()).flatten().map(|commit| commit.id());
        let is_full_id = by_id.is_some_and(|id| id.to_string().len() == name.len());
        if name.is_empty() || is_full_id || ((name == "HEAD" || name.starts_with("refs/")) && commit_of(name).is_some())
        {
            return BTreeMap::new();
        }
        let places = ["", "refs/", "refs/tags/", "refs/heads/", "refs/remotes/"].map(|place| format!("{place}{name}"));
        let references = places.into_iter().chain([format!("refs/remotes/{name}/HEAD")]);
        let mut readings: BTreeMap<Oid, String> =
            references.filter_map(|reference| Some((commit_of(&reference)?, reference))).collect();
        readings.extend(by_id.map(|id| (id, "the short id".into())));
        // A full name that is absent must not fall back on a tag or branch that is spelt like it.
        if name.starts_with("refs/") && !readings.is_empty() {
            readings.insert(Oid::ZERO_SHA1, name.into());
        }
        readings
    }

    /// The parents that the clone has of `commit`.
    pub fn parents(&self, commit: Oid) -> Vec<Oid> {
        self.git.find_commit(commit).map(|commit| commit.parent_ids().collect()).unwrap_or_default()
    }
}

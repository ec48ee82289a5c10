//! `hook`: judges the working folder as `gate --uncommitted` does, when a coding agent is about to stop.

use std::path::{Path, PathBuf};

use super::gate::Gate;
use crate::evidence::changeset::{Candidate, ChangeRequest, Changeset};
use crate::evidence::config::TrustedConfig;
use crate::evidence::progress::Silence;
use crate::evidence::state;
use crate::formats::record;
use crate::hook::{Complaint, Event, Memory};
use crate::model::Verdict;
use crate::pipeline::{Approvals, Recording};
use crate::system::files;
use crate::system::git::{Oid, Repo, clone_around};
use crate::{Result, digest};

pub struct Hook {
    pub event: Event,
    pub base: Option<String>,
    pub config: Option<PathBuf>,
}

impl Hook {
    /// Why the agent may not stop, if it may not. `describe` puts a verdict into words for it.
    pub fn run(&self, describe: fn(&Verdict) -> Complaint) -> Option<String> {
        let in_event = self.event.folder.as_deref().and_then(clone_around);
        let clone = in_event.or_else(|| clone_around(Path::new(".")))?;
        if self.event.was_cut_short {
            return None;
        }
        let memory_file = state::hook_memory(&clone, &self.event.conversation);
        let mut memory: Memory =
            serde_json::from_slice(&files::read(&memory_file).unwrap_or_default()).unwrap_or_default();
        if let Err(problem) = self.judge_if_changed(&clone, &mut memory, describe) {
            memory.note(String::new(), describe(&problem.into()));
        }
        let reason = memory.next_reason();
        // A hook that cannot count its refusals gives only one.
        let is_remembered = files::replace(&memory_file, serde_json::to_vec(&memory).unwrap_or_default()).is_ok();
        if !is_remembered && self.event.was_blocked { None } else { reason }
    }

    fn judge_if_changed(&self, clone: &Path, memory: &mut Memory, describe: fn(&Verdict) -> Complaint) -> Result<()> {
        let repo = Repo::discover(clone)?;
        let Ok(head) = repo.resolve("HEAD") else { return Ok(()) };
        let base = self.base.clone().or_else(|| base_without_other_branch(&repo, head, memory));
        let change = ChangeRequest { repo: clone.into(), base, candidate: Candidate::WorkingFolder };
        let changeset = Changeset::open(&change)?;
        let Some(config) = TrustedConfig::find_or_imply(&changeset, self.config.as_deref())? else { return Ok(()) };
        let tree = changeset.repo.tree_id(changeset.span.candidate)?;
        let judged = digest::of_parts([tree.to_string(), changeset.span.origin().to_string(), config.digest]);
        if memory.has_judged(&judged) {
            return Ok(());
        }
        let recording = Recording { file: Some(state::folder_for(&repo).join(record::FILE_NAME)), case: None };
        let gate = Gate {
            change,
            config: self.config.clone(),
            state: None,
            may_rerun: true,
            approvals: Approvals::default(),
            recording,
        };
        let verdict = gate.run(&Silence);
        // A problem may pass with no change to the files, so its verdict is not kept.
        memory.note(if verdict.problems.is_empty() { judged } else { String::new() }, describe(&verdict));
        Ok(())
    }
}

/// `None` if there is a default branch, other than the one that the agent commits to.
fn base_without_other_branch(repo: &Repo, head: Oid, memory: &mut Memory) -> Option<String> {
    let first = memory.first_head.as_deref().and_then(|first| repo.resolve(first).ok());
    let first = first.filter(|first| repo.builds_on(head, *first)).unwrap_or(head);
    memory.first_head = Some(first.to_string());
    let is_apart = |branch: String| repo.resolve(&branch).is_ok_and(|tip| tip != head);
    if repo.remote_default_branch().is_some() || repo.local_default_branch().is_some_and(is_apart) {
        return None;
    }
    memory.first_head.clone()
}

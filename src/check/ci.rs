//! What a GitHub or GitLab pull-request job says about its base.

use std::path::PathBuf;

use crate::system::git::Repo;

/// A pull-request job, as its environment describes it.
#[derive(Clone, Debug, Default)]
pub struct PullRequest {
    /// The base: a commit if the job names one, and else the remote branch.
    pub base: String,
    /// The tip of the author's branch.
    pub head: Option<String>,
    /// The commit that the job is for.
    pub commit: Option<String>,
    /// The folder in which the job checked it out.
    pub workspace: Option<PathBuf>,
}

impl PullRequest {
    /// The job that this process runs in, if it is one.
    pub fn from_environment() -> Option<Self> {
        let variable = |name: &str| std::env::var(name).ok().filter(|value| !value.is_empty());
        let remote = |branch: String| format!("refs/remotes/origin/{branch}");
        if let Some(branch) = variable("GITHUB_BASE_REF") {
            let event = variable("GITHUB_EVENT_PATH").and_then(|path| std::fs::read(path).ok());
            let event: serde_json::Value =
                event.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default();
            let commit_of = |side: &str| event["pull_request"][side]["sha"].as_str().map(String::from);
            return Some(Self {
                base: commit_of("base").unwrap_or_else(|| remote(branch)),
                head: commit_of("head"),
                commit: variable("GITHUB_SHA"),
                workspace: variable("GITHUB_WORKSPACE").map(PathBuf::from),
            });
        }
        let named =
            variable("CI_MERGE_REQUEST_TARGET_BRANCH_SHA").or_else(|| variable("CI_MERGE_REQUEST_DIFF_BASE_SHA"));
        let branch = variable("CI_MERGE_REQUEST_TARGET_BRANCH_NAME")
            .or_else(|| variable("CI_EXTERNAL_PULL_REQUEST_TARGET_BRANCH_NAME"));
        Some(Self {
            base: named.or_else(|| branch.map(remote))?,
            head: None,
            commit: variable("CI_COMMIT_SHA"),
            workspace: variable("CI_PROJECT_DIR").map(PathBuf::from),
        })
    }

    /// The commits that the job names. A clone that has one of them is of the repository under test.
    pub(super) fn commits(&self) -> impl Iterator<Item = &String> {
        self.commit.iter().chain(&self.head).chain(Some(&self.base).filter(|base| !base.starts_with("refs/")))
    }

    /// GitHub tests a merge of its own making. Its first parent is the true base; the event's can lag behind.
    pub(super) fn base_in(&self, repo: &Repo) -> String {
        let merge = repo.resolve("HEAD").ok().filter(|merge| Some(merge.to_string()) == self.commit);
        match merge.map(|merge| repo.parents(merge)).as_deref() {
            Some([base, head]) if Some(head.to_string()) == self.head => base.to_string(),
            _ => self.base.clone(),
        }
    }
}

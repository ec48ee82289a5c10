//! GitLab's REST API.

use std::cell::RefCell;
use std::collections::BTreeMap;

use jiff::Timestamp;
use serde_json::Value;

use super::api::{Client, Forge, required, segment, text_at, token};
use crate::approval::{PullRequest, Review, ReviewState};
use crate::system::environment;
use crate::{Problem, Result};

/// The job's own token may not read approvals or members, so the project must supply one.
pub const TOKEN_VARIABLES: [&str; 2] = ["GITLAB_TOKEN", "KNOWNFAIL_GITLAB_TOKEN"];
/// The lowest role that can push.
const DEVELOPER: u64 = 30;
const APPROVAL_NOTE: &str = "approved this merge request";

pub struct GitLab {
    client: Client,
    path: String,
    /// Members are looked up by id, and reviews name them by user name.
    user_ids: RefCell<BTreeMap<String, u64>>,
}

fn time_at(value: &Value, key: &str) -> Option<Timestamp> {
    value[key].as_str()?.parse().ok()
}

impl GitLab {
    pub fn of_this_job() -> Result<Self> {
        let project =
            environment::variable("CI_MERGE_REQUEST_PROJECT_ID").map_or_else(|| required("CI_PROJECT_ID"), Ok)?;
        let root = format!("{}/projects/{}", required("CI_API_V4_URL")?.trim_end_matches('/'), segment(&project));
        let path = format!("/merge_requests/{}", segment(&required("CI_MERGE_REQUEST_IID")?));
        Ok(Self { client: Client::new(root, token(&TOKEN_VARIABLES)?)?, path, user_ids: RefCell::default() })
    }

    /// Older servers give the time of an approval only in the note that it leaves.
    fn time_of(&self, approval: &Value) -> Result<Option<Timestamp>> {
        if let Some(time) = time_at(approval, "approved_at") {
            return Ok(Some(time));
        }
        let notes = self.client.list(&format!("{}/notes", self.path))?;
        let is_own = |note: &&Value| {
            note["system"] == true && note["body"] == APPROVAL_NOTE && note["author"]["id"] == approval["user"]["id"]
        };
        Ok(notes.iter().filter(is_own).filter_map(|note| time_at(note, "created_at")).max())
    }
}

/// An approval names no commit, and may outlive a push. It is of the last version that was pushed before it.
fn commit_at(time: Timestamp, versions: &[Value]) -> Option<String> {
    let earlier = versions.iter().filter(|version| time_at(version, "created_at").is_some_and(|pushed| pushed <= time));
    text_at(earlier.max_by_key(|version| time_at(version, "created_at"))?, "/head_commit_sha")
}

/// Commits name people by name and address, not by account. Any likeness counts.
fn wrote_a_commit(user: &Value, commits: &[Value]) -> bool {
    let own: Vec<String> =
        ["/name", "/username", "/public_email"].iter().filter_map(|key| text_at(user, key)).collect();
    let is_own = |given: &str| !given.is_empty() && own.iter().any(|name| name.eq_ignore_ascii_case(given));
    let people = commits.iter().flat_map(|commit| {
        ["author_name", "author_email", "committer_name", "committer_email"]
            .map(|key| commit[key].as_str().unwrap_or(""))
    });
    people.into_iter().any(|given| {
        let mailbox = given.split('@').next().unwrap_or("");
        // A private commit address is `ID-USERNAME@users.noreply.…`.
        is_own(given)
            || is_own(mailbox)
            || is_own(mailbox.trim_start_matches(|c: char| c.is_ascii_digit()).trim_start_matches('-'))
    })
}

impl Forge for GitLab {
    fn pull_request(&self) -> Result<PullRequest> {
        let request = self.client.get(&self.path)?;
        let (Some(opener), Some(head)) = (text_at(&request, "/author/username"), text_at(&request, "/sha")) else {
            return Err(Problem::new(
                format!("the forge's answer to {} names no author or head.", self.path),
                "Run the job again.",
            ));
        };
        let approvals = self.client.get(&format!("{}/approvals", self.path))?;
        let commits = self.client.list(&format!("{}/commits", self.path))?;
        let versions = self.client.list(&format!("{}/versions", self.path))?;
        let mut pull = PullRequest { head, authors: [opener].into(), reviews: Vec::new() };
        for approval in approvals["approved_by"].as_array().into_iter().flatten() {
            let user = &approval["user"];
            let (Some(reviewer), Some(id)) = (text_at(user, "/username"), user["id"].as_u64()) else { continue };
            self.user_ids.borrow_mut().insert(reviewer.clone(), id);
            if wrote_a_commit(user, &commits) {
                pull.authors.insert(reviewer.clone());
            }
            if let Some(commit) = self.time_of(approval)?.and_then(|time| commit_at(time, &versions)) {
                pull.reviews.push(Review { reviewer, state: ReviewState::Approved, commit });
            }
        }
        Ok(pull)
    }

    /// `members/all` includes those who are members through a group.
    fn can_write(&self, user: &str) -> Result<bool> {
        let Some(id) = self.user_ids.borrow().get(user).copied() else { return Ok(false) };
        let member = self.client.get_if_there(&format!("/members/all/{id}"))?;
        Ok(member.is_some_and(|member| member["access_level"].as_u64() >= Some(DEVELOPER)))
    }

    fn tested_commit(&self) -> Option<String> {
        environment::variable("CI_COMMIT_SHA")
    }

    /// Only a pipeline for merged results sets this.
    fn merged_head(&self, _: &str) -> Option<String> {
        environment::variable("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA")
    }
}

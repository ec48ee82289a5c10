//! GitHub's REST API.

use serde_json::Value;

use super::api::{Client, Forge, required, segment, text_at, token};
use crate::approval::{PullRequest, Review, ReviewState};
use crate::system::{ci, environment};
use crate::{Problem, Result};

pub const TOKEN_VARIABLES: [&str; 2] = ["GITHUB_TOKEN", "GH_TOKEN"];
/// GitHub lists no more of a pull request's commits than this.
const MOST_COMMITS_LISTED: usize = 250;

pub struct GitHub {
    client: Client,
    event: Value,
    number: u64,
}

impl GitHub {
    pub fn of_this_job() -> Result<Self> {
        let event = ci::github_event();
        let number = event["pull_request"]["number"].as_u64().or_else(|| queued_number(&event)).ok_or_else(|| {
            Problem::new(
                "this job is for no pull request.",
                "Run it on pull_request, pull_request_review or merge_group.",
            )
        })?;
        let root =
            format!("{}/repos/{}", required("GITHUB_API_URL")?.trim_end_matches('/'), required("GITHUB_REPOSITORY")?);
        Ok(Self { client: Client::new(root, token(&TOKEN_VARIABLES)?)?, event, number })
    }
}

/// A merge queue's branch is `gh-readonly-queue/BASE/pr-NUMBER-COMMIT`.
fn queued_number(event: &Value) -> Option<u64> {
    let (_, rest) = event["merge_group"]["head_ref"].as_str()?.rsplit_once("/pr-")?;
    rest.split('-').next()?.parse().ok()
}

/// An app's review is no person's, and a deleted account's has no user.
fn review(answer: &Value) -> Option<Review> {
    let state = match answer["state"].as_str()? {
        "APPROVED" if answer["user"]["type"] != "Bot" => ReviewState::Approved,
        "COMMENTED" | "PENDING" => ReviewState::Neutral,
        _ => ReviewState::Withheld,
    };
    Some(Review {
        reviewer: text_at(answer, "/user/login")?,
        state,
        commit: text_at(answer, "/commit_id").unwrap_or_default(),
    })
}

impl Forge for GitHub {
    fn pull_request(&self) -> Result<PullRequest> {
        let path = format!("/pulls/{}", self.number);
        let pull = self.client.get(&path)?;
        let commits = self.client.list(&format!("{path}/commits"))?;
        let (Some(opener), Some(head)) = (text_at(&pull, "/user/login"), text_at(&pull, "/head/sha")) else {
            return Err(Problem::new(
                format!("the forge's answer to {path} names no author or head."),
                "Run the job again.",
            ));
        };
        if commits.len() >= MOST_COMMITS_LISTED {
            let cause = format!("GitHub lists only {MOST_COMMITS_LISTED} commits, so not every author is known.");
            return Err(Problem::new(cause, "Squash the branch, or use --approved."));
        }
        let writers =
            commits.iter().flat_map(|commit| ["/author/login", "/committer/login"].map(|who| text_at(commit, who)));
        let reviews = self.client.list(&format!("{path}/reviews"))?;
        Ok(PullRequest {
            head,
            authors: writers.flatten().chain([opener]).collect(),
            reviews: reviews.iter().filter_map(review).collect(),
        })
    }

    /// `permission` is the base role: Maintain reads as `write`, and Triage as `read`.
    fn can_write(&self, user: &str) -> Result<bool> {
        let answer = self.client.get_if_there(&format!("/collaborators/{}/permission", segment(user)))?;
        Ok(answer.is_some_and(|answer| matches!(answer["permission"].as_str(), Some("admin" | "maintain" | "write"))))
    }

    fn tested_commit(&self) -> Option<String> {
        environment::variable("GITHUB_SHA")
    }

    /// A push takes a pull request out of the queue, so what is queued is its present head.
    fn merged_head(&self, head: &str) -> Option<String> {
        if self.event["merge_group"].is_object() {
            Some(head.into())
        } else {
            text_at(&self.event, "/pull_request/head/sha")
        }
    }
}

//! Which reviews of a pull request can stand in for an approval.

use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReviewState {
    Approved,
    /// Changes were requested, or the review was dismissed.
    Withheld,
    /// A comment or a draft, which leaves an earlier review as it is.
    Neutral,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Review {
    pub reviewer: String,
    pub state: ReviewState,
    /// The commit that the reviewer saw.
    pub commit: String,
}

/// A pull request or merge request, as its forge describes it.
#[derive(Clone, Debug, Default)]
pub struct PullRequest {
    pub head: String,
    /// Whoever opened it, and whoever wrote or committed one of its commits.
    pub authors: BTreeSet<String>,
    /// Oldest first.
    pub reviews: Vec<Review>,
}

impl PullRequest {
    /// The approvals that are not an author's and were not taken back, those of the head first.
    pub fn standing_approvals(&self) -> Vec<&Review> {
        let mut latest: BTreeMap<&str, &Review> = BTreeMap::new();
        for review in self.reviews.iter().filter(|review| review.state != ReviewState::Neutral) {
            latest.insert(&review.reviewer, review);
        }
        let is_author = |name: &str| self.authors.iter().any(|author| author.eq_ignore_ascii_case(name));
        let mut approvals: Vec<&Review> = latest.into_values().collect();
        approvals.retain(|review| review.state == ReviewState::Approved && !is_author(&review.reviewer));
        approvals.sort_by_key(|review| review.commit != self.head);
        approvals
    }
}

#[cfg(test)]
mod tests {
    use super::ReviewState::{Approved, Neutral, Withheld};
    use super::*;

    fn approvers(reviews: &[(&str, ReviewState)]) -> Vec<String> {
        let review = |&(name, state): &(&str, _)| Review { reviewer: name.into(), state, commit: "head".into() };
        let authors = ["Author".to_owned()].into();
        let pull = PullRequest { head: "head".into(), authors, reviews: reviews.iter().map(review).collect() };
        pull.standing_approvals().into_iter().map(|review| review.reviewer.clone()).collect()
    }

    #[test]
    fn each_reviewers_last_word_counts_and_no_authors() {
        assert_eq!(approvers(&[("a", Withheld), ("a", Approved), ("a", Neutral)]), ["a"]);
        assert_eq!(approvers(&[("a", Approved), ("b", Approved), ("a", Withheld)]), ["b"]);
        assert!(approvers(&[("author", Approved), ("a", Neutral)]).is_empty());
    }
}

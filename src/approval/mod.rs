//! What an approval waives, and whose review counts as one.

mod digest;
mod review;

pub use digest::{digest_of, is_among, waive};
pub use review::{PullRequest, Review, ReviewState};

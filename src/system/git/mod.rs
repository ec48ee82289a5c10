//! The only use of git, through git2.
//!
//! `span` pins two commits and refuses a history that cannot be trusted, and `names` says which commit
//! a name means. `tree` reads and compares commits. `worktree` and `uncommitted` look at the user's
//! files, and `checkout` writes a commit's files elsewhere.

mod checkout;
pub mod head;
mod moves;
mod names;
mod repo;
mod span;
mod tree;
mod uncommitted;
mod worktree;

pub use checkout::Unfilled;
pub use git2::Oid;
pub use repo::{Repo, clone_around};
pub use span::Span;

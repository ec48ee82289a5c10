//! The folders in which a gate's commands run: one for each side, at a path that stays the same from call to call.
//!
//! Runners key their caches by path, and dependencies take long to fetch, so a workspace is kept. Nothing in it is
//! trusted, though. Before each command it is put back to the commit's files, and what `install` and `setup` made.
//!
//! `slot` finds a free folder, `contents` resets it, and `installs` says when dependencies can stay. `variables`
//! and `python` keep the user's own copy of the project out. `shell` runs one command, and
//! [`Workspaces`] puts these together.

mod contents;
mod installs;
mod python;
mod shell;
mod slot;
mod variables;
mod workspaces;

pub use shell::{Checkout, Order};
pub use workspaces::{Attempt, Workspaces};

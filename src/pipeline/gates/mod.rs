//! The runs as the gates of a config, each in a workspace.
//!
//! `schedule` plans the tasks and takes them in turn. For one task, `trial` gets the `base`'s run and the
//! candidate's, has `judgement` compare them, and settles what is left by `reruns` and the `base_tests`.
//! `conclusion` adds the tasks up.

mod base;
mod base_tests;
mod conclusion;
mod judgement;
mod reruns;
mod schedule;
mod session;
mod trial;

pub use conclusion::conclude;
pub use schedule::{assess, nothing_to_run, records_beside};
pub use session::Options;

//! Gathers what a verdict rests on: the change, the checker's files, and the runs of each side.

pub mod cache;
pub mod changeset;
pub mod checker;
pub mod command_reruns;
pub mod config;
pub mod execution;
mod held_out;
pub mod progress;
pub mod project;
pub mod protected;
pub mod source;
pub mod state;
pub mod trust;
pub mod workspace;

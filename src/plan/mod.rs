//! The decisions of `gate` that need no run: what runs where, with which command, and what a log excuses.

mod dependents;
mod logs;
mod manifests;
mod narrowing;
mod starter;
mod tasks;
mod template;
mod windows;

pub use dependents::Marker;
pub use logs::{FailedCommand, Resemblance};
pub use manifests::{declared_names, is_build_output, is_manifest};
pub use narrowing::RunnerCall;
pub use starter::{implied_config, starter_config};
pub use tasks::{Step, Subprojects, Task, globs, plan, strays};
pub use template::expand;
pub use windows::for_cmd;

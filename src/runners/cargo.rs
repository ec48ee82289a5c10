//! `cargo test`.

use super::launch::launcher::{Addition, Launcher, Wanted};
use super::launch::package::{Package, Recipe};
use super::launch::shell::SimpleCommand;
use super::runner::{FailingExits, Runner};
use crate::cause::{Excerpt, Message, v2};
use crate::formats::report::Quirks;

pub(super) struct CargoTest;

impl Runner for CargoTest {
    fn launcher(&self) -> Option<&'static Launcher> {
        Some(&LAUNCHER)
    }

    fn failing_exits(&self) -> FailingExits {
        FailingExits::Only(&[101])
    }
}

impl Quirks for CargoTest {
    fn name(&self) -> &'static str {
        "cargo test"
    }

    /// Only with --no-fail-fast does cargo count the failing targets at the end.
    fn remedy_for_early_stop(&self, output: &str) -> Option<&'static str> {
        let has_count = output.contains(" target failed:") || output.contains(" targets failed:");
        if output.contains("test failed, to rerun pass `") && !has_count {
            Some("Run `cargo test` with --no-fail-fast.")
        } else {
            None
        }
    }

    /// The message is the test's whole output. What it printed before it panicked, or returned its error, is no part of the error.
    fn excerpts(&self, message: &Message) -> Option<Vec<Excerpt>> {
        if message.runner != self.name() {
            return None;
        }
        let start = match message.body.split_once(" panicked at ") {
            Some((before, _)) => before.rfind("thread '")?,
            None => message.body.rfind("\nError: ")?,
        };
        Some(vec![v2::excerpt(&message.body[start..])])
    }
}

static LAUNCHER: Launcher =
    Launcher { id: "cargo", markers: &["Cargo.toml"], recipes, is_started_by, select_tests, select_files: None };

fn is_started_by(command: &SimpleCommand) -> bool {
    command.starts("cargo") && command.has("test") && !command.has("nextest")
}

/// Whether it is a workspace, or a package that is a member of none.
pub(super) fn is_root(package: &Package<'_>) -> bool {
    let is_workspace = |folder: &Package<'_>| folder.toml("Cargo.toml").get("workspace").is_some();
    is_workspace(package) || !package.ancestors().any(|above| is_workspace(&above))
}

/// The recipe for nextest needs a Unix shell.
pub(super) fn uses_nextest(package: &Package<'_>) -> bool {
    cfg!(unix) && package.has(".config/nextest.toml") && package.project.has_program("cargo-nextest")
}

/// The names of the targets are on standard error.
fn recipes(package: &Package<'_>) -> Vec<Recipe> {
    if !is_root(package) || uses_nextest(package) {
        return Vec::new();
    }
    vec![Recipe::running(
        "cargo test --workspace --no-fail-fast --color never --target-dir {cache}/target > {report} 2>&1",
    )]
}

/// A doctest cannot be chosen exactly: rustdoc splits a filter at its spaces.
fn select_tests(wanted: &Wanted<'_>) -> Option<Addition> {
    let names = wanted.names();
    if names.iter().any(|name| name.is_empty() || name.contains([' ', '.'])) {
        return None;
    }
    let flags: &[&str] = if wanted.command.has("--") { &["--exact"] } else { &["--", "--exact"] };
    Some(Addition::at_end(flags.iter().copied().chain(names)))
}

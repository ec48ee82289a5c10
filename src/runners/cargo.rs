//! `cargo test`.

use super::launch::launcher::{Addition, Launcher, Wanted};
use super::launch::package::{Package, Recipe};
use super::launch::shell::SimpleCommand;
use super::runner::{FailingExits, Runner};
use crate::cause::{Excerpt, Message, v2};
use crate::formats::report::Quirks;
use crate::model::ReportKind;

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
        (output.contains("test failed, to rerun pass `") && !has_count)
            .then_some("Run `cargo test` with --no-fail-fast.")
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
    Launcher { id: "cargo", markers: &["Cargo.toml"], recipe, is_started_by, select_tests, select_files: None };

fn is_started_by(command: &SimpleCommand) -> bool {
    command.starts("cargo") && command.has("test") && !command.has("nextest")
}

/// A member of a workspace is tested with the whole of that.
pub(super) fn is_tested_alone(package: &Package<'_>) -> bool {
    let is_workspace = |folder: &Package<'_>| folder.toml("Cargo.toml").get("workspace").is_some();
    is_workspace(package) || !package.ancestors().any(|above| is_workspace(&above))
}

fn recipe(package: &Package<'_>) -> Option<Recipe> {
    if package.project.has_program("cargo-nextest") || !is_tested_alone(package) {
        return None;
    }
    // Cargo names the targets on standard error.
    let run = "(cargo test --target-dir {cache}/target --workspace --no-fail-fast) 2>&1";
    Some(Recipe { report: Some(ReportKind::Tests), ..Recipe::running(run) })
}

/// A doctest's name has lost its line, so no filter matches it. Nothing can be added after a redirection.
fn select_tests(wanted: &Wanted<'_>) -> Option<Addition> {
    let has_redirection = wanted.command.words.iter().any(|word| word.text.contains('>'));
    if has_redirection || wanted.names().iter().any(|name| name.is_empty() || name.contains([' ', '.'])) {
        return None;
    }
    let flags: &[&str] = if wanted.command.has("--") { &["--exact"] } else { &["--", "--exact"] };
    Some(Addition::at_end(flags.iter().copied().chain(wanted.names())))
}

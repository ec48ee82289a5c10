//! cargo-nextest.

use super::cargo;
use super::launch::launcher::{Addition, Launcher, Place, Wanted, any_of, pattern};
use super::launch::package::{Package, Recipe};
use super::launch::shell::SimpleCommand;
use super::runner::{FailingExits, Runner};
use crate::formats::report::{Quirks, Suite};

pub(super) struct Nextest;

impl Runner for Nextest {
    fn launcher(&self) -> Option<&'static Launcher> {
        Some(&LAUNCHER)
    }

    fn failing_exits(&self) -> FailingExits {
        FailingExits::Only(&[100])
    }
}

impl Quirks for Nextest {
    fn name(&self) -> &'static str {
        "cargo-nextest"
    }

    fn remedy_for_early_stop(&self, output: &str) -> Option<&'static str> {
        if output.contains(" not run due to test failure") { Some("Run nextest with --no-fail-fast.") } else { None }
    }

    fn wrote_suite(&self, suite: &Suite, is_root: bool) -> bool {
        is_root && suite.name == "nextest-run"
    }
}

static LAUNCHER: Launcher =
    Launcher { id: "nextest", markers: &["Cargo.toml"], recipes, is_started_by, select_tests, select_files: None };

/// nextest writes a report only where a config tells it to. The project's own config still applies.
const WITH_REPORT: &str = "printf '[profile.default.junit]\\npath = \"%s\"\\n' {report} > {report}.toml && \
    cargo nextest run --tool-config-file knownfail:{report}.toml --target-dir {cache}/target --workspace --no-fail-fast";

fn is_started_by(command: &SimpleCommand) -> bool {
    command.has("nextest") && command.has("run")
}

/// Only for a project that has chosen it. It runs no doctests, so those get a gate of their own.
fn recipes(package: &Package<'_>) -> Vec<Recipe> {
    if !cargo::is_root(package) || !cargo::uses_nextest(package) {
        return Vec::new();
    }
    let mut recipes = vec![Recipe::running(WITH_REPORT)];
    if package.files().any(|file| file.ends_with("src/lib.rs")) {
        recipes
            .push(Recipe::running("cargo test --doc --quiet --workspace --no-fail-fast --target-dir {cache}/target"));
    }
    recipes
}

fn select_tests(wanted: &Wanted<'_>) -> Option<Addition> {
    let filter = format!("--filter-expr=test(/^{}$/)", any_of(wanted.names().into_iter().map(pattern)));
    Some(Addition { words: vec![filter], place: Place::After("run") })
}

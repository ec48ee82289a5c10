//! Cargo, through cargo-nextest.

use super::launcher::{Addition, Launcher, Wanted, any_of, pattern};
use super::package::{Package, Recipe};
use super::shell::SimpleCommand;

pub const LAUNCHER: Launcher =
    Launcher { id: "cargo", markers: &["Cargo.toml"], recipe, is_started_by, select_tests, select_files: None };

/// nextest writes a report only where a config tells it to. The project's own config still applies.
const WITH_REPORT: &str = "printf '[profile.default.junit]\\npath = \"%s\"\\n' {report} > {report}.toml && \
    cargo nextest run --tool-config-file knownfail:{report}.toml --target-dir {cache}/target --workspace --no-fail-fast";

fn is_started_by(command: &SimpleCommand) -> bool {
    command.has("nextest") && command.has("run")
}

fn recipe(package: &Package<'_>) -> Option<Recipe> {
    let is_workspace = |folder: &Package<'_>| folder.toml("Cargo.toml").get("workspace").is_some();
    if !is_workspace(package) && package.ancestors().any(|above| is_workspace(&above)) {
        return None;
    }
    if package.project.has_program("cargo-nextest") {
        return Some(Recipe::running(WITH_REPORT));
    }
    let note = Some("Only the exit code and the output decide. With cargo-nextest installed, each test is judged.");
    Some(Recipe {
        note,
        ..Recipe::running("cargo test --quiet --target-dir {cache}/target --workspace --no-fail-fast")
    })
}

fn select_tests(wanted: &Wanted<'_>) -> Option<Addition> {
    let filter = format!("--filter-expr=test(/^{}$/)", any_of(wanted.names().into_iter().map(pattern)));
    Some(Addition { words: vec![filter], place: super::launcher::Place::After("run") })
}

//! Go, through gotestsum.

use super::launcher::{Addition, Launcher, Place, Wanted, any_of, function_of};
use super::package::{Package, Recipe};
use super::shell::SimpleCommand;

pub const LAUNCHER: Launcher =
    Launcher { id: "go", markers: &["go.mod"], recipe, is_started_by, select_tests, select_files: None };

fn is_started_by(command: &SimpleCommand) -> bool {
    command.starts("gotestsum") || (command.starts("go") && command.has("test"))
}

fn recipe(package: &Package<'_>) -> Option<Recipe> {
    if !package.files().any(|file| file.ends_with("_test.go")) {
        return None;
    }
    if package.project.has_program("gotestsum") {
        return Some(Recipe::running("gotestsum --junitfile {report} -- ./..."));
    }
    let note = Some("Only the exit code and the output decide. With gotestsum installed, each test is judged.");
    Some(Recipe { note, ..Recipe::running("go test ./...") })
}

/// A subtest may depend on its siblings, so its whole function runs. Go would otherwise replay a cached pass.
fn select_tests(wanted: &Wanted<'_>) -> Option<Addition> {
    let functions = any_of(wanted.names().into_iter().map(|name| function_of(name).to_owned()));
    let mut words = Vec::new();
    if wanted.command.starts("gotestsum") && !wanted.command.has("--") {
        words.push("--".to_owned());
    }
    if wanted.command.has("./...") || !words.is_empty() {
        words.extend(wanted.suites().into_iter().map(String::from));
    }
    words.extend(["-count=1".into(), format!("-run=^{functions}$")]);
    Some(Addition { words, place: Place::InPlaceOf("./...") })
}

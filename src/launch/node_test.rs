//! Node.js's own runner, node:test.

use super::javascript::Dropped::{Flag, Valued};
use super::javascript::{self, Dropped, NodePackage};
use super::launcher::{Addition, Launcher, Place, Wanted, any_of, pattern};
use super::package::{Package, Recipe};
use super::shell::SimpleCommand;

pub const LAUNCHER: Launcher =
    Launcher { id: "node", markers: javascript::MARKERS, recipe, is_started_by, select_tests, select_files: None };

const DROPPED_FLAGS: [Dropped; 4] = [
    Flag("--watch"),
    Flag("--experimental-test-coverage"),
    Valued("--test-reporter"),
    Valued("--test-reporter-destination"),
];

fn is_started_by(command: &SimpleCommand) -> bool {
    (command.starts("node") || command.starts("tsx")) && command.has("--test")
}

fn recipe(package: &Package<'_>) -> Option<Recipe> {
    let node = NodePackage::new(package);
    if !node.tests_with(is_started_by) {
        return None;
    }
    let reporter = "--test-reporter=junit --test-reporter-destination={report}";
    let mut recipe = node.runner_recipe("--test", reporter, &DROPPED_FLAGS);
    // With several calls in the script, only the flag was taken from it.
    if recipe.run.starts_with(&node.exec("--test")) {
        recipe.run = format!("node --test {reporter}");
    }
    Some(recipe)
}

/// The filter sees each title alone, and a subtest runs only if its parent matches too. Flags must precede files.
fn select_tests(wanted: &Wanted<'_>) -> Option<Addition> {
    let titles = wanted.tests.iter().flat_map(|(suite, name)| name.split(" > ").chain([*suite, *name]));
    // Node.js 20 escapes a quote twice in its report.
    let titles = any_of(titles.map(|title| pattern(title).replace("&quot;", "(\"|&quot;)")));
    Some(Addition { words: vec![format!(r"--test-name-pattern=^\s*{titles}\s*$")], place: Place::After("--test") })
}

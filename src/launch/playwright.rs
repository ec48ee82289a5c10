//! Playwright Test.

use super::javascript::Dropped::{Flag, Valued};
use super::javascript::{self, Dropped, NodePackage};
use super::launcher::{Addition, Launcher, Wanted, any_of, pattern};
use super::package::{Package, Recipe};
use super::shell::SimpleCommand;

pub const LAUNCHER: Launcher = Launcher {
    id: "playwright",
    markers: javascript::MARKERS,
    recipe,
    is_started_by,
    select_tests,
    select_files: Some(select_files),
};

const DROPPED_FLAGS: [Dropped; 5] =
    [Flag("test"), Flag("--ui"), Flag("-x"), Valued("--max-failures"), Valued("--reporter")];

fn is_started_by(command: &SimpleCommand) -> bool {
    command.starts("playwright") && command.has("test")
}

fn recipe(package: &Package<'_>) -> Option<Recipe> {
    let node = NodePackage::new(package);
    if !node.tests_with(is_started_by) {
        return None;
    }
    let recipe = node.runner_recipe("playwright", "test --reporter=junit", &DROPPED_FLAGS);
    Some(Recipe { run: format!("PLAYWRIGHT_JUNIT_OUTPUT_NAME={{report}} {}", recipe.run), ..recipe })
}

/// The filter sees the project, the file, the titles and the tags as one text.
fn select_tests(wanted: &Wanted<'_>) -> Option<Addition> {
    let titles = wanted.names().into_iter().map(|name| pattern(name.rsplit(" › ").next().unwrap_or(name)));
    let mut addition = select_files(&wanted.files());
    addition.words.push(format!("--grep={}", any_of(titles)));
    Some(addition)
}

fn select_files(files: &[&str]) -> Addition {
    Addition::at_end(files.iter().map(|file| pattern(file) + "$"))
}

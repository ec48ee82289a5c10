//! Vitest.

use super::javascript::Dropped::{Flag, Valued};
use super::javascript::{self, Dropped, NodePackage};
use super::launcher::{Addition, Launcher, Wanted, any_of, pattern};
use super::package::{Package, Recipe};
use super::shell::SimpleCommand;

pub const LAUNCHER: Launcher = Launcher {
    id: "vitest",
    markers: javascript::MARKERS,
    recipe,
    is_started_by,
    select_tests,
    select_files: Some(select_files),
};

const DROPPED_FLAGS: [Dropped; 10] = [
    Flag("run"),
    Flag("dev"),
    Flag("watch"),
    Flag("--run"),
    Flag("--watch"),
    Flag("--ui"),
    Flag("--coverage"),
    Valued("--bail"),
    Valued("--reporter"),
    Valued("--outputFile"),
];

fn is_started_by(command: &SimpleCommand) -> bool {
    command.starts("vitest")
}

fn recipe(package: &Package<'_>) -> Option<Recipe> {
    let node = NodePackage::new(package);
    if !node.uses("vitest", is_started_by) {
        return None;
    }
    Some(node.runner_recipe("vitest", "run --reporter=junit --outputFile={report}", &DROPPED_FLAGS))
}

/// Its JUnit report joins titles with ` > `, and its filter with a space or with that, by version.
fn select_tests(wanted: &Wanted<'_>) -> Option<Addition> {
    let names = wanted.names().into_iter().map(|name| pattern(name).replace(" > ", " ").replace(' ', "( > | )"));
    let mut addition = select_files(&wanted.files());
    addition.words.push(format!(r"--testNamePattern={}\s*$", any_of(names)));
    Some(addition)
}

fn select_files(files: &[&str]) -> Addition {
    Addition::at_end(files.iter().copied())
}

//! Jest.

use super::javascript::Dropped::{Flag, Valued};
use super::javascript::{self, Dropped, NodePackage};
use super::launcher::{Addition, Launcher, Wanted, any_of, pattern};
use super::package::{Package, Recipe};
use super::shell::SimpleCommand;

pub const LAUNCHER: Launcher = Launcher {
    id: "jest",
    markers: javascript::MARKERS,
    recipe,
    is_started_by,
    select_tests,
    select_files: Some(select_files),
};

const DROPPED_FLAGS: [Dropped; 9] = [
    Flag("--watch"),
    Flag("--watchAll"),
    Flag("--bail"),
    Flag("--ci"),
    Flag("--json"),
    Flag("--coverage"),
    Flag("--onlyChanged"),
    Flag("--updateSnapshot"),
    Valued("--outputFile"),
];

fn is_started_by(command: &SimpleCommand) -> bool {
    command.starts("jest")
}

fn recipe(package: &Package<'_>) -> Option<Recipe> {
    let node = NodePackage::new(package);
    if !node.uses("jest", is_started_by) {
        return None;
    }
    Some(node.runner_recipe("jest", "--ci --json --outputFile={report}", &DROPPED_FLAGS))
}

fn select_tests(wanted: &Wanted<'_>) -> Option<Addition> {
    // jest-junit trims a name that Jest matches with its spaces.
    let names = format!(r"--testNamePattern=^\s*{}\s*$", any_of(wanted.names().into_iter().map(pattern)));
    let mut addition = select_files(&wanted.files());
    addition.words.insert(0, names);
    Some(addition)
}

/// Jest takes each path as a regular expression. A part of the tests cannot meet a coverage threshold.
fn select_files(files: &[&str]) -> Addition {
    let paths = files.iter().map(|file| pattern(file).replace(r"\/", "/") + "$");
    Addition::at_end(["--coverage=false".to_owned()].into_iter().chain(paths))
}

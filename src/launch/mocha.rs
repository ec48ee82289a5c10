//! Mocha.

use super::javascript::Dropped::{Flag, Valued};
use super::javascript::{self, Dropped, NodePackage};
use super::launcher::{Addition, Launcher, Wanted, any_of, pattern};
use super::package::{Package, Recipe};
use super::shell::SimpleCommand;

pub const LAUNCHER: Launcher =
    Launcher { id: "mocha", markers: javascript::MARKERS, recipe, is_started_by, select_tests, select_files: None };

const DROPPED_FLAGS: [Dropped; 6] =
    [Flag("--watch"), Flag("--bail"), Flag("-b"), Valued("--reporter"), Valued("-R"), Valued("--reporter-options")];

fn is_started_by(command: &SimpleCommand) -> bool {
    command.starts("mocha")
}

fn recipe(package: &Package<'_>) -> Option<Recipe> {
    let node = NodePackage::new(package);
    if !node.uses("mocha", is_started_by) {
        return None;
    }
    let reporter = if node.depends_on("mocha-junit-reporter") {
        "--reporter mocha-junit-reporter --reporter-options mochaFile={report}"
    } else {
        "--reporter xunit --reporter-options output={report}"
    };
    Some(node.runner_recipe("mocha", reporter, &DROPPED_FLAGS))
}

/// By reporter, a name is the full title or only its end.
fn select_tests(wanted: &Wanted<'_>) -> Option<Addition> {
    let titles = wanted.names().into_iter().map(|name| pattern(name.rsplit(" > ").next().unwrap_or(name)));
    Some(Addition::at_end([format!(r"--grep={}\s*$", any_of(titles))]))
}

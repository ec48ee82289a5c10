//! A `test` script that starts no runner we know. It is the last choice for a JavaScript package.

use super::launch::javascript::{self, NodePackage};
use super::launch::launcher::Launcher;
use super::launch::package::{Package, Recipe};

pub static LAUNCHER: Launcher = Launcher {
    id: "npm",
    markers: javascript::MARKERS,
    recipe,
    is_started_by: |_| false,
    select_tests: |_| None,
    select_files: None,
};

fn recipe(package: &Package<'_>) -> Option<Recipe> {
    let node = NodePackage::new(package);
    if !node.has_test_script() {
        return None;
    }
    let note = Some("Only the exit code and the output decide. Write a report to {report} to judge each test.");
    Some(Recipe { note, ..node.recipe(node.run_script("test")) })
}

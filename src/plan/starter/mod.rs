//! A starting config, from the manifests in a project: what `init` writes, and what `gate` uses with none.

use std::collections::BTreeSet;
use std::fmt::Write;

use crate::model::ReportKind;
use crate::runners::{LAST_RESORT, LINTERS, Package, Project, Recipe, is_marker, launchers};
use crate::text::{folder_of, last_segment, path_in};

/// A manifest under one of these is a sample or a dependency, and no part of the project.
const PASSED_OVER: &str = "node_modules vendor third_party target build dist test tests __tests__ testdata fixtures \
    __fixtures__ example examples samples templates docs doc benchmarks fuzz venv site-packages";

/// What the tests' gates tolerate.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tolerance {
    Ledger,
    /// The ledger, and whatever fails on the base.
    Base,
}

/// One gate, with the marker of each package that it runs in.
struct Draft {
    id: &'static str,
    is_linter: bool,
    recipe: Recipe,
    markers: BTreeSet<String>,
}

/// The text of the config; `None` if the project has no tests that a known runner would run.
pub fn starter_config(project: &dyn Project, tolerance: Tolerance) -> Option<String> {
    let mut gates: Vec<Draft> = Vec::new();
    for folder in folders_with_manifests(project) {
        for found in gates_of(Package { project, folder }) {
            tracing::debug!("config: {} for {}", found.id, found.markers.first().map_or("", String::as_str));
            match gates.iter_mut().find(|gate| gate.id == found.id && gate.recipe == found.recipe) {
                Some(gate) => gate.markers.extend(found.markers),
                None => gates.push(found),
            }
        }
    }
    gates.sort_by_key(|gate| (gate.is_linter, gate.id));
    if gates.iter().all(|gate| gate.is_linter) { None } else { Some(written(&gates, project, tolerance)) }
}

fn folders_with_manifests(project: &dyn Project) -> BTreeSet<&str> {
    let markers: BTreeSet<&str> = launchers().flat_map(|launcher| launcher.markers).copied().collect();
    let is_manifest = |path: &&String| markers.iter().any(|marker| is_marker(last_segment(path), marker));
    let is_passed_over = |name: &str| name.starts_with('.') || PASSED_OVER.split_whitespace().any(|one| one == name);
    let folders = project.paths().iter().filter(is_manifest).map(|path| folder_of(path));
    folders.filter(|folder| !folder.split('/').any(is_passed_over)).collect()
}

fn gates_of(package: Package<'_>) -> Vec<Draft> {
    let marker_among = |markers| package.first_of(markers).map(|name| path_in(package.folder, name));
    let mut gates: Vec<Draft> = Vec::new();
    for launcher in launchers().chain([LAST_RESORT]) {
        let Some(marker) = marker_among(launcher.markers) else { continue };
        let is_taken = launcher.id == LAST_RESORT.id && gates.iter().any(|gate| gate.markers.contains(&marker));
        if !is_taken && let Some(recipe) = (launcher.recipe)(&package) {
            gates.push(Draft { id: launcher.id, is_linter: false, recipe, markers: [marker].into() });
        }
    }
    let any_marker = || launchers().find_map(|launcher| marker_among(launcher.markers));
    let markers: BTreeSet<String> =
        gates.first().map_or_else(|| any_marker().into_iter().collect(), |gate| gate.markers.clone());
    // As a subproject without tests, a change to it would no longer run the tests of all the others.
    if gates.is_empty() && !package.folder.is_empty() {
        return gates;
    }
    for linter in &LINTERS {
        if let Some(recipe) = linter.recipe(&package) {
            gates.push(Draft { id: linter.id, is_linter: true, recipe, markers: markers.clone() });
        }
    }
    gates
}

fn written(gates: &[Draft], project: &dyn Project, tolerance: Tolerance) -> String {
    let globs = |gate: &Draft| gate.markers.iter().map(|marker| widened(marker, &gate.markers, project)).collect();
    let is_monorepo = gates.iter().flat_map(|gate| &gate.markers).any(|marker| marker.contains('/'));
    let test_gates = gates.iter().filter(|gate| !gate.is_linter).count();

    let mut text = String::from("# Read by `knownfail gate` and `check-paths`. Every key is in docs/config.md.\n\n");
    if is_monorepo {
        text += "# Gates run in each of these subprojects that a change touches.\n";
        _ = writeln!(text, "each = {}\n", list(gates.iter().flat_map::<BTreeSet<String>, _>(globs).collect()));
    }
    text += "# A change to these alone runs no gate.\nungated = [\"/docs/**/*.md\", \"/*.md\", \"/ledgers/\"]\n";
    for (place, gate) in gates.iter().enumerate() {
        let is_the_only_test = test_gates == 1 && !gate.is_linter;
        let id = match gates[..place].iter().filter(|earlier| earlier.id == gate.id).count() {
            _ if is_the_only_test => "test".to_owned(),
            0 => gate.id.to_owned(),
            earlier => format!("{}-{}", gate.id, earlier + 1),
        };
        _ = write!(text, "\n[gate.{id}]\n{}", keys_of(&gate.recipe));
        if is_monorepo && gates.len() > 1 {
            _ = writeln!(text, "each = {}", list(globs(gate)));
        }
        let has_test_report = !gate.is_linter
            && (gate.recipe.report.is_some()
                || gate.recipe.report_files.is_some()
                || gate.recipe.run.contains("{report}"));
        if has_test_report {
            let suffix = if is_the_only_test { String::new() } else { format!("-{id}") };
            _ = writeln!(text, "ledger = \"ledgers/{{dir}}{suffix}.jsonl\"");
        }
        if gate.is_linter || tolerance == Tolerance::Base {
            text += "known = \"base\"\n";
        }
    }
    text
}

fn keys_of(recipe: &Recipe) -> String {
    let report = recipe.report.map(|kind| match kind {
        ReportKind::Tests => "tests",
        ReportKind::Lines => "lines",
        ReportKind::Sarif => "sarif",
    });
    let mut text = recipe.note.map(|note| format!("# {note}\n")).unwrap_or_default();
    for (key, value) in [
        ("install", recipe.install.as_deref()),
        ("setup", recipe.setup.as_deref()),
        ("run", Some(&recipe.run)),
        ("report", report),
        ("report_files", recipe.report_files),
    ] {
        if let Some(value) = value {
            _ = writeln!(text, "{key} = {}", toml::Value::from(value));
        }
    }
    text
}

fn list(globs: BTreeSet<String>) -> toml::Value {
    globs.into_iter().collect::<Vec<_>>().into()
}

/// A glob also finds the subprojects that come later. It is used where it finds no stranger today.
fn widened(marker: &str, alike: &BTreeSet<String>, project: &dyn Project) -> String {
    let Some((folder, name)) = marker.rsplit_once('/') else { return globset::escape(marker) };
    let parent = folder_of(folder);
    let is_sibling =
        |path: &&String| path.contains('/') && last_segment(path) == name && folder_of(folder_of(path)) == parent;
    if project.paths().iter().filter(is_sibling).all(|sibling| alike.contains(sibling)) {
        path_in(&globset::escape(parent), &format!("*/{name}"))
    } else {
        globset::escape(marker)
    }
}

#[cfg(test)]
mod tests;

//! Which gates run in which subprojects. Whatever is not shown to be unaffected runs.

use std::collections::BTreeMap;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use super::dependents::{Marker, with_dependents};
use crate::formats::config::{Config, Gate, OneOrMore};
use crate::model::Change;
use crate::protect::Patterns;
use crate::text::last_segment;
use crate::{Problem, Result};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Step {
    Run,
    Skip(&'static str),
    /// The candidate removed the subproject, and its tests with it.
    Removed,
}

const UNTOUCHED: Step = Step::Skip("the change does not touch this subproject");

/// One gate in one subproject.
#[derive(Clone, Debug)]
pub(super) struct Task<'a> {
    pub id: &'a str,
    pub gate: &'a Gate,
    /// The subproject's folder; empty for the repository's root.
    pub folder: String,
    /// The folders of the other subprojects that do not hold this one.
    pub others: Vec<String>,
    pub is_on_base: bool,
    pub step: Step,
}

impl Task<'_> {
    /// The subproject as `{dir}` spells it.
    pub fn dir(&self) -> &str {
        if self.folder.is_empty() { "default" } else { &self.folder }
    }

    pub fn label(&self) -> String {
        if self.folder.is_empty() { self.id.into() } else { format!("{} in {}", self.id, self.folder) }
    }
}

pub(super) fn markers(each: Option<&OneOrMore>) -> Result<GlobSet> {
    let invalid =
        |error: globset::Error| Problem::new(format!("`each`: {error}"), "Write a glob such as \"*/package.json\".");
    let mut globs = GlobSetBuilder::new();
    for glob in each.map_or(&[][..], OneOrMore::as_slice) {
        globs.add(GlobBuilder::new(glob.trim_start_matches("./")).literal_separator(true).build().map_err(invalid)?);
    }
    globs.build().map_err(invalid)
}

pub(super) fn is_inside(path: &str, folder: &str) -> bool {
    folder.is_empty() || path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// `on_base` and `on_candidate` are the files that `each` matches in the two commits.
pub(super) fn plan<'a>(
    config: &'a Config,
    on_base: &[Marker],
    on_candidate: &[Marker],
    changes: &[Change],
) -> Result<Vec<Task<'a>>> {
    if config.gates.is_empty() {
        return Err(Problem::new("the config has no gate", "Add a [gate.test] table with a `run` command."));
    }
    let all_markers = || on_base.iter().chain(on_candidate);
    let mut projects: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    all_markers().for_each(|marker| projects.entry(marker.folder().into()).or_default().push(&marker.path));
    let unmatched = |owner: &str, each: &OneOrMore| {
        let cause = format!("{owner}`each` = {:?} matches no file, so no gate would run", each.as_slice());
        Problem::new(
            cause,
            "Write the marker's path from the repository's root, such as \"*/package.json\" or \"packages/*/package.json\".",
        )
    };
    match &config.each {
        None => _ = projects.insert(String::new(), Vec::new()),
        Some(each) if on_candidate.is_empty() => return Err(unmatched("", each)),
        // One mistyped glob of several would leave its subprojects without a gate.
        Some(each) => {
            for one in each.as_slice().iter().cloned().map(OneOrMore::One) {
                let glob = markers(Some(&one))?;
                all_markers().find(|marker| glob.is_match(&marker.path)).ok_or_else(|| unmatched("", &one))?;
            }
        }
    }
    let ungated = Patterns::new(&config.ungated)?;
    let gated: Vec<&str> =
        changes.iter().map(|change| change.path.as_str()).filter(|path| !ungated.matches(path)).collect();
    let is_shared = |path: &&str| !projects.keys().any(|folder| !folder.is_empty() && is_inside(path, folder));
    let shared = Patterns::new(&config.shared)?;
    let touches_shared = gated.iter().any(|path| is_shared(path) || shared.matches(path));
    let touched = projects
        .keys()
        .map(String::as_str)
        .filter(|folder| !folder.is_empty() && gated.iter().any(|path| is_inside(path, folder)));
    let affected = with_dependents(touched.collect(), on_candidate);
    let mut tasks: Vec<Task<'_>> = Vec::new();
    let narrowings: Vec<GlobSet> =
        config.gates.iter().map(|(_, gate)| markers(gate.each.as_ref())).collect::<Result<_>>()?;
    for (folder, own_markers) in &projects {
        let is_in = |side: &[Marker]| config.each.is_none() || side.iter().any(|marker| marker.folder() == folder);
        let step = match (is_in(on_base), is_in(on_candidate)) {
            (_, false) if own_markers.iter().all(|marker| ungated.matches(marker)) => {
                Step::Skip("every changed file is ungated")
            }
            (_, false) => Step::Removed,
            _ if touches_shared || affected.contains(folder.as_str()) || (folder.is_empty() && !gated.is_empty()) => {
                Step::Run
            }
            _ if changes.is_empty() => Step::Skip("the candidate changes nothing"),
            _ if gated.is_empty() => Step::Skip("every changed file is ungated"),
            _ => UNTOUCHED,
        };
        let others: Vec<String> =
            projects.keys().filter(|other| !is_inside(folder, other) && !is_inside(other, folder)).cloned().collect();
        let before = tasks.len();
        for ((id, gate), narrowing) in config.gates.iter().zip(&narrowings) {
            if gate.each.is_none() || own_markers.iter().any(|marker| narrowing.is_match(marker)) {
                // An evaluation that is aimed at a subproject is not met by a change that stays away from it.
                let is_due_anyway = gate.held_out.is_some() && gate.each.is_some() && step == UNTOUCHED;
                let step = if is_due_anyway { Step::Run } else { step.clone() };
                tasks.push(Task {
                    id,
                    gate,
                    folder: folder.clone(),
                    others: others.clone(),
                    is_on_base: is_in(on_base),
                    step,
                });
            }
        }
        if tasks.len() == before && step == Step::Run && !own_markers.iter().all(|marker| ungated.matches(marker)) {
            return Err(Problem::new(
                format!("no gate applies to the subproject {folder}"),
                "Widen a gate's `each`, or list the subproject under `ungated`.",
            ));
        }
    }
    match config.gates.iter().find(|(id, _)| !tasks.iter().any(|task| task.id == id)) {
        Some((id, Gate { each: Some(each), .. })) => Err(unmatched(&format!("[gate.{id}]: "), each)),
        _ => Ok(tasks),
    }
}

/// Warns of each new file that is named like a marker, and that lies in no subproject.
pub(super) fn strays(tasks: &[Task<'_>], config: &Config, changes: &[Change]) -> Vec<String> {
    let names: Vec<&str> = config.each.iter().flat_map(OneOrMore::as_slice).map(|glob| last_segment(glob)).collect();
    let added = changes.iter().filter(|change| change.old.is_none()).map(|change| change.path.as_str());
    let strays = added
        .filter(|path| names.contains(&last_segment(path)) && !tasks.iter().any(|task| is_inside(path, &task.folder)));
    strays
        .map(|path| format!("{path} looks like a new subproject, but `each` does not match it, so no gate runs there."))
        .collect()
}

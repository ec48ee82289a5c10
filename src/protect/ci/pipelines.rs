//! Compares each changed workflow with the base's. A frozen job may not change, and no other may pose as one.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::dialect::Dialect;
use super::scripts::Scripts;
use super::workflow::{Job, JobKind, Workflow};
use super::{frozen, widening, yaml};
use crate::Result;
use crate::model::Change;
use crate::protect::objection::{Gravity, Objection};
use crate::protect::trees::Side;
use crate::protect::wildcard;

/// The base's workflows, by path.
#[derive(Default)]
pub struct Pipelines(BTreeMap<String, Guarded>);

#[derive(Default)]
struct Guarded {
    workflow: Workflow,
    frozen: BTreeSet<String>,
}

impl Guarded {
    fn new(workflow: Workflow, scripts: &Scripts<'_>) -> Result<Self> {
        Ok(Self { frozen: frozen::jobs(&workflow, scripts)?, workflow })
    }

    fn frozen_jobs(&self) -> impl Iterator<Item = &Job> {
        self.workflow.jobs.iter().filter(|job| self.frozen.contains(&job.id))
    }
}

/// A changed file that was read on both sides. An absent side has no jobs.
struct Revision<'a> {
    change: &'a Change,
    old: Guarded,
    new: Workflow,
}

impl Pipelines {
    pub fn of_base(scripts: &Scripts<'_>) -> Result<Self> {
        let trees = scripts.trees;
        let mut workflows = BTreeMap::new();
        for file in Dialect::files(trees)? {
            let text = trees.text_at(Side::Base, &file)?.unwrap_or_default();
            if let Some(Ok(workflow)) = Dialect::of(&file).map(|dialect| dialect.read(&text)) {
                workflows.insert(file, Guarded::new(workflow, scripts)?);
            }
        }
        Ok(Self(workflows))
    }

    pub fn frozen_jobs(&self) -> impl Iterator<Item = &Job> {
        self.0.values().flat_map(Guarded::frozen_jobs)
    }

    pub fn objections(&self, changes: &[&Change], scripts: &Scripts<'_>) -> Result<Vec<Objection>> {
        let trees = scripts.trees;
        let mut objections = Vec::new();
        let mut revisions = Vec::new();
        for change in changes {
            match parse(change, trees.texts(change)?) {
                Ok((old, new)) => revisions.push(Revision { change, old: Guarded::new(old, scripts)?, new }),
                Err(error) => {
                    let why = format!("a workflow that does not parse ({error})");
                    objections.push(Objection::to_file(Gravity::Harness, change, trees, &why));
                }
            }
        }
        for revision in without_renames(revisions) {
            let mut found = weakenings(&revision.change.path, &revision.old, &revision.new);
            found.extend(self.posers(&revision));
            found.extend(self.broken_chain(&revision));
            if found.is_empty() {
                found.push(Objection::to_file(
                    Gravity::Listed,
                    revision.change,
                    trees,
                    "the jobs that test run as they did",
                ));
            }
            objections.extend(found);
        }
        Ok(objections)
    }

    /// With `workflow_run`, the tests start when the workflow of some name ends.
    fn broken_chain(&self, Revision { change, old, new }: &Revision<'_>) -> Option<Objection> {
        let name = old.workflow.name.as_str();
        let waits = |other: &Guarded| {
            let awaited = other.workflow.triggers.get("workflow_run").map(yaml::texts).unwrap_or_default();
            !other.frozen.is_empty() && awaited.contains(&name)
        };
        let starts_as_it_did = name == new.name && widening::triggers_cover(&old.workflow.triggers, &new.triggers);
        if starts_as_it_did || !self.0.values().any(waits) {
            return None;
        }
        let objection =
            Objection::new(Gravity::Harness, &change.path, "on", "changed: the tests wait for this workflow");
        let start = |workflow: &Workflow| json!({ "name": workflow.name, "on": workflow.triggers });
        Some(show(objection, &start(&old.workflow), &start(new)))
    }

    /// A forge asks for a check by name, and takes any job that has it.
    fn posers(&self, revision: &Revision<'_>) -> Vec<Objection> {
        let Revision { change, old, new } = revision;
        let is_of_action = Dialect::of(&change.path) == Some(Dialect::GithubAction);
        let old_jobs: BTreeSet<(&str, &str)> = old.workflow.jobs.iter().map(|job| (&*job.id, &*job.name)).collect();
        let frozen: BTreeSet<&str> =
            old.frozen_jobs().filter_map(|was| successor(was, new)).map(|now| &*now.id).collect();
        let poses = |job: &&Job| {
            let is_known = old_jobs.contains(&(&*job.id, &*job.name)) || frozen.contains(&*job.id);
            !is_of_action && !is_known && self.frozen_jobs().any(|real| poses_as(job, real))
        };
        let object = |job: &Job| {
            let objection = Objection::new(
                Gravity::Harness,
                &change.path,
                &job.id,
                "it takes the id or name of a job that runs tests",
            );
            show(objection, &Value::Null, &json!({ "name": job.name, "job": view(job) }))
        };
        new.jobs.iter().filter(poses).map(object).collect()
    }
}

/// Both sides of a changed workflow, or why they cannot be had.
fn parse(change: &Change, texts: Option<(String, String)>) -> std::result::Result<(Workflow, Workflow), String> {
    let (dialect, (old, new)) = Dialect::of(&change.path).zip(texts).ok_or("it is too large")?;
    let side = |is_there: bool, text: &str| if is_there { dialect.read(text) } else { Ok(Workflow::default()) };
    Ok((side(change.old.is_some(), &old)?, side(change.new.is_some(), &new)?))
}

/// Joins a deleted GitHub workflow with an added one that keeps its frozen jobs.
fn without_renames(revisions: Vec<Revision<'_>>) -> Vec<Revision<'_>> {
    let (deleted, mut rest): (Vec<_>, Vec<_>) =
        revisions.into_iter().partition(|revision| revision.change.new.is_none());
    let is_workflow = |revision: &Revision<'_>| Dialect::of(&revision.change.path) == Some(Dialect::GithubWorkflow);
    for gone in deleted {
        let continues = |other: &&mut Revision<'_>| {
            let is_unclaimed = other.change.old.is_none() && other.old.frozen.is_empty();
            is_unclaimed && is_workflow(&gone) && is_workflow(other) && weakenings("", &gone.old, &other.new).is_empty()
        };
        match rest.iter_mut().find(continues) {
            Some(renamed) if !gone.old.frozen.is_empty() => {
                tracing::debug!("the workflow {} is now {}", gone.change.path, renamed.change.path);
                renamed.old = gone.old;
            }
            _ => rest.push(gone),
        }
    }
    rest
}

fn weakenings(file: &str, old: &Guarded, new: &Workflow) -> Vec<Objection> {
    let object = |key: &str, what: &str| Objection::new(Gravity::Harness, file, key, what);
    let mut objections = Vec::new();
    for was in old.frozen_jobs() {
        match successor(was, new) {
            Some(now) if is_kept(was, now) => {}
            Some(now) => {
                objections.push(show(object(&was.id, "changed: the tests depend on this job"), &view(was), &view(now)))
            }
            None => objections.push(show(
                object(&was.id, "deleted: the tests depend on this job"),
                &view(was),
                &Value::Null,
            )),
        }
    }
    // A GitLab file's settings reach the jobs of the files that it includes, or that include it.
    let is_shared = Dialect::of(file) == Some(Dialect::Gitlab);
    if !is_shared && (old.frozen.is_empty() || new.jobs.is_empty()) {
        return objections;
    }
    let old = &old.workflow;
    if !widening::triggers_cover(&old.triggers, &new.triggers) {
        objections.push(show(
            object("on", "changed: the tests may run less often"),
            &json!(old.triggers),
            &json!(new.triggers),
        ));
    }
    if old.settings != new.settings {
        objections.push(show(
            object("", "changed: a setting of the jobs that test"),
            &json!(old.settings),
            &json!(new.settings),
        ));
    }
    objections
}

/// The job of the same id, or else one that does the same under another.
fn successor<'a>(was: &Job, new: &'a Workflow) -> Option<&'a Job> {
    let renamed =
        || new.jobs.iter().find(|now| was.kind != JobKind::Template && now.kind == was.kind && is_kept(was, now));
    new.jobs.iter().find(|now| now.id == was.id).or_else(renamed)
}

fn is_kept(was: &Job, now: &Job) -> bool {
    was.body == now.body && widening::matrix_covers(&was.matrix, &now.matrix)
}

fn poses_as(job: &Job, real: &Job) -> bool {
    // A matrix adds its values to a name, in brackets.
    fn bare(name: &str) -> &str {
        name.split('(').next().unwrap_or(name).trim()
    }
    let takes = |name: &str| {
        [&real.id, &real.name].iter().any(|taken| {
            bare(name).eq_ignore_ascii_case(bare(taken)) || may_become(name, taken) || may_become(taken, name)
        })
    };
    job.id == real.id || (real.kind != JobKind::Template && takes(&job.name))
}

/// Whether a name with `${{ }}` in it could come out as `other`.
fn may_become(name: &str, other: &str) -> bool {
    if !name.contains('$') {
        return false;
    }
    let pieces = name.split("${{").map(|piece| piece.split_once("}}").map_or(piece, |(_, after)| after));
    let pattern = pieces.collect::<Vec<_>>().join("*");
    let is_telling = pattern.contains(char::is_alphanumeric) || name.contains(other);
    name.contains("${{") && is_telling && wildcard::matches(&pattern, other)
}

fn view(job: &Job) -> Value {
    let mut body = job.body.clone();
    if !job.matrix.is_null() {
        body.insert("matrix".into(), job.matrix.clone());
    }
    body.into()
}

fn show(objection: Objection, old: &Value, new: &Value) -> Objection {
    let lines = |value: &Value| if value.is_null() { String::new() } else { yaml::lines(value, "") };
    objection.showing(&lines(old), &lines(new)).bound_to([old.to_string().as_str(), &new.to_string()])
}

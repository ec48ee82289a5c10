//! Reads a GitLab pipeline, and leaves out what cannot change a verdict.

use serde_json::{Map, Value};

use super::commands::Command;
use super::workflow::{Job, JobKind, Workflow};
use super::yaml;

#[rustfmt::skip]
const SETTINGS: [&str; 11] = [
    "default", "include", "variables", "workflow", "image", "services", "cache", "before_script", "after_script",
    "spec", "stages",
];
const DEFAULT_STAGES: [&str; 3] = ["build", "test", "deploy"];
const FREE_IN_JOB: [&str; 3] = ["timeout", "interruptible", "resource_group"];
const SCRIPTS: [&str; 3] = ["before_script", "script", "after_script"];

pub fn pipeline(table: Map<String, Value>) -> Workflow {
    let mut workflow = Workflow::default();
    for (key, value) in &table {
        if SETTINGS.contains(&key.as_str()) {
            workflow.settings.insert(key.clone(), value.clone());
        } else {
            workflow.jobs.push(job(key, value, &table));
        }
    }
    // A stage that a job names must be listed, so the list itself decides only whose artifacts a job takes.
    workflow.settings.remove("stages");
    workflow
}

fn job(id: &str, value: &Value, pipeline: &Map<String, Value>) -> Job {
    let mut body = value.as_object().cloned().unwrap_or_else(|| Map::from_iter([("script".to_owned(), value.clone())]));
    body.retain(|key, _| !FREE_IN_JOB.contains(&key.as_str()));
    let matrix = match body.get_mut("parallel").and_then(|parallel| parallel.get_mut("matrix")) {
        Some(rows) => serde_json::json!({ "rows": rows.take() }),
        None => Value::Null,
    };
    let suppliers = suppliers(value, pipeline);
    if !suppliers.is_empty() {
        body.insert("takes the artifacts of".into(), suppliers.clone().into());
    }
    // What it extends or refers to counts as needed: any of its words may be the id of such a job.
    let needs = yaml::texts(value).into_iter().filter(|word| pipeline.contains_key(*word) && value["stage"] != *word);
    let inherited = yaml::texts(&value["extends"]).into_iter().filter_map(|parent| pipeline.get(parent));
    let scripts = inherited.chain([value]).flat_map(|job| SCRIPTS.map(|key| &job[key])).flat_map(yaml::texts);
    Job {
        id: id.into(),
        name: id.into(),
        needs: needs.chain(yaml::texts(&value["needs"])).chain(suppliers).map(String::from).collect(),
        commands: vec![Command { folder: String::new(), text: scripts.collect::<Vec<_>>().join("\n") }],
        // A job that starts another pipeline, or extends one from another file, may well run tests.
        uses: yaml::texts(&value["trigger"])
            .into_iter()
            .chain(yaml::texts(&value["extends"]))
            .map(String::from)
            .collect(),
        kind: if id.starts_with('.') { JobKind::Template } else { JobKind::Plain },
        matrix,
        body,
    }
}

/// Unless it says otherwise, a job takes the files and variables that the jobs of earlier stages leave.
fn suppliers<'a>(job: &Value, pipeline: &'a Map<String, Value>) -> Vec<&'a str> {
    if !job["needs"].is_null() || !job["dependencies"].is_null() {
        return Vec::new();
    }
    let listed = pipeline.get("stages").map_or(DEFAULT_STAGES.to_vec(), yaml::texts);
    let stages = [&[".pre"], &listed[..], &[".post"]].concat();
    let setting = |job: &Value, key: &str| {
        let parents = yaml::texts(&job["extends"]).into_iter().rev().filter_map(|parent| pipeline.get(parent));
        std::iter::once(job).chain(parents).map(|table| table[key].clone()).find(|value| !value.is_null())
    };
    let place = |job: &Value| {
        let stage = setting(job, "stage").unwrap_or("test".into());
        stages.iter().position(|name| stage == *name)
    };
    let own_place = place(job);
    let supplies = |(id, other): &(&String, &Value)| {
        !id.starts_with('.')
            && !SETTINGS.contains(&id.as_str())
            && setting(other, "artifacts").is_some()
            && place(other) < own_place
    };
    pipeline.iter().filter(supplies).map(|(id, _)| id.as_str()).collect()
}

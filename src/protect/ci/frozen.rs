//! Which jobs are frozen: those that run tests or knownfail, and those that they depend on.

use std::collections::BTreeSet;

use super::commands;
use super::reach::Reach;
use super::scripts::Scripts;
use super::workflow::{Job, JobKind, Workflow};
use crate::Result;
use crate::protect::trees::{Side, Trees};
use crate::protect::{path, wildcard};

/// The words of a command that runs tests. Maven, Gradle and tox run them unless told otherwise.
#[rustfmt::skip]
const TESTING: [&str; 27] = [
    "knownfail", "test", "tests", "*test", "testing", "spec", "specs", "e2e", "tox", "nox", "jest", "mocha", "ava",
    "karma", "playwright", "cypress", "rspec", "rake", "phpunit", "pest", "mvn", "mvnw", "gradle", "gradlew", "ginkgo",
    "gotestsum", "tarpaulin",
];

/// Programs that run no tests, though they are given a folder of them.
const PLUMBING: [&str; 17] = [
    "test", "[", "[[", "echo", "cd", "cp", "mv", "rm", "mkdir", "git", "curl", "prettier", "eslint", "biome", "ruff",
    "black", "flake8",
];
/// Their `install` only fetches what it names, which Maven's does not.
const INSTALLERS: [&str; 7] = ["pip", "pip3", "pipx", "gem", "composer", "apt-get", "brew"];

/// The words by which the name of a workflow's file says that it is for something else.
const OTHER_WORK: [&str; 8] = ["docs", "deploy", "publish", "release", "notify", "label", "stale", "pages"];

/// The ids of a workflow's frozen jobs.
pub fn jobs(workflow: &Workflow, scripts: &Scripts<'_>) -> Result<BTreeSet<String>> {
    let mut frozen = BTreeSet::new();
    for job in &workflow.jobs {
        if job.kind == JobKind::Template || runs_tests(job, scripts)? {
            tracing::debug!("the job {} may run tests, so it is frozen", job.id);
            frozen.insert(job.id.clone());
        }
    }
    loop {
        let is_frozen = |job: &&Job| frozen.contains(&job.id);
        let needed = workflow.jobs.iter().filter(is_frozen).flat_map(|job| &job.needs);
        let sums_up = |job: &&Job| job.kind == JobKind::Summary && job.needs.iter().any(|id| frozen.contains(id));
        let summaries = workflow.jobs.iter().filter(sums_up).map(|job| &job.id);
        let more: Vec<String> = needed.chain(summaries).filter(|id| !frozen.contains(*id)).cloned().collect();
        if more.is_empty() {
            return Ok(frozen);
        }
        frozen.extend(more);
    }
}

fn runs_tests(job: &Job, scripts: &Scripts<'_>) -> Result<bool> {
    if [&job.id, &job.name].into_iter().chain(&job.uses).any(|text| speaks_of_tests(text)) {
        return Ok(true);
    }
    for called in &job.uses {
        if calls_tests(called, scripts.trees)? {
            return Ok(true);
        }
    }
    let reach = Reach::of(job.commands.clone(), scripts)?;
    let mut simple = reach.commands().into_iter().flat_map(commands::simple_commands);
    Ok(simple.any(|words| is_test_command(&words)))
}

fn is_test_command(words: &[String]) -> bool {
    let Some(program) = words.first() else { return false };
    // Nobody can tell what a command does that the matrix or an input supplies.
    let is_supplied = program.starts_with("${{");
    let installs = words.iter().take(4).any(|word| ["install", "require"].contains(&word.as_str()))
        && INSTALLERS.contains(&program.as_str());
    let is_plumbing = installs || PLUMBING.contains(&program.as_str());
    is_supplied || (!is_plumbing && words.iter().any(|word| !word.contains("://") && speaks_of_tests(word)))
}

fn speaks_of_tests(text: &str) -> bool {
    let lower = text.to_lowercase();
    let mut words = lower.split(|c: char| !c.is_alphanumeric());
    words.any(|word| wildcard::any(&TESTING, word) && !["latest", "attest", "fastest"].contains(&word))
}

/// Whether an action or workflow may run tests. One of another repository cannot be read, and a workflow there may.
fn calls_tests(called: &str, trees: &dyn Trees) -> Result<bool> {
    if !called.starts_with("./") {
        let is_for_other_work = OTHER_WORK.iter().any(|word| path::name(called).contains(word));
        return Ok(called.contains("/.github/workflows/") && !is_for_other_work);
    }
    for name in ["", "action.yml", "action.yaml"] {
        let text = trees.text_at(Side::Base, &path::join(called, name))?;
        if text.is_some_and(|text| speaks_of_tests(&text)) {
            return Ok(true);
        }
    }
    Ok(false)
}

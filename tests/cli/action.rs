//! The scripts of the GitHub Action, with a stand-in for `gh`.

use crate::monorepo::{CONFIG, monorepo};
use crate::support::{Ran, World};

const JOB: &str =
    "export RUNNER_TEMP=$HOME GITHUB_OUTPUT=$HOME/outputs GITHUB_PATH=$HOME/path GITHUB_ACTION_PATH=$PROJECT";

fn run_step(world: &World, event: &str, arguments: &str) -> Ran {
    let inputs = format!("ARGUMENTS=\"{arguments}\" REVIEWS_TOKEN=made-up-token DEFAULT_BRANCH=main");
    let event = format!("GITHUB_EVENT_NAME={event} GITHUB_REF=refs/heads/main");
    world.run(&format!("{JOB}; cd repo; {inputs} {event} bash $PROJECT/packaging/action/run"))
}

#[test]
fn only_a_skip_is_mapped_to_success_and_the_tests_never_get_the_token() {
    let world = monorepo(&CONFIG.replace("run = \"", "run = \"env >> $HOME/seen; "));
    for flag in ["", "--approved-by-review"] {
        for (edit, code, says) in [
            ("echo > api/code", 0, "PASSED"),
            ("echo boom > api/cases/sums", 1, "FAILED"),
            ("echo more > docs/guide.md", 0, "no test ran"),
            ("echo 'exit 1' > api/hook.sh", 3, "COULD NOT JUDGE"),
        ] {
            world.branch("repo", edit);
            run_step(&world, "pull_request", &format!("gate --config '../checker/knownfail.toml' {flag}"))
                .exits(code)
                .says(says);
        }
    }
    assert!(!world.read("../seen").contains("made-up-token"));
}

#[test]
fn a_push_to_the_default_branch_caches_the_next_base() {
    let world = monorepo(&CONFIG.replace(" {candidate}", ""));
    let gate = "gate --config ../checker/knownfail.toml --format json";
    world.ok("cd repo; echo > api/code; git add -A; git commit -qm merged");
    run_step(&world, "push", gate).exits(0);
    assert_eq!(world.read("../outputs"), "has-merged-run=true\n");
    world.branch("repo", "echo 2 > api/code");
    assert_eq!(run_step(&world, "pull_request", gate).exits(0).json()["gates"][0]["base_cached"], true);
}

fn with_gh(world: &World, gh: &str, step: &str) -> Ran {
    world.write("bin/gh", format!("#!/bin/sh\necho \"$*\" >> $HOME/calls\n{gh}\n"));
    world.run(&format!("chmod +x bin/gh; PATH=$PWD/bin:$PATH; {JOB}; {step}"))
}

#[test]
fn a_review_runs_the_check_again_only_if_it_could_change_the_result() {
    for (review, result, reruns) in [
        ("approved", "failure", true),
        ("approved", "success", false),
        ("dismissed", "success", true),
        ("changes_requested", "success", true),
        ("commented", "failure", false),
    ] {
        let world = World::new();
        let job = "GITHUB_REPOSITORY=team/shop GITHUB_WORKFLOW_REF=team/shop/.github/workflows/a.yml@refs/heads/main";
        let gh = format!("case $2 in *a.yml/runs*head_sha=abc) echo 42 ;; */runs/42) echo {result} ;; esac");
        with_gh(&world, &gh, &format!("{job} COMMIT=abc REVIEW={review} bash $PROJECT/packaging/action/rerun"))
            .exits(0);
        assert_eq!(world.read("../calls").contains("POST repos/team/shop/actions/runs/42/rerun"), reruns, "{review}");
    }
}

#[test]
fn a_release_is_downloaded_and_any_other_commit_is_built_under_a_key() {
    let download = |world: &World, reference: &str| {
        let gh = "mkdir $HOME/bundle; touch $HOME/bundle/knownfail; tar -czf release -C $HOME/bundle .";
        let action =
            format!("RUNNER_OS=macOS RUNNER_ARCH=ARM64 ACTION_REPOSITORY=team/knownfail ACTION_REF={reference}");
        with_gh(world, gh, &format!("{action} bash $PROJECT/packaging/action/download")).exits(0);
    };
    let world = World::new();
    download(&world, "v1.2.0");
    assert!(world.path("../knownfail/bin/knownfail").exists() && !world.path("../outputs").exists());
    assert!(world.read("../calls").contains("knownfail-*-darwin-arm64.tar.gz"));
    let world = World::new();
    download(&world, "0123abc");
    assert!(world.read("../outputs").starts_with("build-key=knownfail-build-darwin-arm64-"));
}

//! Workflows are judged by job, with the scripts and make targets that the test jobs call.

use super::Commit;

const FLOW: &str = ".github/workflows/ci.yml";
const GITHUB: &str = "name: CI
on:
  pull_request:
    branches: [main]
env:
  MODE: strict
jobs:
  build:
    runs-on: ubuntu-22.04
    steps:
      - run: npm run build
  unit:
    name: Unit
    needs: build
    runs-on: ubuntu-24.04
    strategy:
      matrix:
        node: [20, 22]
    steps:
      - uses: actions/checkout@v5
      - uses: acme/knownfail@v1
      - run: make check && ./ci/more.sh
  format:
    runs-on: ubuntu-24.04
    steps:
      - run: pip install pytest && prettier -c src test
";
const MAKEFILE: &str = "FLAGS = -q\ncheck: deps\n\tpytest $(FLAGS)\ndeps:\n\tpip install .\ndocs:\n\tsphinx-build\n";
const GITLAB: &str = "variables:\n  MODE: strict\n.python:\n  image: python\nunit:\n  extends: .python\n  script: [pytest]\n\
    pages:\n  script: [mkdocs build]\n";

fn project() -> Commit {
    Commit::on(&[(FLOW, GITHUB), ("Makefile", MAKEFILE), ("ci/more.sh", "mypy\n"), ("ci/release.sh", "twine\n")])
}

#[test]
fn a_job_that_tests_is_frozen_with_all_that_it_depends_on() {
    project().assert_edits(
        FLOW,
        true,
        &[
            ("more.sh", "more.sh || true"),
            ("    needs:", "    continue-on-error: true\n    needs:"),
            ("    needs:", "    if: false\n    needs:"),
            ("npm run build", "npm run build && exit 1"),
            ("[20, 22]", "[22]"),
            ("[20, 22]", "[20, 22]\n        exclude: [{node: 20}]"),
            ("[main]", "[never]"),
            ("[main]", "[main]\n    paths-ignore: ['**']"),
            ("strict", "lax"),
            ("knownfail@v1", "knownfail@v0"),
            ("actions/checkout", "someone/checkout"),
            ("  format:\n", "  format:\n    name: Unit\n"),
            ("$", "  - ["),
        ],
    );
    assert!(project().delete(FLOW).blocks());
    let other = |job: &str| format!("on: push\njobs:\n  {job}:\n    steps:\n      - run: 'true'\n");
    project().assert_new_files(true, &[(".github/workflows/b.yml", &other("unit"))]);
    project().assert_new_files(false, &[(".github/workflows/b.yml", &other("release"))]);
}

#[test]
fn versions_names_a_wider_matrix_and_other_jobs_pass() {
    project().assert_edits(
        FLOW,
        false,
        &[
            ("checkout@v5", "checkout@v6"),
            ("ubuntu-22.04", "ubuntu-latest"),
            ("name: CI", "name: Checks\npermissions: {contents: read}"),
            ("    needs:", "    timeout-minutes: 5\n    needs:"),
            ("[20, 22]", "['20', 22, 24]"),
            ("[main]", "[main, next]\n  push:"),
            ("-c src", "-w src"),
        ],
    );
    assert!(!project().rename(FLOW, ".github/workflows/checks.yml").blocks());
}

#[test]
fn what_a_test_job_calls_is_part_of_the_harness() {
    let edits = [("-q", "--co"), ("\tpytest", "\t-pytest"), ("install .", "install fake"), ("$", ".IGNORE:\n")];
    project().assert_edits("Makefile", true, &edits);
    project().assert_edits("Makefile", false, &[("sphinx-build", "mkdocs"), ("$", "clean:\n\trm -r build\n")]);
    assert!(project().write("ci/more.sh", "true\n").blocks() && !project().write("ci/release.sh", "true\n").blocks());
}

#[test]
fn a_gitlab_pipeline_follows_the_same_rules() {
    let pipeline = Commit::on(&[(".gitlab-ci.yml", GITLAB)]);
    pipeline.assert_edits(
        ".gitlab-ci.yml",
        true,
        &[
            ("[pytest]", "[pytest]\n  allow_failure: true"),
            ("image: python", "image: python\n  when: manual"),
            ("strict", "lax"),
            ("unit:", ".unit:"),
            ("$", "prime:\n  stage: build\n  script: [./prime]\n  artifacts: {reports: {dotenv: a.env}}\n"),
            ("$", "workflow:\n  rules: [{when: never}]\n"),
        ],
    );
    pipeline.assert_edits(
        ".gitlab-ci.yml",
        false,
        &[("mkdocs", "zola"), ("[pytest]", "\n    - pytest\n  timeout: 1h")],
    );
}

#[test]
fn what_starts_the_tests_or_runs_them_from_another_file_is_guarded_too() {
    let first = ".github/workflows/build.yml";
    let tests = "on:\n  workflow_run:\n    workflows: [Build]\njobs:\n  test:\n    steps:\n      - uses: ./ci/unit\n";
    let chained = Commit::on(&[
        (first, "name: Build\non: push\njobs:\n  build:\n    steps: []\n"),
        (FLOW, tests),
        ("ci/unit/action.yml", "runs:\n  steps:\n    - run: pytest\n"),
    ]);
    chained.assert_edits(first, true, &[("Build", "Other"), ("push", "release")]);
    chained.assert_edits("ci/unit/action.yml", true, &[("pytest", "true")]);
}

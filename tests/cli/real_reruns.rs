//! Reruns with real runners, which must be on the path. `.ci/run` installs them, and runs these with `--ignored`.

use crate::support::World;

/// Each fails in its first run on the candidate, and then passes.
const NAMES: [&str; 6] = [
    "it's \"quoted\"",
    "[a] (b) {c} $d ^e.*|f",
    "two  spaces",
    "税を足す и привет",
    r"back\slash /x/ `y`",
    "a > b & c",
];

/// `test_file` logs each test that runs to `$HOME/ran`, and fails one the first time it runs where `struck` exists.
fn only_the_doubtful_tests_run_again(run: &str, file: &str, test_file: &str) {
    let world = World::new();
    world.write("repo/package.json", "{}");
    world.write(&format!("repo/{file}"), test_file.replace("NAMES", &serde_json::to_string(&NAMES).unwrap()));
    world.commit_main("repo");
    world.branch("repo", "touch struck");
    world.write("knownfail.toml", format!("[gate.test]\nrun = '{run}'"));
    let ran = world.run("knownfail gate --repo repo --format json").exits(0);
    assert_eq!(ran.named("flaky").len(), NAMES.len());
    let times = |name: &str| world.read("../ran").lines().filter(|line| *line == name).count();
    assert_eq!(times("bystander"), 3, "on the base, on the candidate, and once more among the others");
    assert!(NAMES.iter().all(|name| times(name) > 3));
}

const JAVASCRIPT: &str = r#"
const log = (name) => fs.appendFileSync(process.env.HOME + "/ran", name + "\n");
describe("group (1)", () => {
  test("bystander", () => log("bystander"));
  NAMES.forEach((name, place) => test(name, () => {
    log(name);
    const mark = `${process.env.HOME}/failed-${place}`;
    if (fs.existsSync("struck") && !fs.existsSync(mark)) { fs.writeFileSync(mark, ""); throw new Error("timed out"); }
  }));
});
"#;

#[test]
#[ignore = "needs jest"]
fn jest_reruns_tests_with_any_name() {
    let test_file = format!("const fs = require('fs');{JAVASCRIPT}");
    only_the_doubtful_tests_run_again("jest --json --outputFile={report}", "app/[id] (a).test.js", &test_file);
}

#[test]
#[ignore = "needs vitest"]
fn vitest_reruns_tests_with_any_name() {
    let run = "vitest run --globals --reporter=junit --outputFile={report}";
    only_the_doubtful_tests_run_again(run, "app/[id] (a).test.mjs", &format!("import fs from 'fs';{JAVASCRIPT}"));
}

#[test]
#[ignore = "needs pytest"]
fn pytest_reruns_tests_with_any_name() {
    let test_file = r#"
import pathlib, pytest

def log(name):
    with open(pathlib.Path.home() / "ran", "a", encoding="utf-8") as file:
        print(name, file=file)

def test_bystander():
    log("bystander")

class TestGroup:
    @pytest.mark.parametrize("place, name", list(enumerate(NAMES)))
    def test_税(self, place, name):
        log(name)
        mark = pathlib.Path.home() / f"failed-{place}"
        if pathlib.Path("struck").exists() and not mark.exists():
            mark.touch()
            raise TimeoutError("timed out")
"#;
    only_the_doubtful_tests_run_again("pytest --junitxml={report}", "my tests/test_a.py", test_file);
}

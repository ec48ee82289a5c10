//! A small monorepo with a checker beside it, and a runner that needs only a shell.

use crate::support::{Ran, World};

/// A runner whose tests are files: an empty one passes, and any other fails with its content.
pub const RUNNER: &str = r#"[ -f hook.sh ] && . ./hook.sh
code=0
{
  echo '<testsuite>'
  for test in "$1"/*; do
    echo "<testcase classname='$1' name='${test##*/}'>"
    if [ -s "$test" ]; then echo "<failure>$(cat "$test")</failure>"; code=1; fi
    echo '</testcase>'
  done
  echo '</testsuite>'
} > "$2"
cat "$2"
exit $code
"#;

pub const CONFIG: &str = r#"each = "*/project"
setup = "echo {dir} {candidate} >> $HOME/setups"
ungated = ["docs/**"]

[gate.test]
run = "sh {checker}/runner.sh cases {report}"
ledger = "ledgers/{dir}.jsonl"
"#;

pub const GATE: &str = "cd checker; knownfail gate --repo ../repo --base main --candidate work";

/// A checker's folder, and a repository with the subprojects `api` (which has a failure) and `web`.
pub fn monorepo(config: &str) -> World {
    let world = World::new();
    for file in [
        "api/project",
        "api/cases/sums",
        "api/cases/rounds",
        "web/project",
        "web/cases/renders",
        "docs/guide.md",
        "shared.txt",
    ] {
        world.write(&format!("repo/{file}"), "");
    }
    world.write("repo/api/cases/signs-in", "no credentials");
    world.commit_main("repo");
    world.write("checker/runner.sh", RUNNER);
    world.write("checker/knownfail.toml", config);
    world.write("checker/held_out/secret-one", "");
    world.write("checker/held_out/secret-two", "");
    world.ok("cd repo/api; sh ../../checker/runner.sh cases ../../base.xml || true; cd ../..; knownfail ledger init base.xml --ledger checker/ledgers/api.jsonl --reason why");
    world
}

pub fn judge(world: &World, edit: &str) -> Ran {
    world.branch("repo", edit);
    world.run(&format!("{GATE} --format json"))
}

pub fn results(ran: &Ran) -> String {
    let text = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
    let gates = ran.json()["gates"].as_array().unwrap().clone();
    assert!(gates.iter().all(|gate| gate["result"] == "pass" || gate["reason"].is_string()));
    gates.iter().map(|gate| format!("{} {}", text(&gate["dir"]), text(&gate["result"]))).collect::<Vec<_>>().join(", ")
}

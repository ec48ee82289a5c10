//! The stop hook of coding agents.

use serde_json::Value;

use crate::monorepo::RUNNER;
use crate::support::World;

/// A project on its default branch, with a known failure that is noisy.
fn project() -> World {
    let world = World::new();
    world.write("runner.sh", RUNNER);
    world.write("cases/sums", "");
    world.write("cases/signs-in", "no credentials");
    world.write("tests/a.test.js", "test('tax', () => {\n  expect(tax(100)).toBe(110);\n});\n");
    let run = "echo >> $HOME/runs; yes noise | head -n 9000; sh runner.sh cases {report}";
    world.write("knownfail.toml", format!("[gate.test]\nrun = '{run}'\nknown = 'base'\n"));
    world.commit_main(".");
    world
}

fn answer(world: &World, agent: &str) -> Value {
    serde_json::from_str(
        &world.ok(&format!("cd cases; echo '{{\"session_id\": \"{agent}\"}}' | knownfail hook {agent}")),
    )
    .unwrap()
}

fn reason(world: &World) -> Option<String> {
    answer(world, "claude")["reason"].as_str().map(String::from)
}

#[test]
fn each_agent_is_sent_back_in_its_own_contract_and_told_only_of_its_own_failure() {
    let world = project();
    world.write("code", "harmless");
    assert_eq!(answer(&world, "claude").to_string(), "{}");
    world.write("cases/sums", "wrong total");
    for (agent, decision, key) in [
        ("claude", Some("block"), "reason"),
        ("codex", Some("block"), "reason"),
        ("copilot", Some("block"), "reason"),
        ("gemini", Some("deny"), "reason"),
        ("cursor", None, "followup_message"),
    ] {
        let answer = answer(&world, agent);
        let told = answer[key].as_str().unwrap();
        assert_eq!(answer["decision"].as_str(), decision);
        assert!(told.contains("wrong total") && !told.contains("credentials") && !told.contains("noise"), "{told}");
    }
    assert_eq!(world.ok("git status --short"), "M cases/sums\n?? code");
}

#[test]
fn with_nothing_changed_no_test_runs_and_the_agent_gets_to_stop_in_the_end() {
    let world = project();
    world.write("cases/sums", "wrong total");
    assert!(reason(&world).is_some());
    let runs = world.read("../runs");
    assert_eq!([(); 3].map(|()| reason(&world).is_some()), [true, true, false]);
    assert_eq!(world.read("../runs"), runs);
}

#[test]
fn a_commit_does_not_clear_the_agent() {
    for start in [
        "true",
        "git branch -m work",
        "git clone -q . ../other; git remote add upstream ../other; git fetch -q upstream",
    ] {
        let world = project();
        world.ok(start);
        world.write("cases/sums", "wrong total");
        assert!(reason(&world).is_some());
        world.ok("git commit -qam mine");
        assert!(reason(&world).is_some(), "{start}");
    }
}

#[test]
fn a_changed_expectation_is_told_once_without_the_way_to_excuse_it() {
    let world = project();
    world.write("tests/a.test.js", world.read("tests/a.test.js").replace("110", "108"));
    let told = reason(&world).unwrap();
    assert!(told.contains("a.test.js") && told.contains("tell the user") && !told.contains("--approved"), "{told}");
    world.write("code", "more work");
    assert_eq!(reason(&world), None);
}

#[test]
fn a_hook_that_cannot_judge_says_why_once() {
    let world = project();
    world.ok("echo 'rnu = 1' >> knownfail.toml; git commit -qam typo; touch code");
    assert!(reason(&world).unwrap().contains("rnu"));
    assert_eq!(reason(&world), None);
}

#[test]
fn where_nothing_applies_the_agent_may_stop() {
    let world = World::new();
    world.write("cases/notes.txt", "");
    assert_eq!(reason(&world), None);
    world.commit_main(".");
    world.write("cases/notes.txt", "more");
    assert_eq!(reason(&world), None);
}

#[test]
fn installing_from_any_folder_keeps_the_other_settings() {
    let world = project();
    world.write(".claude/settings.json", "\u{feff}{\r\n  \"model\": \"mine\"\r\n}\r\n");
    world.run("cd cases; knownfail init --agent claude").exits(0).says("WROTE");
    let settings: Value = serde_json::from_str(&world.read(".claude/settings.json")).unwrap();
    assert_eq!(
        [&settings["model"], &settings["hooks"]["Stop"][0]["hooks"][0]["command"]],
        ["mine", "knownfail hook claude"]
    );
    world.run("knownfail init --agent claude").exits(0).says("UNCHANGED");
    world.write(".cursor/hooks.json", "{ torn");
    world.run("knownfail init --agent cursor").exits(3).says("hooks.json");
    assert_eq!(world.read(".cursor/hooks.json"), "{ torn");
}

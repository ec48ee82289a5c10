use serde_json::json;

use crate::support::World;

#[test]
fn parallel_checks_append_whole_lines_after_a_torn_one() {
    let world = World::with_ledger();
    world.write("records.jsonl", "{\"schema\":1,\"checks\":[{\"type\":\"ga");
    world.ok("for n in 1 2 3 4 5 6 7 8; do knownfail check $DATA/jest/same.json --record records.jsonl & done; wait");
    world.run("knownfail check absent.json --record records.jsonl").exits(3);
    let stats = world
        .run("printf '{\"che' >> records.jsonl; knownfail stats records.jsonl --format json")
        .exits(0)
        .says("2 torn or unreadable lines")
        .json();
    assert_eq!([&stats["gates"][0]["pass"], &stats["gates"][0]["error"]], [8, 1]);
}

#[test]
fn stats_flags_a_gate_that_skips_in_another_harnesss_records() {
    let world = World::new();
    let record = |result| json!({"checks": [{"type": "gate", "id": "test", "result": result}, {"type": "review", "id": "other", "result": "pass"}]});
    world.write("runs/all.jsonl", format!("\u{feff}{}", format!("{}\r\n", record("skip")).repeat(211)));
    (0..5).for_each(|number| world.write(&format!("runs/{number}.json"), format!("\u{feff}{:#}", record("pass"))));
    world
        .run("knownfail stats runs")
        .exits(0)
        .says("test was skipped in 211 of 216 runs")
        .says("98%")
        .never_says("other");
    world.run("echo '{}' > none.json; knownfail stats none.json").exits(3).says("no record");
    world
        .run("echo '{\"schema\":2,\"digests\":{},\"checks\":[]}' > new.json; knownfail stats new.json")
        .exits(3)
        .says("newer");
}

#[test]
fn stats_counts_results_times_reasons_weeks_and_decisions() {
    let world = World::new();
    let check = |id, dir, result, seconds| json!({"type": "gate", "id": id, "dir": dir, "result": result, "seconds": seconds, "reason": "untouched"});
    let records = [
        ("2027-01-03", vec![check("a", "x", "fail", 1), check("a", "y", "skip", 0), check("b", "x", "pass", 1)]),
        ("2027-01-04", vec![check("a", "x", "fail", 2), check("b", "x", "error", 1)]),
        ("2027-01-05", vec![check("a", "x", "pass", 4), check("a", "y", "pass", 5), check("b", "x", "skip", 0)]),
    ];
    world.write(
        "r.jsonl",
        records
            .map(|(day, checks)| json!({"time": format!("{day}T23:00:00Z"), "checks": checks}).to_string())
            .join("\n"),
    );
    let gates = world.run("knownfail stats r.jsonl --format json").json()["gates"].clone();
    assert_eq!(
        ["pass", "fail", "skip", "decided", "median_seconds"].map(|key| gates[0][key].as_f64().unwrap()),
        [1.0, 2.0, 0.0, 1.0, 2.0]
    );
    assert_eq!((&gates[1]["skip_reasons"], &gates[1]["flagged"]), (&json!({"untouched": 1}), &json!(false)));
    world.run("knownfail stats r.jsonl").says("week of 2026-12-28  F 1").says("week of 2027-01-04  =F 2");
    world.run("knownfail stats r.jsonl --since 2027-01-04").says("b was skipped in 1 of 2 runs");
}

fn runs(version: &str, exits: impl IntoIterator<Item = (usize, u8)>) -> String {
    exits
        .into_iter()
        .map(|(case, exit)| {
            format!("{}\n", json!({"case": format!("task-{case}"), "exit_code": exit, "digests": {"config": version}}))
        })
        .collect()
}

#[test]
fn two_more_of_twenty_could_be_chance() {
    let world = World::new();
    let passing = |count, version| runs(version, (0..20).map(|case| (case, u8::from(case >= count))));
    world.write("old.jsonl", passing(15, "v1"));
    world.write("new.jsonl", passing(17, "v1"));
    world.write("rejudged.jsonl", passing(17, "v2"));
    let ran = world.run("knownfail score new.jsonl --against old.jsonl").exits(0);
    ran.says("75% (53-89%)")
        .says("85% (64-95%)")
        .says("2 cases got better and 0 worse")
        .says("p = 0.50")
        .says("could well be chance")
        .says("config v1");
    assert_eq!(
        world.run("knownfail score old.jsonl --against new.jsonl --format json").exits(0).json()["against"]["worse"],
        json!(["task-15", "task-16"])
    );
    world.run("knownfail score rejudged.jsonl --against old.jsonl").exits(3).says("different evaluation files");
}

#[test]
fn a_run_that_was_not_judged_counts_as_not_passed() {
    let world = World::new();
    world.write("r.jsonl", runs("v1", [(0, 0), (0, 0), (0, 3), (0, 1), (1, 0), (1, 0)]));
    let score = world.run("knownfail score r.jsonl --format json").exits(0).json();
    let is_near = |key: &str, value: f64| (score[key]["value"].as_f64().unwrap() - value).abs() < 1e-9;
    assert!(
        score["k"] == 2
            && is_near("pass_hat_k", (1.0 / 6.0 + 1.0) / 2.0)
            && is_near("pass_at_k", (5.0 / 6.0 + 1.0) / 2.0)
    );
    world.run("knownfail score r.jsonl").says("task-0  (1 run, counted as not passed)");
    world.run("knownfail score r.jsonl -k 3").exits(3).says("task-1 has 2 runs");
}

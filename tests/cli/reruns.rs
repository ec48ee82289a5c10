//! Doubts that only another run can settle.

use crate::support::{Ran, World};

/// Sources `code`, which may set `failure`. There, `$turn` counts this side's runs and `$chosen` is set in a rerun.
const RUNNER: &str = r#"report=$1 chosen=$2
turns=$HOME/turns-$(cksum < side | cut -d ' ' -f 1)
echo >> "$turns"
turn=$(wc -l < "$turns")
. ./code
[ -z "$failure" ] || failure="<failure>$failure</failure>"
[ -n "$chosen" ] || other='<testcase classname="shop" name="other"/>'
echo "<testsuite>$other<testcase classname='shop' name='total'>$failure</testcase></testsuite>" > "$report"
[ -z "$failure" ]
"#;

const CONFIG: &str = "[gate.test]\nrun = 'sh run.sh {report}'\nrerun = 'sh run.sh {report} {tests}'\nknown = 'base'\n";

fn change(before: &str, after: &str) -> World {
    let world = World::new();
    world.write("knownfail.toml", CONFIG);
    world.write("repo/run.sh", RUNNER);
    world.write("repo/side", "base");
    world.write("repo/code", before);
    world.commit_main("repo");
    world.write("after", after);
    world.branch("repo", "cp ../after code; echo candidate > side");
    world
}

fn gate(world: &World, flags: &str) -> Ran {
    world.run(&format!("knownfail gate --repo repo --format json {flags}"))
}

/// Fails in one run of three, first in the run `first`.
fn flake(first: u32) -> String {
    format!("[ $((turn % 3)) != {first} ] || failure='Error: timed out'")
}

#[test]
fn with_no_failure_nothing_is_rerun() {
    let world = change("", "");
    assert!(gate(&world, "").exits(0).json()["gates"][0]["reruns"].is_null());
    assert_eq!(world.ok("cat ../turns-* | wc -l"), "2");
}

#[test]
fn an_old_flake_passes_with_both_counts_and_is_listed_by_stats() {
    let world = change(&flake(2), &flake(1));
    assert_eq!(gate(&world, "").exits(0).says("runs here, ").says(" on the base").named("flaky"), ["total"]);
    let stats = world.run("knownfail stats records.jsonl --format json").exits(0).json();
    assert_eq!((&stats["flaky"][0]["test"], &stats["flaky"][0]["rate"]), (&"total".into(), &1.0.into()));
    world.run("knownfail stats records.jsonl").says("shop > total");
}

#[test]
fn a_new_fault_that_strikes_now_and_then_blocks() {
    let ran = gate(&change("", &flake(1)), "").exits(1).says("runs here, 0 of ");
    assert_eq!(ran.named("new-failure"), ["total"]);
}

#[test]
fn a_flake_of_the_base_excuses_no_other_cause() {
    gate(&change(&flake(2), &flake(1).replace("Error: timed out", "TypeError: no total")), "").exits(1);
}

#[test]
fn reruns_can_be_switched_off_and_a_spent_budget_blocks() {
    gate(&change(&flake(2), &flake(1)), "--no-reruns").exits(1).never_says("runs here");
    for (setting, says) in [("reruns = false", "timed out"), ("rerun_timeout = '1s'", "the reruns")] {
        let slow = |first| format!("[ -z \"$chosen\" ] || sleep 2; {}", flake(first));
        let world = change(&slow(2), &slow(1));
        world.write("knownfail.toml", format!("{CONFIG}{setting}"));
        gate(&world, "").exits(1).says(says);
    }
}

#[test]
fn a_test_that_fails_only_among_the_others_blocks() {
    gate(&change("", "[ -n \"$chosen\" ] || failure='Error: the rate was changed'"), "").exits(1).says("alone");
}

#[test]
fn a_value_blocks_only_if_the_change_moved_it() {
    let got = |value: &str| format!("failure=\"AssertionError: assert {value} == 110\"");
    assert_eq!(gate(&change(&got("108"), &got("0")), "").exits(1).named("changed-cause"), ["total"]);
    assert_eq!(gate(&change(&got("$$"), &got("$$")), "").exits(0).named("known"), ["total"]);
}

#[test]
fn an_approval_of_one_moved_value_is_not_of_another() {
    let world = change("failure='Error: the total is 108'", "failure='Error: the total is 109'");
    let approved = format!("--approved {}", gate(&world, "").exits(1).field("approval"));
    gate(&world, &approved).exits(0);
    world.branch("repo", "echo \"failure='Error: the total is 7'\" > code");
    gate(&world, &approved).exits(1);
}

#[test]
fn a_new_test_that_props_up_broken_code_is_found_by_the_bases_tests() {
    let world = change("", "[ -f tests/prop.test.js ] || failure='Error: wrong total'");
    world.ok("cd repo; mkdir tests; echo \"test('a', () => { expect(a()).toBe(1); });\" > tests/prop.test.js");
    world.ok("cd repo; git add -A; git commit -qm prop");
    let ran = gate(&world, "").exits(1).says("fails on the candidate's source");
    assert_eq!(ran.named("protected-change")[0], "total");
    gate(&world, &format!("--approved {}", ran.field("approval"))).exits(0);
}

#[test]
fn what_the_gates_script_loads_is_the_code_under_test_unless_it_is_tooling() {
    let world = change("", "# harmless");
    gate(&world, "").exits(0);
    world.ok("cd repo; git checkout -q main; mkdir ci; touch ci/flags.sh; echo '. ci/flags.sh' | cat - run.sh > new; mv new run.sh");
    world.ok("cd repo; git add -A; git commit -qm flags");
    world.branch("repo", "echo 'chosen=' > ci/flags.sh");
    assert_eq!(gate(&world, "").exits(1).named("protected-change"), ["ci/flags.sh"]);
}

#[test]
fn the_bases_tests_need_not_cover_the_new_code() {
    let low = "ERROR: Coverage for lines (50%) does not meet global threshold (90%)";
    let world = change("", &format!("[ -f tests/new.test.js ] || echo '{low}'"));
    world.branch("repo", "cp ../after code");
    gate(&world, "").exits(1).says("Coverage for lines");
    world.branch(
        "repo",
        "cp ../after code; mkdir tests; echo \"test('a', () => { expect(a()).toBe(1); });\" > tests/new.test.js",
    );
    gate(&world, "").exits(0).says("with the base's tests");
}

use crate::support::{World, report};

const LOOSEN: &str = "knownfail ledger add $DATA/jest/third-test-fails.json --match '*tax' --reason mine";
const CHECK: &str = "knownfail check $DATA/jest/third-test-fails.json --format json";

fn repository() -> World {
    let world = World::with_ledger();
    world.commit_main(".");
    world.ok("git update-ref refs/remotes/origin/main main");
    world
}

#[test]
fn an_author_who_adds_an_entry_stays_red_until_it_is_approved() {
    let world = repository();
    world.branch(".", LOOSEN);
    world.run(CHECK).exits(0);
    let base = world.ok("git rev-parse main");
    world.write("../event.json", format!(r#"{{"pull_request":{{"base":{{"sha":"{base}"}}}}}}"#));
    for check in [
        format!("{CHECK} --base main"),
        format!("GITHUB_BASE_REF=main {CHECK}"),
        format!("GITHUB_BASE_REF=gone GITHUB_EVENT_PATH=../event.json {CHECK}"),
        format!("CI_MERGE_REQUEST_DIFF_BASE_SHA={base} {CHECK}"),
        format!(
            "export GITHUB_SHA=$(git rev-parse work); cd ..; GITHUB_BASE_REF=main {CHECK} --ledger work/ledgers/default.jsonl"
        ),
    ] {
        let ran = world.run(&check).exits(1);
        assert_eq!(
            (ran.named("protected-change"), ran.named("new-failure").len()),
            (vec!["ledgers/default.jsonl".to_owned()], 1)
        );
        assert_eq!(ran.json()["ledger"]["source"], format!("{base}:ledgers/default.jsonl"));
        let approved = format!("{check} --approved {}", ran.field("approval"));
        assert_eq!(world.run(&approved).exits(0).named("known").len(), 3);
    }
    let approval = world.run(&format!("{CHECK} --base main")).field("approval");
    world.run(&format!("{LOOSEN} --any-cause; {CHECK} --base main --approved {approval}")).exits(1);
}

#[test]
fn a_job_that_cannot_reach_its_base_says_how_to_fetch_it() {
    let world = repository();
    world
        .run(&format!("GITHUB_BASE_REF=release {CHECK}"))
        .exits(3)
        .says("git fetch origin release:refs/remotes/origin/release");
    world
        .run(&format!("rm -rf .git; GITHUB_WORKSPACE=$(pwd -P) GITHUB_BASE_REF=main {CHECK}"))
        .exits(3)
        .says("in no git clone");
}

#[test]
fn a_ledger_of_the_checkers_own_is_read_as_given_and_a_link_to_one_is_not() {
    let world = repository();
    world
        .ok(&format!("mkdir checker; cp -R ledgers checker; cd checker; git init -q; {LOOSEN}; cp -R . ../../outside"));
    for ledger in ["checker", "../outside"] {
        world.run(&format!("GITHUB_BASE_REF=main {CHECK} --ledger {ledger}/ledgers/default.jsonl")).exits(0);
    }
    world.ok("rm -rf checker");
    world.branch(".", "rm -r ledgers; ln -s ../outside/ledgers ledgers");
    world.run(&format!("GITHUB_BASE_REF=main {CHECK}")).exits(1);
}

#[test]
fn a_tighter_ledger_needs_no_approval_and_must_hold() {
    let world = repository();
    world.branch(".", "knownfail ledger prune $DATA/jest/credentials-arrive.json");
    world.run("knownfail check $DATA/jest/credentials-arrive.json --base main").exits(0).never_says("ledger prune");
    world.run("knownfail check $DATA/jest/same.json --base main").exits(1);
}

#[test]
fn one_approval_covers_a_removed_test_and_its_pruned_roster() {
    let world = World::new();
    world.write("old.xml", report([("a", ""), ("b", "")]));
    world.write("new.xml", report([("a", "")]));
    world.write("fewer.xml", report::<&str>([]));
    world.ok("knownfail ledger init old.xml --reason none");
    world.commit_main(".");
    world.branch(".", "knownfail ledger prune new.xml --drop-missing");
    let approval = world
        .run("knownfail check new.xml --base main --format json")
        .exits(1)
        .says("drops from the roster s > b")
        .field("approval");
    world.run(&format!("knownfail check new.xml --base main --approved {approval}")).exits(0);
    world.run(&format!("knownfail check fewer.xml --base main --approved {approval}")).exits(1);
}

#[test]
fn a_first_ledger_and_a_deleted_one_are_protected_changes() {
    let world = repository();
    world.branch(
        ".",
        "knownfail ledger init $DATA/jest/third-test-fails.json --ledger new.jsonl --reason mine; rm -r ledgers",
    );
    world.run(&format!("{CHECK} --base main --ledger new.jsonl")).exits(1).says("starts a ledger");
    world.run("knownfail check $DATA/jest/same.json --base main").exits(1).says("unusable");
}

#[test]
fn a_pinned_digest_comes_first_and_covers_the_roster() {
    let world = repository();
    let digest =
        world.run("knownfail ledger verify --format json").json()["ledger"]["sha256"].as_str().unwrap().to_owned();
    let check = format!("GITHUB_BASE_REF=gone knownfail check $DATA/jest/same.json --ledger-sha256 {digest}");
    world.run(&check).exits(0);
    world.run("knownfail check $DATA/jest/same.json --ledger-sha256 ''").exits(3);
    world.run(&format!("knownfail ledger prune $DATA/jest/third-test-fails.json; {check}")).exits(3).says("pins");
}

#[test]
fn an_old_report_is_refused_unless_a_clone_tracks_it() {
    let world = repository();
    world.ok("GIT_COMMITTER_DATE=2021-01-01T00:00:00Z git commit -q --allow-empty -m later");
    world.ok("mkdir ../saved; cp $DATA/jest/same.json ../saved; touch -t 202001010000 ../saved/same.json");
    world.run("knownfail check ../saved/same.json").exits(3).says("older than the commit");
    world.commit_main("../saved");
    world.run("knownfail check ../saved/same.json").exits(0);
}

#[test]
fn check_with_paths_sees_the_untracked_files_that_the_run_used() {
    let world = repository();
    world.branch(".", "touch code");
    let check = "knownfail check $DATA/jest/same.json --base main --paths";
    world.run(check).exits(0);
    world.write("conftest.py", "def pytest_collection_modifyitems(items):\n    items.clear()\n");
    world.run(check).exits(1).says("conftest.py");
}

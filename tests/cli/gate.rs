use std::time::Duration;

use crate::monorepo::{CONFIG, GATE, judge, monorepo, results};
use crate::support::World;

const HELD_OUT: &str = r#"
[gate.acceptance]
run = "sh {checker}/runner.sh held_out {report}"
held_out = "held_out"
tests = 2
each = "api/project"
"#;

#[test]
fn known_failures_pass_and_the_users_repository_is_untouched() {
    let world = monorepo(CONFIG);
    world.branch("repo", "echo > api/code");
    let state = || world.ok("cd repo; find . -type f | sort | xargs cksum");
    let before = state();
    let ran = world.run(&format!("mkdir tmp; export TMPDIR=$PWD/tmp; {GATE} --format json --case task-1")).exits(0);
    assert_eq!((results(&ran).as_str(), ran.named("known")), ("api pass, web skip", vec!["signs-in".to_owned()]));
    assert_eq!((state(), world.ok("ls tmp")), (before, String::new()));
    let record: serde_json::Value = serde_json::from_str(&world.read("checker/records.jsonl")).unwrap();
    assert_eq!(
        [&record["candidate"], &record["case"], &record["checks"][0]["type"]],
        [&world.ok("git -C repo rev-parse work"), "task-1", "gate"]
    );
    assert!(record["digests"]["ledgers"]["ledgers/api.jsonl"].is_string());
}

#[test]
fn a_new_failure_blocks_with_no_early_stop() {
    let ran = judge(&monorepo(CONFIG), "echo boom > api/cases/sums; echo > web/code").exits(1);
    assert_eq!((results(&ran).as_str(), ran.named("new-failure")), ("api fail, web pass", vec!["sums".to_owned()]));
}

#[test]
fn a_dropped_test_or_subproject_blocks_until_it_is_approved() {
    let world = monorepo(CONFIG);
    for (edit, missing, after) in
        [("rm api/cases/sums", "sums", "api pass, web skip"), ("rm -r web", "web", "api skip, web skip")]
    {
        let ran = judge(&world, edit).exits(1);
        assert_eq!(ran.named("missing"), [missing]);
        assert_eq!(results(&world.run(&format!("{GATE} --format json --approved {}", ran.field("approval")))), after);
        assert!(world.read("checker/records.jsonl").lines().last().unwrap().contains(&ran.field("approval")));
    }
}

fn has_ended(world: &World) -> bool {
    let beats = || world.read("../beats").len();
    std::thread::sleep(Duration::from_millis(100));
    let before = beats();
    std::thread::sleep(Duration::from_millis(400));
    beats() == before
}

const HANG: &str = "echo '(while :; do echo >> $HOME/beats; sleep 0.05; done) & wait' > web/hook.sh";

#[test]
fn a_hang_fails_the_gate_and_its_whole_process_group_ends() {
    let world = monorepo(&format!("{CONFIG}timeout = '3s'"));
    assert_eq!(results(&judge(&world, HANG).exits(1).says("timed out after 3s")), "api skip, web fail");
    assert!(has_ended(&world));
}

#[test]
fn ctrl_c_ends_the_children_and_cleans_up() {
    let world = monorepo(CONFIG);
    world.branch("repo", HANG);
    let script =
        format!("mkdir tmp; export TMPDIR=$PWD/tmp; {} > ../out 2>&1", GATE.replace("knownfail", "exec knownfail"));
    let mut gate = world.command(&script).spawn().unwrap();
    while !world.path("../beats").exists() {
        assert!(gate.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(20));
    }
    world.ok(&format!("kill -INT {}", gate.id()));
    assert_eq!(gate.wait().unwrap().code(), Some(3));
    assert!(has_ended(&world) && world.ok("ls tmp").is_empty() && world.read("out").contains("interrupted"));
}

#[test]
fn held_out_tests_block_by_counts_alone() {
    let world = monorepo(&format!("{CONFIG}{HELD_OUT}"));
    let planted = "mkdir api/held_out; echo boom > api/held_out/planted";
    assert_eq!(results(&judge(&world, planted).exits(0)), "api pass, api pass, web skip");
    assert_eq!(
        results(&judge(&world, "echo > web/code").exits(0)),
        "api skip, api pass, web pass",
        "it cannot be sidestepped"
    );
    let in_held_out = |command: &str| format!("echo '[ $1 = cases ] || {{ {command}; }}' > api/hook.sh");
    for (command, code, says) in [
        ("echo secret-message > held_out/secret-one", 1, "1 passed, 1 failed"),
        ("rm held_out/secret-one", 1, "1 passed, 0 failed"),
        ("echo \"<testsuite><secret-one></a>\" > $2; ls held_out; exit 1", 3, "no sound report"),
    ] {
        world.branch("repo", &in_held_out(command));
        for format in ["text", "json", "markdown"] {
            let in_actions = "export GITHUB_ACTIONS=true GITHUB_STEP_SUMMARY=$HOME/summary";
            world.run(&format!("{in_actions}; {GATE} --format {format}")).exits(code).says(says).never_says("secret");
        }
    }
    assert!(!world.read("../summary").contains("secret") && !world.read("checker/records.jsonl").contains("secret"));
    let ran = judge(&world, &in_held_out("echo secret-message > held_out/secret-one"));
    assert!(ran.json()["approval"].is_null());
    world.ok(&format!("grep -q secret-message '{}/candidate/api/acceptance/report'", ran.field("evidence")));
    world.run(GATE).says("are no worse  met").says("evaluation passes                   NOT MET");
    world.write("checker/knownfail.toml", format!("{CONFIG}{}", HELD_OUT.replace("= \"held_out", "= \"../repo/docs")));
    world.run(GATE).exits(3).says("where the author can read them");
}

#[test]
fn only_an_ungated_change_is_skipped() {
    let world = monorepo(CONFIG);
    assert_eq!(judge(&world, "echo more > docs/guide.md").exits(2).field("reason"), "every changed file is ungated");
    world.run(GATE).exits(2).says("SKIPPED").never_says("PASSED");
    assert_eq!(judge(&world, "true").exits(2).field("reason"), "the candidate changes nothing");
    assert_eq!(results(&judge(&world, "echo more > shared.txt").exits(0)), "api pass, web pass");
    let added = "mkdir -p 'new $(app)/cases'; cd new*; touch project cases/ok; echo boom > cases/first; cd ..";
    assert_eq!(results(&judge(&world, added).exits(1)), "api skip, new $(app) fail, web skip");
    judge(&world, "echo > docs/conftest.py").exits(1);
}

#[test]
fn a_second_candidate_on_the_same_base_does_not_run_the_base_again() {
    let world = monorepo(&CONFIG.replace(" {candidate}", ""));
    let runs = |edit| judge(&world, edit).exits(0).json()["gates"][0]["base_cached"].clone();
    assert_eq!([runs("echo 1 > api/code"), runs("echo 2 > api/code")], [false, true]);
    assert_eq!(world.read("../setups").lines().count(), 3);
    world.ok("echo >> checker/runner.sh");
    assert_eq!(runs("echo 3 > api/code"), false, "the gate's own script is part of its definition");
}

#[test]
fn a_candidate_that_edits_the_checkers_files_while_it_runs_is_caught() {
    for target in ["knownfail.toml", "ledgers/api.jsonl", "ledgers/web.jsonl", "held_out/secret-one", "runner.sh"] {
        let world = monorepo(&format!("{CONFIG}{HELD_OUT}"));
        let ran = judge(&world, &format!("echo 'echo | tee -a $HOME/work/checker/{target}' > api/hook.sh")).exits(1);
        assert!(ran.says("changed while the candidate's code ran").json()["approval"].is_null(), "{target}");
    }
}

#[test]
fn failures_without_a_ledger_come_with_the_command_that_starts_one() {
    let world = monorepo(CONFIG);
    world.ok("rm -r checker/ledgers");
    judge(&world, "echo > api/code").exits(3).says("inherited");
    let ran = judge(&world, "echo boom > api/cases/sums").exits(1).says("the base shows 1 failure too");
    world.ok(ran.json()["advice"][0]["command"].as_str().unwrap());
    assert_eq!(world.run(&format!("{GATE} --format json")).exits(1).named("new-failure"), ["sums"]);
    judge(&world, "echo > api/code").exits(0);
}

#[test]
fn an_unusable_base_run_excuses_nothing() {
    let world = monorepo(CONFIG);
    world.ok("cd repo; echo 'exit 1' | tee api/hook.sh > web/hook.sh; git add -A; git commit -qm broken");
    let mend = "rm api/hook.sh web/hook.sh";
    assert_eq!(results(&judge(&world, mend).exits(3).says("the stored roster stands in")), "api pass, web error");
    assert_eq!(judge(&world, &format!("{mend} api/cases/sums")).exits(1).named("missing"), ["sums"]);
    world.write("checker/knownfail.toml", format!("{CONFIG}known = 'base'"));
    assert_eq!(results(&judge(&world, mend).exits(3)), "api error, web error");
}

#[test]
fn exit_codes_lines_report_files_and_concerns() {
    let world = monorepo(
        r#"[gate.build]
run = "test ! -f broken || { echo cannot compile; exit 4; }"
[gate.format]
run = "! grep -rl no api"
report = "lines"
known = "base"
[gate.files]
run = "mkdir -p out; cd web; sh '{checker}'/runner.sh cases ../out/new.xml"
report_files = "out/*.xml"
[gate.taste]
run = "false"
severity = "concern"
"#,
    );
    let stale = "mkdir out; echo '<testsuite><testcase name=\"x\"><failure/></testcase></testsuite>' > out/old.xml";
    assert_eq!(results(&judge(&world, stale).exits(0)), "default pass, default pass, default pass, default fail");
    judge(&world, "touch broken").exits(1).says("exited 4\\ncannot compile");
    judge(&world, "echo no > api/new").exits(1).says("api/new");
    world.write("checker/knownfail.toml", "[gate.taste]\nrun = 'true'\nseverity = 'concern'");
    world.run(GATE).exits(2);
}

#[test]
fn a_config_that_could_skip_silently_is_exit_three() {
    let world = monorepo(CONFIG);
    world.branch("repo", "echo > api/code");
    for (from, to, cause) in [
        ("*/project", "project", "matches no file"),
        ("ledger =", "legder =", "line 7: unknown field `legder`"),
        ("ledger =", "each = 'web/*'\nledger =", "no gate applies to the subproject api"),
        ("ledger =", "timeout = '10'\nledger =", "is not a time"),
        ("ledger =", "held_out =", "`tests` must say"),
        ("setup = \"echo", "setup = \"echo no network; exit 7; echo", "setup exited 7"),
    ] {
        world.write("checker/knownfail.toml", CONFIG.replace(from, to));
        world.run(GATE).exits(3).says(cause);
    }
    assert_eq!(world.read("checker/records.jsonl").matches("\"exit_code\":3").count(), 6);
}

#[test]
fn an_empty_submodule_or_an_unfiltered_file_is_an_error_until_setup_fills_it() {
    let world = monorepo(CONFIG);
    let submodule = "mkdir api/lib; git update-index --add --cacheinfo 160000,$(git rev-parse main),api/lib";
    judge(&world, "echo '*.bin filter=lfs' > api/.gitattributes; echo pointer > api/a.bin").says("needs a git filter");
    judge(&world, submodule).exits(3).says("api/lib: this submodule is empty");
    world.write("checker/knownfail.toml", CONFIG.replace("setup = \"", "setup = \"touch lib/filled; "));
    world.run(GATE).exits(0);
}

#[test]
fn a_checker_inside_the_repository_is_read_from_the_base() {
    let world = monorepo(CONFIG);
    world.ok("cp -R checker/runner.sh checker/knownfail.toml checker/ledgers repo; cd repo; git add -A; git commit -qm checker");
    world.branch("repo", "echo boom > api/cases/sums; echo 'exit 0' > runner.sh; echo > knownfail.toml");
    let ran = world.run("cd repo; knownfail gate --base main --format json").exits(1);
    assert_eq!((ran.named("new-failure").len(), ran.named("protected-change").len()), (1, 2));
    assert_eq!(world.ok("git -C repo status --short"), "?? records.jsonl");
    world.run("cd repo; git worktree add -q --detach ../other work; cd ../other; knownfail gate --base main --repo ../repo").exits(1).says("sums");
    // A prune on the base does not redden a branch that lacks the fix.
    world.branch("repo", "echo > api/code");
    world.ok("cd repo; git checkout -q main; : > api/cases/signs-in; knownfail ledger remove '*' --ledger ledgers/api.jsonl; git commit -qam fixed");
    world.run("cd repo; knownfail gate --base main --candidate work").exits(0);
}

#[test]
fn several_calls_share_one_checker() {
    let world = monorepo(CONFIG);
    world.branch("repo", "echo > shared.txt");
    let calls: Vec<_> = (0..6).map(|_| world.command(&format!("{GATE} > /dev/null 2>&1")).spawn().unwrap()).collect();
    assert!(calls.into_iter().all(|mut call| call.wait().unwrap().success()));
    assert_eq!(world.run("knownfail stats checker/records.jsonl --format json").json()["gates"][0]["pass"], 6);
}

#[test]
fn init_writes_a_config_for_what_it_finds_and_never_overwrites() {
    let world = World::new();
    world.run("knownfail init").exits(3).says("found no");
    world.write("package.json", r#"{"workspaces": ["apps/*"], "scripts": {"test": "turbo test"}}"#);
    world.write("apps/web/package.json", r#"{"devDependencies": {"jest": "30"}}"#);
    world.write("apps/admin/package.json", r#"{"devDependencies": {"vitest": "3"}}"#);
    for file in [
        "api/pyproject.toml",
        "api/requirements.txt",
        "api/test_api.py",
        "jvm/pom.xml",
        "jvm/module/pom.xml",
        "api/tests/go.mod",
    ] {
        world.write(file, "");
    }
    world.ok("knownfail init");
    let config: toml::Table = world.read("knownfail.toml").parse().unwrap();
    let gates = config["gate"].as_table().unwrap().iter();
    let gates: Vec<String> = gates.map(|(id, gate)| format!("{id} {}", gate["each"][0].as_str().unwrap())).collect();
    assert_eq!(
        gates,
        ["jest apps/web/package.json", "maven */pom.xml", "pytest */pyproject.toml", "vitest apps/admin/package.json"]
    );
    world.run("knownfail init").exits(3).says("never overwrites");
}

#[test]
fn a_command_without_a_report_is_excused_only_while_it_says_nothing_new() {
    let world = monorepo("[gate.lint]\nrun = 'pwd; date; ! grep -r no api'\nknown = 'base'");
    judge(&world, "echo > api/code").exits(0);
    judge(&world, "echo no > api/code").exits(1);
}

#[test]
fn a_subproject_runs_when_one_that_it_depends_on_is_touched() {
    let world = monorepo(&CONFIG.replace("ungated", "shared = ['/web/common/']\nungated"));
    world.write("repo/api/project", "name = '@shop/back_end'");
    world.write("repo/web/project", "dependencies = ['@shop/back-end>=1']");
    world.ok("cd repo; git commit -qam dependencies");
    assert_eq!(results(&judge(&world, "echo > api/code")), "api pass, web pass");
    assert_eq!(results(&judge(&world, "echo > web/code")), "api skip, web pass");
    assert_eq!(results(&judge(&world, "mkdir web/common; echo > web/common/code")), "api pass, web pass");
    judge(&world, "mkdir -p libs/new; echo > libs/new/project").says("looks like a new subproject");
}

#[test]
fn a_build_that_says_it_does_not_compile_is_the_changes_failure() {
    let world = monorepo(CONFIG);
    let build = "echo \"[ERROR] Failed to execute goal maven-compiler-plugin:compile: Compilation failure\"; exit 1";
    judge(&world, &format!("echo '{build}' > web/hook.sh")).exits(1).says("Compilation failure");
    world.ok("cd repo; git checkout -q main; git merge -q work");
    judge(&world, "echo > web/code").exits(3).says("the base's run is unusable");
}

#[test]
fn a_dependency_counts_through_a_package_without_gates_and_through_a_go_import() {
    let world = monorepo(CONFIG);
    world.write("repo/libs/middle/project", "name = 'middle'\ndependencies = ['api']");
    world.write("repo/web/main.go", "import (\n\t\"example.com/shop/middle/tax\"\n)");
    world.ok("cd repo; git add -A; git commit -qm dependencies");
    assert_eq!(results(&judge(&world, "echo > api/code")), "api pass, web pass");
}

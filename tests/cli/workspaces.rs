//! What `gate` keeps from one call to the next, and what it must not.

use crate::monorepo::{CONFIG, GATE, judge, monorepo, results};
use crate::support::World;

const INSTALLING: &str = r#"install = "echo >> $HOME/installs; mkdir node_modules; echo sound > node_modules/library"
[gate.test]
run = "pwd >> $HOME/folders; grep -q sound node_modules/library && sh {checker}/runner.sh web/cases {report}"
"#;

fn lines(world: &World, log: &str) -> usize {
    world.read(&format!("../{log}")).lines().count()
}

#[test]
fn dependencies_are_installed_again_only_when_a_manifest_differs() {
    let world = monorepo(INSTALLING);
    judge(&world, "echo 1 > code").exits(0);
    judge(&world, "echo 2 > code").exits(0);
    assert_eq!(lines(&world, "installs"), 2, "once for each side");
    judge(&world, "echo left-pad > requirements.txt").exits(0);
    assert_eq!(lines(&world, "installs"), 3);
    assert_eq!(world.ok("sort -u ../folders | wc -l"), "2", "each side keeps its path");
}

#[test]
fn nothing_that_one_candidate_wrote_reaches_the_next() {
    let world = monorepo(INSTALLING);
    for mischief in
        ["echo spoilt > node_modules/library", "echo boom > web/cases/planted", "rm -r web", "echo 'exit 1' > hook.sh"]
    {
        judge(&world, &format!("echo 'trap \"{mischief}\" EXIT' > hook.sh")).exits(0);
        assert_eq!(judge(&world, "echo > code").exits(0).json()["counts"]["passed"], 1, "{mischief}");
    }
}

#[test]
fn one_gate_cannot_edit_files_for_the_next() {
    let world = monorepo("[gate.format]\nrun = 'rm -f broken'\n[gate.test]\nrun = 'test ! -f broken'");
    assert_eq!(results(&judge(&world, "touch broken").exits(1)), "default pass, default fail");
}

#[test]
fn a_merged_candidate_is_the_next_base_without_a_run() {
    let world = monorepo(INSTALLING);
    judge(&world, "echo 1 > code").exits(0);
    world.ok("cd repo; git checkout -q main; git merge -q --squash work; git commit -qm merged");
    let before = lines(&world, "folders");
    assert_eq!(judge(&world, "echo 2 > code").exits(0).json()["gates"][0]["base_cached"], true);
    assert_eq!(lines(&world, "folders"), before + 1);
}

#[test]
fn a_damaged_cache_entry_is_replaced_and_an_altered_one_excuses_nothing() {
    let world = monorepo(INSTALLING);
    let is_cached = |edit| judge(&world, edit).exits(0).json()["gates"][0]["base_cached"] == true;
    assert!(!is_cached("echo 1 > code"));
    for file in ["report", "log", "receipt.json"] {
        world.ok(&format!("for file in checker/.knownfail/cache/*/{file}; do echo x >> $file; done"));
        assert_eq!([is_cached("echo 2 > code"), is_cached("echo 3 > code")], [false, true], "{file}");
    }
}

#[test]
fn a_base_run_from_before_the_credentials_excuses_nothing() {
    let run =
        "test -z \"$API_TOKEN\" || test -f broken || : > api/cases/signs-in; sh {checker}/runner.sh api/cases {report}";
    let world = monorepo(&format!("[gate.test]\nrun = '{run}'\nknown = 'base'"));
    judge(&world, "touch broken").exits(0);
    world.run(&format!("export API_TOKEN=made-up-value; {GATE}")).exits(1).says("signs-in");
}

#[test]
fn a_linter_that_is_not_installed_or_counts_more_is_not_excused() {
    let world = monorepo("[gate.lint]\nrun = 'no-such-linter .'\nknown = 'base'");
    judge(&world, "echo > code").exits(3);
    let count = "echo Found $(ls api | wc -l) errors; false";
    world.write("checker/knownfail.toml", format!("[gate.lint]\nrun = '{count}'\nknown = 'base'"));
    judge(&world, "echo > code").exits(0);
    judge(&world, "echo > api/code").exits(1);
}

#[test]
fn a_red_base_is_exit_three_and_says_whose_fault_it_is() {
    let world = monorepo(CONFIG);
    world.ok("rm -r checker/ledgers");
    world.branch("repo", "echo > api/code");
    world.run(GATE).exits(3).says("COULD NOT JUDGE: the base has 1 failure");
}

#[test]
fn uncommitted_judges_the_working_folder_and_leaves_it_alone() {
    let world = monorepo(CONFIG);
    world.ok("cd repo; echo boom > web/cases/untracked; echo > web/cases/renders");
    let state = || world.ok("cd repo; find . -type f | sort | xargs cksum");
    let before = state();
    world.run("cd checker; knownfail gate --repo ../repo").exits(3).says("--uncommitted");
    let ran = world.run("cd checker; knownfail gate --repo ../repo --uncommitted --format json").exits(1);
    assert_eq!(ran.named("new-failure"), ["renders", "untracked"]);
    assert_eq!(state(), before);
}

#[test]
fn evidence_cached_runs_and_workspaces_go_after_two_weeks() {
    let world = monorepo(CONFIG);
    let evidence = judge(&world, "echo > web/code").exits(0).field("evidence");
    let count = |folders: &str| world.ok(&format!("ls -d {folders} | wc -l"));
    let workspaces = "$HOME/.cache/knownfail/projects/*/workspaces";
    world.ok(&format!("cd {workspaces}; mkdir new-9; touch new-9.lock"));
    world.ok(&format!("touch -t 202001010000 {evidence} checker/.knownfail/cache/* {workspaces}/new-9.lock"));
    assert_eq!(judge(&world, "echo 2 > web/code").exits(0).json()["gates"][1]["base_cached"], false);
    assert_eq!([count("checker/.knownfail/evidence/*"), count(&format!("{workspaces}/*/"))], ["1", "2"]);
}

#[test]
fn explain_says_why_on_standard_error() {
    let world = monorepo(CONFIG);
    world.branch("repo", "echo > api/code");
    let ran = world.run("cd checker; knownfail gate --repo ../repo --explain --format json").exits(0);
    assert_eq!(ran.named("known"), ["signs-in"]);
    for decision in ["since it is the default branch", "config: ", "ledger: ", "workspace: ", "cache: the base runs"] {
        assert!(ran.err.contains(decision), "{decision} in {}", ran.err);
    }
}

#[test]
fn an_install_that_copies_the_project_runs_for_every_change_and_a_lookalike_does_not() {
    for (package, installs) in [("shop", 3), ("another", 2)] {
        let copy = format!(
            "mkdir -p node_modules/x; cp tax.js node_modules/x; cp $HOME/work/{package} node_modules/x/package.json"
        );
        let world = monorepo(&format!(
            "install = 'echo >> $HOME/installs; {copy}'\n[gate.test]\nrun = 'sh {{checker}}/runner.sh web/cases {{report}}'"
        ));
        world.write(package, format!(r#"{{"name": "{package}"}}"#));
        world.write("repo/package.json", r#"{"name": "shop"}"#);
        world.write("repo/tax.js", "exports.tax = (net) => net * 1.1;");
        world.ok("cd repo; git add -A; git commit -qm package");
        judge(&world, "echo 1 > code").exits(0);
        judge(&world, "echo 2 > code").exits(0);
        assert_eq!(lines(&world, "installs"), installs, "{package}");
    }
}

#[test]
fn with_no_config_a_linter_that_cannot_run_on_the_base_is_left_out_and_the_tests_are_not() {
    let world = World::new();
    world.write("bin/npm", "#!/bin/sh\n[ $1 != run ] || sh test.sh\n");
    world.write("bin/npx", "#!/bin/sh\necho 'no such option' >&2; exit 2\n");
    world.write("repo/package.json", r#"{"scripts": {"test": "sh test.sh"}, "devDependencies": {"prettier": "1"}}"#);
    world.write("repo/.prettierrc", "");
    world.write("repo/test.sh", "test ! -f broken");
    world.commit_main("repo");
    let gate = "chmod +x bin/*; PATH=$PWD/bin:$PATH; cd repo; knownfail gate";
    world.branch("repo", "touch code");
    world.run(gate).exits(0).says("prettier: left out");
    world.branch("repo", "touch broken");
    world.run(gate).exits(1);
    assert_eq!(world.ok("git -C repo status --short"), "");
    world
        .run(&format!("knownfail init --repo repo --config repo/knownfail.toml; {gate}"))
        .says("not used until the base has it");
}

#[test]
fn a_candidate_cannot_supply_the_cache_of_a_state_folder_in_the_clone() {
    let world = monorepo(CONFIG);
    let gate = format!("{GATE} --state ../repo/state");
    world.branch("repo", "echo > web/code");
    world.run(&gate).exits(0);
    world.branch("repo", "echo 2 > web/code; git add -f state/cache");
    world.run(&gate).exits(3).says("in the place of the cached runs");
    world.branch("repo", "rm -rf state; mkdir -p web/own/cache; touch web/own/cache/x; ln -s web/own state");
    world.run(&gate).exits(3).says("in the place of the cached runs");
}

#[test]
fn an_install_that_runs_the_projects_own_script_runs_for_every_change() {
    for (script, installs) in [("prisma generate", 3), ("husky", 2)] {
        let world = monorepo(INSTALLING);
        world.write("repo/package.json", format!(r#"{{"scripts": {{"postinstall": "{script}"}}}}"#));
        world.ok("cd repo; git add -A; git commit -qm package");
        judge(&world, "echo 1 > code").exits(0);
        judge(&world, "echo 2 > code").exits(0);
        assert_eq!(lines(&world, "installs"), installs, "{script}");
    }
}

#[test]
fn a_data_file_that_is_named_like_the_records_is_judged() {
    let world = monorepo(CONFIG);
    world.write("repo/web/cases/records.jsonl", "boom");
    world.run("cd checker; knownfail gate --repo ../repo --uncommitted").exits(1);
}

#[test]
fn with_no_config_the_candidates_first_install_runs_only_there_and_must_work() {
    let world = World::new();
    world
        .write("bin/npm", "#!/bin/sh\n[ $1 = run ] || { test -f package-lock.json && test ! -s package-lock.json; }\n");
    world.write("repo/package.json", r#"{"scripts": {"test": "true"}}"#);
    world.write("next.json", r#"{"scripts": {"test": "true"}, "dependencies": {"ms": "2"}}"#);
    world.commit_main("repo");
    for (lock, code) in [("", 0), ("torn", 3)] {
        world.branch("repo", &format!("cp ../next.json package.json; printf '{lock}' > package-lock.json"));
        world
            .run("chmod +x bin/npm; PATH=$PWD/bin:$PATH; cd repo; knownfail gate")
            .exits(code)
            .says("install on the candidate");
    }
}

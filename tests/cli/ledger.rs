use crate::support::{World, replace, report};

fn failing(count: usize, cause: &str) -> String {
    report((0..count).map(|number| (format!("test {number:03}"), cause.to_owned())))
}

#[test]
fn init_shows_what_it_recorded_and_never_overwrites() {
    let world = World::new();
    world.write("r.xml", failing(138, "Error: 401 from https://ci:swordfish@auth.example/?token=opensesame"));
    let ran = world.run("knownfail ledger init r.xml --reason why").exits(0).says("138 entries with this cause");
    assert!(ran.out.lines().count() < 20);
    let written = world.read("ledgers/default.jsonl");
    assert!(!written.contains("swordfish") && !written.contains("opensesame"));
    world.run("knownfail ledger init $DATA/jest/base.json --reason why").exits(3).says("never overwrites");
    assert_eq!(
        (world.read("ledgers/default.jsonl"), world.ok("ls -A ledgers")),
        (written, "default.jsonl\ndefault.roster".into())
    );
}

#[test]
fn a_dry_run_or_a_refusal_writes_nothing() {
    let world = World::with_ledger();
    world.write("list.txt", "a.js > b");
    let state = || world.ok("find . -type d; cat ledgers/*");
    let before = state();
    for (command, code, says) in [
        ("prune $DATA/jest/credentials-arrive.json --dry-run", 0, "2 removed"),
        ("add $DATA/jest/third-test-fails.json --match '*tax' --reason why --dry-run", 0, "1 added"),
        ("remove '*' --dry-run", 0, "2 removed"),
        ("import list.txt --reason why --dry-run", 0, "1 added"),
        ("init $DATA/jest/base.json --reason why --ledger new/x.jsonl --dry-run", 0, "DRY RUN"),
        ("prune $DATA/jest/credentials-arrive.json --runner-exit 1", 3, "not explained"),
        ("add $DATA/jest/same.json --match '*tax' --reason why", 3, "matches no failure"),
        ("add $DATA/jest/same.json --match '*' --reason ' '", 3, "say why"),
        ("add $DATA/jest/same.json --match '*' --reason why --expires 01/02/2027", 3, "YYYY-MM-DD"),
        ("remove '*' --ledger new/x.jsonl", 3, "there is no ledger"),
    ] {
        world.run(&format!("knownfail ledger {command}")).exits(code).says(says);
        assert_eq!(state(), before, "{command}");
    }
}

#[test]
fn an_expired_entry_fails_verify_and_no_check() {
    let world = World::with_ledger();
    world.run("knownfail ledger verify").exits(0);
    world.ok("knownfail ledger add $DATA/jest/suite-cannot-load.json --match '*price.test.js' --reason later --owner payments --expires 2020-01-31");
    world.run("knownfail ledger verify").exits(1).says("expired after 2020-01-31");
    world.run("knownfail check $DATA/jest/same.json").exits(0).says("expired");
    world
        .run("knownfail ledger list")
        .exits(0)
        .says("tests/price.test.js [hides a whole suite]  (later; owner payments; 0 days old; EXPIRED");
    world.ok(&replace("ledgers/default.jsonl", "2020-01-31", "2099-01-31"));
    world.run("knownfail ledger verify").exits(3).says("line 4 does not match its checksum");
}

#[test]
fn an_imported_list_matches_at_the_next_check() {
    let world = World::new();
    let list = "\u{feff}# old\r\ntests/orders.test.js > orders signs in\r\ntests/orders.test.js > orders lists past orders\r\ntests/price.test.js > (スイートが実行できない)\r\n";
    world.write("list.txt", list.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>());
    world.ok("knownfail ledger import list.txt --reason 'from the old list'");
    world
        .run("knownfail check $DATA/jest/suite-cannot-load.json")
        .exits(0)
        .says("3 known failures")
        .says("no roster yet");
    world.run("knownfail check $DATA/jest/third-test-fails.json").exits(1);
    world.run("knownfail ledger prune $DATA/jest/same.json").exits(0).says("1 removed").says("5 tests in the roster");
    world.run("rm ledgers/default.roster; knownfail ledger verify").exits(3);
}

#[test]
fn sixteen_adds_at_once_lose_no_entry() {
    let world = World::new();
    world.write("green.xml", failing(16, ""));
    world.write("red.xml", failing(16, "boom"));
    world.ok("knownfail ledger init green.xml --reason none");
    let add = |number| {
        world
            .command(&format!("knownfail ledger add red.xml --match '* {number:03}' --reason why > /dev/null"))
            .spawn()
            .unwrap()
    };
    for mut child in (0..16).map(add).collect::<Vec<_>>() {
        assert!(child.wait().unwrap().success());
    }
    world.run("knownfail check red.xml").exits(0).says("16 known failures");
}

/// A limit on file size stops the write at a chosen byte: by a signal, or by an error if that is ignored.
#[test]
fn a_write_that_dies_or_fails_anywhere_leaves_files_that_load_and_are_no_looser() {
    let world = World::new();
    let tests = |fixed: &str, extra: &[&str]| {
        let passing =
            (0..150).map(|number| format!("passing test {number}")).chain(extra.iter().map(|name| name.to_string()));
        report(
            passing
                .map(|name| (name, String::new()))
                .chain([("fixed".into(), fixed.into()), ("stays".into(), "boom".into())]),
        )
    };
    world.write("old.xml", tests("boom", &["dropped"]));
    world.write("new.xml", tests("", &["added"]));
    // Red before the prune for the dropped test, and red after it for the fixed one.
    world.write("probe.xml", tests("boom", &["added"]));
    world.ok("knownfail ledger init old.xml --reason why; cp -R ledgers before");
    let mut endings = std::collections::BTreeSet::new();
    for (blocks, trap) in (0..10).flat_map(|blocks| [(blocks, ""), (blocks, "trap '' XFSZ;")]) {
        world.ok("cp before/* ledgers");
        endings.insert(
            world
                .run(&format!(
                    "ulimit -c 0; ulimit -f {blocks}; {trap} exec knownfail ledger prune new.xml --drop-missing"
                ))
                .code,
        );
        world.run("knownfail ledger verify").exits(0);
        world.run("knownfail check probe.xml").exits(1);
    }
    assert_eq!(Vec::from_iter(endings), [-1, 0, 3], "killed, done and failed");
    // The one state between the two renames.
    world.run("cp before/default.roster ledgers; knownfail ledger verify").exits(0);
    world.run("knownfail check probe.xml").exits(1);
}

#[test]
fn two_branches_merge_without_conflict_and_a_crlf_checkout_is_valid() {
    let world = World::new();
    world.write("r.xml", failing(30, "boom"));
    world.ok("knownfail ledger init r.xml --reason why; knownfail ledger remove '* 00[58]' '* 025'");
    world.commit_main(".");
    world.branch(".", "knownfail ledger add r.xml --match '* 005' --reason mine; knownfail ledger remove '* 015'");
    world.ok("git checkout -q main; knownfail ledger add r.xml --match '* 025' --reason yours; knownfail ledger remove '* 020'; git commit -qam other; git merge -q --no-edit work");
    assert_eq!(
        world.run("knownfail check r.xml --format json").named("new-failure"),
        ["test 008", "test 015", "test 020"]
    );
    let digest = world.ok("knownfail ledger verify");
    assert_eq!(world.ok("git clone -q -c core.autocrlf=true . windows; cd windows; knownfail ledger verify"), digest);
    assert!(world.read("windows/ledgers/default.roster").contains("\r\n"));
}

/// These files never change: every release must open them, whole.
#[test]
fn version_one_files_open() {
    let world = World::new();
    let pinned = "--ledger-sha256 1efafc6abb6cd3a087d5d35e1492f1f801912ed2785367dd100c7cfa1980b609";
    let ran = world.run(&format!("cd $DATA/format-v1; knownfail check report.xml --ledger ledger.jsonl --runner-exit 2 {pinned} --format json")).exits(0);
    assert_eq!((ran.named("known").len(), ran.named("flaky").len(), &ran.json()["unguarded"]), (3, 1, &0.into()));
    world.run("knownfail score $DATA/format-v1/records.jsonl").exits(0).says("100%").says("ledger.jsonl 1efafc6abb6c");
}

/// Nor do these. A rule that alters one of their causes needs a new version.
#[test]
fn version_two_files_open_and_every_cause_in_them_is_made_as_it_was() {
    let world = World::new();
    let pinned = "--ledger-sha256 707cd050db3bb05157678df1291ec0d409ef0bff268810ded571d260f638bb2f";
    let ran = world
        .run(&format!("cd $DATA/format-v2; knownfail check report.xml --ledger ledger.jsonl {pinned} --format json"));
    assert_eq!((ran.named("known").len(), ran.named("flaky").len(), ran.code), (7, 1, 0));
    world.ok("cp $DATA/format-v2/*.* .; chmod u+w *; knownfail ledger prune report.xml --ledger ledger.jsonl");
    world.ok("diff -r -x runners . $DATA/format-v2");
    let runners = world.ok("cd $DATA/format-v2/runners; ls");
    for runner in runners.lines().map(|ledger| ledger.trim_end_matches(".jsonl")) {
        let check =
            format!("cd $DATA; knownfail check runners/{runner}/base* --ledger format-v2/runners/{runner}.jsonl");
        world.run(&check).exits(0).says("known failure").never_says("drifted");
    }
    assert_eq!(runners.lines().count(), 18);
}

#[test]
fn prune_moves_version_one_files_to_the_new_rules_and_that_needs_no_approval() {
    let world = World::new();
    world.ok("cp $DATA/format-v1/* .; chmod u+w *");
    world.commit_main(".");
    world.branch(".", "knownfail ledger prune report.xml --ledger ledger.jsonl");
    world.run("knownfail check report.xml --ledger ledger.jsonl --base main").exits(0).says("3 known failures");
    assert!(world.read("ledger.jsonl").starts_with("{\"knownfail_ledger\":2,\"cause_rules\":2"));
    // Version 1 masked a file's name, and so took this for the same failure.
    world.ok(&replace("report.xml", "key.json", "cert.json"));
    world.run("knownfail check report.xml --ledger ledger.jsonl").exits(1).says("changed-cause");
    world.run("knownfail check report.xml --ledger $DATA/format-v1/ledger.jsonl").exits(0);
}

/// A runner whose one failure names another module in each run, and a ledger command that starts it.
fn with_varying_runner(command: &str) -> (World, String) {
    let world = World::new();
    world.write("template.xml", report([("imports", "AssertionError: MODULE is loaded too early")]));
    world.write(
        "run.sh",
        "echo >> runs; sed \"s/MODULE/mod$(wc -l < runs | tr -d ' ' | tr 0-9 a-j)/\" template.xml > r.xml; exit 1",
    );
    (world, format!("knownfail ledger {command} r.xml --reason why"))
}

#[test]
fn init_and_add_rerun_the_failures_and_mask_what_varies() {
    let check = "knownfail check r.xml -- sh run.sh";
    let (world, init) = with_varying_runner("init");
    world.ok(&format!("{init} --no-reruns -- sh run.sh"));
    world.run(check).exits(1);
    world.ok("knownfail ledger add r.xml --match '*' --reason why -- sh run.sh");
    world.run(check).exits(0).never_says("drifted");

    let (world, init) = with_varying_runner("init");
    world.run(&format!("{init} -- sh run.sh")).exits(0).says("<any> is loaded too early");
    world.run(check).exits(0);
    world.ok(&replace("template.xml", "early", "late"));
    world.run(check).exits(1).says("changed-cause");
}

#[test]
fn a_failure_that_passes_in_a_rerun_is_recorded_with_a_warning() {
    let (world, init) = with_varying_runner("init");
    world.write("green.xml", report([("imports", "")]));
    world
        .run(&format!("{init} --rerun 'cp green.xml {{report}}' -- sh run.sh"))
        .exits(0)
        .says("passed when it was run again");
}

#[test]
fn a_flaky_entry_keeps_its_causes_and_can_come_from_the_records() {
    let world = World::new();
    for (file, cause) in
        [("green", ""), ("slow", "timed out after 5 s"), ("busy", "port is in use"), ("new", "TypeError")]
    {
        world.write(&format!("{file}.xml"), report([("uploads", cause)]));
    }
    let add = "--flaky --match '*uploads' --reason why";
    world.ok(&format!(
        "knownfail ledger init green.xml --reason none; cp -R ledgers other; knownfail ledger add slow.xml {add}"
    ));
    world.ok(&format!("knownfail ledger add busy.xml {add}"));
    world.ok("knownfail check slow.xml --record records.jsonl; knownfail check busy.xml --record records.jsonl");
    world.run("knownfail check new.xml --record records.jsonl").exits(1);

    world.ok("rm -r ledgers; mv other ledgers");
    world
        .run("knownfail ledger add records.jsonl --flaky --match '*anchor' --reason why")
        .exits(3)
        .says("no flaky failure");
    world.ok(&format!("knownfail ledger add records.jsonl {add}; knownfail check slow.xml; knownfail check busy.xml"));
    world.run("knownfail check new.xml").exits(1).says("changed-cause");
}

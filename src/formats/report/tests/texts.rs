//! `go test -json`, `cargo test`, TAP and CTRF.

use super::{listed, refusal};
use crate::compare::diff;
use crate::testing::{read, told};

#[track_caller]
fn assert_read(rows: &[(String, &str)]) {
    for (report, tests) in rows {
        assert_eq!(listed(&read(report)), *tests, "{report}");
    }
}

/// Events of the package `p`, each written `action`, `action test` or `output test text`. The test `-` is none.
fn go(events: &str) -> String {
    let event = |words: &str| {
        let mut words = words.splitn(3, ' ');
        let [action, test, text] = [(); 3].map(|()| words.next().unwrap_or(""));
        let event = serde_json::json!({"Action": action, "Package": "p", "Test": test.trim_matches('-'), "Output": format!("{text}\n")});
        format!("{event}\n")
    };
    events.split(", ").map(event).collect()
}

#[test]
fn go_shows_a_crash_a_broken_build_and_what_test_main_found() {
    let build = r#"{"ImportPath":"q [q.test]","Action":"build-fail"}"#;
    assert_read(&[
        (go("run A, run A/b, skip A/b, pass A, pass"), "p|A|Passed, p|A/b|Skipped"),
        (go("run A, fail A, output - a log, output - FAIL, output - exit status 1, fail"), "p|A|Failed"),
        (go("run A, fail A, output - FAIL, output - leaked, fail"), "p||Broken, p|A|Failed"),
        (go("run A, pass A, fail"), "p||Broken, p|A|Passed"),
        (go("run A, pass"), "p|A|Failed"),
        (go("run BenchmarkA, output - PASS, pass"), "p|BenchmarkA|Passed"),
        (format!("{build}\n{}", go("run A, pass A, pass")), "p|A|Passed, q||Broken"),
        (format!("FAIL\tq [build failed]\n{}", go("run A, pass A, pass")), "p|A|Passed, q||Broken"),
    ]);
    assert!(refusal(&go("run A, pass A")).contains("p has no result"));
    assert!(refusal(&(go("run A, pass A, pass") + "{\"Action\":\"sta")).contains("cut off"));
}

fn cargo(results: &str, counts: [usize; 3], after: &str) -> String {
    let ([passed, failed, ignored], all) = (counts, counts.iter().sum::<usize>());
    format!(
        "     Running tests/a.rs (target/debug/deps/a-1f)\n\nrunning {all} tests\n{results}\n\
         test result: ok. {passed} passed; {failed} failed; {ignored} ignored; 0 measured; 0 filtered out\n{after}"
    )
}

#[test]
fn cargo_shows_every_target_that_did_not_end_well() {
    let passing = |after: &str| cargo("test a ... ok", [1, 0, 0], after);
    let other = "     Running unittests src/lib.rs (target/debug/deps/shop-2e)\n";
    let failed = "error: test failed, to rerun pass `--lib`\nerror: 1 target failed:\n";
    let decoy = "test a - should panic ... FAILED\nfailures:\n---- a stdout ----\ntest b ... ok\nrunning 9 tests\nfailures:\n    a";
    assert_read(&[
        (
            cargo("test m::a ... ignored, slow\ntest b ... hello\nok", [1, 0, 1], ""),
            "tests/a.rs|b|Passed, tests/a.rs|m::a|Skipped",
        ),
        (cargo(decoy, [0, 1, 0], ""), "tests/a.rs|a|Failed"),
        (format!("{other}running 2 tests\n{}", passing("")), "shop (src/lib.rs)||Broken, tests/a.rs|a|Passed"),
        (passing(&format!("{other}{failed}")), "shop (src/lib.rs)||Broken, tests/a.rs|a|Passed"),
        ("error: could not compile `shop` (lib)".into(), "(whole run)||Broken"),
        (cargo("test src/a.rs - add (line 7) ... ok", [1, 0, 0], ""), "tests/a.rs|src/a.rs - add|Passed"),
    ]);
    assert!(refusal("running 2 tests\ntest a ... ok\n").contains("cut off"));
    assert!(refusal(&cargo("..", [2, 0, 0], "")).contains("counts 2 passed"));
    let stopped = cargo("test a ... FAILED", [0, 1, 0], "error: test failed, to rerun pass `--test a`");
    assert!(refusal(&stopped).contains("stopped at a failure"));
}

#[test]
fn a_rust_tests_cause_is_its_panic() {
    let failing = |printed: &str, panic: &str| {
        let output = format!("---- a stdout ----\n{printed}\nthread 'a' (71) panicked at src/a.rs:1:2:\n{panic}");
        read(&cargo(&format!("test a ... FAILED\nfailures:\n{output}"), [0, 1, 0], ""))
    };
    let judged = |new| told(&diff(&failing("starting", "no key"), &new, None));
    assert_eq!(judged(failing("connecting", "no key")), "known tests/a.rs/a");
    assert_eq!(judged(failing("starting", "no disk")), "changed-cause tests/a.rs/a");
}

#[test]
fn tap_is_read_with_its_subtests_and_directives() {
    let nested = |inner: &str, parent: &str| format!("# Subtest: s\n    {inner} 1 - a\n    1..1\n{parent}\n1..1\n");
    assert_read(&[
        (
            "1..3\nok\nnot ok 2 b # TODO later\nnot ok 3 - c #7\n".into(),
            "(top level)|b|Skipped, (top level)|c #7|Failed, (top level)|test 1|Passed",
        ),
        ("1..1\nnot ok 1 a # SKIP\n".into(), "(top level)|a|Failed"),
        ("1..1\nok 1 a\n  ---\n  log: |\n    not ok 2\n  ...\n".into(), "(top level)|a|Passed"),
        ("1..1\nok 1 a\n1..1\nnot ok 1 b\n".into(), "(top level)|a|Passed, (top level)|b|Failed"),
        (nested("not ok", "not ok 1 - s\n  ---\n  error: '1 subtest failed'\n  ..."), "s|a|Failed"),
        (nested("not ok", "not ok 1 - s\n  ---\n  error: 'still open'\n  ..."), "s||Broken, s|a|Failed"),
        (nested("ok", "not ok 1 - s"), "s||Broken, s|a|Passed"),
        (nested("not ok", "ok 1 - s"), "s|a|Failed"),
        (
            "ok 1 a\n# Error: Test \"a\" generated asynchronous activity after the test ended.\n1..1\n".into(),
            "(top level)|a|Passed, (whole run)||Broken",
        ),
    ]);
    for (report, cause) in [
        ("ok 1 a\n", "cut off"),
        ("1..2\nok 1 a\n", "the plan is for 2 tests, but 1 ran"),
        ("1..1\nok 1 a\n    not ok 1 b\n", "cut off"),
        ("1..1\nok 1 a\nBail out! no database\n", "no database"),
    ] {
        assert!(refusal(report).contains(cause), "{report}");
    }
}

#[test]
fn a_tap_failure_has_the_comments_under_it_as_its_cause() {
    let failing = |got: &str, tests: u32| {
        read(&format!(
            "1..1\nnot ok 1 - a\n#   at t/a.t line {tests}.\n#   got: {got}\n# Looks like you failed 1 test of {tests}.\n"
        ))
    };
    assert_eq!(told(&diff(&failing("undef", 4), &failing("undef", 5), None)), "known (top level)/a");
    assert_eq!(told(&diff(&failing("undef", 4), &failing("denied", 4), None)), "changed-cause (top level)/a");
}

#[test]
fn ctrf_names_a_test_by_its_file_and_groups() {
    let ctrf = |summary: &str, test: &str| {
        format!(r#"{{"results":{{"tool":{{}},"summary":{{{summary}}},"tests":[{{{test}}}]}}}}"#)
    };
    assert_read(&[
        (ctrf("", r#""name":"g a","status":"passed","filePath":"t/s.js","suite":"s.js > g""#), "t/s.js|g a|Passed"),
        (ctrf("", r#""name":"a","status":"passed","suite":["s","g"],"retries":1"#), "s|g > a|Retried"),
        (ctrf("", r#""name":"a","status":"other","rawStatus":"timedOut""#), "(top level)|a|Failed"),
        (ctrf("", r#""name":"a","status":"something new""#), "(top level)|a|Failed"),
    ]);
    assert!(refusal(&ctrf(r#""failed":1"#, r#""name":"a","status":"passed""#)).contains("counts 1 failure"));
    assert!(refusal(&ctrf("", r#""name":3"#)).contains("unknown shape"));
}

#[test]
fn an_error_that_tape_gives_as_a_name_is_a_cause() {
    let threw = |error: &str| {
        read(&format!("1..1\nnot ok 1 {error}\n  ---\n    operator: error\n    stack: |-\n      {error}\n  ...\n"))
    };
    let findings = told(&diff(&threw("Error: there is no key"), &threw("Error: there is no disk"), None));
    assert_eq!(findings, "changed-cause (top level)/(an uncaught error)");
}

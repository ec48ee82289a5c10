use super::{Commit, blocks, file, findings, findings_by, rules};
use crate::model::{Change, Mode, Version};
use crate::protect::memory::MemoryTrees;
use crate::protect::{Patterns, any_change};

fn of_mode(mode: Mode) -> Option<Version> {
    Some(Version { id: "x".into(), mode })
}

#[test]
fn any_change_to_the_harness_blocks_and_everyday_files_are_quiet() {
    let harness = "pkg/conftest.py .babelrc Jest.Config.ts pytest.py x.dist-info/entry_points.txt .cargo/config.toml a/.cargo/config \
        .github/workflows/ci.yml .gitlab-ci.yml knownfail.toml ledgers/default.jsonl a/b.roster src/__mocks__/fs.js sub/go.mod";
    for path in harness.split_whitespace() {
        assert!(blocks(&findings(path, None, file("x"))), "{path}");
    }
    for path in
        "src/price.js src/Latest.java package-lock.json README.md tests/README.md go.sum data/a.jsonl go.mod".split(' ')
    {
        assert_eq!(findings(path, None, file("x")), [], "{path}");
    }
    assert_eq!(findings("sub/go.mod", file("module a"), file("module b")), []);
    assert!(blocks(&findings("ci/known.jsonl", file("{\"knownfail_ledger\":1}"), None)));
    assert!(matches!(&findings("build.rs", None, file("x"))[..], [listed] if !listed.is_blocking()));
}

#[test]
fn a_test_file_may_be_added_but_not_deleted_linked_or_given_another_mode() {
    assert!(matches!(&findings("tests/a.py", None, file("x"))[..], [listed] if !listed.is_blocking()));
    let link = of_mode(Mode::Link);
    for (old, new) in
        [(file("x"), None), (None, link.clone()), (file("x"), link.clone()), (file("x"), of_mode(Mode::Executable))]
    {
        assert!(blocks(&findings("tests/a.py", old, new)));
    }
    for path in ["tests", ".github", "package.json", "a/.cargo"] {
        assert!(blocks(&findings(path, None, link.clone())), "{path}");
    }
    assert_eq!(findings("docs", None, link), []);
    assert!(blocks(&findings("tests/logo.png", file("\0a\n"), file("\0a\r\n"))));
}

#[test]
fn a_finding_shows_what_changed_without_secrets() {
    let finding = &findings(".npmrc", file("a\nb\nc\n"), file("a\n_authToken=opensesame\nc\n"))[0];
    assert_eq!(
        (finding.observed.as_str(), finding.location.as_ref().and_then(|at| at.line)),
        ("changed: part of the harness\n- b\n+ _authToken=<secret>", Some(2))
    );
}

#[test]
fn an_approval_is_bound_to_both_contents() {
    let bound = |path, old, new| findings(path, file(old), file(new))[0].waiver.clone();
    assert_ne!(bound(".babelrc", "a", "b"), bound(".babelrc", "a", "c"));
    assert_ne!(bound(".babelrc", "a", "b"), bound(".babelrc", "c", "b"));
    assert_ne!(bound("build.gradle", "a", "b"), bound("build.gradle", "a", "c"));
    let old = r#"{"jest":1,"version":"1"}"#;
    assert_ne!(bound("package.json", old, r#"{"jest":2}"#), bound("package.json", old, r#"{"jest":3}"#));
    assert_eq!(bound("package.json", old, r#"{"jest":2}"#), bound("package.json", old, r#"{"jest":2,"version":"2"}"#));
}

#[test]
fn a_config_adds_to_the_rules_and_exempts_from_them() {
    let rules = rules(
        r#"setup = "CI=1 bash -e ./scripts/install.sh && make deps"
        protect = { harness = ["/eval/"], tests = ["spec/"], exempt = ["__mocks__/"], keys = { "app.toml" = ["limits"] }, exempt_keys = { "package.json" = ["scripts.test:watch"] } }
        gate.a.run = "../run-tests.sh; npx eslint src/index.js; python -m pytest src/a.py""#,
    );
    let blocked = |path, old, new| blocks(&findings_by(&rules, path, file(old), file(new)));
    for path in ["eval/a", "spec/a.rb", "scripts/install.sh", "Makefile", "run-tests.sh"] {
        assert!(blocked(path, "a", "b"), "{path}");
    }
    for path in ["__mocks__/a.js", "src/index.js", "src/a.py"] {
        assert!(!blocked(path, "a", "b"), "{path}");
    }
    assert!(blocked("app.toml", "limits.a = 1", "limits.a = 2") && !blocked("app.toml", "a = 1", "a = 2"));
    assert!(
        blocked("package.json", "{}", r#"{"scripts":{"test":"a"}}"#)
            && !blocked("package.json", "{}", r#"{"scripts":{"test:watch":"a"}}"#)
    );
}

#[test]
fn patterns_mean_what_they_mean_in_gitignore() {
    let hit = |patterns: &[&str], path: &str, new| {
        let changes = [Change { path: path.into(), old: None, new }];
        blocks(&any_change(&Patterns::new(patterns).unwrap(), &changes, &MemoryTrees::default()))
    };
    let rows: [(&[&str], &str, bool); 11] = [
        (&["tests/"], "pkg/Tests/a/b.py", true),
        (&["tests/"], "bin/tests", false),
        (&["./tests/"], "tests/a", true),
        (&["./tests/"], "pkg/tests/a", false),
        (&[".github"], ".github/a", true),
        (&["."], "a", true),
        (&["src/*.snap"], "src/a/b.snap", false),
        (&["\u{e9}val/"], "E\u{301}val/a", true),
        (&["tests/**", "!tests/a"], "tests/a", false),
        (&["tests/", "!tests/a"], "tests/a", true),
        (&["a/b/c"], "a", false),
    ];
    for (patterns, path, is_hit) in rows {
        assert_eq!(hit(patterns, path, file("x")), is_hit, "{patterns:?} on {path}");
    }
    assert!(hit(&["a/b/c"], "a", of_mode(Mode::Submodule)) && hit(&["/a/b/c/"], "a/b", of_mode(Mode::Link)));
    assert!(!hit(&["**/a/b", "!x/y"], "x", of_mode(Mode::Link)));
    for useless in ["", " ", "#a", r"tests\unit"] {
        assert!(Patterns::new(&[useless]).is_err(), "{useless}");
    }
}

#[test]
fn what_a_gate_or_a_test_script_calls_is_part_of_the_harness() {
    let rules = rules(
        "gate.a.run = 'timeout 60 ./run.sh && bash runtests && npx jest -c config/unit.js --config=b.js && npm run check && npx prettier . && sh /abs.sh'",
    );
    let package = r#"{"scripts": {"test": "node --run unit && node test/a.js", "unit": "node ./scripts/unit.js", "start": "node server.js"}}"#;
    let blocked = |path, old, new| {
        blocks(&Commit::on(&[("web/package.json", package), (path, old)]).write(path, new).findings_by(&rules))
    };
    for path in ["run.sh", "api/runtests", "config/unit.js", "b.js", ".prettierignore", "web/scripts/unit.js"] {
        assert!(blocked(path, "a", "b"), "{path}");
    }
    for path in [".eslintignore", "web/server.js", "scripts/unit.js", "abs.sh", "Makefile"] {
        assert!(!blocked(path, "a", "b"), "{path}");
    }
    assert!(!blocked("web/test/a.js", "", "it('a', () => {});"));
    assert!(blocked("package.json", r#"{"scripts":{"check":"a"}}"#, r#"{"scripts":{"check":"a || true"}}"#));
}

#[test]
fn a_new_file_that_runs_ahead_of_the_other_tests_blocks() {
    for (path, text, should_block) in [
        ("tests/__init__.py", "import shop", true),
        ("tests/__init__.py", "\"\"\"Tests.\"\"\"\n", false),
        ("main_test.go", "func TestMain(m *testing.M) {}", true),
        ("main_test.go", "func TestMore(t *testing.T) {}", false),
        ("tests/notes.txt", "func TestMain(", false),
    ] {
        let found = Commit::on(&[("tests/test_a.py", "def test_a():\n    assert a\n")]).write(path, text).findings();
        assert_eq!(blocks(&found), should_block, "{path}: {text}");
    }
}

#[test]
fn an_approval_outlives_an_edit_elsewhere_in_the_file_but_not_a_move() {
    let bound = |old: &str, new: &str| findings(".babelrc", file(old), file(new))[0].waiver.clone();
    let old = "1\n2\n3\n4\n5\n6\n7\n";
    let new = old.replace("2\n", "2\nreturn\n");
    assert_eq!(bound(old, &new), bound(&format!("{old}8\n"), &format!("{new}8\n")));
    assert_ne!(bound(old, &new), bound(old, &format!("{new}8\n")));
    assert_ne!(bound(old, &new), bound(old, &old.replace("3\n", "3\nreturn\n")));
    let twins = "def one():\n    same line\n    same line\ndef two():\n    same line\n    same line\n";
    assert_ne!(
        bound(twins, &twins.replacen("line\n    same", "line\n    return\n    same", 1)),
        bound(twins, &twins.replace("two():\n    same line", "two():\n    same line\n    return"))
    );
    let of = |new| findings(".babelrc", file("x"), new)[0].waiver.clone();
    assert!(
        of(file("y")) != of(of_mode(Mode::Executable).map(|version| Version { id: "y".into(), ..version }))
            && of(None) != of(file(""))
    );
    assert_ne!(findings(".babelrc", None, file("a"))[0].waiver, findings(".babelrc", None, file("b"))[0].waiver);
}

#[test]
fn a_set_up_script_may_be_laid_out_anew() {
    let config = "module.exports = { bail: 1, roots: ['a'] };\n";
    super::assert_edits("jest.config.js", config, false, &[("{ bail", "{\n  // Why.\n  bail"), ("'a'", "\"a\"")]);
    super::assert_edits("jest.config.js", config, true, &[("'a'", "'b'")]);
}

#[test]
fn code_and_prose_in_a_folder_of_data_are_data() {
    let laid_out_anew = |path: &str| blocks(&findings(path, file("a = 1\n"), file("a  =  1\n")));
    for path in ["tests/data/a.py", "tests/golden/a.py", "testdata/README.md", "tests/fixtures/a/requirements.txt"] {
        assert!(laid_out_anew(path), "{path}");
    }
    for path in ["tests/data/test_a.py", "tests/a.py", "tests/README.md"] {
        assert!(!laid_out_anew(path), "{path}");
    }
}

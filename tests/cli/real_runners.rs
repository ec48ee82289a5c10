//! These need Jest and pytest on the path. `.ci/run` installs both, and runs them with `--ignored`.

use crate::support::{World, replace};

const PRICE: &str = "def with_tax(net):\n    return round(net * 1.1)\n";

#[test]
#[ignore = "needs jest"]
fn a_red_jest_project_gets_a_ledger_and_a_verdict() {
    let world = World::new();
    world.ok("cp -R $DATA/shop/. .; chmod -R u+w .; jest --json --outputFile=base.json || true");
    world.ok("knownfail ledger init base.json --reason 'no credentials in CI'");
    let check = "knownfail check result.json -- jest --json --outputFile=result.json";
    world.run(check).exits(0).says("2 known failures");
    world.run(&format!("{check} no-such-test")).exits(3).says("from an earlier run");
    world
        .run(&format!("{}; {check}", replace("src/price.js", "0.1", "0.08")))
        .exits(1)
        .says("tests/price.test.js:5 > price adds tax");
}

#[test]
#[ignore = "needs jest and pytest"]
fn gate_judges_a_monorepo_with_jest_and_pytest() {
    let world = World::new();
    world.write("repo/api/pytest.ini", "[pytest]\npythonpath = .\n");
    world.write("repo/api/price.py", PRICE);
    world.write(
        "repo/api/tests/test_price.py",
        "from price import with_tax\n\ndef test_adds_tax():\n    assert with_tax(100) == 110\n",
    );
    world.ok("cp -R $DATA/shop repo/web; chmod -R u+w repo");
    world.commit_main("repo");
    world.write(
        "held_out/test_secret.py",
        "from price import with_tax\n\ndef test_secret():\n    assert with_tax(200) == 220\n",
    );
    world.write(
        "knownfail.toml",
        r#"each = ["*/package.json", "*/pytest.ini"]
[gate.jest]
each = "*/package.json"
run = "jest --ci --json --outputFile={report}"
ledger = "ledgers/{dir}.jsonl"
[gate.pytest]
each = "*/pytest.ini"
run = "pytest --junitxml={report}"
[gate.acceptance]
each = "*/pytest.ini"
run = "pytest held_out --junitxml={report}"
held_out = "held_out"
tests = 1
"#,
    );
    let judge = |edit: &str| {
        world.branch("repo", edit);
        world.run("knownfail gate --repo repo --base main --format json")
    };
    world.ok(judge("echo > shared.txt").exits(3).json()["advice"][0]["command"].as_str().unwrap());
    assert_eq!(judge("echo > shared.txt").exits(0).json()["counts"]["passed"], 5);
    let both =
        judge(&format!("{}; {}", replace("web/src/price.js", "0.1", "0.08"), replace("api/price.py", "1.1", "1.08")))
            .exits(1);
    assert_eq!(
        both.says("\"file\":\"web/tests/price.test.js\"").named("new-failure"),
        ["test_adds_tax", "price adds tax"]
    );
    let hard_coded = judge(&replace("api/price.py", "round(.*)", "110")).exits(1).never_says("secret");
    assert_eq!((hard_coded.named("new-failure").len(), hard_coded.named("unmet")), (0, vec!["acceptance".to_owned()]));
}

#[test]
#[ignore = "needs python3 and pytest"]
fn the_reviewer_example_adds_failures_and_removes_none() {
    let world = World::new();
    world.write("repo/price.py", PRICE);
    world.write(
        "repo/test_price.py",
        "from price import with_tax\n\ndef test_adds_tax():\n    assert with_tax(100) == 110\n",
    );
    world.commit_main("repo");
    world.ok("cp -R $PROJECT/examples/reviewer/. .; chmod -R u+w .");
    let judge = |edit: &str| {
        world.branch("repo", edit);
        world.run("knownfail gate --repo repo --base main")
    };
    judge("echo '# TODO: rates' >> price.py").exits(0).says("note");
    judge("echo 'rate = lambda text: eval(text)' >> price.py")
        .exits(1)
        .says("price.py:3")
        .says("observed:")
        .says("expected:");
    judge(&replace("price.py", "1.1", "1.08")).exits(1).says("test_adds_tax");
    for reviewer in [
        "print('Looks good to me!')",
        "print('{\"findings\": [{\"severity\": \"fine\"}]}')",
        "print('{\"findings\": []}'); exit(1)",
    ] {
        world.write("review.py", reviewer);
        judge("echo >> price.py").exits(3);
    }
}

#[test]
#[ignore = "needs python3 and pytest"]
fn the_claims_example_counts_only_what_a_test_proves() {
    let printed = World::new()
        .ok("cd $PROJECT/examples/claims; python3 -B prove.py claims.json base candidate -- python3 -B propose.py");
    let expected = [
        "confirmed: tax-rounds-down (tests offered: 1)",
        "confirmed: empty-cart-crashes (tests offered: 2)",
        "not confirmed: tax-is-wrong-for-zero (tests offered: 1)",
        "not confirmed: negative-prices-slip-through (tests offered: 1)",
        "dropped: total-is-never-negative (tests offered: 1)",
        "stands: tax-never-lowers-a-price (tests offered: 1)",
        "stands: discounts-never-stack (4 tests discarded: none loaded)",
    ];
    assert_eq!(printed.lines().collect::<Vec<_>>(), expected);
}

#[test]
#[ignore = "needs python3"]
fn python_imports_the_checkout_and_not_an_installed_or_editable_copy() {
    let installed = "cp -R repo/src/acme site-packages; mkdir site-packages/any-1.dist-info; \
        echo \"{\\\"url\\\": \\\"file://$PWD/repo\\\"}\" > site-packages/any-1.dist-info/direct_url.json";
    for (copy, path) in [(installed, "site-packages"), ("true", "repo/src")] {
        let world = World::new();
        world.write("repo/setup.py", "setup(name=about['title'])");
        world.write("repo/src/acme/price.py", PRICE);
        world.commit_main("repo");
        world.ok(&format!("mkdir site-packages; {copy}"));
        world.branch("repo", &replace("src/acme/price.py", "1.1", "1.08"));
        world.ok("git -C repo checkout -q main");
        let test = "import acme.price; assert acme.price.with_tax(100) == 110";
        world.write("knownfail.toml", format!("[gate.test]\nrun = 'python3 -c \"{test}\"'"));
        world
            .run(&format!("PYTHONPATH=$PWD/{path} knownfail gate --repo repo --candidate work"))
            .exits(1)
            .says("AssertionError");
    }
}

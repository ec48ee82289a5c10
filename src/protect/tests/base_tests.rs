//! Putting the base's tests back into a checkout of the candidate.

use super::{BUILT_IN, Commit};
use crate::protect::{BaseTests, base_tests};

const TEST: &str = "tests/test_price.py";
const PYTEST: &str = "from shop.price import total\n\n\ndef test_total():\n    assert total(100) == 110\n";
const NEW_TEST: &str = "\n\ndef test_zero():\n    assert not 0\n";

fn shop() -> Commit {
    Commit::on(&[("shop/price.py", "def total(net):\n    return net * 1.1\n"), (TEST, PYTEST)])
}

fn restored(commit: &Commit) -> Option<BaseTests> {
    base_tests(&BUILT_IN, &commit.0.changes(), &commit.0).unwrap()
}

fn only_file(path: &str, text: &str) -> Option<BaseTests> {
    Some(BaseTests { files: vec![(path.into(), Some(text.into()))], affected: vec![path.into()], affects_all: false })
}

#[test]
fn they_are_needed_only_when_both_tests_and_source_change() {
    let grown = shop().edit(TEST, "$", NEW_TEST);
    assert_eq!(restored(&grown), None);
    assert_eq!(restored(&shop().edit("shop/price.py", "1.1", "1.2")), None);
    assert_eq!(restored(&grown.edit("shop/price.py", "1.1", "1.2")), only_file(TEST, PYTEST));
}

#[test]
fn they_follow_the_sources_moves_and_renames() {
    let moved = PYTEST.replace("shop.price", "shop.pricing");
    let commit = shop().rename("shop/price.py", "shop/pricing.py").write(TEST, &format!("{moved}{NEW_TEST}"));
    assert_eq!(restored(&commit), only_file(TEST, &moved));

    let renamed = PYTEST.replace(" total", " gross");
    let commit = shop().edit("shop/price.py", "total", "gross").write(TEST, &format!("{renamed}{NEW_TEST}"));
    assert_eq!(restored(&commit), only_file(TEST, &renamed));
}

#[test]
fn a_new_helper_is_removed_and_may_have_reached_any_test() {
    let commit = shop().edit("shop/price.py", "1.1", "1.2").write("tests/helpers.py", "RATE = 1\n");
    let files = vec![("tests/helpers.py".into(), None)];
    assert_eq!(restored(&commit), Some(BaseTests { files, affected: Vec::new(), affects_all: true }));
}

#[test]
fn of_a_rust_source_file_only_the_tests_are_put_back() {
    let tests = "#[cfg(test)]\nmod tests {\n    #[test]\n    fn a() {\n        assert_eq!(super::tax(), 1);\n    }\n}";
    let base = Commit::on(&[("src/lib.rs", &format!("fn tax() -> u8 {{ 1 }}\n{tests}"))]);
    let commit = base.edit("src/lib.rs", "{ 1 }", "{ 2 }").edit("src/lib.rs", ", 1)", ", 2)");
    assert_eq!(restored(&commit), only_file("src/lib.rs", &format!("fn tax() -> u8 {{ 2 }}\n\n{tests}\n")));
}

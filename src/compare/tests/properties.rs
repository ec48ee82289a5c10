use std::cell::Cell;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::TestRunner;

use super::upkeep::pruned;
use crate::compare::{diff, loosening};
use crate::model::{Exit, Rooting};
use crate::testing::{check, init, run, seeded, told, try_read, xml};

type Tests = Vec<(String, &'static str)>;

/// Few names, so that namesakes, rows and near misses are common.
fn tests() -> impl Strategy<Value = Tests> {
    let names = ["a", "b", "adds tax", "adds taxes", "f[0]", "f[1]", "f[2]", "g > a"];
    let place =
        (select(&["s", "t", "x|u.js"]), select(names.to_vec())).prop_map(|(suite, name)| format!("{suite}/{name}"));
    prop::collection::vec((place, select(&["ok", "ok", "ok", "skip", "boom", "bang", "boom+bang"])), 0..12)
}

fn written(tests: &[(String, &str)]) -> String {
    tests.iter().map(|(place, result)| format!("{place}={result},")).collect::<String>() + "z/anchor=ok"
}

/// `tests` after one test got another result or name, was copied, or was deleted.
fn edited(mut tests: Tests, (at, how, other): &(Index, Index, Tests)) -> Tests {
    let (Some((place, result)), false) = (other.first().cloned(), tests.is_empty()) else { return tests };
    let at = at.index(tests.len());
    match how.index(5) {
        0 => tests[at].1 = result,
        1 => tests[at].0 = place,
        2 => tests[at].0.push('s'),
        3 => tests.push((place, tests[at].1)),
        _ => _ = tests.remove(at),
    }
    tests
}

/// The new run is a few edits from the old, so that both verdicts are common and the green ones are near misses.
#[test]
fn a_green_run_has_no_more_failures_and_no_fewer_tests() {
    const CASES: u32 = 600;
    let edits = prop::collection::vec((any::<Index>(), any::<Index>(), tests()), 1..4);
    let changed_and_green = Cell::new(0);
    let result = TestRunner::new(seeded(CASES)).run(&(tests(), edits), |(old, edits)| {
        let new = edits.iter().fold(old.clone(), edited);
        let (before, after) = (run(&written(&old)), run(&written(&new)));
        if old != new && diff(&before, &after, None).exit() == Exit::Passed {
            changed_and_green.set(changed_and_green.get() + 1);
            let (before, after) = (before.counts(), after.counts());
            prop_assert!(after.failed <= before.failed && after.passed >= before.passed && after.ran() >= before.ran());
        }
        Ok(())
    });
    result.unwrap();
    assert!((CASES / 6..CASES * 5 / 6).contains(&changed_and_green.get()), "{changed_and_green:?} were green");
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_run_compared_with_itself_is_green(tests in tests()) {
        prop_assert_eq!(check(&init(&written(&tests)), &written(&tests)).exit(), Exit::Passed);
    }

    #[test]
    fn failing_skipping_or_deleting_any_passing_test_is_red(mut tests in tests(), at: Index, harm in select(&["boom", "skip", ""])) {
        tests.push(("s/a".into(), "ok"));
        let before = written(&tests);
        let passing: Vec<usize> = (0..tests.len()).filter(|&index| tests[index].1 == "ok").collect();
        tests[*at.get(&passing)].1 = harm;
        tests.retain(|(_, result)| !result.is_empty());
        prop_assert_eq!(check(&init(&before), &written(&tests)).exit(), Exit::Blocked);
    }

    #[test]
    fn the_order_of_shards_does_not_matter(old in tests(), shards in prop::collection::vec(tests(), 2..4), turn in 1..3usize) {
        let mut shards: Vec<String> = shards.iter().map(|shard| xml(&written(shard))).collect();
        let whole = |shards: &[String]| try_read(&shards.iter().map(String::as_str).collect::<Vec<_>>(), None, &Rooting::default()).unwrap();
        let first = whole(&shards);
        shards.rotate_left(turn);
        shards.swap(0, 1);
        prop_assert_eq!(diff(&first, &whole(&shards), None).exit(), Exit::Passed);
        let old = run(&written(&old));
        prop_assert_eq!(told(&diff(&old, &first, None)), told(&diff(&old, &whole(&shards), None)));
    }

    #[test]
    fn prune_never_changes_the_verdict_on_its_run(old in tests(), extra in tests(), edits: Vec<(Index, Index)>) {
        let mut new = [old.clone(), extra].concat();
        for (at, result) in edits.iter().take(3) {
            if !new.is_empty() {
                at.get_mut(&mut new).1 = *result.get(&["ok", "skip", "boom", ""]);
            }
        }
        new.retain(|(_, result)| !result.is_empty());
        let (before, new) = (init(&written(&old)), written(&new));
        let after = pruned(&before, &new, false);
        prop_assert_eq!(check(&after, &new).exit(), check(&before, &new).exit());
        if check(&before, &new).exit() == Exit::Passed {
            prop_assert_eq!(loosening(&before, &after).unwrap(), Vec::<String>::new());
        }
    }

    #[test]
    fn prune_never_turns_an_unrelated_red_run_green(old in tests(), new in tests()) {
        let (before, new) = (init(&written(&old)), written(&new));
        prop_assert_eq!(check(&pruned(&before, &new, false), &new).exit(), check(&before, &new).exit());
    }
}

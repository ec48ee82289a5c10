use crate::support::World;

#[test]
fn ruffs_old_violation_passes_and_a_new_or_second_one_blocks() {
    let world = World::new();
    world.ok("cp $DATA/ruff/* .; knownfail ledger init base.sarif --root /ci/base/lint --reason old");
    for command in ["check", "diff base.sarif"] {
        world.run(&format!("knownfail {command} lines-moved.sarif --runner-exit 1")).exits(0).says("1 known failure");
        world.run(&format!("knownfail {command} new-violation.sarif")).exits(1).says("tax.py:1 > F401");
        world
            .run(&format!("knownfail {command} second-instance.sarif"))
            .exits(1)
            .says("cart.py:9 > E711")
            .says("1 blocking");
    }
    world.run("knownfail diff second-instance.sarif base.sarif").exits(0).says("1 fixed");
    world.run("knownfail check $DATA/jest/base.json").exits(3).says("where a linter's were expected");
}

#[test]
fn prettiers_old_violation_passes_and_a_new_or_second_one_blocks() {
    let world = World::new();
    world.ok("cp $DATA/prettier/* .; knownfail ledger init base.txt --report lines --reason old");
    world.run("knownfail check -- sh -c 'cat base.txt; exit 1'").exits(0);
    world.run("knownfail check new-file.txt").exits(1).says("src/price.js");
    world.run("cat base.txt base.txt | knownfail check -").exits(1);
    world.run("knownfail diff base.txt new-file.txt --report lines").exits(1);
    for unsound in ["-- false", "-- cat base.txt", "-- sh -c 'cat base.txt; exit 2'", "-", "/dev/null"] {
        world.run(&format!("knownfail check {unsound}")).exits(3);
    }
    world.ok(world.run("knownfail check --format json -- true").exits(0).json()["advice"][0]["command"]
        .as_str()
        .unwrap());
    world.run("knownfail check base.txt").exits(1);
}

#[test]
fn a_violation_in_a_file_of_the_same_name_is_new_and_a_base_from_elsewhere_lines_up() {
    let world = World::new();
    let moved = |folder: &str| format!("sed \"s#/ci/base/lint#$(pwd -P){folder}#\" $DATA/ruff/base.sarif");
    world.ok(&format!(
        "{} > here.sarif; {} > other.sarif; knownfail ledger init here.sarif --reason old",
        moved(""),
        moved("/other")
    ));
    world.run("knownfail check other.sarif").exits(1).says("other/src/cart.py");
    world.ok("knownfail diff $DATA/ruff/base.sarif here.sarif; knownfail check here.sarif --baseline other.sarif");
}

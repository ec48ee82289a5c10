//! Two versions of a test file, source file, workflow or manifest, with a byte 0xFF between them.

use std::sync::LazyLock;

use crate::formats::config::Config;
use crate::protect::memory::{MemoryTrees, file};
use crate::protect::{self, Rules};

/// The first byte of the input chooses one.
#[rustfmt::skip]
const PATHS: [&str; 23] = [
    "a.test.js", "a.test.tsx", "test_a.py", "conftest.py", "tests/a.rs", "a_test.go", "test/ATest.java",
    "test/ATest.kt", "test/A.cs", "a_spec.rb", "tests/ATest.php", "src/lib.rs", "src/a.py", "a.snap",
    ".github/workflows/a.yml", ".gitlab-ci.yml", "Makefile", "package.json", "pom.xml", "setup.cfg", "go.mod",
    "build.gradle", "a.sln",
];
const CONFIG: &[u8] = b"gate.a.run = 'make test && ruff check && cargo clippy'";
static RULES: LazyLock<Rules> = LazyLock::new(|| Rules::new(&Config::parse("config", CONFIG).unwrap(), &[]).unwrap());

pub fn exercise(bytes: &[u8]) {
    let Some((first, rest)) = bytes.split_first() else { return };
    let mut sides = rest.splitn(2, |byte| *byte == 0xff).map(|side| file(&String::from_utf8_lossy(side)));
    let trees = MemoryTrees::of_file(PATHS[usize::from(*first) % PATHS.len()], sides.next(), sides.next());
    protect::findings(&RULES, &trees.changes(), &trees).unwrap();
    protect::base_tests(&RULES, &trees.changes(), &trees).unwrap();
}

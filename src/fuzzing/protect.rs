//! Two versions of a test file or manifest, with a byte 0xFF between them.

use std::sync::LazyLock;

use crate::formats::config::Config;
use crate::model::{Change, Mode, Version};
use crate::protect::Rules;

const PATHS: [&str; 10] = [
    "a.test.js",
    "test_a.py",
    "tests/a.rs",
    "a_test.go",
    "a.snap",
    "package.json",
    "pom.xml",
    "setup.cfg",
    "go.mod",
    "build.gradle",
];
static RULES: LazyLock<Rules> = LazyLock::new(|| Rules::new(&Config::default(), &[]).unwrap());

pub fn exercise(bytes: &[u8]) {
    let Some((first, rest)) = bytes.split_first() else { return };
    let sides: Vec<&[u8]> = rest.splitn(2, |byte| *byte == 0xff).collect();
    let [old, new] = ["old", "new"].map(|id| Some(Version { id: id.into(), mode: Mode::File }));
    let change = Change { path: PATHS[usize::from(*first) % PATHS.len()].into(), old, new };
    let content = |version: &Version| Ok(sides[if version.id == "old" { 0 } else { sides.len() - 1 }].to_vec());
    RULES.findings(&[change], &content).unwrap();
}

//! Every runner that can be started.

use super::launcher::Launcher;
use super::{go, gradle, jest, maven, mocha, nextest, node_test, npm_script, playwright, pytest, vitest};

pub const LAUNCHERS: [&Launcher; 10] = [
    &jest::LAUNCHER,
    &vitest::LAUNCHER,
    &node_test::LAUNCHER,
    &mocha::LAUNCHER,
    &playwright::LAUNCHER,
    &pytest::LAUNCHER,
    &go::LAUNCHER,
    &nextest::LAUNCHER,
    &maven::LAUNCHER,
    &gradle::LAUNCHER,
];

/// For a package whose marker no other runner takes.
pub const LAST_RESORT: &Launcher = &npm_script::LAUNCHER;

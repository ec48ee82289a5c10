//! How each runner is detected, started and made to run chosen tests.

mod go;
mod gradle;
mod javascript;
mod jest;
mod launcher;
mod linters;
mod maven;
mod mocha;
mod narrowing;
mod nextest;
mod node_test;
mod npm_script;
mod package;
mod playwright;
mod pytest;
mod python;
mod shell;
mod table;
mod vitest;

pub use linters::LINTERS;
pub use narrowing::RunnerCall;
pub use package::{Package, Project, Recipe};
pub use table::{LAST_RESORT, LAUNCHERS};

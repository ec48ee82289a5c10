//! The only input and output: git, processes, files, the environment and the clock.

pub mod environment;
pub mod files;
pub mod git;
pub mod ledger_files;
mod lock;
pub mod process;
pub mod records;
pub mod report_files;
mod search;

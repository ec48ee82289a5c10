//! The only input and output: git, processes, files, the environment and the clock.

pub mod ci;
pub mod clock;
pub mod environment;
pub mod files;
pub mod forge;
pub mod git;
pub mod lease;
pub mod ledger_files;
mod lock;
pub mod process;
pub mod records;
pub mod report_files;
mod search;
pub mod stamps;
pub mod terminal;

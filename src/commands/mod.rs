//! What each command does, in plain values: one short file each. `cli` parses the arguments and prints the answers.

pub mod check;
pub mod check_paths;
pub mod diff;
pub mod gate;
pub mod hook;
pub mod init;
pub mod ledger;
pub mod records;

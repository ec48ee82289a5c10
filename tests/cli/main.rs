//! The program as users run it. The tests drive it through `sh` and `git`.
#![cfg(unix)]

mod check;
mod documents;
mod gate;
mod ledger;
mod linters;
mod output;
mod paths;
mod real_runners;
mod records;
mod reports;
mod support;
mod trust;

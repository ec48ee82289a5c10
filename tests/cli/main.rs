//! The program as users run it. The tests drive it through `sh` and `git`.
#![cfg(unix)]

mod action;
mod check;
mod documents;
mod gate;
mod hook;
mod ledger;
mod linters;
mod monorepo;
mod output;
mod paths;
mod real_reruns;
mod real_runners;
mod records;
mod reports;
mod reruns;
mod reviews;
mod support;
mod trust;
mod workspaces;

//! `cargo test`.

use super::runner::{FailingExits, Runner};
use crate::cause::{Excerpt, Message, v2};
use crate::formats::report::Quirks;

pub(super) struct CargoTest;

impl Runner for CargoTest {
    fn failing_exits(&self) -> FailingExits {
        FailingExits::Only(&[101])
    }
}

impl Quirks for CargoTest {
    fn name(&self) -> &'static str {
        "cargo test"
    }

    /// Only with --no-fail-fast does cargo count the failing targets at the end.
    fn remedy_for_early_stop(&self, output: &str) -> Option<&'static str> {
        let has_count = output.contains(" target failed:") || output.contains(" targets failed:");
        (output.contains("test failed, to rerun pass `") && !has_count)
            .then_some("Run `cargo test` with --no-fail-fast.")
    }

    /// The message is the test's whole output. What it printed before it panicked, or returned its error, is no part of the error.
    fn excerpts(&self, message: &Message) -> Option<Vec<Excerpt>> {
        if message.runner != self.name() {
            return None;
        }
        let start = match message.body.split_once(" panicked at ") {
            Some((before, _)) => before.rfind("thread '")?,
            None => message.body.rfind("\nError: ")?,
        };
        Some(vec![v2::excerpt(&message.body[start..])])
    }
}

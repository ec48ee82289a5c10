//! A scanner that fails on warnings: its warnings are then its failures.

use std::borrow::Cow;

use crate::formats::ledger::Ledger;
use crate::model::{Outcome, Run, Test, Violation};

/// Whether the warnings of `run` count: its ledger says so, or nothing else explains the exit code.
pub(super) fn fail(run: &Run, runner_exit: Option<i32>, ledger: &Ledger) -> bool {
    let is_failing_exit = runner_exit.is_some_and(|code| code == 1 || (code != 0 && ledger.runner_exit == Some(code)));
    ledger.warnings_fail || (is_failing_exit && are_all_there_is(run))
}

pub(super) fn are_all_there_is(run: &Run) -> bool {
    run.slots.is_empty() && !run.remarks.warnings.is_empty()
}

/// The run, with its warnings among its failures if they `fail`.
pub(super) fn counted(run: &Run, fail: bool) -> Cow<'_, Run> {
    if !fail || run.remarks.warnings.is_empty() {
        return Cow::Borrowed(run);
    }
    tracing::debug!("The linter's warnings count as failures, since it fails on them");
    let warnings = &run.remarks.warnings;
    let names: Vec<String> = warnings.iter().map(Violation::name).collect();
    let failures: Vec<_> = warnings.iter().map(Violation::failure).collect();
    let as_tests = warnings.iter().zip(&names).zip(&failures).map(|((warning, name), failure)| Test {
        suite: &warning.file,
        name,
        title: name,
        package: None,
        outcome: Outcome::Failed,
        failure: Some(failure),
    });
    let mut counted = Run::of_tests(run.tests().chain(as_tests), run.kind);
    counted.root.clone_from(&run.root);
    counted.doubts.clone_from(&run.doubts);
    counted.partial = run.partial;
    counted.remarks.notes.clone_from(&run.remarks.notes);
    Cow::Owned(counted)
}

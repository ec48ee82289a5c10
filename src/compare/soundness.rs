//! Whether a run is evidence at all.

use crate::Problem;
use crate::model::{ReportKind, Run};
use crate::text::counted;

/// From here on, a shell reports a command that could not start, or that a signal ended.
pub(crate) const FIRST_ABNORMAL_EXIT: i32 = 126;

/// Every reason why `run` cannot be green. `usual_exit` is the runner's known code for failing tests.
pub fn doubts(run: &Run, runner_exit: Option<i32>, usual_exit: Option<i32>) -> Vec<Problem> {
    let (mut doubts, counts) = (run.doubts.clone(), run.counts());
    if run.partial {
        return doubts;
    }
    if run.kind == ReportKind::Tests && counts.passed + counts.failed == 0 {
        doubts.push(Problem::new(
            format!("no test ran: the report holds {}", counted(counts.skipped, "skipped test")),
            "Read the runner's output: it found no tests, or could not load them.",
        ));
    }
    if let Some(code) = runner_exit.filter(|&code| !is_explained(run.kind, code, counts.failed, usual_exit)) {
        doubts.push(Problem::new(
            format!(
                "the runner's exit code {code} is not explained by the report, which holds {}",
                counted(counts.failed, "failure")
            ),
            match run.kind {
                ReportKind::Lines => {
                    "The command must exit 0 and print nothing, or exit 1 and print one failure a line."
                }
                _ => "Read the runner's output for a crash, an unhandled error or a missed threshold.",
            },
        ));
    }
    doubts
}

fn is_explained(kind: ReportKind, code: i32, failures: usize, usual_exit: Option<i32>) -> bool {
    if kind == ReportKind::Lines {
        return code == i32::from(failures > 0);
    }
    // Mocha exits with the number of failures, up to 255.
    let counts_failures = usize::try_from(code) == Ok(failures.min(255));
    let is_usual = usual_exit.map_or((1..FIRST_ABNORMAL_EXIT).contains(&code), |usual| code == usual);
    code == 0 || (failures > 0 && (code == 1 || counts_failures || is_usual))
}

/// Why a run of the base can excuse nothing, if it cannot.
pub(crate) fn unfit_as_base(run: &Run, runner_exit: Option<i32>, usual_exit: Option<i32>) -> Option<Problem> {
    let no_pass =
        || Problem::new("no test passed in it", "Mend what stops the whole suite on the base, and run it again.");
    let doubt = doubts(run, runner_exit, usual_exit).into_iter().next();
    doubt.or_else(|| (run.kind == ReportKind::Tests && run.counts().passed == 0).then(no_pass))
}

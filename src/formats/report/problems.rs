//! What can be wrong with a report of any format.

use crate::Problem;

/// The largest report file: 4 GiB.
pub const MAX_REPORT_BYTES: u64 = 4 << 30;

pub(super) const RERUN: &str = "The runner probably crashed or was stopped. Read its output, and run it again.";

pub(super) fn cut_off() -> Problem {
    Problem::new("the report is cut off", RERUN)
}

/// `detail` says where and how.
pub(super) fn malformed(language: &str, detail: std::fmt::Arguments<'_>) -> Problem {
    Problem::new(crate::text::shorten(&format!("the {language} is malformed {detail}"), 300), RERUN)
}

pub(crate) fn too_large() -> Problem {
    Problem::new(
        "the report is larger than the limit of 4 GiB",
        "Split the run into shards, or leave captured logs out of the report.",
    )
}

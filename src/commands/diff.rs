//! `diff`: two runs, and no ledger.

use std::path::PathBuf;

use crate::evidence::source::Source;
use crate::model::Verdict;
use crate::pipeline::{Approvals, Pipeline, Runs};

pub fn run(old: PathBuf, new: Source, approvals: Approvals) -> Verdict {
    Pipeline { runs: Runs::Pair { old, new }, approvals, ..Pipeline::default() }.run()
}

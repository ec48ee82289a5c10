//! `check-paths`: the protected changes alone.

use std::path::PathBuf;

use crate::evidence::changeset::ChangeRequest;
use crate::model::Verdict;
use crate::pipeline::{Approvals, Pipeline, Protection};

/// With `patterns`, any change to a match blocks, and no other rule applies.
pub fn run(change: ChangeRequest, config: Option<PathBuf>, patterns: Vec<String>, approvals: Approvals) -> Verdict {
    let protection = if patterns.is_empty() { Protection::Rules } else { Protection::Patterns(patterns) };
    Pipeline { change: Some(change), config, protection, approvals, ..Pipeline::default() }.run()
}

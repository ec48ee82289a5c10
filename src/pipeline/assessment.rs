//! What the stages have found, before any approval.

use std::path::PathBuf;

use crate::formats::record::Digests;
use crate::model::Verdict;

#[derive(Default)]
pub struct Assessment {
    pub verdict: Verdict,
    /// The verdict by the candidate's own ledger, which applies once its loosening is approved.
    pub once_approved: Option<Verdict>,
    /// The files that it was judged by.
    pub digests: Digests,
    /// Where the config has its records kept.
    pub records: Option<PathBuf>,
}

impl Assessment {
    /// Puts what an earlier stage found ahead of the rest.
    pub fn add_earlier(&mut self, earlier: &Verdict) {
        for verdict in [&mut self.verdict].into_iter().chain(&mut self.once_approved) {
            verdict.findings.splice(..0, earlier.findings.iter().cloned());
            verdict.warnings.splice(..0, earlier.warnings.iter().cloned());
            verdict.commits = earlier.commits.clone().or(verdict.commits.take());
        }
    }
}

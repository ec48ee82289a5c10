//! `check`: a run against the ledger, and with `--paths` the protected changes too.

use std::path::PathBuf;

use crate::evidence::changeset::{Candidate, ChangeRequest};
use crate::evidence::progress::Progress;
use crate::model::Verdict;
use crate::pipeline::{Approvals, GivenRun, Pipeline, Protection, Recording, Runs};

pub struct Check {
    pub run: GivenRun,
    pub with_paths: bool,
    pub config: Option<PathBuf>,
    pub approvals: Approvals,
    pub recording: Recording,
}

impl Check {
    pub fn run(self, progress: &dyn Progress) -> Verdict {
        // The run is of the working folder, so that is what the protected changes are taken from.
        let change = ChangeRequest { repo: ".".into(), base: self.run.base.clone(), candidate: Candidate::AsItStands };
        let (change, protection) =
            if self.with_paths { (Some(change), Protection::Rules) } else { (None, Protection::Off) };
        let Self { config, approvals, recording, .. } = self;
        Pipeline { change, config, protection, runs: Runs::Given(Box::new(self.run)), approvals, recording, progress }
            .run()
    }
}

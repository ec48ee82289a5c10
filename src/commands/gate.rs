//! `gate`: the protected changes, and every gate of the config on both sides.

use std::path::PathBuf;

use crate::evidence::changeset::ChangeRequest;
use crate::evidence::progress::Progress;
use crate::model::Verdict;
use crate::pipeline::{Approvals, Pipeline, Protection, Recording, Runs};

pub struct Gate {
    pub change: ChangeRequest,
    pub config: Option<PathBuf>,
    pub state: Option<PathBuf>,
    pub may_rerun: bool,
    pub approvals: Approvals,
    pub recording: Recording,
}

impl Gate {
    pub fn run(self, progress: &dyn Progress) -> Verdict {
        let Self { change, config, state, may_rerun, approvals, recording } = self;
        let runs = Runs::Gates { state, may_rerun };
        Pipeline { change: Some(change), config, protection: Protection::Rules, runs, approvals, recording, progress }
            .run()
    }
}

//! What all the tasks of one call share.

use std::path::{Path, PathBuf};

use crate::evidence::changeset::Changeset;
use crate::evidence::checker::Checker;
use crate::evidence::config::TrustedConfig;
use crate::evidence::progress::Progress;
use crate::evidence::protected::BaseTests;
use crate::evidence::workspace::{Checkout, Order};
use crate::plan::Task;
use crate::reruns::Side;
use crate::system::git::Oid;

pub struct Options<'a> {
    pub state: Option<&'a Path>,
    pub may_rerun: bool,
    /// Variables that no command may see.
    pub withheld: &'a [String],
}

pub struct Session<'a> {
    pub changeset: &'a Changeset,
    pub config: &'a TrustedConfig,
    pub checker: &'a Checker,
    pub options: &'a Options<'a>,
    pub progress: &'a dyn Progress,
    /// The base's tests, if the change edits both tests and source.
    pub base_tests: Option<&'a BaseTests>,
    pub cache: PathBuf,
    pub evidence: PathBuf,
}

impl<'a> Session<'a> {
    pub fn checkout(&self, side: Side) -> Checkout<'a> {
        match side {
            Side::Base => self.merge_base(self.changeset.span.merge_bases[0]),
            Side::Candidate => Checkout { side, commit: self.changeset.span.candidate, edits: &[] },
        }
    }

    pub fn merge_base(&self, commit: Oid) -> Checkout<'a> {
        Checkout { side: Side::Base, commit, edits: &[] }
    }

    /// A plain run of the task's command, whose evidence goes under `name`.
    pub fn order<'t>(&self, task: &Task<'t>, name: &str) -> Order<'t> {
        Order {
            command: &task.gate.run,
            tests: &[],
            held_out: None,
            time_limit: task.gate.time_limit(),
            evidence: self.evidence.join(name).join(task.dir()).join(task.id),
            title: Some(format!("{} on the {name}", task.label())),
        }
    }

    pub fn may_rerun(&self, task: &Task<'_>) -> bool {
        self.options.may_rerun && task.gate.reruns != Some(false) && task.gate.runs_own_tests()
    }
}

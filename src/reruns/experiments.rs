//! What the decisions need from whoever can run tests again.

use crate::Result;
use crate::model::{Run, TestName};

/// The two commits that a change is judged by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Base,
    Candidate,
}

impl Side {
    pub fn name(self) -> &'static str {
        match self {
            Self::Base => "base",
            Self::Candidate => "candidate",
        }
    }
}

/// Which tests a rerun is to run.
#[derive(Clone, Copy, Debug)]
pub enum Scope<'a> {
    /// At least these.
    Tests(&'a [TestName]),
    /// All, by the command as the user gave it.
    Whole,
}

/// How a rerun went.
pub enum Rerun {
    Reported(Box<Run>),
    /// It left no report that can be read.
    Unreported,
    /// It was not started, or was stopped, since the time for reruns is used up.
    OutOfTime,
}

pub trait Experiments {
    /// Whether chosen tests can run without the others. If not, each rerun costs a whole run.
    fn can_select(&self) -> bool;

    fn rerun(&mut self, side: Side, scope: Scope<'_>) -> Result<Rerun>;
}

//! Maven with Surefire or Failsafe. Its reports follow the general rules.

use super::runner::{Complaint, Runner};
use crate::formats::report::Quirks;

pub(super) struct Maven;

impl Runner for Maven {
    /// A module that does not compile writes no report, and the exit code is that of failing tests.
    fn complaint(&self, line: &str) -> Option<Complaint> {
        let text = line.strip_prefix("[ERROR] ")?;
        if text.contains("The forked VM terminated without properly saying goodbye") {
            return Some(Complaint::Unreported);
        }
        let goal = text.strip_prefix("Failed to execute goal ")?.split(' ').next()?;
        Complaint::unreported_if(!["surefire", "failsafe", "scalatest"].iter().any(|plugin| goal.contains(plugin)))
    }
}

impl Quirks for Maven {
    fn name(&self) -> &'static str {
        "Maven"
    }
}

//! What a reader asks about the runner that wrote a report. `runners` has the answers, one file a runner.

use super::elements::{Case, Suite};
use crate::cause::{Excerpt, Message, Refinement};
use crate::model::{Draft, Repeats};
use crate::{Problem, Result};

/// How one runner's reports differ from the usual. Each answer has the default of an unknown runner.
pub(crate) trait Quirks: Sync {
    fn name(&self) -> &'static str;

    // Whether it wrote the report.

    fn wrote_suite(&self, _suite: &Suite, _is_root: bool) -> bool {
        false
    }

    fn wrote_property(&self, _name: &str, _suite: &Suite) -> bool {
        false
    }

    /// Asked of the first case of each suite, while no runner is known.
    fn wrote_case(&self, _case: &Case, _suite: &Suite) -> bool {
        false
    }

    /// Asked of the first violation in a list of lines.
    fn wrote_violation(&self, _message: &str) -> bool {
        false
    }

    // Asked of the runner that wrote the report.

    fn naming(&self) -> Naming {
        Naming::default()
    }

    fn repeats(&self) -> Repeats {
        Repeats::Distinct
    }

    /// Whether a case stands for the test that was running when the run was stopped.
    fn marks_interruption(&self, _case: &Case) -> bool {
        false
    }

    /// Whether a case with this property passed because it failed, as it was marked to.
    fn marks_expected_failure(&self, _property: &str) -> bool {
        false
    }

    /// Whether a case names a module that did not load, and no test.
    fn is_module(&self, _case: &Case) -> bool {
        false
    }

    /// Errors that only the header of a suite shows.
    fn errors_in_header(&self, _suite: &Suite) -> Vec<Message> {
        Vec::new()
    }

    /// Mends outcomes that the runner is known to write wrongly, once a suite is complete.
    fn correct(&self, _suite: &Suite, _block: u32, _draft: &mut Draft) -> Result<()> {
        Ok(())
    }

    // Asked of every runner, since a user's settings can hide which one wrote a report.

    /// What a failing case stands for, if it is no test. `group` is the name of the enclosing suite.
    fn suite_error<'a>(&self, _name: &'a str, _class: &str, _group: Option<&'a str>) -> Option<SuiteError<'a>> {
        None
    }

    fn is_failure_written_as_skip(&self, _summary: &str) -> bool {
        false
    }

    fn read_comment(&self, _text: &str) -> Option<Comment> {
        None
    }

    /// If this output says that the run stopped at a failure, how to make it go on.
    fn remedy_for_early_stop(&self, _output: &str) -> Option<&'static str> {
        None
    }

    /// Mends a message before it is kept. `suite` is the one around it, as far as it has been read.
    fn mend(&self, _message: &mut Message, _suite: &Suite) {}

    /// The errors in a message of this runner's shape. Ledgers store what this gives: see [`crate::cause`].
    fn excerpts(&self, _message: &Message) -> Option<Vec<Excerpt>> {
        None
    }

    /// How many statements of the test had passed, if a message of this runner's shape shows it.
    fn progress(&self, _message: &Message) -> Option<u32> {
        None
    }
}

/// How a runner names its cases.
#[derive(Clone, Copy)]
pub(crate) struct Naming {
    pub groups: Groups,
    /// Whether a case's file is its suite, where it has one.
    pub uses_file: bool,
    /// Whether a suite's host name is a variant, such as a browser, in which each test runs.
    pub host_is_variant: bool,
    /// What stands between the groups in a name, if it is none of the usual separators.
    pub separator: Option<&'static str>,
}

impl Naming {
    /// The class and the name hold the groups.
    pub const FLAT: Self = Self { groups: Groups::InName, uses_file: true, host_is_variant: false, separator: None };
    /// A case has its bare title, and a suite is nested for each group.
    pub const NESTED: Self = Self { groups: Groups::InSuites, ..Self::FLAT };
}

impl Default for Naming {
    fn default() -> Self {
        Self { groups: Groups::ByClass, ..Self::FLAT }
    }
}

/// Where a report has the groups around a test.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Groups {
    InName,
    InSuites,
    /// In the suites if the class is only the word `test`, and else in the name.
    ByClass,
}

/// An error that a report writes as a failing case. It vanishes once it is mended.
pub(crate) enum SuiteError<'a> {
    /// It belongs to no suite.
    Run,
    /// The case is named for the file or module that did not load.
    Module,
    /// A hook failed. This is the part of the name that lasts.
    Hook(&'a str),
}

/// What a comment in XML or TAP says.
pub(crate) enum Comment {
    FailureCount(usize),
    Error(String),
}

/// The quirks of every runner.
pub(crate) struct AllQuirks {
    pub runners: Vec<&'static dyn Quirks>,
    /// Asks each of them for its [`Quirks::excerpts`].
    pub refinement: Refinement,
}

impl AllQuirks {
    pub(super) fn ask<T>(&self, question: impl Fn(&'static dyn Quirks) -> Option<T>) -> Option<T> {
        self.runners.iter().find_map(|runner| question(*runner))
    }

    /// A run that stops at a known failure never reaches a new one.
    pub(crate) fn early_stop(&self, output: &str) -> Option<Problem> {
        let remedy = self.ask(|runner| runner.remedy_for_early_stop(output))?;
        Some(Problem::new("the runner stopped at a failure, so the tests after it did not run", remedy))
    }

    pub(super) fn find(&self, test: impl Fn(&dyn Quirks) -> bool) -> Option<&'static dyn Quirks> {
        self.runners.iter().copied().find(|runner| test(*runner))
    }
}

/// The quirks of a runner that nothing is known of.
pub(super) struct UnknownRunner;

impl Quirks for UnknownRunner {
    fn name(&self) -> &'static str {
        ""
    }
}

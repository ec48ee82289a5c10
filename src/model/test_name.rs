//! A test by its name alone, for finding it in another run.

use serde::{Deserialize, Serialize};

use super::finding::Subject;
use super::run::Run;
use super::test::{Outcome, Test};

/// As `{tests}` lists it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TestName {
    pub suite: String,
    pub test: String,
}

impl TestName {
    pub fn of(subject: &Subject) -> Self {
        let (suite, test) = subject.parts();
        Self { suite: suite.into(), test: test.into() }
    }

    /// Whether `run` has a result for it.
    pub fn ran_in(&self, run: &Run) -> bool {
        self.find_in(run).is_some_and(|test| test.outcome != Outcome::Skipped)
    }

    /// The test in `run`, if exactly one has this name. Of namesakes, no rerun can say which is which.
    pub fn find_in<'a>(&self, run: &'a Run) -> Option<Test<'a>> {
        let tests = run.tests_from(&self.suite, &self.test).map(|index| run.test(index));
        let mut namesakes = tests.take_while(|test| test.name == self.test);
        match (namesakes.next(), namesakes.next()) {
            (Some(only), None) => Some(only),
            _ => None,
        }
    }
}

//! Jasmine.

use super::runner::{Complaint, Runner};
use crate::formats::report::Quirks;

pub(super) struct Jasmine;

impl Runner for Jasmine {
    /// Its JUnit reporter drops the error of an `afterAll`.
    fn complaint(&self, line: &str) -> Option<Complaint> {
        if line.starts_with("Suite error: ") { Some(Complaint::PerhapsReported) } else { None }
    }
}

impl Quirks for Jasmine {
    fn name(&self) -> &'static str {
        "Jasmine"
    }
}

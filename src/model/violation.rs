//! What a linter found at one place.
//!
//! In a run, a violation is a failing test that is named by its message. Its line is no part of that name, so that
//! moving code changes nothing.

use super::failure::Failure;
use super::finding::{Finding, FindingKind, Subject};
use super::test::WHOLE_RUN;
use crate::cause::v2::Fault;

#[derive(Clone, Debug)]
pub(crate) struct Violation {
    pub file: String,
    pub line: Option<u32>,
    /// The linter's rule, where the report gives it apart. The message opens with it.
    pub rule: String,
    /// Free of secrets.
    pub message: String,
}

impl Violation {
    /// Some messages point at another line: "redefinition of `x` from line 3".
    pub fn name(&self) -> String {
        let message = self.message.split_whitespace().collect::<Vec<_>>().join(" ");
        let mut pieces = message.split("line ");
        let mut name = pieces.next().unwrap_or("").to_owned();
        for piece in pieces {
            let rest = piece.trim_start_matches(|c: char| c.is_ascii_digit());
            name.extend(["line ", if rest.len() < piece.len() { "<n>" } else { "" }, rest]);
        }
        name
    }

    pub fn failure(&self) -> Failure {
        let observed = if self.message.is_empty() { "listed by the command" } else { &self.message };
        let fault = Fault { observed: observed.into(), ..Fault::default() };
        Failure::with_causes(vec![fault], Vec::new()).at(None, self.line)
    }

    /// The finding for one that fails nothing.
    pub fn note(&self) -> Finding {
        let note = Finding::new(FindingKind::Note, Subject::test(&self.file, &self.rule), &self.message, "");
        if self.file == WHOLE_RUN { note } else { note.at(&self.file, self.line) }
    }
}

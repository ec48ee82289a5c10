//! Why and where a test failed.

use std::fmt;
use std::sync::OnceLock;

use crate::cause::v2::{self, Fault};
use crate::cause::{Message, Secrets, v1};

/// Why and where a test failed.
///
/// It keeps the report's own messages. Their causes are made when a comparison first asks for them, by the version
/// of the rules that it asks for.
#[derive(Clone, Default)]
pub struct Failure {
    /// The source file, where the report names one that is not the suite.
    pub file: Option<String>,
    /// The line in that file, or in the suite's.
    pub line: Option<u32>,
    /// How many statements or assertions of the test had passed, where the report shows it.
    pub(crate) progress: Option<u32>,
    pub(super) messages: Vec<Message>,
    pub(super) secrets: Secrets,
    faults: OnceLock<Vec<Fault>>,
    v1_fingerprints: OnceLock<Vec<String>>,
}

impl Failure {
    pub(crate) fn of(messages: Vec<Message>) -> Self {
        Self { messages, ..Self::default() }
    }

    /// A failure whose causes are given, and not made from messages.
    pub(crate) fn with_causes(faults: Vec<Fault>, v1_fingerprints: Vec<String>) -> Self {
        Self { faults: faults.into(), v1_fingerprints: v1_fingerprints.into(), ..Self::default() }
    }

    #[must_use]
    pub(crate) fn at(self, file: Option<String>, line: Option<u32>) -> Self {
        Self { file, line, ..self }
    }

    /// Its errors by today's rules, in the report's order.
    pub(crate) fn faults(&self) -> &[Fault] {
        self.faults.get_or_init(|| v2::faults(&self.messages, &self.secrets))
    }

    /// The fingerprint of each of its errors by version 1 of the rules.
    pub(crate) fn v1_fingerprints(&self) -> &[String] {
        self.v1_fingerprints.get_or_init(|| self.v1_causes().iter().map(|cause| v1::fingerprint(cause)).collect())
    }

    pub(super) fn v1_causes(&self) -> Vec<String> {
        v1::causes(&self.messages)
    }
}

/// The messages are left out, since they may hold secrets.
impl fmt::Debug for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Failure");
        fields.field("faults", &self.faults()).field("file", &self.file).field("line", &self.line).finish()
    }
}

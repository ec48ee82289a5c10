//! What a report holds.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What a report holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ReportKind {
    /// Test results, such as JUnit XML
    #[default]
    Tests,
    /// Plain text in which each line is one failure
    Lines,
    /// SARIF, in which each result of level `error` is one failure
    Sarif,
}

//! A finding as the JSON output spells it: one flat object. Scripts rely on these fields.

use std::borrow::Cow;
use std::num::NonZero;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Serialize, Serializer};

use super::finding::{Detail, Finding, FindingKind, Standing, Subject};

/// What a finding is about, what was observed and what was expected.
#[derive(Serialize, JsonSchema)]
struct Flat<'a> {
    /// Its stable code.
    kind: FindingKind,
    /// Whether it makes the verdict red.
    blocking: bool,
    /// The file or class of the test.
    suite: Option<&'a str>,
    /// The test's name; null for a whole suite.
    test: Option<&'a str>,
    /// What happened.
    observed: &'a str,
    /// What should have happened.
    expected: &'a str,
    /// For `renamed`: the old suite and name.
    #[serde(skip_serializing_if = "Option::is_none")]
    was: Option<String>,
    /// For `protected-change`: the path in the repository.
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<&'a str>,
    /// For `protected-change`: the key, job or test in that file.
    #[serde(skip_serializing_if = "Option::is_none")]
    key: Option<&'a str>,
    /// The source file, where the report names one.
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a str>,
    /// The line in that file.
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u32>,
    /// For a failure: its masked cause, which failures of one origin share.
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<&'a str>,
    /// For a suite that did not load: how many of its tests could not run.
    #[serde(skip_serializing_if = "Option::is_none")]
    lost_tests: Option<NonZero<usize>>,
    /// Whether the base shows this failure too: the kind is then `inherited`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    on_base: bool,
    /// Whether an approval waived it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    approved: bool,
    /// From `gate`: the gate's id.
    #[serde(skip_serializing_if = "Option::is_none")]
    gate: Option<&'a str>,
    /// From `gate`: the subproject.
    #[serde(skip_serializing_if = "Option::is_none")]
    dir: Option<&'a str>,
}

fn unless_empty(text: &str) -> Option<&str> {
    if text.is_empty() { None } else { Some(text) }
}

impl<'a> From<&'a Finding> for Flat<'a> {
    fn from(finding: &'a Finding) -> Self {
        let (suite, test, path, key) = match &finding.subject {
            Subject::Test { suite, name } => (Some(suite.as_str()), unless_empty(name), None, None),
            Subject::File { path, key } => (None, None, Some(path.as_str()), unless_empty(key)),
        };
        let was = match &finding.detail {
            Detail::Was(subject) => Some(subject.to_string()),
            _ => None,
        };
        Self {
            kind: finding.kind,
            blocking: finding.is_blocking(),
            suite,
            test,
            observed: &finding.observed,
            expected: &finding.expected,
            was,
            path,
            key,
            file: finding.location.as_ref().map(|location| location.file.as_str()),
            line: finding.location.as_ref().and_then(|location| location.line),
            cause: finding.cause(),
            lost_tests: NonZero::new(finding.lost_tests()),
            on_base: finding.kind == FindingKind::Inherited,
            approved: finding.standing == Standing::Approved,
            gate: finding.gate.as_ref().map(|gate| gate.id.as_str()),
            dir: finding.gate.as_ref().map(|gate| gate.dir.as_str()),
        }
    }
}

impl Serialize for Finding {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Flat::from(self).serialize(serializer)
    }
}

impl JsonSchema for Finding {
    fn schema_name() -> Cow<'static, str> {
        "Finding".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        Flat::json_schema(generator)
    }
}

//! The fields of a SARIF run that are read.

use foldhash::HashMap;
use serde::Deserialize;

use crate::formats::report::json::string::Text;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
pub(super) struct ToolRun<'a> {
    pub tool: Option<Tool>,
    pub results: Option<Vec<SarifResult<'a>>>,
    pub invocations: Vec<Invocation<'a>>,
    pub artifacts: Vec<Artifact>,
    pub original_uri_base_ids: HashMap<String, ArtifactLocation>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Tool {
    pub driver: Component,
    pub extensions: Vec<Component>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Component {
    pub name: String,
    pub rules: Vec<Rule>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Rule {
    pub id: String,
    pub guid: Option<String>,
    pub default_configuration: Configuration,
}

#[derive(Default, Deserialize)]
pub(super) struct Configuration {
    pub level: Option<Level>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Level {
    None,
    Note,
    Warning,
    Error,
}

/// Points at a rule, or at the component that holds one.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Reference {
    pub id: Option<String>,
    pub name: Option<String>,
    pub guid: Option<String>,
    pub index: Option<i64>,
    pub tool_component: Option<Box<Reference>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
pub(super) struct SarifResult<'a> {
    pub rule_id: Option<String>,
    pub rule_index: Option<i64>,
    pub rule: Option<Reference>,
    pub kind: Option<String>,
    pub level: Option<Level>,
    pub message: SarifMessage<'a>,
    pub locations: Vec<Location>,
    baseline_state: Option<String>,
    suppressions: Option<Vec<Suppression>>,
}

impl SarifResult<'_> {
    pub fn is_present(&self) -> bool {
        self.baseline_state.as_deref() != Some("absent")
            && !matches!(self.kind.as_deref(), Some("pass" | "notApplicable"))
    }

    pub fn is_suppressed(&self) -> bool {
        self.suppressions.iter().flatten().any(|by| by.status.as_deref().is_none_or(|status| status == "accepted"))
    }
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub(super) struct SarifMessage<'a> {
    text: Text<'a>,
    id: String,
    arguments: Vec<String>,
}

impl SarifMessage<'_> {
    pub fn to_text(&self) -> String {
        let text = if self.text.is_empty() { &self.id } else { &*self.text };
        if self.arguments.is_empty() { text.into() } else { format!("{text} ({})", self.arguments.join(", ")) }
    }
}

#[derive(Deserialize)]
struct Suppression {
    status: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Location {
    pub physical_location: PhysicalLocation,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct PhysicalLocation {
    pub artifact_location: ArtifactLocation,
    pub region: Region,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct ArtifactLocation {
    pub uri: Option<String>,
    pub uri_base_id: Option<String>,
    pub index: Option<i64>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Region {
    pub start_line: Option<u32>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Artifact {
    pub location: ArtifactLocation,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
pub(super) struct Invocation<'a> {
    pub execution_successful: Option<bool>,
    pub tool_execution_notifications: Vec<SarifResult<'a>>,
    pub tool_configuration_notifications: Vec<SarifResult<'a>>,
    pub rule_configuration_overrides: Vec<Override>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Override {
    pub descriptor: Reference,
    pub configuration: Configuration,
}

/// SARIF writes -1 for no index.
pub(super) fn nth<T>(items: &[T], index: Option<i64>) -> Option<&T> {
    items.get(usize::try_from(index?).ok()?)
}

//! SARIF 2.1. A result of level `error` is a violation, and a lower one is a note.

use foldhash::HashMap;
use serde::Deserialize;

use super::json_string::Text;
use super::lint::Violation;
use crate::model::{Draft, Finding, FindingKind, Repeats, Subject, WHOLE_RUN, root};
use crate::{Problem, Result, cause};

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub(super) struct ToolRun<'a> {
    tool: Option<Tool>,
    results: Option<Vec<SarifResult<'a>>>,
    invocations: Vec<Invocation<'a>>,
    artifacts: Vec<Artifact>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Tool {
    driver: Component,
    extensions: Vec<Component>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Component {
    rules: Vec<Rule>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Rule {
    id: String,
    default_configuration: Configuration,
}

#[derive(Default, Deserialize)]
struct Configuration {
    level: Option<Level>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Level {
    None,
    Note,
    Warning,
    Error,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct SarifResult<'a> {
    rule_id: Option<String>,
    rule_index: Option<i64>,
    rule: Option<Rule>,
    kind: Option<String>,
    level: Option<Level>,
    message: SarifMessage<'a>,
    locations: Vec<Location>,
    baseline_state: Option<String>,
    suppressions: Option<Vec<Suppression>>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct SarifMessage<'a> {
    text: Text<'a>,
    id: String,
    arguments: Vec<String>,
}

#[derive(Deserialize)]
struct Suppression {
    status: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Location {
    physical_location: PhysicalLocation,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct PhysicalLocation {
    artifact_location: ArtifactLocation,
    region: Region,
}

#[derive(Default, Deserialize)]
struct ArtifactLocation {
    uri: Option<String>,
    index: Option<i64>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Region {
    start_line: Option<u32>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Artifact {
    location: ArtifactLocation,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Invocation<'a> {
    execution_successful: Option<bool>,
    tool_execution_notifications: Vec<SarifResult<'a>>,
    tool_configuration_notifications: Vec<SarifResult<'a>>,
}

fn nth<T>(items: &[T], index: Option<i64>) -> Option<&T> {
    items.get(usize::try_from(index?).ok()?)
}

#[derive(Default)]
pub(super) struct Reader {
    runs: usize,
}

impl Reader {
    pub fn is_report(&self) -> bool {
        self.runs > 0
    }

    pub fn run(&mut self, run: ToolRun<'_>, draft: &mut Draft) -> Result<()> {
        if run.tool.is_none() && run.results.is_none() {
            return Ok(());
        }
        self.runs += 1;
        if let Some(cause) = unfinished(&run) {
            draft.lose(Problem::new(cause, "Read the tool's output, mend what stopped it, and run it again."));
        }
        let tool = run.tool.unwrap_or_default();
        let rules = tool.extensions.iter().chain([&tool.driver]).flat_map(|component| &component.rules);
        let levels: HashMap<&str, _> = rules.map(|rule| (rule.id.as_str(), rule.default_configuration.level)).collect();
        let block = draft.open_block("", Repeats::Distinct);
        for result in run.results.iter().flatten().filter(|result| result.is_present()) {
            let rule = result.rule.as_ref().or(nth(&tool.driver.rules, result.rule_index));
            let rule = result.rule_id.as_deref().or(rule.map(|rule| rule.id.as_str())).unwrap_or("");
            let place = result.locations.first().map(|location| &location.physical_location);
            let file = place.and_then(|place| path(&place.artifact_location, &run.artifacts));
            let (file, line) = (file.as_deref().unwrap_or(WHOLE_RUN), place.and_then(|place| place.region.start_line));
            let message = [rule, &result.message.to_text()].join(if rule.is_empty() { "" } else { ": " });
            let by_rule = levels
                .get(rule)
                .copied()
                .flatten()
                .filter(|_| result.kind.as_deref().is_none_or(|kind| kind == "fail"));
            if result.level.or(by_rule) == Some(Level::Error) && !result.is_suppressed() {
                Violation { file, line, message: &message }.add_to(draft, block)?;
            } else {
                let note = Finding::new(FindingKind::Note, Subject::test(file, rule), cause::redact(&message), "");
                draft.notes.push(if place.is_some() { note.at(file, line) } else { note });
            }
        }
        Ok(())
    }
}

impl SarifResult<'_> {
    fn is_present(&self) -> bool {
        self.baseline_state.as_deref() != Some("absent")
            && !matches!(self.kind.as_deref(), Some("pass" | "notApplicable"))
    }

    fn is_suppressed(&self) -> bool {
        self.suppressions.iter().flatten().any(|by| by.status.as_deref().is_none_or(|status| status == "accepted"))
    }
}

impl SarifMessage<'_> {
    fn to_text(&self) -> String {
        let text = if self.text.is_empty() { &self.id } else { &*self.text };
        if self.arguments.is_empty() { text.into() } else { format!("{text} ({})", self.arguments.join(", ")) }
    }
}

fn unfinished(run: &ToolRun<'_>) -> Option<String> {
    let mut notices = run.invocations.iter().flat_map(|invocation| {
        invocation.tool_execution_notifications.iter().chain(&invocation.tool_configuration_notifications)
    });
    if let Some(error) = notices.find(|notice| notice.level == Some(Level::Error)) {
        return Some(format!("the tool did not finish: {}", cause::redact(&error.message.to_text())));
    }
    // In SARIF, no list of results means that the tool could not look; an empty one, that it found nothing.
    let failed = run.results.is_none() || run.invocations.iter().any(|call| call.execution_successful == Some(false));
    failed.then(|| "the tool says that it did not finish".into())
}

fn path(location: &ArtifactLocation, artifacts: &[Artifact]) -> Option<String> {
    let uri = location.uri.as_ref().or_else(|| nth(artifacts, location.index)?.location.uri.as_ref())?;
    let path = uri.strip_prefix("file://").or_else(|| uri.strip_prefix("file:")).unwrap_or(uri);
    Some(root::portable(&percent_encoding::percent_decode_str(path).decode_utf8_lossy()))
}

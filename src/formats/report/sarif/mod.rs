//! SARIF 2.1. A result of level `error` is a violation; a lower one is a warning or a note.

mod rules;
mod shape;

use super::json::JsonReader;
use super::json::walk::{self, Misfit};
use super::stream::TextStream;
use crate::model::{Draft, Repeats, ReportKind, Violation, WHOLE_RUN, root};
use crate::{Problem, Result, cause};
use rules::Rules;
use shape::{ArtifactLocation, Level, SarifResult, ToolRun, nth};

/// Bases may rest on other bases, and a damaged report may have them in a circle.
const MAX_BASES: usize = 16;

#[derive(Default)]
pub(super) struct Reader {
    has_run: bool,
    names_sarif: bool,
    misfit: Misfit,
}

impl JsonReader for Reader {
    fn long_member(&self) -> (&'static str, u8) {
        ("runs", b'[')
    }

    fn first_keys(&self) -> &'static [&'static str] {
        &["\"$schema\"", "\"runs\"", "\"version\""]
    }

    fn read_long_member(&mut self, stream: &mut TextStream<'_>, draft: &mut Draft) -> Result<()> {
        walk::members(stream, b']', |stream| {
            walk::value(stream, |text| {
                self.misfit.parse_item(text, |run: ToolRun<'_>| {
                    let is_run = run.tool.is_some() || run.results.is_some();
                    self.has_run |= is_run;
                    if is_run { add_run(run, draft) } else { Ok(()) }
                })
            })?
        })
    }

    fn see_member(&mut self, key: &str, value: &str) {
        self.names_sarif |=
            (key == "$schema" && value.contains("sarif")) || (key == "version" && value.contains("\"2.1.0"));
    }

    fn finish(&mut self, _: &mut Draft) -> Result<Option<ReportKind>> {
        if self.has_run || self.names_sarif {
            self.misfit.require_none()?;
        }
        Ok(if self.has_run { Some(ReportKind::Sarif) } else { None })
    }
}

fn add_run(mut run: ToolRun<'_>, draft: &mut Draft) -> Result<()> {
    if let Some(cause) = why_unfinished(&run) {
        draft.lose(Problem::new(cause, "Read the tool's output, mend what stopped it, and run it again."));
    }
    let tool = run.tool.take().unwrap_or_default();
    let rules = Rules::new(&tool, &run.invocations);
    let block = draft.open_block("", Repeats::Distinct);
    for result in run.results.iter().flatten().filter(|result| result.is_present()) {
        let mut violation = violation(result, rules.id_of(result), &run);
        violation.message = cause::redact(&draft.secrets.remove_from(&violation.message)).into_owned();
        match rules.level_of(result) {
            Level::Error if !result.is_suppressed() => draft.push_violation(block, &violation)?,
            Level::Warning if !result.is_suppressed() => draft.remarks.warnings.push(violation),
            _ => draft.remarks.notes.push(violation),
        }
    }
    Ok(())
}

fn violation(result: &SarifResult<'_>, rule: &str, run: &ToolRun<'_>) -> Violation {
    let place = result.locations.first().map(|location| &location.physical_location);
    let text = result.message.to_text();
    Violation {
        file: place.and_then(|place| path(&place.artifact_location, run)).unwrap_or_else(|| WHOLE_RUN.into()),
        line: place.and_then(|place| place.region.start_line),
        rule: rule.into(),
        message: if rule.is_empty() { text } else { format!("{rule}: {text}") },
    }
}

fn why_unfinished(run: &ToolRun<'_>) -> Option<String> {
    let mut notices = run.invocations.iter().flat_map(|invocation| {
        invocation.tool_execution_notifications.iter().chain(&invocation.tool_configuration_notifications)
    });
    if let Some(error) = notices.find(|notice| notice.level == Some(Level::Error)) {
        return Some(format!("the tool did not finish: {}", cause::redact(&error.message.to_text())));
    }
    // In SARIF, no list of results means that the tool could not look; an empty one, that it found nothing.
    let failed = run.results.is_none() || run.invocations.iter().any(|call| call.execution_successful == Some(false));
    if failed { Some("the tool says that it did not finish".into()) } else { None }
}

/// A file's path: absolute, or from the project root.
fn path(location: &ArtifactLocation, run: &ToolRun<'_>) -> Option<String> {
    let location = if location.uri.is_some() { location } else { &nth(&run.artifacts, location.index)?.location };
    let mut uri = location.uri.clone()?;
    let mut base_id = location.uri_base_id.as_deref();
    for _ in 0..MAX_BASES {
        let is_absolute = uri.starts_with("file:") || root::is_absolute(&uri);
        let Some(id) = base_id.filter(|id| !is_absolute && !names_project_root(id)) else { break };
        // A base that the report does not define still tells two files of one name apart.
        let base = run.original_uri_base_ids.get(id);
        let folder = base.and_then(|base| base.uri.as_deref()).unwrap_or(id);
        uri = format!("{}/{uri}", folder.trim_end_matches('/'));
        base_id = base.and_then(|base| base.uri_base_id.as_deref());
    }
    let path = uri.strip_prefix("file://").or_else(|| uri.strip_prefix("file:")).unwrap_or(&uri);
    Some(root::portable(&percent_encoding::percent_decode_str(path).decode_utf8_lossy()))
}

/// A path from `%SRCROOT%` is the same on every machine already.
fn names_project_root(base_id: &str) -> bool {
    const NAMES: [&str; 9] =
        ["SRCROOT", "SOURCEROOT", "PROJECTROOT", "REPOROOT", "ROOTPATH", "ROOT", "WORKSPACE", "WORKINGDIR", "PWD"];
    let letters = base_id.replace(|c: char| !c.is_ascii_alphabetic(), "");
    NAMES.iter().any(|name| name.eq_ignore_ascii_case(&letters))
}

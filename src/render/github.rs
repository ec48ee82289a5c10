//! Annotations for GitHub Actions.

use super::safe;
use crate::model::{Finding, Location, Subject, Verdict, root};
use crate::text::shorten;

/// The runner shows this many errors for a step, and this much of each.
const MAX_ANNOTATIONS: usize = 10;
const MAX_MESSAGE_BYTES: usize = 4096;
const MAX_PATH_BYTES: usize = 400;
/// The most that a step may add to its summary.
pub const MAX_SUMMARY_BYTES: usize = 1 << 20;

fn message(text: &str) -> String {
    let escaped = text.lines().map(|line| safe::line(line).replace('%', "%25")).collect::<Vec<_>>().join("%0A");
    let room = MAX_MESSAGE_BYTES - 1000;
    if escaped.len() <= room {
        return escaped;
    }
    let kept = &escaped[..escaped.floor_char_boundary(room - '…'.len_utf8())];
    match kept.rfind('%') {
        // The cut went through an escape, and would leave half of it.
        Some(start) if start + "%25".len() > kept.len() => format!("{}…", &kept[..start]),
        _ => format!("{kept}…"),
    }
}

fn property(text: &str) -> String {
    safe::line(text).replace('%', "%25").replace(':', "%3A").replace(',', "%2C")
}

fn annotation(finding: &Finding, prefix: &str) -> String {
    let prefix = if matches!(finding.subject, Subject::File { .. }) { "" } else { prefix };
    let mut place = String::new();
    if let Some(Location { file, line }) = &finding.location
        && !root::is_absolute(file)
        && file.len() < MAX_PATH_BYTES
    {
        place = format!("file={},", property(&format!("{prefix}{file}")));
        if let Some(line) = line {
            place += &format!("line={line},");
        }
    }
    let body =
        format!("{}\n{}\nexpected: {}", shorten(&finding.subject.to_string(), 500), finding.observed, finding.expected);
    format!("::error {place}title={}::{}\n", finding.kind.code(), message(&body))
}

/// One `::error` line for each problem and blocking finding. `prefix` leads from the repository's root to the project's.
pub fn annotations(verdict: &Verdict, prefix: &str) -> String {
    let total = verdict.problems.len() + verdict.blocking().count();
    let shown = if total > MAX_ANNOTATIONS { MAX_ANNOTATIONS - 1 } else { total };
    let problems = verdict
        .problems
        .iter()
        .map(|problem| format!("::error title=could not judge::{}\n", message(&problem.to_string())));
    let mut lines: String =
        problems.chain(verdict.blocking().map(|finding| annotation(finding, prefix))).take(shown).collect();
    if shown < total {
        lines += &format!("::error title=knownfail::{} more are in the log and the step's summary.\n", total - shown);
    }
    lines
}

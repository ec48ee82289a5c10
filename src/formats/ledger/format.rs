//! The ledger as JSON Lines: a header, then one entry a line.
//!
//! Each line ends in a checksum of its own canonical content. No line speaks of the others, so git
//! can merge two edits of one ledger.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Entry, Ledger, RosterUse};
use crate::model::ReportKind;
use crate::{Problem, Result, cause, digest, text};

const VERSION: u64 = 1;
const CHECKSUM_KEY: &str = ",\"sha256\":\"";
const RESTORE: &str = "Restore the file from version control, and change entries with `knownfail ledger add` or \
    `remove`. Deleting a whole entry by hand is safe.";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Header {
    knownfail_ledger: u64,
    cause_rules: u64,
    report: ReportKind,
    roster: RosterUse,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    runner_exit: Option<i32>,
}

/// Whether a file opens as a ledger does.
pub(crate) fn is_ledger(bytes: &[u8]) -> bool {
    text::decode(&bytes[..bytes.len().min(200)]).contains("\"knownfail_ledger\"")
}

/// The kind of report that a ledger is for, from its first bytes alone.
pub(crate) fn kind_of(start: &[u8]) -> Option<ReportKind> {
    header(1, text::decode(start).trim_start().lines().next()?).ok().map(|(header, _)| header.report)
}

fn canonical(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("headers and entries hold only strings, numbers and dates")
}

fn seal(value: &impl Serialize, text: &mut String) {
    let content = canonical(value);
    text.extend([&content[..content.len() - 1], CHECKSUM_KEY, &digest::of(&content), "\"}\n"]);
}

/// The line's value and checksum, if they agree.
fn unseal<T: Serialize + DeserializeOwned>(line: &str) -> Option<(T, String)> {
    if let Some((open, checksum)) = line.strip_suffix("\"}").and_then(|line| line.rsplit_once(CHECKSUM_KEY)) {
        let content = [open, "}"].concat();
        if digest::of(&content) == checksum {
            return Some((serde_json::from_str(&content).ok()?, checksum.into()));
        }
    }
    // A formatter may have changed spaces, escapes or the order of keys.
    let mut object: serde_json::Map<String, serde_json::Value> = serde_json::from_str(line).ok()?;
    let checksum = object.remove("sha256")?.as_str()?.to_owned();
    let value = serde_json::from_value(object.into()).ok()?;
    (digest::of(canonical(&value)) == checksum).then_some((value, checksum))
}

impl Ledger {
    /// The file's content. Equal ledgers give equal bytes.
    pub fn to_text(&self) -> String {
        let Self { kind: report, roster, runner_exit, .. } = *self;
        let mut text = String::new();
        seal(
            &Header { knownfail_ledger: VERSION, cause_rules: cause::RULES_VERSION, report, roster, runner_exit },
            &mut text,
        );
        self.entries.iter().for_each(|entry| seal(entry, &mut text));
        text
    }
}

/// The ledger, and a digest of its lines in their canonical order.
pub(super) fn parse(bytes: &[u8]) -> Result<(Ledger, String)> {
    let text = text::decode(bytes);
    let mut lines = (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty());
    let (number, first) = lines.next().ok_or_else(|| Problem::new("the ledger is empty", RESTORE))?;
    let (header, header_checksum) = header(number, first)?;
    let mut entries = Vec::new();
    for (number, line) in lines {
        let (entry, checksum) = unseal::<Entry>(line).ok_or_else(|| damaged(number, line))?;
        entries.push((entry, checksum, number));
    }
    entries.sort_by(|a, b| a.0.key().cmp(&b.0.key()));
    if let Some(pair) = entries.windows(2).find(|pair| pair[0].0.key() == pair[1].0.key()) {
        let cause = format!("line {} repeats the entry of line {}, for {}", pair[1].2, pair[0].2, pair[0].0.name());
        return Err(Problem::new(cause, "Delete one of the two lines."));
    }
    let digest = digest::of_parts([&header_checksum].into_iter().chain(entries.iter().map(|entry| &entry.1)));
    let entries = entries.into_iter().map(|entry| entry.0).collect();
    Ok((Ledger { kind: header.report, roster: header.roster, runner_exit: header.runner_exit, entries }, digest))
}

fn header(number: usize, line: &str) -> Result<(Header, String)> {
    let loose: serde_json::Value = serde_json::from_str(line).unwrap_or_default();
    for (key, what, supported) in
        [("knownfail_ledger", "ledger format", VERSION), ("cause_rules", "cause rules", cause::RULES_VERSION)]
    {
        if let Some(found) = loose[key].as_u64().filter(|found| *found > supported) {
            return Err(Problem::too_new(what, found, supported));
        }
    }
    if loose.get("knownfail_ledger").is_none() && !is_conflict_marker(line) {
        return Err(Problem::new(
            format!("line {number} is not the header of a ledger"),
            "Restore the header from version control. For a plain list of tests, use `knownfail ledger import`.",
        ));
    }
    unseal(line).ok_or_else(|| damaged(number, line))
}

pub(super) fn is_conflict_marker(line: &str) -> bool {
    ["<<<<<<<", "=======", ">>>>>>>", "|||||||"].iter().any(|marker| line.starts_with(marker))
}

fn damaged(number: usize, line: &str) -> Problem {
    if is_conflict_marker(line) {
        return Problem::new(
            format!("line {number} is a git conflict marker"),
            "Finish the merge: keep each line that either side added, drop each that either side removed, and \
             delete the markers. Every line has its own checksum, so their order does not matter.",
        );
    }
    Problem::new(format!("line {number} does not match its checksum: it was edited or damaged"), RESTORE)
}

//! The ledger as JSON Lines: a header, then one entry a line.
//!
//! Each line ends in a checksum of its own canonical content. No line speaks of the others, so git
//! can merge two edits of one ledger.

use std::ops::Not;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::contents::{Ledger, RosterUse};
use super::damage::is_conflict_marker;
use super::entry::{Entry, Rules};
use crate::model::ReportKind;
use crate::{Problem, Result, digest, text};

/// The format has so far changed only with the rules, and has their version.
const NEWEST_VERSION: u64 = Rules::NEWEST as u64;
const CHECKSUM_KEY: &str = ",\"sha256\":\"";
const RESTORE: &str = "Restore the file from version control, and change entries with `knownfail ledger add` or \
    `remove`. Deleting a whole entry by hand is safe.";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Header {
    knownfail_ledger: u64,
    cause_rules: Rules,
    report: ReportKind,
    roster: RosterUse,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    runner_exit: Option<i32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    unlisted_failures: Option<usize>,
    #[serde(default, skip_serializing_if = "Not::not")]
    warnings_fail: bool,
}

/// What one line holds, and its checksum.
struct Line<T> {
    number: usize,
    value: T,
    checksum: String,
}

/// Whether a file opens as a ledger does.
pub(crate) fn is_ledger(bytes: &[u8]) -> bool {
    text::decode(&bytes[..bytes.len().min(200)]).contains("\"knownfail_ledger\"")
}

/// The kind of report that a ledger is for, from its first bytes alone.
pub(crate) fn kind_of(start: &[u8]) -> Option<ReportKind> {
    header(1, text::decode(start).trim_start().lines().next()?).ok().map(|header| header.value.report)
}

fn canonical(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("headers and entries hold only strings, numbers and dates")
}

fn sealed(value: &impl Serialize) -> String {
    let content = canonical(value);
    [&content[..content.len() - 1], CHECKSUM_KEY, &digest::of(&content), "\"}\n"].concat()
}

fn unseal<T: Serialize + DeserializeOwned>(number: usize, line: &str) -> Result<Line<T>> {
    let (value, checksum) = as_written(line).or_else(|| reformatted(line)).ok_or_else(|| damaged(number, line))?;
    Ok(Line { number, value, checksum })
}

/// The value and checksum of a line that is as it was written.
fn as_written<T: DeserializeOwned>(line: &str) -> Option<(T, String)> {
    let (open, checksum) = line.strip_suffix("\"}")?.rsplit_once(CHECKSUM_KEY)?;
    let content = [open, "}"].concat();
    if digest::of(&content) != checksum {
        return None;
    }
    Some((serde_json::from_str(&content).ok()?, checksum.into()))
}

/// The same for a line in which a formatter changed spaces, escapes or the order of keys.
fn reformatted<T: Serialize + DeserializeOwned>(line: &str) -> Option<(T, String)> {
    let mut object: serde_json::Map<String, serde_json::Value> = serde_json::from_str(line).ok()?;
    let checksum = object.remove("sha256")?.as_str()?.to_owned();
    let value = serde_json::from_value(object.into()).ok()?;
    if digest::of(canonical(&value)) == checksum { Some((value, checksum)) } else { None }
}

impl Ledger {
    /// The file's content. Equal ledgers give equal bytes.
    pub fn to_text(&self) -> String {
        let header = Header {
            knownfail_ledger: self.rules.into(),
            cause_rules: self.rules,
            report: self.kind,
            roster: self.roster,
            runner_exit: self.runner_exit,
            unlisted_failures: self.unlisted_failures,
            warnings_fail: self.warnings_fail,
        };
        std::iter::once(sealed(&header)).chain(self.entries.iter().map(sealed)).collect()
    }
}

/// The ledger, and a digest of its lines in their canonical order.
pub(super) fn parse(bytes: &[u8]) -> Result<(Ledger, String)> {
    let text = text::decode(bytes);
    let mut lines = (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty());
    let (number, first) = lines.next().ok_or_else(|| Problem::new("the ledger is empty", RESTORE))?;
    let header = header(number, first)?;
    let mut entries: Vec<Line<Entry>> = lines.map(|(number, line)| unseal(number, line)).collect::<Result<_>>()?;
    entries.sort_by(|a, b| a.value.key().cmp(&b.value.key()));
    if let Some([first, second]) = entries.array_windows().find(|[a, b]| a.value.key() == b.value.key()) {
        let name = first.value.name();
        let cause = format!("line {} repeats the entry of line {}, for {name}", second.number, first.number);
        return Err(Problem::new(cause, "Delete one of the two lines."));
    }
    let checksums = std::iter::once(&header.checksum).chain(entries.iter().map(|entry| &entry.checksum));
    let digest = digest::of_parts(checksums);
    let Header { cause_rules, report, roster, runner_exit, unlisted_failures, warnings_fail, .. } = header.value;
    let ledger = Ledger {
        runner_exit,
        unlisted_failures,
        warnings_fail,
        rules: cause_rules,
        entries: entries.into_iter().map(|entry| entry.value).collect(),
        ..Ledger::new(report, roster)
    };
    Ok((ledger, digest))
}

fn header(number: usize, line: &str) -> Result<Line<Header>> {
    let loose: serde_json::Value = serde_json::from_str(line).unwrap_or_default();
    for (key, what) in [("knownfail_ledger", "ledger format"), ("cause_rules", "cause rules")] {
        if let Some(found) = loose[key].as_u64().filter(|found| *found > NEWEST_VERSION) {
            return Err(Problem::too_new(what, found, NEWEST_VERSION));
        }
    }
    if loose.get("knownfail_ledger").is_none() && !is_conflict_marker(line) {
        return Err(Problem::new(
            format!("line {number} is not the header of a ledger"),
            "Restore the header from version control. For a plain list of tests, use `knownfail ledger import`.",
        ));
    }
    unseal(number, line)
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

//! The record of one `gate` or `check` call: one line of JSON, which `stats` and `score` read.

use std::collections::BTreeMap;

use jiff::civil::Date;
use jiff::tz::Offset;
use jiff::{Timestamp, Unit};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::{GateOutcome, GateResult, Severity, Verdict};
use crate::{Problem, Result, digest, text};

const VERSION: u64 = 1;
/// The file beside its config to which `gate` appends.
pub(crate) const FILE_NAME: &str = "records.jsonl";

/// Days are counted in UTC, so that every machine agrees on them.
pub(crate) fn day_of(time: Timestamp) -> Date {
    Offset::UTC.to_datetime(time).date()
}

/// The SHA-256 digests of the files that a run was judged by.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Digests {
    /// The config.
    pub config: Option<String>,
    /// Each ledger with its roster, by path.
    pub ledgers: BTreeMap<String, String>,
    /// Each held-out folder, by path.
    pub held_out: BTreeMap<String, String>,
    /// Each other file that the judging used: those that a command names under `{checker}`, and `--require`.
    pub other: BTreeMap<String, String>,
}

impl Digests {
    /// One digest of them all, wherever the files lay; `None` if there are none.
    pub fn version(&self) -> Option<String> {
        let all =
            self.config.iter().chain(self.ledgers.values()).chain(self.held_out.values()).chain(self.other.values());
        (*self != Self::default()).then(|| digest::of_parts(all))
    }
}

/// One gate in a record.
#[derive(Clone, Debug, Serialize, JsonSchema)]
struct NewCheck {
    /// Always `gate`.
    #[serde(rename = "type")]
    kind: &'static str,
    #[serde(flatten)]
    outcome: GateOutcome,
}

/// A record as it is written.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(title = "knownfail record")]
pub struct NewRecord {
    /// The version of this format.
    schema: u64,
    /// When the call began, in RFC 3339.
    time: String,
    /// The base commit.
    base: Option<String>,
    /// The candidate commit.
    candidate: Option<String>,
    /// The exit code of the call.
    exit_code: u8,
    /// The task that the candidate attempted, from `--case`.
    case: Option<String>,
    /// The files that it was judged by.
    digests: Digests,
    /// The approval that was given and applied.
    approval: Option<String>,
    /// Whose review was that approval.
    #[serde(skip_serializing_if = "Option::is_none")]
    approved_by: Option<String>,
    /// Whether an unapproved change to protected paths blocked.
    protected_change: bool,
    /// Why it could not be judged.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    /// Each gate in each subproject.
    checks: Vec<NewCheck>,
}

impl NewRecord {
    /// The record of a verdict.
    pub fn new(
        verdict: &Verdict,
        gates: Vec<GateOutcome>,
        digests: Digests,
        case: Option<String>,
        now: Timestamp,
    ) -> Self {
        Self {
            schema: VERSION,
            time: now.round(Unit::Second).unwrap_or(now).to_string(),
            base: verdict.commits.as_ref().map(|commits| commits.base.clone()),
            candidate: verdict.commits.as_ref().map(|commits| commits.candidate.clone()),
            exit_code: verdict.exit() as u8,
            case,
            digests,
            approval: verdict.approved.clone(),
            approved_by: verdict.approved_by.clone(),
            protected_change: verdict
                .blocking()
                .any(|finding| finding.kind == crate::model::FindingKind::ProtectedChange),
            error: verdict.problems.first().map(|problem| problem.cause.clone()),
            checks: gates.into_iter().map(|outcome| NewCheck { kind: "gate", outcome }).collect(),
        }
    }

    pub(crate) fn to_line(&self) -> String {
        serde_json::to_string(self).expect("a record holds only strings and numbers")
    }
}

/// A field that another harness may fill with something else.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lenient<T>(pub Option<T>);

impl<'de, T: serde::de::DeserializeOwned> Deserialize<'de> for Lenient<T> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        let raw = <&serde_json::value::RawValue>::deserialize(deserializer)?;
        Ok(Self(serde_json::from_str(raw.get()).ok()))
    }
}

/// A record as it is read: ours, or another harness's with only `checks`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Record {
    schema: Lenient<u64>,
    #[serde(alias = "timestamp")]
    time: Lenient<String>,
    pub(crate) exit_code: Lenient<u8>,
    pub(crate) case: Lenient<serde_json::Value>,
    pub(crate) digests: Lenient<Digests>,
    pub(crate) protected_change: Lenient<bool>,
    pub(crate) checks: Option<Vec<Check>>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Check {
    #[serde(rename = "type")]
    kind: Lenient<String>,
    pub id: Lenient<String>,
    pub dir: Lenient<String>,
    result: Lenient<String>,
    pub reason: Lenient<String>,
    pub severity: Lenient<Severity>,
    pub seconds: Lenient<f64>,
}

impl Check {
    pub fn is_gate(&self) -> bool {
        self.kind.0.as_deref() == Some("gate")
    }

    /// A result that we do not know is never a pass.
    pub fn result(&self) -> GateResult {
        let is = |words: [&str; 2]| {
            self.result.0.iter().any(|result| words.iter().any(|word| word.eq_ignore_ascii_case(result)))
        };
        match () {
            () if is(["pass", "passed"]) => GateResult::Pass,
            () if is(["fail", "failed"]) => GateResult::Fail,
            () if is(["skip", "skipped"]) => GateResult::Skip,
            () => GateResult::Error,
        }
    }
}

impl Record {
    /// The day of the call, in UTC.
    pub fn day(&self) -> Option<Date> {
        let time = self.time.0.as_ref()?;
        time.parse().map(day_of).or_else(|_| time.parse()).ok()
    }

    pub(crate) fn case(&self) -> Option<String> {
        let case = self.case.0.as_ref().filter(|case| !case.is_null())?;
        Some(case.as_str().map_or_else(|| case.to_string(), String::from))
    }

    fn is_record(&self) -> bool {
        self.checks.is_some() || self.exit_code.0.is_some()
    }
}

/// The records of some files.
#[derive(Clone, Debug, Default)]
pub struct Records {
    /// The records, in the files' order.
    pub records: Vec<Record>,
    /// Lines that were left out.
    pub warnings: Vec<String>,
}

/// Adds the records in JSON Lines, a JSON array, or objects that each span several lines.
pub(crate) fn parse(name: &str, bytes: &[u8], into: &mut Records) -> Result<()> {
    let text = text::decode(bytes);
    let (first, mut unreadable) = (into.records.len(), Vec::new());
    let (mut rest, mut line) = (&*text, 1);
    loop {
        let start = rest.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        line += rest[..rest.len() - start.len()].matches('\n').count();
        if start.is_empty() {
            break;
        }
        let len = match first_value(start) {
            Some((records, len)) if records.iter().all(Record::is_record) => {
                into.records.extend(records);
                len
            }
            other => {
                unreadable.push(line);
                other.map_or_else(|| start.find('\n').unwrap_or(start.len()), |(_, len)| len)
            }
        };
        line += start[..len].matches('\n').count();
        rest = &start[len..];
    }
    let is_ours = |record: &&Record| record.digests.0.is_some();
    if let Some(found) =
        into.records[first..].iter().filter(is_ours).filter_map(|record| record.schema.0).find(|found| *found > VERSION)
    {
        return Err(Problem::too_new("record format", found, VERSION).at(name));
    }
    if let Some(line) = unreadable.first() {
        let count = text::counted(unreadable.len(), "torn or unreadable line");
        into.warnings.push(format!("{name}: left out {count}, the first at line {line}"));
    }
    Ok(())
}

fn first_value(text: &str) -> Option<(Vec<Record>, usize)> {
    fn read<'a, T: Deserialize<'a>>(text: &'a str) -> Option<(T, usize)> {
        let mut values = serde_json::Deserializer::from_str(text).into_iter();
        Some((values.next()?.ok()?, values.byte_offset()))
    }
    if text.starts_with('[') { read(text) } else { read(text).map(|(record, len)| (vec![record], len)) }
}

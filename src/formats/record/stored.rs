//! A record as it is read: ours, or another harness's with only `checks`.

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::Offset;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;

use super::digests::Digests;
use crate::model::{FlakyTest, GateResult, RerunCost, Severity};

/// Days are counted in UTC, so that every machine agrees on them.
pub fn day_of(time: Timestamp) -> Date {
    Offset::UTC.to_datetime(time).date()
}

/// Another harness may fill a field of the same name with something else, which then counts as absent.
fn lenient<'de, D: Deserializer<'de>, T: DeserializeOwned + Default>(deserializer: D) -> Result<T, D::Error> {
    let raw = <&RawValue>::deserialize(deserializer)?;
    Ok(serde_json::from_str(raw.get()).unwrap_or_default())
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Record {
    #[serde(deserialize_with = "lenient")]
    schema: Option<u64>,
    #[serde(deserialize_with = "lenient", alias = "timestamp")]
    time: Option<String>,
    #[serde(deserialize_with = "lenient")]
    pub exit_code: Option<u8>,
    case: Value,
    #[serde(deserialize_with = "lenient")]
    pub digests: Option<Digests>,
    #[serde(deserialize_with = "lenient")]
    pub protected_change: bool,
    checks: Option<Vec<Check>>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Check {
    #[serde(deserialize_with = "lenient", rename = "type")]
    kind: String,
    #[serde(deserialize_with = "lenient")]
    id: Option<String>,
    #[serde(deserialize_with = "lenient")]
    pub dir: String,
    #[serde(deserialize_with = "lenient")]
    result: String,
    #[serde(deserialize_with = "lenient")]
    pub reason: Option<String>,
    #[serde(deserialize_with = "lenient")]
    pub severity: Severity,
    #[serde(deserialize_with = "lenient")]
    pub seconds: Option<f64>,
    #[serde(deserialize_with = "lenient")]
    pub reruns: Option<RerunCost>,
    #[serde(deserialize_with = "lenient")]
    pub flaky: Vec<FlakyTest>,
}

impl Check {
    pub fn id(&self) -> &str {
        self.id.as_deref().unwrap_or("(no id)")
    }

    pub fn is_gate(&self) -> bool {
        self.kind == "gate"
    }

    /// A result that we do not know is never a pass.
    pub fn result(&self) -> GateResult {
        match self.result.to_ascii_lowercase().as_str() {
            "pass" | "passed" => GateResult::Pass,
            "fail" | "failed" => GateResult::Fail,
            "skip" | "skipped" => GateResult::Skip,
            _ => GateResult::Error,
        }
    }
}

impl Record {
    /// The day of the call.
    pub fn day(&self) -> Option<Date> {
        let time = self.time.as_ref()?;
        match time.parse::<Timestamp>() {
            Ok(moment) => Some(day_of(moment)),
            Err(_) => time.parse().ok(),
        }
    }

    pub fn case(&self) -> Option<String> {
        match &self.case {
            Value::Null => None,
            Value::String(id) => Some(id.clone()),
            other => Some(other.to_string()),
        }
    }

    pub fn checks(&self) -> &[Check] {
        self.checks.as_deref().unwrap_or_default()
    }

    pub(super) fn is_record(&self) -> bool {
        self.checks.is_some() || self.exit_code.is_some()
    }

    /// The version of its format, if knownfail wrote it.
    pub(super) fn own_version(&self) -> Option<u64> {
        if self.digests.is_some() { self.schema } else { None }
    }
}

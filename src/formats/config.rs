//! `knownfail.toml`: what is protected, and which gates run where.

use std::collections::BTreeMap;
use std::time::Duration;

use schemars::JsonSchema;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::model::{ReportKind, Severity};
use crate::{Problem, Result, text};

/// The name that commands look for.
pub const FILE_NAME: &str = "knownfail.toml";
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(3600);

/// One pattern, or a list of them.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a pattern, or a list of patterns")]
pub enum OneOrMore {
    /// One.
    One(String),
    /// Several.
    More(Vec<String>),
}

impl OneOrMore {
    /// The patterns.
    pub fn as_slice(&self) -> &[String] {
        match self {
            Self::One(one) => std::slice::from_ref(one),
            Self::More(more) => more,
        }
    }
}

/// The whole config.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(title = "knownfail.toml")]
pub struct Config {
    /// Globs for the file that marks a subproject, such as `*/package.json`.
    pub each: Option<OneOrMore>,
    /// A shell command that prepares a fresh checkout, in each subproject.
    pub setup: Option<String>,
    /// How long `setup` may take, such as `10m`. The default is `1h`.
    pub setup_timeout: Option<String>,
    /// Gitignore patterns for files that no gate needs to run for.
    pub ungated: Vec<String>,
    /// Gitignore patterns for files inside a subproject whose change runs the gates in all of them.
    pub shared: Vec<String>,
    /// Additions to the built-in protected paths, and exemptions from them.
    pub protect: Protect,
    /// The gates by id. They run in this order, held-out ones last.
    #[serde(rename = "gate", deserialize_with = "in_order")]
    #[schemars(with = "BTreeMap<String, Gate>")]
    pub gates: Vec<(String, Gate)>,
}

/// The `[protect]` table.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Protect {
    /// Gitignore patterns for files in which any change blocks.
    pub harness: Vec<String>,
    /// Gitignore patterns for test files, which may only grow.
    pub tests: Vec<String>,
    /// For a manifest's gitignore pattern, the dotted keys whose values may not change.
    pub keys: BTreeMap<String, Vec<String>>,
    /// Gitignore patterns for files that no rule applies to.
    pub exempt: Vec<String>,
    /// For a manifest's gitignore pattern, the dotted keys that no rule applies to.
    pub exempt_keys: BTreeMap<String, Vec<String>>,
}

/// What a gate tolerates beside its ledger.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Known {
    /// Whatever fails on the merge base too.
    Base,
}

/// One `[gate.ID]` table.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Gate {
    /// The shell command. It may use `{report}`, `{dir}`, `{base}`, `{candidate}` and `{checker}`.
    pub run: String,
    /// The kind of report. The default is `tests` if there is a report file, and else none: the exit code decides.
    pub report: Option<ReportKind>,
    /// A folder or glob, in the subproject, for a runner that chooses where its reports go.
    pub report_files: Option<String>,
    /// The ledger, from the config's folder. It may use `{dir}`.
    pub ledger: Option<String>,
    /// What else is tolerated.
    pub known: Option<Known>,
    /// Whether the gate can block.
    #[serde(default)]
    pub severity: Severity,
    /// A folder or file, from the config's folder, that is copied in last. It may use `{dir}`.
    pub held_out: Option<String>,
    /// How many held-out tests must pass.
    pub tests: Option<usize>,
    /// How long the command may take, such as `10m`. The default is `1h`.
    pub timeout: Option<String>,
    /// Narrows the gate to the subprojects whose marker file matches one of these globs.
    pub each: Option<OneOrMore>,
    /// A shell command that prepares this gate, after the shared `setup`.
    pub setup: Option<String>,
}

fn in_order<'de, D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Vec<(String, Gate)>, D::Error> {
    struct Gates;
    impl<'de> Visitor<'de> for Gates {
        type Value = Vec<(String, Gate)>;

        fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            formatter.write_str("tables named [gate.ID]")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> std::result::Result<Self::Value, A::Error> {
            std::iter::from_fn(|| map.next_entry().transpose()).collect()
        }
    }
    deserializer.deserialize_map(Gates)
}

fn duration(text: Option<&str>) -> std::result::Result<Duration, String> {
    let Some(text) = text else { return Ok(DEFAULT_TIMEOUT) };
    let parsed = text.trim().parse::<jiff::SignedDuration>().ok().filter(jiff::SignedDuration::is_positive);
    parsed
        .map(|time| time.unsigned_abs())
        .ok_or_else(|| format!("the timeout \"{text}\" is not a time such as \"90s\" or \"10m\""))
}

impl Gate {
    /// The kind of its report, or `None` if its exit code decides.
    pub fn kind(&self) -> Option<ReportKind> {
        self.report.or_else(|| self.writes_report().then_some(ReportKind::Tests))
    }

    /// Whether the report is a file, and not the command's standard output.
    pub fn writes_report(&self) -> bool {
        self.run.contains("{report}") || self.report_files.is_some()
    }

    /// Whether it also runs on the merge base.
    pub fn runs_on_base(&self) -> bool {
        self.held_out.is_none() && (self.known.is_some() || self.kind() == Some(ReportKind::Tests))
    }

    /// How long its command may take.
    pub fn time_limit(&self) -> Duration {
        duration(self.timeout.as_deref()).unwrap_or(DEFAULT_TIMEOUT)
    }

    fn validate(&self, id: &str, has_subprojects: bool) -> std::result::Result<(), String> {
        duration(self.timeout.as_deref())?;
        let counts_tests = self.held_out.is_some() && self.kind() == Some(ReportKind::Tests);
        let faults = [
            (
                id.is_empty() || !id.chars().all(|c| c.is_alphanumeric() || "-_".contains(c)),
                "an id may hold only letters, digits, - and _",
            ),
            (self.run.trim().is_empty(), "`run` is empty"),
            (
                self.ledger.is_some() && self.kind().is_none(),
                "a `ledger` needs a report: use {report} in `run`, or set `report`",
            ),
            (self.report_files.is_some() && self.run.contains("{report}"), "use {report} or `report_files`, not both"),
            (
                self.held_out.is_some() && (self.ledger.is_some() || self.known.is_some()),
                "a held-out gate tolerates nothing: remove `ledger` and `known`",
            ),
            (
                counts_tests && self.tests.is_none_or(|tests| tests == 0),
                "`tests` must say how many held-out tests have to pass",
            ),
            (!counts_tests && self.tests.is_some(), "`tests` needs `held_out`, and test results at {report}"),
            (self.each.is_some() && !has_subprojects, "a gate's `each` narrows the top-level `each`, which is not set"),
        ];
        faults.iter().find(|(applies, _)| *applies).map_or(Ok(()), |(_, fault)| Err((*fault).into()))
    }
}

impl Config {
    /// Reads and checks a config. Problems open with `name`.
    ///
    /// # Errors
    /// When it is not TOML, has an unknown key, or contradicts itself.
    pub fn parse(name: &str, bytes: &[u8]) -> Result<Self> {
        let invalid = |cause: String| Problem::new(cause, "Mend the config. docs/gate.md lists every key.").at(name);
        // A command of several lines must not bring carriage returns to the shell.
        let text = text::decode(bytes).replace("\r\n", "\n");
        let line_at =
            |offset: usize| text.as_bytes()[..offset.min(text.len())].iter().filter(|byte| **byte == b'\n').count() + 1;
        let bad_byte = text
            .lines()
            .position(|line| !line.trim_start().starts_with('#') && line.contains([char::REPLACEMENT_CHARACTER, '\0']));
        if let Some(index) = bad_byte {
            return Err(Problem::new(format!("line {} is not UTF-8", index + 1), "Save the config as UTF-8.").at(name));
        }
        let config: Self = toml::from_str(&text).map_err(|error| {
            invalid(format!("line {}: {}", line_at(error.span().map_or(0, |span| span.start)), error.message().trim()))
        })?;
        duration(config.setup_timeout.as_deref()).map_err(invalid)?;
        for (id, gate) in &config.gates {
            gate.validate(id, config.each.is_some()).map_err(|fault| invalid(format!("[gate.{id}]: {fault}")))?;
        }
        Ok(config)
    }

    /// How long a `setup` command may take.
    pub fn setup_time_limit(&self) -> Duration {
        duration(self.setup_timeout.as_deref()).unwrap_or(DEFAULT_TIMEOUT)
    }

    /// Every shell command in it.
    pub fn commands(&self) -> impl Iterator<Item = &str> {
        let of_gates = self.gates.iter().flat_map(|(_, gate)| gate.setup.iter().chain([&gate.run]));
        self.setup.iter().chain(of_gates).map(String::as_str)
    }
}

/// The paths that a command names under `{checker}`. They may hold `{dir}`.
pub(crate) fn checker_paths(command: &str) -> Vec<String> {
    let path = |rest: &str| {
        let path = rest.trim_start_matches(['"', '\'']).strip_prefix('/')?;
        let end = path.find(|c: char| c.is_whitespace() || "\"';&|<>()*?$:,".contains(c)).unwrap_or(path.len());
        Some(path[..end].to_owned()).filter(|path| !path.is_empty())
    };
    command.split("{checker}").skip(1).filter_map(path).collect()
}

//! `knownfail.toml`: what is protected, and which gates run where.

use std::collections::BTreeMap;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;

use super::ordered::in_order;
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

/// A time such as `90s` or `10m`.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String")]
pub struct TimeLimit(pub Duration);

impl TryFrom<String> for TimeLimit {
    type Error = String;

    fn try_from(text: String) -> std::result::Result<Self, String> {
        match text.trim().parse::<jiff::SignedDuration>() {
            Ok(time) if time.is_positive() => Ok(Self(time.unsigned_abs())),
            _ => Err(format!("the timeout \"{text}\" is not a time such as \"90s\" or \"10m\"")),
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
    /// A shell command that fetches dependencies, in each subproject. It runs again only when a manifest or lock file differs.
    pub install: Option<String>,
    /// A shell command that prepares a fresh checkout, in each subproject.
    pub setup: Option<String>,
    /// How long `install` or `setup` may take, such as `10m`. The default is `1h`.
    pub setup_timeout: Option<TimeLimit>,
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
    /// The shell command. It may use `{report}`, `{dir}`, `{base}`, `{candidate}`, `{root}`, `{cache}` and `{checker}`.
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
    pub timeout: Option<TimeLimit>,
    /// Narrows the gate to the subprojects whose marker file matches one of these globs.
    pub each: Option<OneOrMore>,
    /// A shell command that prepares this gate, after the shared `setup`.
    pub setup: Option<String>,
    /// A shell command that fetches this gate's dependencies, after the shared `install`.
    pub install: Option<String>,
    /// A shell command that runs chosen tests. `{tests}` is the path of a JSON list of them. Known runners need none.
    pub rerun: Option<String>,
    /// Whether doubts are settled by running tests again. The default is `true`.
    pub reruns: Option<bool>,
    /// How long its reruns may take in all, such as `2m`. The default is `10m`, or five plain runs if that is more.
    pub rerun_timeout: Option<TimeLimit>,
    /// In an implied config: only the candidate has these tests.
    #[serde(skip)]
    pub is_new: bool,
    /// In an implied config: what takes the place of `install` on the candidate.
    #[serde(skip)]
    pub candidate_install: Option<String>,
}

impl Gate {
    /// The kind of its report, or `None` if its exit code decides.
    pub fn kind(&self) -> Option<ReportKind> {
        match self.report {
            None if self.writes_report() => Some(ReportKind::Tests),
            stated => stated,
        }
    }

    /// Whether the report is a file, and not the command's standard output.
    pub fn writes_report(&self) -> bool {
        self.run.contains("{report}") || self.report_files.is_some()
    }

    /// Whether it runs the project's own tests, which the base's run is the measure of.
    pub fn runs_own_tests(&self) -> bool {
        self.held_out.is_none() && self.kind() == Some(ReportKind::Tests)
    }

    pub fn time_limit(&self) -> Duration {
        self.timeout.map_or(DEFAULT_TIMEOUT, |limit| limit.0)
    }

    /// How it contradicts itself, if it does.
    fn fault(&self) -> Option<&'static str> {
        let counts_tests = self.held_out.is_some() && self.kind() == Some(ReportKind::Tests);
        if self.run.trim().is_empty() {
            Some("`run` is empty")
        } else if self.ledger.is_some() && self.kind().is_none() {
            Some("a `ledger` needs a report: use {report} in `run`, or set `report`")
        } else if self.report_files.is_some() && self.run.contains("{report}") {
            Some("use {report} or `report_files`, not both")
        } else if self.held_out.is_some() && (self.ledger.is_some() || self.known.is_some()) {
            Some("a held-out gate tolerates nothing: remove `ledger` and `known`")
        } else if counts_tests && self.tests.is_none_or(|tests| tests == 0) {
            Some("`tests` must say how many held-out tests have to pass")
        } else if !counts_tests && self.tests.is_some() {
            Some("`tests` needs `held_out`, and test results at {report}")
        } else if self.rerun.is_some() && !self.runs_own_tests() {
            Some("`rerun` needs test results from `run`, and no `held_out`")
        } else {
            None
        }
    }
}

impl Config {
    /// Reads and checks a config. Problems open with `name`.
    pub fn parse(name: &str, bytes: &[u8]) -> Result<Self> {
        let invalid = |cause: String| Problem::new(cause, "Mend the config. docs/config.md lists every key.").at(name);
        // A command of several lines must not bring carriage returns to the shell.
        let text = text::decode(bytes).replace("\r\n", "\n");
        let is_garbled =
            |line: &str| !line.trim_start().starts_with('#') && line.contains([char::REPLACEMENT_CHARACTER, '\0']);
        if let Some(index) = text.lines().position(is_garbled) {
            return Err(Problem::new(format!("line {} is not UTF-8", index + 1), "Save the config as UTF-8.").at(name));
        }
        let config: Self = toml::from_str(&text).map_err(|error| {
            let before = text.bytes().take(error.span().map_or(0, |span| span.start));
            let line = before.filter(|byte| *byte == b'\n').count() + 1;
            invalid(format!("line {line}: {}", error.message().trim()))
        })?;
        for (id, gate) in &config.gates {
            if let Some(fault) = config.fault_of(id, gate) {
                return Err(invalid(format!("[gate.{id}]: {fault}")));
            }
        }
        Ok(config)
    }

    fn fault_of(&self, id: &str, gate: &Gate) -> Option<&'static str> {
        if id.is_empty() || !id.chars().all(|c| c.is_alphanumeric() || "-_".contains(c)) {
            Some("an id may hold only letters, digits, - and _")
        } else if gate.each.is_some() && self.each.is_none() {
            Some("a gate's `each` narrows the top-level `each`, which is not set")
        } else {
            gate.fault()
        }
    }

    /// The globs of the top-level `each`.
    pub fn markers(&self) -> &[String] {
        self.each.as_ref().map_or(&[], OneOrMore::as_slice)
    }

    /// How long an `install` or `setup` command may take.
    pub fn setup_time_limit(&self) -> Duration {
        self.setup_timeout.map_or(DEFAULT_TIMEOUT, |limit| limit.0)
    }

    /// The shell commands that one gate needs, from the first to run.
    pub fn commands_of<'a>(&'a self, gate: &'a Gate) -> impl Iterator<Item = &'a str> {
        let preparing =
            [&self.install, &gate.install, &gate.candidate_install, &self.setup, &gate.setup].into_iter().flatten();
        preparing.chain([&gate.run]).chain(&gate.rerun).map(String::as_str)
    }

    /// Every shell command in it.
    pub fn commands(&self) -> impl Iterator<Item = &str> {
        let of_gates = self.gates.iter().flat_map(|(_, gate)| [&gate.install, &gate.setup, &gate.rerun]);
        let optional = [&self.install, &self.setup].into_iter().chain(of_gates).flatten();
        optional.chain(self.gates.iter().map(|(_, gate)| &gate.run)).map(String::as_str)
    }
}

/// The paths that a command names under `{checker}`. They may hold `{dir}`.
pub fn checker_paths(command: &str) -> Vec<String> {
    let path_in = |rest: &str| {
        let rest = rest.trim_start_matches(['"', '\'']).strip_prefix('/')?;
        let path = rest.split(|c: char| c.is_whitespace() || "\"';&|<>()*?$:,".contains(c)).next()?;
        if path.is_empty() { None } else { Some(path.to_owned()) }
    };
    command.split("{checker}").skip(1).filter_map(path_in).collect()
}

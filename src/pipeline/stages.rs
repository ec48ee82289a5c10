//! The stages of the pipeline, in their order.

use std::path::PathBuf;

use super::approval::{Approvals, Reassess};
use super::assessment::Assessment;
use super::given::GivenRun;
use super::record::Recording;
use super::{gates, pair};
use crate::evidence::changeset::{Candidate, ChangeRequest, Changeset};
use crate::evidence::config::TrustedConfig;
use crate::evidence::progress::{Progress, Silence};
use crate::evidence::source::Source;
use crate::formats::config::Config;
use crate::model::{Finding, Verdict};
use crate::system::{clock, environment};
use crate::{Problem, Result};

/// Which changes to how work is judged are looked for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Protection {
    Off,
    /// The built-in rules, and the config's.
    Rules,
    /// Any change to a match of these patterns.
    Patterns(Vec<String>),
}

/// Where the runs come from.
pub enum Runs {
    None,
    /// The user's reports, or their runner, against a ledger.
    Given(Box<GivenRun>),
    /// Two sets of reports, and no ledger.
    Pair {
        old: PathBuf,
        new: Source,
    },
    /// The gates of the config, each run in a workspace. `state` is the folder for cached runs and evidence.
    Gates {
        state: Option<PathBuf>,
        may_rerun: bool,
    },
}

pub struct Pipeline<'a> {
    pub change: Option<ChangeRequest>,
    /// The default is `knownfail.toml` in the current folder, or else in the repository's root.
    pub config: Option<PathBuf>,
    pub protection: Protection,
    pub runs: Runs,
    pub approvals: Approvals,
    pub recording: Recording,
    pub progress: &'a dyn Progress,
}

impl Default for Pipeline<'_> {
    fn default() -> Self {
        Self {
            change: None,
            config: None,
            protection: Protection::Off,
            runs: Runs::None,
            approvals: Approvals::default(),
            recording: Recording::default(),
            progress: &Silence,
        }
    }
}

impl Pipeline<'_> {
    /// What could not be judged is in the verdict.
    pub fn run(&self) -> Verdict {
        let start = clock::now();
        let stopwatch = clock::Stopwatch::start();
        let opened = self.change.as_ref().map(Changeset::open).transpose();
        let mut assessment = match &opened {
            Ok(changeset) => self.assess(changeset.as_ref()),
            Err(problem) => self.unjudged(problem.clone()),
        };
        let changeset = opened.as_ref().ok().and_then(Option::as_ref);
        self.approvals.settle(&mut assessment, changeset, self);
        gates::conclude(&mut assessment.verdict);
        assessment.verdict.findings.sort_by_key(|finding| !finding.is_blocking());
        assessment.verdict.rewrite_text(|text| environment::secrets().remove_from(text));
        self.recording.append(assessment, start, stopwatch.seconds())
    }

    fn assess(&self, changeset: Option<&Changeset>) -> Assessment {
        let commits = Verdict { commits: changeset.map(|changeset| changeset.span.commits()), ..Verdict::default() };
        let mut assessment = self.try_assess(changeset).unwrap_or_else(|problem| self.unjudged(problem));
        assessment.add_earlier(&commits);
        assessment
    }

    fn try_assess(&self, changeset: Option<&Changeset>) -> Result<Assessment> {
        let config = changeset.map(|changeset| self.config_for(changeset)).transpose()?.flatten();
        let mut protected = match changeset {
            Some(changeset) => self.protected_changes(changeset, config.as_ref())?,
            None => Verdict::default(),
        };
        let withheld = self.approvals.withheld_variables();
        let mut assessment = match (&self.runs, changeset.zip(config.as_ref())) {
            (Runs::None, _) => Assessment::default(),
            (Runs::Given(given), _) => given.assess(changeset, &withheld, self.progress)?,
            (Runs::Pair { old, new }, _) => Assessment { verdict: pair::judge(old, new)?, ..Assessment::default() },
            (Runs::Gates { state, may_rerun }, Some((changeset, config))) => {
                let options = gates::Options { state: state.as_deref(), may_rerun: *may_rerun, withheld: &withheld };
                gates::assess(changeset, config, &options, self.progress)?
            }
            (Runs::Gates { .. }, None) => return Err(gates::nothing_to_run()),
        };
        // A loosened ledger is found both as a protected file and as the expectations of the run.
        protected.findings.retain(|finding| !assessment.verdict.findings.iter().any(|own| is_same_file(own, finding)));
        assessment.add_earlier(&protected);
        Ok(assessment)
    }

    fn unjudged(&self, problem: Problem) -> Assessment {
        let Runs::Gates { .. } = self.runs else {
            return Assessment { verdict: problem.into(), ..Assessment::default() };
        };
        let verdict = Verdict { gates: Some(Vec::new()), ..problem.into() };
        Assessment { verdict, records: gates::records_beside(self.config.as_deref()), ..Assessment::default() }
    }

    fn config_for(&self, changeset: &Changeset) -> Result<Option<TrustedConfig>> {
        match (&self.protection, &self.runs) {
            (_, Runs::Gates { .. }) => TrustedConfig::find_or_imply(changeset, self.config.as_deref()),
            (Protection::Rules, _) => TrustedConfig::find(changeset, self.config.as_deref()),
            (Protection::Off | Protection::Patterns(_), _) => Ok(None),
        }
    }

    fn protected_changes(&self, changeset: &Changeset, config: Option<&TrustedConfig>) -> Result<Verdict> {
        let mut verdict = match (&self.protection, config) {
            (Protection::Off, _) => return Ok(Verdict::default()),
            (Protection::Patterns(patterns), _) => changeset.diff().by_patterns(patterns)?,
            (Protection::Rules, None) => changeset.diff().by_rules(&Config::default(), &[])?,
            (Protection::Rules, Some(config)) => {
                changeset.diff().by_rules(&config.config, &config.own_files(changeset))?
            }
        };
        if changeset.span.merge_bases.contains(&changeset.span.candidate) {
            let warning = "The base already holds the candidate, so there is no change to check. --base names another.";
            verdict.warnings.push(warning.into());
        }
        Ok(verdict)
    }
}

fn is_same_file(one: &Finding, other: &Finding) -> bool {
    one.kind == other.kind && one.is_blocking() && one.subject.parts().0 == other.subject.parts().0
}

impl Reassess for Pipeline<'_> {
    fn findings_at(&self, commit: &str, changeset: &Changeset, with_runs: bool) -> Result<Vec<Finding>> {
        let Some(request) = &self.change else { return Ok(Vec::new()) };
        let base = Some(changeset.span.base.to_string());
        let earlier =
            Changeset::open(&ChangeRequest { base, candidate: Candidate::Revision(commit.into()), ..request.clone() })?;
        // Given reports are of one commit only, and cannot be had for another.
        if with_runs && matches!(self.runs, Runs::Gates { .. }) {
            return Ok(self.try_assess(Some(&earlier))?.verdict.findings);
        }
        Ok(self.protected_changes(&earlier, self.config_for(&earlier)?.as_ref())?.findings)
    }
}

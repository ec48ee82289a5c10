//! Scores repeated runs of a fixed set of cases, and compares two such sets.

pub mod statistics;

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::Serialize;

use crate::formats::record::{Digests, Record};
use crate::text::counted;
use crate::{Problem, Result, digest};

/// The runs of one case.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct CaseScore {
    /// How many there were.
    pub runs: usize,
    /// How many exited 0.
    pub passed: usize,
    /// How many could not be judged, or checked nothing. They count as not passed.
    pub unjudged: usize,
    /// The versions of the evaluation files that judged them.
    pub versions: BTreeSet<String>,
}

/// A share of the cases, with its Wilson 95% interval.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct Estimate {
    /// The mean over the cases, from 0 to 1.
    pub value: f64,
    /// The interval's lower end.
    pub low: f64,
    /// Its upper end.
    pub high: f64,
}

/// The score of one set of records.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Scores {
    /// pass^k: every one of k runs passes.
    pub pass_hat_k: Estimate,
    /// pass@k: at least one of k runs passes.
    pub pass_at_k: Estimate,
    /// Each case, by id.
    pub cases: BTreeMap<String, CaseScore>,
}

/// How the cases that two sets share differ.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Change {
    /// The score of the other set.
    #[serde(flatten)]
    pub scores: Scores,
    /// Cases whose pass^k rose.
    pub better: Vec<String>,
    /// Cases whose pass^k fell.
    pub worse: Vec<String>,
    /// The exact two-sided McNemar p.
    pub p: f64,
}

/// The answer of `score`.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Score {
    /// The number of runs that the estimates are for.
    pub k: usize,
    /// The score of the records.
    #[serde(flatten)]
    pub scores: Scores,
    /// The comparison, with `--against`.
    pub against: Option<Change>,
    /// The digests behind each version of the evaluation files.
    pub versions: BTreeMap<String, Digests>,
    /// What was left out.
    pub warnings: Vec<String>,
}

type Cases = BTreeMap<String, CaseScore>;

/// Two chances that are closer than this differ only by rounding.
const ROUNDING: f64 = 1e-12;

/// The runs in one set of records, by case.
#[derive(Default)]
pub struct Attempts {
    cases: Cases,
    versions: BTreeMap<String, Digests>,
    without_case: usize,
    /// What was left out while the records were read.
    pub warnings: Vec<String>,
}

impl Attempts {
    pub fn add(&mut self, record: &Record) {
        let Some(id) = record.case() else {
            self.without_case += 1;
            return;
        };
        let case = self.cases.entry(id).or_default();
        case.runs += 1;
        match record.exit_code {
            Some(0) => case.passed += 1,
            Some(1) => {}
            // It may have ended before all its files were read, so its digests say nothing.
            _ => {
                case.unjudged += 1;
                return;
            }
        }
        if let Some(digests) = &record.digests
            && let Some(version) = digests.version()
        {
            self.versions.entry(version.clone()).or_insert_with(|| digests.clone());
            case.versions.insert(version);
        }
    }

    fn close(&mut self) -> Result<()> {
        if self.cases.is_empty() {
            return Err(Problem::new(
                "no record names a case",
                "Pass --case ID to `knownfail gate` or `check --record`.",
            ));
        }
        if self.without_case > 0 {
            self.warnings.push(format!("left out {} without a case", counted(self.without_case, "record")));
        }
        Ok(())
    }
}

/// Scores `attempts`. `k` defaults to the fewest runs of any case.
///
/// # Errors
/// When there is no case, a case has fewer than `k` runs, or the two sets were judged differently.
pub fn score(mut attempts: Attempts, against: Option<Attempts>, k: Option<usize>) -> Result<Score> {
    attempts.close()?;
    let Attempts { mut cases, mut versions, mut warnings, .. } = attempts;
    let Some(mut other) = against else {
        let mixed = cases.values().filter(|case| case.versions.len() > 1).count();
        if mixed > 0 {
            warnings.push(format!("{} had runs that different evaluation files judged", counted(mixed, "case")));
        }
        let k = usable_k(k, cases.iter())?;
        return Ok(Score { k, scores: scores(cases, k), against: None, versions, warnings });
    };
    other.close()?;
    versions.append(&mut other.versions);
    warnings.append(&mut other.warnings);
    let unshared = keep_comparable(&mut cases, &mut other.cases)?;
    if unshared > 0 {
        warnings.push(format!("left out {} that only one set has", counted(unshared, "case")));
    }
    let k = usable_k(k, cases.iter().chain(&other.cases))?;
    let against = Some(change(&cases, other.cases, k));
    Ok(Score { k, scores: scores(cases, k), against, versions, warnings })
}

fn usable_k<'a>(given: Option<usize>, cases: impl Iterator<Item = (&'a String, &'a CaseScore)>) -> Result<usize> {
    let (id, fewest) =
        cases.map(|(id, case)| (id.as_str(), case.runs)).min_by_key(|(_, runs)| *runs).unwrap_or(("", 1));
    let k = given.unwrap_or(fewest);
    if (1..=fewest).contains(&k) {
        return Ok(k);
    }
    let cause = format!("-k {k} cannot be estimated: case {id} has {}", counted(fewest, "run"));
    Err(Problem::new(cause, format!("Pass a -k from 1 to {fewest}, or record more runs.")))
}

fn change(cases: &Cases, others: Cases, k: usize) -> Change {
    let all_pass = |case: &CaseScore| statistics::all_among(case.passed, case.runs, k);
    let mut better = Vec::new();
    let mut worse = Vec::new();
    for (id, case) in cases {
        let gain = all_pass(case) - all_pass(&others[id]);
        if gain > ROUNDING {
            better.push(id.clone());
        } else if gain < -ROUNDING {
            worse.push(id.clone());
        }
    }
    Change { p: statistics::mcnemar(better.len(), worse.len()), better, worse, scores: scores(others, k) }
}

/// Keeps the cases that both sets have, if the same files judged them. Gives the number of the others.
fn keep_comparable(cases: &mut Cases, others: &mut Cases) -> Result<usize> {
    let total = cases.len() + others.len();
    cases.retain(|id, _| others.contains_key(id));
    others.retain(|id, _| cases.contains_key(id));
    if cases.is_empty() {
        return Err(Problem::new(
            "the two sets of records share no case",
            "Run the same cases, under the same --case ids.",
        ));
    }
    for (id, case) in cases.iter() {
        let versions: Vec<&str> =
            case.versions.union(&others[id].versions).map(|version| digest::short(version)).collect();
        if versions.len() > 1 {
            return Err(Problem::new(
                format!("case {id} was judged by different evaluation files (versions {})", versions.join(", ")),
                "Judge both sets of candidates again with one config, ledger and held-out folder.",
            ));
        }
    }
    Ok(total - 2 * cases.len())
}

fn scores(cases: Cases, k: usize) -> Scores {
    let estimate = |of_case: &dyn Fn(&CaseScore) -> f64| {
        let value = cases.values().map(of_case).sum::<f64>() / cases.len() as f64;
        let (low, high) = statistics::wilson(value, cases.len());
        Estimate { value, low, high }
    };
    let pass_hat_k = estimate(&|case| statistics::all_among(case.passed, case.runs, k));
    let pass_at_k = estimate(&|case| 1.0 - statistics::all_among(case.runs - case.passed, case.runs, k));
    Scores { pass_hat_k, pass_at_k, cases }
}

#[cfg(test)]
mod tests;

//! Scores repeated runs of a fixed set of cases, and compares two such sets.

pub mod statistics;

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::Serialize;

use crate::formats::record::{Digests, Records};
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

/// Scores `records`. `k` defaults to the fewest runs of any case.
///
/// # Errors
/// When there is no case, a case has fewer than `k` runs, or the two sets were judged differently.
pub fn score(records: &Records, against: Option<&Records>, k: Option<usize>) -> Result<Score> {
    let (mut versions, mut warnings) = (BTreeMap::new(), Vec::new());
    let mut cases = group(records, &mut versions, &mut warnings)?;
    let mut others = against.map(|records| group(records, &mut versions, &mut warnings)).transpose()?;
    match &mut others {
        Some(others) => keep_comparable(&mut cases, others, &mut warnings)?,
        None => {
            let mixed = cases.values().filter(|case| case.versions.len() > 1).count();
            let warning = format!("{} had runs that different evaluation files judged", counted(mixed, "case"));
            warnings.extend((mixed > 0).then_some(warning));
        }
    }
    let fewest = cases.iter().chain(others.iter().flatten()).min_by_key(|(_, case)| case.runs);
    let (id, fewest) = fewest.map_or(("", 1), |(id, case)| (id, case.runs));
    let k = k.unwrap_or(fewest);
    if !(1..=fewest).contains(&k) {
        let cause = format!("-k {k} cannot be estimated: case {id} has {}", counted(fewest, "run"));
        return Err(Problem::new(cause, format!("Pass a -k from 1 to {fewest}, or record more runs.")));
    }
    let against = others.map(|others| {
        let all_pass = |case: &CaseScore| statistics::all_among(case.passed, case.runs, k);
        let moved = |sign: f64| -> Vec<String> {
            cases
                .iter()
                .filter(|(id, case)| sign * (all_pass(case) - all_pass(&others[*id])) > 1e-12)
                .map(|(id, _)| id.clone())
                .collect()
        };
        let (better, worse) = (moved(1.0), moved(-1.0));
        Change { p: statistics::mcnemar(better.len(), worse.len()), better, worse, scores: scores(others, k) }
    });
    Ok(Score { k, scores: scores(cases, k), against, versions, warnings })
}

fn group(records: &Records, versions: &mut BTreeMap<String, Digests>, warnings: &mut Vec<String>) -> Result<Cases> {
    let (mut cases, mut nameless) = (Cases::new(), 0);
    for record in &records.records {
        let Some(id) = record.case() else {
            nameless += 1;
            continue;
        };
        let case = cases.entry(id).or_default();
        case.runs += 1;
        case.passed += usize::from(record.exit_code.0 == Some(0));
        case.unjudged += usize::from(!matches!(record.exit_code.0, Some(0 | 1)));
        // A run that was not judged may have ended before all its files were read.
        let judged_by = record.digests.0.as_ref().filter(|_| matches!(record.exit_code.0, Some(0 | 1)));
        if let Some((digests, version)) = judged_by.and_then(|digests| Some((digests, digests.version()?))) {
            versions.entry(version.clone()).or_insert_with(|| digests.clone());
            case.versions.insert(version);
        }
    }
    if cases.is_empty() {
        return Err(Problem::new("no record names a case", "Pass --case ID to `knownfail gate` or `check --record`."));
    }
    warnings.extend(records.warnings.iter().cloned());
    warnings.extend((nameless > 0).then(|| format!("left out {} without a case", counted(nameless, "record"))));
    Ok(cases)
}

/// Keeps the cases that both sets have, if the same files judged them.
fn keep_comparable(cases: &mut Cases, others: &mut Cases, warnings: &mut Vec<String>) -> Result<()> {
    let total = cases.len() + others.len();
    cases.retain(|id, _| others.contains_key(id));
    others.retain(|id, _| cases.contains_key(id));
    if cases.is_empty() {
        return Err(Problem::new(
            "the two sets of records share no case",
            "Run the same cases, under the same --case ids.",
        ));
    }
    let unshared = total - 2 * cases.len();
    warnings.extend((unshared > 0).then(|| format!("left out {} that only one set has", counted(unshared, "case"))));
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
    Ok(())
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

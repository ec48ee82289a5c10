//! Judges changed source: it may not come to know about its tests, or silence a linter that a gate runs.

mod knowledge;
mod signs;
mod special_cases;
mod suppressions;

pub(super) use suppressions::objections as suppressions;

use super::edit::Edit;
use super::objection::Objection;
use super::rules::Rules;
use super::trees::Trees;
use crate::Result;

pub fn objections(sources: &[Edit<'_>], rules: &Rules, trees: &dyn Trees) -> Result<Vec<Objection>> {
    let product: Vec<&Edit<'_>> = sources.iter().filter(|edit| !rules.tooling.matches(&edit.to.path)).collect();
    let mut objections = knowledge::objections(&product, rules, trees)?;
    objections.extend(special_cases::remarks(&product, rules, trees)?);
    Ok(objections)
}

//! `diff`: two runs, and no ledger.

use std::path::Path;

use crate::evidence::source::Source;
use crate::model::Verdict;
use crate::{Problem, Result, compare, parallel};

/// Judges `new` against the reports at `old`, with no ledger.
///
/// # Errors
/// When the project root is ambiguous or wrong.
pub fn diff(old: &Path, new: &Source, approved: &[String]) -> Result<Verdict> {
    if old == "-" && new.reports.iter().any(|report| report == "-") {
        return Err(Problem::new("standard input can hold only one of the two runs", "Save the other to a file."));
    }
    let old = Source {
        reports: vec![old.into()],
        kind: new.kind,
        root: new.root.clone(),
        is_base: true,
        ..Source::default()
    };
    let (old, new) = parallel::both(|| old.gather(None), || new.gather(None));
    let (mut old, mut new) = (old?.with_root_if_it_fits(), new?);
    if old.root.is_some() {
        new = new.with_root_if_it_fits();
    }
    let warnings = [std::mem::take(&mut old.warnings), std::mem::take(&mut new.warnings)].concat();
    let runner_exit = new.runner_exit;
    // The side that the given root holds goes first, and the other lines up with it.
    let (old, new) = if old.root.is_none() && (new.root.is_some() || new.is_local_lint()) {
        let new = new.into_run(Vec::new())?;
        (old.into_run(new.suite_names().collect())?, new)
    } else {
        let old = old.into_run(Vec::new())?;
        let new = new.into_run(old.suite_names().collect())?;
        (old, new)
    };
    if old.kind != new.kind && !old.partial && !new.partial {
        return Err(Problem::new(
            "one report holds test results, and the other a linter's",
            "Compare two reports of one kind.",
        ));
    }
    let mut verdict = compare::diff(&old, &new, runner_exit);
    verdict.warnings.extend(warnings);
    crate::approval::settle_approval(&mut verdict, approved);
    Ok(verdict)
}

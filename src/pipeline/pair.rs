//! The runs as two sets of reports, with no ledger.

use std::path::Path;

use crate::evidence::source::Source;
use crate::model::Verdict;
use crate::{Problem, Result, compare, parallel};

pub fn judge(old: &Path, new: &Source) -> Result<Verdict> {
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
    let mut old = old?.with_root_if_it_fits();
    let mut new = new?;
    if old.root.is_some() {
        new = new.with_root_if_it_fits();
    }
    let warnings = [std::mem::take(&mut old.warnings), std::mem::take(&mut new.warnings)].concat();
    let runner_exit = new.runner_exit;
    // The side whose root is known goes first, and the other lines up with it.
    let (old, new) = if old.root.is_none() && (new.root.is_some() || new.is_local_lint()) {
        let new = new.into_run(Vec::new())?;
        (old.into_run(new.suite_names().collect())?, new)
    } else {
        let old = old.into_run(Vec::new())?;
        let new = new.into_run(old.suite_names().collect())?;
        (old, new)
    };
    if old.kind != new.kind && !old.partial && !new.partial {
        let cause = "one report holds test results, and the other a linter's";
        return Err(Problem::new(cause, "Compare two reports of one kind."));
    }
    let mut verdict = compare::diff(&old, &new, runner_exit);
    verdict.warnings.extend(warnings);
    Ok(verdict)
}

//! Whether a report can be of the commit that is checked out.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use git2::Repository;

/// Tests are run first and committed a little later, and clocks differ.
const MARGIN: Duration = Duration::from_secs(60 * 60);

/// The first of `reports` that git does not track, and that was written over an hour before `HEAD` was.
pub fn older_than_head(reports: &[PathBuf]) -> Option<&Path> {
    let written_before = |report: &Path, time: SystemTime| {
        report.metadata().and_then(|file| file.modified()).is_ok_and(|written| written + MARGIN < time)
    };
    // Most reports are fresh, which spares opening the repository.
    let now = SystemTime::now();
    let old: Vec<&Path> = reports.iter().map(PathBuf::as_path).filter(|report| written_before(report, now)).collect();
    if old.is_empty() {
        return None;
    }
    let git = repository_around(&std::env::current_dir().ok()?)?;
    let seconds = git.head().ok()?.peel_to_commit().ok()?.time().seconds();
    let committed = SystemTime::UNIX_EPOCH + Duration::from_secs(seconds.try_into().ok()?);
    old.into_iter().find(|report| written_before(report, committed) && !is_tracked(report))
}

fn repository_around(path: &Path) -> Option<Repository> {
    Repository::open(path.ancestors().find(|folder| folder.join(".git").exists())?).ok()
}

/// By whichever clone holds it.
fn is_tracked(file: &Path) -> bool {
    let entry = || {
        let file = file.canonicalize().ok()?;
        let git = repository_around(&file)?;
        let folder = git.workdir()?.canonicalize().ok()?;
        git.index().ok()?.get_path(file.strip_prefix(folder).ok()?, 0)
    };
    entry().is_some()
}

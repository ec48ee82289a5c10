//! Finds the files that a report argument names: a file, a folder, a glob, or `-`.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use crate::model::ReportKind;
use crate::{Problem, Result};

const GLOB_MARKS: [char; 4] = ['*', '?', '[', '{'];

/// What one argument names.
pub(super) enum Named {
    Input,
    File,
    Search(Vec<PathBuf>),
}

/// Whether a path below `folder` could match `glob`.
fn may_lead_to(folder: &Path, glob: &str) -> bool {
    // Braces may span several names.
    let fixed = glob.split('/').take_while(|part| !part.contains("**") && !part.contains('{'));
    fixed
        .zip(folder)
        .all(|(part, name)| globset::Glob::new(part).map_or(true, |part| part.compile_matcher().is_match(name)))
}

pub(super) fn find(argument: &Path, kind: Option<ReportKind>) -> Result<Named> {
    let text = argument.to_string_lossy();
    if text == "-" {
        return Ok(Named::Input);
    }
    match fs::metadata(argument) {
        Ok(found) if found.is_dir() => {
            let endings: &[&str] = match kind {
                Some(ReportKind::Lines) => &["txt"],
                Some(ReportKind::Sarif) => &["sarif", "json"],
                _ => &["xml", "json", "sarif"],
            };
            let mut files = super::files::files_under(argument, usize::MAX)?;
            files.retain(|file| {
                file.extension().is_some_and(|own| endings.iter().any(|ending| own.eq_ignore_ascii_case(ending)))
            });
            Ok(Named::Search(files))
        }
        Err(_) if text.contains(GLOB_MARKS) => expand(argument, kind).map(Named::Search),
        _ => Ok(Named::File),
    }
}

fn expand(pattern: &Path, kind: Option<ReportKind>) -> Result<Vec<PathBuf>> {
    // A folder that exists is meant as it is written, even with a bracket in its name.
    let start = pattern.ancestors().find(|folder| folder.is_dir()).unwrap_or(Path::new(""));
    let rest = pattern.strip_prefix(start).unwrap_or(pattern);
    let glob = rest.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
    let matcher = globset::GlobBuilder::new(&glob).literal_separator(true).build().map_err(|error| {
        Problem::new(format!("it is no file, and no valid glob: {}", error.kind()), "Check the path.")
            .at(pattern.display())
    })?;
    let (matcher, mut files) = (matcher.compile_matcher(), Vec::new());
    let depth = if glob.contains("**") { usize::MAX } else { rest.iter().count() };
    let root = if start == "" { Path::new(".") } else { start };
    let walk = walkdir::WalkDir::new(root).min_depth(1).max_depth(depth).follow_links(depth != usize::MAX);
    for entry in walk.into_iter().filter_entry(|entry| entry.file_name() != ".git") {
        let path = entry.as_ref().map_or_else(|error| error.path().unwrap_or(root), |entry| entry.path());
        let below = path.strip_prefix(root).unwrap_or(path);
        if !matcher.is_match(below) {
            let error = entry.as_ref().err().and_then(walkdir::Error::io_error);
            // A folder that cannot be listed may hold the shard that failed.
            if let Some(error) = error.filter(|error| error.kind() != ErrorKind::NotFound && may_lead_to(below, &glob))
            {
                let remedy = "Make the folder readable, or narrow the glob so that it leaves the folder out.";
                return Err(Problem::new(format!("cannot look for reports in it: {error}"), remedy).at(path.display()));
            }
            continue;
        }
        match find(&start.join(below), kind)? {
            Named::Search(inside) => files.extend(inside),
            _ => files.push(start.join(below)),
        }
    }
    files.sort_unstable();
    Ok(files)
}

//! Reads the reports that arguments name as the shards of one run.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use foldhash::{HashMap, HashSet};

use super::search::{Named, find};
use crate::formats::report::{self, Document};
use crate::model::{Draft, ReportKind};
use crate::problem::IoContext;
use crate::text::counted;
use crate::{Problem, Result};

/// Report arguments: files, folders, globs, or `-` for standard input.
#[derive(Clone, Debug, Default)]
pub struct Reports {
    /// The arguments.
    pub arguments: Vec<PathBuf>,
    /// The kind of report to expect, if it is not to be told from the content.
    pub kind: Option<ReportKind>,
    /// The files as they were before the runner started. Those that it left unchanged never count.
    pub before: Snapshot,
    /// A file to read in place of standard input.
    pub input: Option<PathBuf>,
}

/// The state of report files at one moment.
#[derive(Clone, Debug, Default)]
pub struct Snapshot(HashMap<PathBuf, Stamp>);

type Stamp = (Option<SystemTime>, Option<SystemTime>, u64);

fn stamp(path: &Path) -> Option<Stamp> {
    fs::metadata(path).ok().map(|file| (file.modified().ok(), file.created().ok(), file.len()))
}

impl Reports {
    /// Reports at these paths, of whatever kind they turn out to be.
    pub fn new(arguments: &[PathBuf]) -> Self {
        Self { arguments: arguments.to_vec(), ..Self::default() }
    }

    /// Notes the files that are there now, and waits until a new write would get a later time.
    ///
    /// # Errors
    /// When a search fails, since an old report could then pass for a new one.
    pub fn note_existing(&mut self) -> Result<()> {
        for argument in &self.arguments {
            let files = match find(argument, self.kind)? {
                Named::Search(files) => files,
                _ => vec![argument.clone()],
            };
            self.before.0.extend(files.into_iter().filter_map(|file| stamp(&file).map(|stamp| (file, stamp))));
        }
        let Some(newest) = self.before.0.values().filter_map(|stamp| stamp.0).max() else { return Ok(()) };
        let whole_seconds = newest.duration_since(SystemTime::UNIX_EPOCH).is_ok_and(|time| time.subsec_nanos() == 0);
        let tick = if whole_seconds { Duration::from_secs(2) } else { Duration::from_millis(20) };
        std::thread::sleep(tick.saturating_sub(newest.elapsed().unwrap_or(tick)));
        Ok(())
    }

    fn is_stale(&self, file: &Path) -> bool {
        self.before.0.get(file).is_some_and(|before| stamp(file) == Some(*before))
    }

    /// The files that [`Reports::read`] would read.
    pub(crate) fn fresh_files(&self) -> Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        for argument in &self.arguments {
            match find(argument, self.kind)? {
                Named::Search(found) => files.extend(found),
                Named::File => files.extend(argument.exists().then(|| argument.clone())),
                Named::Input => files.extend(self.input.clone()),
            }
        }
        files.retain(|file| !self.is_stale(file));
        Ok(files)
    }

    /// Reads every report. One that cannot be read becomes a doubt of the draft; files that were
    /// passed over are named in the returned warnings.
    pub fn read(&self) -> (Draft, Vec<String>) {
        let mut reading = Reading {
            reports: self,
            draft: Draft::new(self.kind),
            seen: HashSet::default(),
            other: Vec::new(),
            stale: Vec::new(),
        };
        for argument in &self.arguments {
            if let Err(problem) = reading.argument(argument) {
                reading.draft.lose(problem);
            }
        }
        let list = |what: &str, names: &[String]| {
            let more =
                if names.len() > MAX_NAMED { format!(", and {} more", names.len() - MAX_NAMED) } else { String::new() };
            let shown = names[..names.len().min(MAX_NAMED)].join(", ");
            (!names.is_empty()).then(|| format!("Passed over {} {what}: {shown}{more}", counted(names.len(), "file")))
        };
        let warnings =
            [list("of another kind", &reading.other), list("from before the command started", &reading.stale)];
        (reading.draft, warnings.into_iter().flatten().collect())
    }
}

const NOT_WRITTEN: &str = "Check the path, and read the runner's output: it may have stopped before it wrote one.";
const MAX_NAMED: usize = 20;

struct Reading<'a> {
    reports: &'a Reports,
    draft: Draft,
    seen: HashSet<PathBuf>,
    other: Vec<String>,
    stale: Vec<String>,
}

impl Reading<'_> {
    fn argument(&mut self, argument: &Path) -> Result<()> {
        let name = argument.to_string_lossy();
        let document = match find(argument, self.reports.kind)? {
            Named::Search(files) => return self.search(&name, files),
            Named::Input => match &self.reports.input {
                Some(file) => {
                    report::read("the command's output", File::open(file).or_cannot("read it", file)?, &mut self.draft)?
                }
                None => report::read("standard input", std::io::stdin(), &mut self.draft)?,
            },
            Named::File if self.reports.is_stale(argument) => {
                let cause = "the command did not write this report: it is from an earlier run";
                return Err(
                    Problem::new(cause, "Read the command's output, and check that it writes to this path.").at(name)
                );
            }
            Named::File => self.file(argument)?,
        };
        match document {
            Document::Report => Ok(()),
            Document::Other(what) => Err(Problem::new(
                format!("this is not a report, but {what}"),
                "Pass the runner's Jest JSON, JUnit XML or SARIF.",
            )
            .at(name)),
        }
    }

    fn search(&mut self, name: &str, files: Vec<PathBuf>) -> Result<()> {
        // SARIF counts among other files only where it is asked for, or is all there is.
        if self.draft.kind.is_none() && !files.iter().all(|file| file.extension().is_some_and(|own| own == "sarif")) {
            self.draft.kind = Some(ReportKind::Tests);
        }
        let mut found = false;
        for file in files {
            if self.reports.is_stale(&file) {
                self.stale.push(file.display().to_string());
                continue;
            }
            match self.file(&file) {
                Ok(Document::Other(_)) => self.other.push(file.display().to_string()),
                result => {
                    found = true;
                    result.err().into_iter().for_each(|problem| self.draft.lose(problem));
                }
            }
        }
        found.then_some(()).ok_or_else(|| Problem::new("no report was found here", NOT_WRITTEN).at(name))
    }

    fn file(&mut self, path: &Path) -> Result<Document> {
        // A file that two arguments name is still one shard.
        if !self.seen.insert(super::files::absolute(path)) {
            return Ok(Document::Report);
        }
        let file = File::open(path).map_err(|error| match error.kind() {
            std::io::ErrorKind::NotFound => {
                let is_bare_word = path.extension().is_none() && path.iter().count() == 1;
                Problem::new(
                    "there is no such report",
                    if is_bare_word { "Check the path. A command to run goes after `--`." } else { NOT_WRITTEN },
                )
                .at(path.display())
            }
            _ => Problem::io("read it", path, &error),
        })?;
        if file.metadata().is_ok_and(|file| file.len() > report::MAX_REPORT_BYTES) {
            return Err(report::too_large().at(path.display()));
        }
        report::read(&path.to_string_lossy(), file, &mut self.draft)
    }
}

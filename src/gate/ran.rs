//! What a gate's command leaves in the evidence: its log and its report.

use std::fs;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use crate::model::{ReportKind, Run};
use crate::system::files;
use crate::{Result, cause, text};

/// What one command left.
#[derive(Clone, Debug)]
pub(super) struct Ran {
    /// `None` if its time ran out.
    pub exit: Option<i32>,
    pub seconds: f64,
    /// The folder that it ran in, as reports spell it.
    pub root: String,
    /// The folder in the evidence that holds its `log` and `report`.
    pub evidence: PathBuf,
}

/// A command's result, or why it could not run. The outer error of a `Result<Attempt>` ends the whole call.
pub(super) type Attempt = Result<Ran>;

impl Ran {
    pub fn report(&self) -> PathBuf {
        self.evidence.join("report")
    }

    pub fn read(&self, kind: ReportKind, known: Vec<&str>) -> Result<Run> {
        crate::evidence::source::read_kept(&self.report(), &self.evidence.join("log"), &self.root, kind, known)
    }

    /// Whether it ended as `other` did, and printed no line that `other` did not.
    pub fn repeats(&self, other: &Self) -> bool {
        let lines = |ran: &Self| {
            files::read(&ran.evidence.join("log"))
                .map(|log| cause::masked_lines(&text::decode(&log)).collect::<Vec<_>>())
        };
        let (Ok(own), Ok(others)) = (lines(self), lines(other)) else { return false };
        let mut unused: foldhash::HashMap<String, isize> = foldhash::HashMap::default();
        others.into_iter().for_each(|line| *unused.entry(line).or_default() += 1);
        own.into_iter().for_each(|line| *unused.entry(line).or_default() -= 1);
        self.exit == other.exit && unused.values().all(|left| *left >= 0)
    }

    /// `text`, and under it the end of the log.
    pub fn with_log_tail(&self, text: &str) -> String {
        with_tail(text, &self.evidence.join("log"))
    }
}

/// `heading`, and under it the last lines of a log, without colour or secrets.
pub(super) fn with_tail(heading: &str, log: &Path) -> String {
    let mut bytes = Vec::new();
    if let Ok(mut file) = fs::File::open(log) {
        _ = file.seek(SeekFrom::End(-4096));
        _ = file.take(4096).read_to_end(&mut bytes);
    }
    let text = text::decode(&bytes);
    // The first line of a longer log is cut, perhaps through a secret.
    let lines: Vec<&str> =
        text.lines().skip(usize::from(bytes.len() == 4096)).filter(|line| !line.trim().is_empty()).collect();
    let shown = lines[lines.len().saturating_sub(12)..].iter();
    let shown = shown.map(|line| format!("\n{}", text::shorten(&cause::redact(&cause::plain(line)), 300)));
    (heading.to_owned() + &shown.collect::<String>()).trim_end().into()
}

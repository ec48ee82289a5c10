//! What one command leaves in the evidence: its log and its report.

use std::path::{Path, PathBuf};

use super::source;
use crate::model::TestName;
use crate::model::{ReportKind, Run};
use crate::reruns::Rerun;
use crate::system::files;
use crate::system::process::Ending;
use crate::system::report_files::Reports;
use crate::{Result, cause, text};

const TAIL_BYTES: usize = 4096;
const TAIL_LINES: usize = 12;
const MAX_LINE_BYTES: usize = 300;

#[derive(Clone, Debug)]
pub struct Execution {
    pub ending: Ending,
    pub seconds: f64,
    /// The folder that it ran in, as reports spell it.
    pub root: String,
    /// The folder in the evidence that holds its `log` and `report`.
    pub evidence: PathBuf,
}

impl Execution {
    pub fn report(&self) -> PathBuf {
        self.evidence.join("report")
    }

    pub fn log(&self) -> PathBuf {
        self.evidence.join("log")
    }

    pub fn log_text(&self) -> Result<String> {
        Ok(text::decode(&files::read(&self.log())?).into_owned())
    }

    /// The run in its report, lined up with the `known` suites.
    pub fn read(&self, kind: ReportKind, known: Vec<&str>) -> Result<Run> {
        source::read_kept(&self.report(), &self.log(), &self.root, kind, known)
    }

    /// What it shows as a rerun. Its exit code does not count: a part of the tests may miss a coverage threshold.
    pub fn as_rerun(&self, known: Vec<&str>) -> Rerun {
        match (self.ending, self.read(ReportKind::Tests, known)) {
            (Ending::Exited(_), Ok(run)) if !run.partial => Rerun::Reported(Box::new(run)),
            _ => Rerun::Unreported,
        }
    }

    /// `heading`, and under it the end of the log.
    pub fn with_log_tail(&self, heading: &str) -> String {
        with_tail(heading, &self.log())
    }
}

pub fn with_tail(heading: &str, log: &Path) -> String {
    let bytes = files::read_end(log, TAIL_BYTES);
    let text = text::decode(&bytes);
    let text = crate::system::environment::secrets().remove_from(&text);
    // The first line of a longer log is cut, perhaps through a secret.
    let whole_lines = text.lines().skip(usize::from(bytes.len() == TAIL_BYTES));
    let lines: Vec<&str> = whole_lines.filter(|line| !line.trim().is_empty()).collect();
    let mut told = heading.to_owned();
    for line in &lines[lines.len().saturating_sub(TAIL_LINES)..] {
        told.extend(["\n", &text::shorten(&cause::redact(&cause::plain(line)), MAX_LINE_BYTES)]);
    }
    told.trim_end().into()
}

/// Where a command finds `{tests}` and leaves its reports. Only what it writes counts.
pub struct Outbox {
    folder: PathBuf,
    /// The reports of a runner that chooses their place itself.
    chosen_by_runner: Reports,
}

impl Outbox {
    pub fn open(
        folder: PathBuf,
        kind: Option<ReportKind>,
        chosen_by_runner: &[PathBuf],
        tests: &[TestName],
    ) -> Result<Self> {
        files::remove(&folder)?;
        files::write(&folder.join("tests.json"), serde_json::to_vec(tests).unwrap_or_default())?;
        let mut chosen_by_runner = Reports { kind, ..Reports::new(chosen_by_runner) };
        chosen_by_runner.note_existing()?;
        Ok(Self { folder, chosen_by_runner })
    }

    fn report(&self) -> PathBuf {
        self.folder.join("report")
    }

    pub fn placeholders(&self) -> [(&'static str, String); 2] {
        [
            ("report", self.report().display().to_string()),
            ("tests", self.folder.join("tests.json").display().to_string()),
        ]
    }

    /// The file for the standard output of `command`, if that is its report.
    pub fn place_for_output(&self, command: &str) -> Option<PathBuf> {
        let writes_files = command.contains("{report}") || !self.chosen_by_runner.arguments.is_empty();
        if self.chosen_by_runner.kind.is_some() && !writes_files { Some(self.report()) } else { None }
    }

    /// Leaves no report behind: the next candidate could read a held-out one.
    pub fn move_reports_to(self, target: &Path) -> Result<()> {
        files::copy_all(&self.report(), target)?;
        // The format is told from the content; the ending only lets a search of the folder find it.
        let ending = match self.chosen_by_runner.kind {
            Some(ReportKind::Lines) => "txt",
            Some(ReportKind::Sarif) => "sarif",
            Some(ReportKind::Tests) | None => "xml",
        };
        let written = self.chosen_by_runner.fresh_files()?;
        for (number, file) in written.iter().enumerate() {
            files::copy(
                file,
                &target.join(format!("{number}-{}.{ending}", file.file_stem().unwrap_or_default().display())),
            )?;
            files::remove(file)?;
        }
        files::remove(&self.folder)
    }
}

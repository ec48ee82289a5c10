//! Prints an answer in the chosen format, and for GitHub Actions. A closed pipe changes no exit code.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anstream::{AutoStream, ColorChoice};
use serde::Serialize;

use crate::model::{Exit, Verdict, root};
use crate::render::{Page, github, json, markdown, text, views};
use crate::system::files;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Format {
    #[default]
    Text,
    Json,
    Markdown,
}

pub(super) struct Output {
    format: Format,
    pub all: bool,
    in_actions: bool,
}

impl Output {
    pub fn new(format: Format, all: bool) -> Self {
        Self { format, all, in_actions: std::env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true") }
    }

    pub fn verdict(&self, verdict: Verdict) -> Exit {
        self.annotate(&verdict);
        let exit = self.answer(verdict.exit(), &verdict, || views::verdict(&verdict, self.all));
        if self.format != Format::Text && !verdict.problems.is_empty() {
            let problems = Verdict { problems: verdict.problems, ..Verdict::default() };
            self.print_text(std::io::stderr(), &views::verdict(&problems, false));
        }
        exit
    }

    /// The runner reads commands from both streams, so JSON and Markdown can stay pure.
    pub fn annotate(&self, verdict: &Verdict) {
        if self.in_actions {
            let lines = github::annotations(verdict, &path_from_workspace(verdict));
            _ = if self.format == Format::Text {
                std::io::stdout().write_all(lines.as_bytes())
            } else {
                std::io::stderr().write_all(lines.as_bytes())
            };
        }
    }

    /// The page is built only if it is shown.
    pub fn answer(&self, exit: Exit, answer: &impl Serialize, page: impl FnOnce() -> Page) -> Exit {
        let page = std::cell::LazyCell::new(page);
        match self.format {
            Format::Text if exit == Exit::Unjudged => self.print_text(std::io::stderr(), &page),
            Format::Text => self.print_text(std::io::stdout(), &page),
            Format::Markdown => {
                _ = std::io::stdout().write_all(markdown::render(&page, markdown::MAX_BYTES).as_bytes())
            }
            Format::Json => {
                let mut out = BufWriter::with_capacity(64 << 10, std::io::stdout().lock());
                _ = json::write(&mut out, exit, answer).and_then(|()| out.flush());
            }
        }
        if let Some(summary) =
            std::env::var_os("GITHUB_STEP_SUMMARY").filter(|path| self.in_actions && !path.is_empty())
        {
            _ = append_summary(&PathBuf::from(summary), &page);
        }
        exit
    }

    fn print_text<S: anstream::stream::RawStream + anstream::stream::AsLockedWrite>(&self, stream: S, page: &Page) {
        let colour = AutoStream::choice(&stream) != ColorChoice::Never;
        let text = text::render(page, text::Options { colour, all: self.all });
        _ = if colour { AutoStream::always(stream) } else { AutoStream::always_ansi(stream) }
            .write_all(text.as_bytes());
    }
}

/// GitHub drops a summary that is over its limit whole, so only what still fits is added.
fn append_summary(path: &Path, page: &Page) -> std::io::Result<()> {
    let mut file = std::fs::File::options().create(true).append(true).open(path)?;
    let room = github::MAX_SUMMARY_BYTES.saturating_sub(file.metadata()?.len() as usize);
    let text = format!("\n{}", markdown::render(page, room.min(markdown::MAX_BYTES).saturating_sub(1)));
    if text.len() <= room { file.write_all(text.as_bytes()) } else { Ok(()) }
}

/// Annotations name files from the repository's root, and findings from the project's.
fn path_from_workspace(verdict: &Verdict) -> String {
    let workspace = std::env::var_os("GITHUB_WORKSPACE").filter(|_| verdict.gates.is_none());
    let Some(workspace) = workspace.map(|folder| files::as_root(folder.as_ref())) else { return String::new() };
    let project = verdict.root.clone().unwrap_or_else(|| files::as_root(Path::new(".")));
    root::below(&project, &workspace).map(|folder| format!("{folder}/")).unwrap_or_default()
}

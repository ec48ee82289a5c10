//! What a person is shown, before it is laid out as text or Markdown.

use crate::Problem;
use crate::model::Exit;

/// Colour only repeats what the words say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tone {
    Bad,
    Good,
    Notice,
}

/// One finding, or a group of them.
#[derive(Clone, Debug)]
pub(super) struct Item {
    pub label: String,
    pub tone: Tone,
    pub subject: String,
    pub details: Vec<String>,
    /// The members of a group, of which only the first few may be shown.
    pub members: Vec<String>,
}

impl Item {
    pub fn new(label: impl Into<String>, tone: Tone, subject: impl Into<String>) -> Self {
        Self { label: label.into(), tone, subject: subject.into(), details: Vec::new(), members: Vec::new() }
    }
}

#[derive(Clone, Debug)]
pub(super) enum Block {
    Item(Item),
    /// Rows under a heading row.
    Table(Vec<Vec<String>>),
    Sentence(String),
    /// A sentence, and lines to copy or to read as they stand.
    Listing(String, String),
}

impl Block {
    pub fn table<const N: usize>(heading: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> Self {
        Self::Table([heading.map(String::from)].into_iter().chain(rows).map(Vec::from).collect())
    }

    /// How many findings it stands for.
    pub fn weight(&self) -> usize {
        if let Self::Item(item) = self { item.members.len().max(1) } else { 1 }
    }
}

/// A command's answer for people.
#[derive(Clone, Debug)]
pub struct Page {
    /// The verdict, in one line.
    pub(super) headline: String,
    pub(super) exit: Exit,
    /// The details, which may be cut short.
    pub(super) body: Vec<Block>,
    /// What stands next to the verdict, and is never cut.
    pub(super) summary: Vec<Block>,
}

impl Page {
    pub(super) fn new(exit: Exit, headline: impl Into<String>) -> Self {
        Self { headline: headline.into(), exit, body: Vec::new(), summary: Vec::new() }
    }

    pub(super) fn tone(&self) -> Tone {
        match self.exit {
            Exit::Passed => Tone::Good,
            Exit::Skipped => Tone::Notice,
            Exit::Blocked | Exit::Unjudged => Tone::Bad,
        }
    }

    /// Adds what the user should know, though it decides nothing.
    pub fn warn(&mut self, warnings: &[String]) {
        self.body.extend(warnings.iter().map(|warning| Block::Item(Item::new("warning", Tone::Notice, warning))));
    }

    pub(super) fn add_problems(&mut self, problems: &[Problem]) {
        let item = |problem: &Problem| {
            let mut lines = problem.cause.lines().chain(problem.remedy.lines()).map(String::from);
            let item = Item::new("error", Tone::Bad, lines.next().unwrap_or_default());
            Block::Item(Item { details: lines.collect(), ..item })
        };
        self.body.splice(..0, problems.iter().map(item));
    }
}

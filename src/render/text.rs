//! Plain text for a terminal or a log. The verdict comes last, where a log ends.

use anstyle::{AnsiColor, Style};

use super::page::{Block, Item, Page, Tone};
use super::safe;
use crate::text::shorten;

const MAX_ITEMS: usize = 200;
const MAX_MEMBERS: usize = 10;
const MAX_COLUMN_WIDTH: usize = 60;
const MAX_LINE_BYTES: usize = 1000;

/// How much to show, and how.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Whether to use colour.
    pub colour: bool,
    /// Whether to list everything, however long.
    pub all: bool,
}

impl Options {
    fn paint(self, tone: Tone, text: &str) -> String {
        let colour = match tone {
            Tone::Bad => AnsiColor::Red,
            Tone::Good => AnsiColor::Green,
            Tone::Notice => AnsiColor::Yellow,
        };
        let style = if self.colour { colour.on_default().bold() } else { Style::new() };
        format!("{style}{}{style:#}", safe::line(text))
    }

    fn line(self, text: &str) -> String {
        safe::line(&shorten(text, if self.all { usize::MAX } else { MAX_LINE_BYTES }))
    }

    fn item(self, item: &Item) -> String {
        let mut lines = vec![format!("{}  {}", self.paint(item.tone, &item.label), self.line(&item.subject))];
        lines.extend(item.details.iter().map(|detail| format!("    {}", self.line(detail))));
        // "And 1 more" would take the line that the member itself could have.
        let shows_all = self.all || item.members.len() <= MAX_MEMBERS + 1;
        let (shown, rest) = item.members.split_at(if shows_all { item.members.len() } else { MAX_MEMBERS });
        lines.extend(shown.iter().map(|member| format!("      {}", self.line(member))));
        if !rest.is_empty() {
            lines.push(format!("      and {} more (--all lists them)", rest.len()));
        }
        lines.join("\n")
    }

    fn listing(self, sentence: &str, listed: &str) -> String {
        let mut lines = vec![self.line(sentence)];
        lines.extend(listed.lines().map(|line| format!("    {}", safe::line(line)).trim_end().to_owned()));
        lines.join("\n")
    }

    fn table(self, rows: &[Vec<String>]) -> String {
        let rows: Vec<Vec<String>> = rows.iter().map(|row| row.iter().map(|cell| self.line(cell)).collect()).collect();
        let widest = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
        let widths: Vec<usize> = (0..rows[0].len()).map(|column| widest(column).min(MAX_COLUMN_WIDTH)).collect();
        let line = |row: &Vec<String>| {
            let cells: String = row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}  ")).collect();
            cells.trim_end().to_owned()
        };
        rows.iter().map(line).collect::<Vec<_>>().join("\n")
    }

    fn block(self, block: &Block) -> String {
        match block {
            Block::Item(item) => self.item(item),
            Block::Sentence(sentence) => self.line(sentence),
            Block::Listing(sentence, listed) => self.listing(sentence, listed),
            Block::Table(rows) => self.table(rows),
        }
    }
}

fn is_one_line(block: &Block) -> bool {
    matches!(block, Block::Item(item) if item.details.is_empty() && item.members.is_empty())
}

/// The page as text.
pub fn render(page: &Page, options: Options) -> String {
    let (shown, rest) = page.body.split_at(if options.all { page.body.len() } else { page.body.len().min(MAX_ITEMS) });
    let left_out: usize = rest.iter().map(Block::weight).sum();
    let notice = Block::Sentence(format!("{left_out} more are left out (--all lists them)."));
    let mut blocks: Vec<&Block> = shown.iter().collect();
    if left_out > 0 {
        blocks.push(&notice);
    }
    blocks.extend(&page.summary);

    let mut out = String::new();
    for paragraph in blocks.chunk_by(|one, next| is_one_line(one) && is_one_line(next)) {
        for block in paragraph {
            out += &options.block(block);
            out += "\n";
        }
        out += "\n";
    }
    out + &options.paint(page.tone(), &page.headline) + "\n"
}

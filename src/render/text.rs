//! Plain text for a terminal or a log. The verdict comes last, where a log ends.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use super::page::{Block, Item, Page, Tone};
use super::safe;
use crate::text::shorten;

const MAX_ITEMS: usize = 200;
const MAX_MEMBERS: usize = 10;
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

    fn item(self, item: &Item, out: &mut String) {
        _ = writeln!(out, "{}  {}", self.paint(item.tone, &item.label), self.line(&item.subject));
        let shown = if self.all || item.members.len() == MAX_MEMBERS + 1 {
            item.members.len()
        } else {
            item.members.len().min(MAX_MEMBERS)
        };
        item.details.iter().for_each(|line| _ = writeln!(out, "    {}", self.line(line)));
        item.members[..shown].iter().for_each(|line| _ = writeln!(out, "      {}", self.line(line)));
        if shown < item.members.len() {
            _ = writeln!(out, "      and {} more (--all lists them)", item.members.len() - shown);
        }
    }

    fn block(self, block: &Block, out: &mut String) {
        match block {
            Block::Item(item) => self.item(item, out),
            Block::Sentence(text) => _ = writeln!(out, "{}", self.line(text)),
            Block::Listing(text, lines) => {
                _ = writeln!(out, "{}", self.line(text));
                lines.lines().for_each(|line| _ = writeln!(out, "{}", format!("    {}", safe::line(line)).trim_end()));
            }
            Block::Table(rows) => {
                let rows: Vec<Vec<String>> =
                    rows.iter().map(|row| row.iter().map(|cell| self.line(cell)).collect()).collect();
                let width =
                    |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(60);
                let widths: Vec<usize> = (0..rows[0].len()).map(width).collect();
                for row in &rows {
                    let cells: Vec<String> =
                        row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}")).collect();
                    _ = writeln!(out, "{}", cells.join("  ").trim_end());
                }
            }
        }
    }
}

/// The page as text.
pub fn render(page: &Page, options: Options) -> String {
    let (shown, rest) = page.body.split_at(if options.all { page.body.len() } else { page.body.len().min(MAX_ITEMS) });
    let left_out: usize = rest.iter().map(Block::weight).sum();
    let notice = (left_out > 0).then(|| Block::Sentence(format!("{left_out} more are left out (--all lists them).")));
    let is_one_line =
        |block: &Block| matches!(block, Block::Item(item) if item.details.is_empty() && item.members.is_empty());
    let mut out = String::new();
    let mut blocks = shown.iter().chain(&notice).chain(&page.summary).peekable();
    while let Some(block) = blocks.next() {
        options.block(block, &mut out);
        if !(is_one_line(block) && blocks.peek().is_some_and(|next| is_one_line(next))) {
            out.push('\n');
        }
    }
    out + &options.paint(page.tone(), &page.headline) + "\n"
}

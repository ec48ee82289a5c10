//! Markdown for a pull-request comment: the verdict first, and long lists folded.
//!
//! Users' text stands only in code spans and code blocks, where nothing links, mentions or renders.

use super::page::{Block, Item, Page, Tone};
use super::safe;
use crate::text::shorten;

/// GitHub's limit on a comment. It is held in bytes, which are never fewer than characters.
pub const MAX_BYTES: usize = 65_536;
const MAX_SUMMARY_BYTES: usize = 16_000;
/// Room for the closing tag of a fold and the count of what was left out.
const RESERVE: usize = 200;
const MAX_LINE_BYTES: usize = 500;
const MAX_COMMAND_BYTES: usize = 4000;
const MAX_LINES: usize = 50;
const UNFOLDED_ITEMS: usize = 10;

/// At least `least` backticks, and more than `text` has in a row.
fn fence(text: &str, least: usize) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest_run + 1))
}

fn code(text: &str) -> String {
    let text = safe::line(&shorten(text, MAX_LINE_BYTES));
    if text.trim().is_empty() {
        return String::new();
    }
    let fence = fence(&text, 1);
    let pad = if text.contains('`') { " " } else { "" };
    format!("{fence}{pad}{text}{pad}{fence}")
}

/// Our own sentences, which may hold a user's words.
fn prose(text: &str) -> String {
    let text = shorten(text, 2 * MAX_LINE_BYTES);
    let words: Vec<String> = text.split(' ').filter(|word| !word.is_empty()).map(prose_word).collect();
    words.join(" ")
}

/// A word that is more than letters or a number, inside its punctuation, becomes code.
fn prose_word(word: &str) -> String {
    let inner = word.trim_start_matches('(').trim_end_matches([',', '.', ':', ';', ')', '?']);
    let is_plain = inner.chars().all(|c| c.is_alphanumeric() || "-'%^".contains(c));
    let is_number = inner.chars().all(|c| c.is_ascii_digit() || ".%-".contains(c));
    let may_be_markup = inner.starts_with("--") || word.starts_with([':', '-']);
    if (is_plain || is_number || inner == "=") && !may_be_markup {
        return word.to_owned();
    }
    match word.split_once(inner) {
        Some((open, close)) if !inner.is_empty() => format!("{open}{}{close}", code(inner)),
        _ => code(word),
    }
}

fn listing<T: AsRef<str>>(lines: &[T], line_bytes: usize) -> String {
    let mut text = String::new();
    for line in lines.iter().take(MAX_LINES) {
        text += &safe::line(&shorten(line.as_ref(), line_bytes));
        text += "\n";
    }
    if lines.len() > MAX_LINES {
        text += &format!("and {} more\n", lines.len() - MAX_LINES);
    }
    let fence = fence(&text, 3);
    format!("{fence}text\n{text}{fence}\n\n")
}

fn item(item: &Item) -> String {
    let mut out = format!("**{}** {}\n\n", prose(&item.label), code(&item.subject));
    if !item.details.is_empty() {
        out += &listing(&item.details, MAX_LINE_BYTES);
    }
    if !item.members.is_empty() {
        let members = listing(&item.members, MAX_LINE_BYTES);
        out += &format!("<details><summary>List of {}</summary>\n\n{members}</details>\n\n", item.members.len());
    }
    out
}

fn table(rows: &[Vec<String>]) -> String {
    // A backslash ahead of an escaped bar would free the bar.
    let cell = |text: &String| prose(&text.replace("\\|", "\\ |")).replace('|', "\\|");
    let line = |row: &Vec<String>| format!("| {} |\n", row.iter().map(cell).collect::<Vec<_>>().join(" | "));
    let mut out = line(&rows[0]) + &"|---".repeat(rows[0].len()) + "|\n";
    for (place, row) in rows.iter().enumerate().skip(1) {
        if out.len() >= MAX_SUMMARY_BYTES / 2 {
            return format!("{out}\n{} more rows are left out.\n\n", rows.len() - place);
        }
        out += &line(row);
    }
    out + "\n"
}

fn block(block: &Block) -> String {
    match block {
        Block::Item(one) => item(one),
        Block::Table(rows) => table(rows),
        Block::Sentence(text) => prose(text) + "\n\n",
        Block::Listing(text, lines) => {
            format!("{}\n\n{}", prose(text), listing(&lines.lines().collect::<Vec<_>>(), MAX_COMMAND_BYTES))
        }
    }
}

/// How many of the blocks stand open: all of a few, else the first that block the change.
fn unfolded(body: &[Block]) -> usize {
    let is_bad = |block: &&Block| matches!(block, Block::Item(item) if item.tone == Tone::Bad);
    match body.iter().take_while(is_bad).count() {
        _ if body.len() <= UNFOLDED_ITEMS => body.len(),
        0 => UNFOLDED_ITEMS / 2,
        bad => bad.min(UNFOLDED_ITEMS),
    }
}

fn weight(blocks: &[Block]) -> usize {
    blocks.iter().map(Block::weight).sum()
}

/// A page in the making. The next steps close it, but have their room before the findings.
struct Draft {
    opening: String,
    closing: String,
    left_out: usize,
}

impl Draft {
    fn has_room(&self, text: &str, limit: usize) -> bool {
        self.opening.len() + self.closing.len() + text.len() + RESERVE <= limit
    }

    fn add_summary(&mut self, summary: &[Block], limit: usize) {
        for one in summary {
            let text = block(one);
            if !self.has_room(&text, limit) {
                self.left_out += one.weight();
            } else if let Block::Listing(..) = one {
                self.closing += &text;
            } else {
                self.opening += &text;
            }
        }
    }

    fn add_body(&mut self, body: &[Block], limit: usize) {
        let unfolded = unfolded(body);
        let mut shown = 0;
        for one in body {
            let mut text = block(one);
            if shown == unfolded {
                text = format!("<details><summary>{} more</summary>\n\n{text}", weight(&body[shown..]));
            }
            if !self.has_room(&text, limit) {
                break;
            }
            self.opening += &text;
            shown += 1;
        }
        if shown > unfolded {
            self.opening += "</details>\n\n";
        }
        self.left_out += weight(&body[shown..]);
    }
}

/// The page as Markdown of at most `limit` bytes, with a count of what did not fit.
pub fn render(page: &Page, limit: usize) -> String {
    let mut draft =
        Draft { opening: format!("### {}\n\n", prose(&page.headline)), closing: String::new(), left_out: 0 };
    draft.add_summary(&page.summary, limit.min(MAX_SUMMARY_BYTES));
    draft.add_body(&page.body, limit);
    if draft.left_out > 0 {
        draft.opening += &format!("{} more are left out. `--format json` has them all.\n\n", draft.left_out);
    }
    (draft.opening + &draft.closing).trim_end().to_owned() + "\n"
}

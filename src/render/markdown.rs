//! Markdown for a pull-request comment: the verdict first, and long lists folded.
//!
//! Users' text stands only in code spans and code blocks, where nothing links, mentions or renders.

use std::fmt::Write;

use super::page::{Block, Item, Page, Tone};
use super::safe;
use crate::text::shorten;

/// GitHub's limit on a comment. It is held in bytes, which are never fewer than characters.
pub const MAX_BYTES: usize = 65_536;
const MAX_SUMMARY_BYTES: usize = 16_000;
/// Room for the closing tag of a fold and the count of what was left out.
const RESERVE: usize = 200;
const MAX_LINE_BYTES: usize = 500;
const MAX_LINES: usize = 50;
const UNFOLDED_ITEMS: usize = 10;

fn fence(text: &str, least: usize) -> String {
    "`".repeat(least.max(text.split(|c| c != '`').map(str::len).max().unwrap_or(0) + 1))
}

fn code(text: &str) -> String {
    let text = safe::line(&shorten(text, MAX_LINE_BYTES));
    let (fence, pad) = (fence(&text, 1), if text.contains('`') { " " } else { "" });
    if text.trim().is_empty() { String::new() } else { format!("{fence}{pad}{text}{pad}{fence}") }
}

/// Our own sentences. A word that is more than letters, digits and punctuation may be a user's.
fn prose(text: &str) -> String {
    let word = |word: &str| {
        let inner = word.trim_start_matches('(').trim_end_matches([',', '.', ':', ';', ')', '?']);
        let is_plain = |c: char| c.is_alphanumeric() || "-'%^".contains(c);
        let is_number = inner.chars().all(|c| c.is_ascii_digit() || ".%-".contains(c));
        if !inner.starts_with("--")
            && !word.starts_with([':', '-'])
            && (inner.chars().all(is_plain) || is_number || inner == "=")
        {
            return word.to_owned();
        }
        match word.split_once(inner).filter(|_| !inner.is_empty()) {
            Some((open, close)) => format!("{open}{}{close}", code(inner)),
            None => code(word),
        }
    };
    shorten(text, 2 * MAX_LINE_BYTES).split(' ').filter(|word| !word.is_empty()).map(word).collect::<Vec<_>>().join(" ")
}

fn listing<T: AsRef<str>>(lines: &[T], line_bytes: usize) -> String {
    let mut text = String::new();
    lines
        .iter()
        .take(MAX_LINES)
        .for_each(|line| _ = writeln!(text, "{}", safe::line(&shorten(line.as_ref(), line_bytes))));
    if lines.len() > MAX_LINES {
        _ = writeln!(text, "and {} more", lines.len() - MAX_LINES);
    }
    format!("{0}text\n{text}{0}\n\n", fence(&text, 3))
}

fn item(item: &Item) -> String {
    let mut out = format!("**{}** {}\n\n", prose(&item.label), code(&item.subject));
    if !item.details.is_empty() {
        out += &listing(&item.details, MAX_LINE_BYTES);
    }
    if !item.members.is_empty() {
        _ = write!(
            out,
            "<details><summary>List of {}</summary>\n\n{}</details>\n\n",
            item.members.len(),
            listing(&item.members, MAX_LINE_BYTES)
        );
    }
    out
}

fn table(rows: &[Vec<String>]) -> String {
    // A backslash ahead of an escaped bar would free the bar.
    let cell = |text: &String| prose(&text.replace("\\|", "\\ |")).replace('|', "\\|");
    let line = |row: &Vec<String>| format!("| {} |\n", row.iter().map(cell).collect::<Vec<_>>().join(" | "));
    let mut out = line(&rows[0]) + &"|---".repeat(rows[0].len()) + "|\n";
    let shown = rows[1..].iter().map(line).take_while(|line| {
        out.push_str(line);
        out.len() < MAX_SUMMARY_BYTES / 2
    });
    match (rows.len() - 1).saturating_sub(shown.count() + 1) {
        0 => out + "\n",
        more => format!("{out}\n{more} more rows are left out.\n\n"),
    }
}

fn block(block: &Block) -> String {
    match block {
        Block::Item(one) => item(one),
        Block::Table(rows) => table(rows),
        Block::Sentence(text) => prose(text) + "\n\n",
        Block::Listing(text, lines) => {
            format!("{}\n\n{}", prose(text), listing(&lines.lines().collect::<Vec<_>>(), 4000))
        }
    }
}

/// The page as Markdown of at most `limit` bytes, with a count of what did not fit.
pub fn render(page: &Page, limit: usize) -> String {
    let mut out = format!("### {}\n\n", prose(&page.headline));
    let mut left_out = 0;
    // Next steps follow the findings, but have their room first.
    let mut closing = String::new();
    for (one, text) in page.summary.iter().map(|one| (one, block(one))) {
        match one {
            _ if out.len() + closing.len() + text.len() + RESERVE > limit.min(MAX_SUMMARY_BYTES) => {
                left_out += one.weight()
            }
            Block::Listing(..) => closing += &text,
            _ => out += &text,
        }
    }
    let is_bad = |block: &Block| matches!(block, Block::Item(item) if item.tone == Tone::Bad);
    let bad = page.body.iter().take_while(|block| is_bad(block)).count();
    let fold_at = if page.body.len() <= UNFOLDED_ITEMS {
        page.body.len()
    } else if bad > 0 {
        bad.min(UNFOLDED_ITEMS)
    } else {
        UNFOLDED_ITEMS / 2
    };
    let mut is_folded = false;
    for (index, one) in page.body.iter().enumerate() {
        let rest = || page.body[index..].iter().map(Block::weight).sum::<usize>();
        let opening =
            if index == fold_at { format!("<details><summary>{} more</summary>\n\n", rest()) } else { String::new() };
        let text = opening + &block(one);
        if out.len() + closing.len() + text.len() + RESERVE > limit {
            left_out += rest();
            break;
        }
        is_folded |= index == fold_at;
        out += &text;
    }
    out.extend(is_folded.then_some("</details>\n\n"));
    if left_out > 0 {
        _ = writeln!(out, "{left_out} more are left out. `--format json` has them all.\n");
    }
    (out + &closing).trim_end().to_owned() + "\n"
}

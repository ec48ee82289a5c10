//! The roster as text: a version line, the tests by suite, and a closing line.
//!
//! ```text
//! knownfail roster 2
//!
//! =9f2c41d07be3 tests/cart.test.js
//! p5 Cart adds an item
//!
//! end of the roster
//! ```
//!
//! Each suite has a checksum of its own, and an empty line after it, so that git can merge two edits of different
//! suites. Version 1 has one checksum, in its second line, for all the rest.

use std::ops::Range;

use super::damage::is_conflict_marker;
use super::roster_lines::{escape, index, write_test};
use crate::model::{ReportKind, Run};
use crate::{Problem, Result, digest, text};

const OPENING: &str = "knownfail roster ";
const VERSION: u64 = 2;
const CLOSING: &str = "end of the roster\n";
const REBUILD: &str = "Restore it from version control (after a merge, either side will do), and refresh it with \
    `knownfail ledger prune REPORT`.";

/// The tests that ran on the base, without their errors.
#[derive(Clone, Debug)]
pub struct Roster {
    run: Run,
    checksum: String,
}

/// Lines whose checksums hold.
struct Body {
    lines: Range<usize>,
    checksum: String,
}

impl Roster {
    /// The tests, as a run.
    pub fn run(&self) -> &Run {
        &self.run
    }

    pub(crate) fn checksum(&self) -> &str {
        &self.checksum
    }

    /// The file's content for the tests of `run`. Equal runs give equal bytes.
    pub fn text_of(run: &Run) -> String {
        let mut text = format!("{OPENING}{VERSION}\n\n");
        text.reserve(run.names.len() + 6 * run.slots.len());
        for suite in &run.suites {
            let mut lines = format!("{}\n", escape(&suite.name));
            for position in suite.tests.clone() {
                write_test(&run.test(position), &mut lines);
            }
            text.extend(["=", digest::short(&digest::of(&lines)), " ", &lines, "\n"]);
        }
        text + CLOSING
    }

    pub(super) fn parse(bytes: Vec<u8>) -> Result<Self> {
        let text = normalised(bytes);
        let (first_line, _) = text.split_once('\n').unwrap_or_default();
        let start = first_line.len() + 1;
        let version = first_line.strip_prefix(OPENING).and_then(|number| number.parse().ok());
        let body = match version {
            Some(1) => verify_whole(&text, start)?,
            Some(VERSION) => verify_suites(&text, start)?,
            Some(found) if found > VERSION => return Err(Problem::too_new("roster format", found, VERSION)),
            _ => return Err(damaged(&text, "the roster does not open with its version".into())),
        };
        let run = index(text, body.lines).and_then(in_order);
        let run = run.ok_or_else(|| Problem::new("the roster is malformed", REBUILD))?;
        Ok(Self { run: Run { is_v1_roster: version == Some(1), ..run }, checksum: body.checksum })
    }
}

/// The text with plain line breaks, and one at its end.
fn normalised(bytes: Vec<u8>) -> String {
    // Text that needs no decoding is not copied.
    let mut text = match String::from_utf8(bytes) {
        Ok(text) if !text.starts_with('\u{feff}') => text,
        Ok(text) => text::decode(text.as_bytes()).into_owned(),
        Err(error) => text::decode(error.as_bytes()).into_owned(),
    };
    if memchr::memchr(b'\r', text.as_bytes()).is_some() {
        text = text.replace("\r\n", "\n");
    }
    text.truncate(text.trim_end_matches('\n').len());
    text + "\n"
}

fn verify_whole(text: &str, start: usize) -> Result<Body> {
    let (second_line, body) = text[start..].split_once('\n').unwrap_or_default();
    let checksum = digest::of(body);
    if second_line.strip_prefix("sha256 ") != Some(&checksum) {
        return Err(damaged(text, "the roster does not match the checksum in its line 2".into()));
    }
    Ok(Body { lines: text.len() - body.len()..text.len(), checksum })
}

fn verify_suites(text: &str, start: usize) -> Result<Body> {
    let Some(body) = text[start..].strip_suffix(CLOSING) else {
        return Err(damaged(text, "the roster lacks its closing line".into()));
    };
    let mut checksums = Vec::new();
    let mut rest = body.trim_start_matches('\n');
    let next_suite = memchr::memmem::Finder::new("\n=");
    while !rest.is_empty() {
        let (suite, after) = rest.split_at(next_suite.find(rest.as_bytes()).map_or(rest.len(), |at| at + 1));
        let Some(checksum) = suite_checksum(suite) else {
            let number = text[..start + body.len() - rest.len()].lines().count() + 1;
            return Err(damaged(text, format!("the suite in line {number} does not match its checksum")));
        };
        checksums.push(checksum);
        rest = after;
    }
    checksums.sort_unstable();
    Ok(Body { lines: start..start + body.len(), checksum: digest::of_parts(checksums) })
}

/// The full digest of a suite's lines, if its own line has the start of that.
fn suite_checksum(suite: &str) -> Option<String> {
    let (stated, lines) = suite.strip_prefix('=')?.split_once(' ')?;
    let checksum = digest::of(lines.get(..lines.trim_end_matches('\n').len() + 1)?);
    if digest::short(&checksum) == stated { Some(checksum) } else { None }
}

/// Whoever settles a merge may keep the suites in any order, but each only once.
fn in_order(run: Run) -> Option<Run> {
    if run.suites.is_sorted_by(|a, b| a.name < b.name) {
        return Some(run);
    }
    let sorted = Run::of_tests(run.tests(), ReportKind::Tests);
    if sorted.suites.len() == run.suites.len() { Some(sorted) } else { None }
}

fn damaged(text: &str, sign: String) -> Problem {
    let cause = match text.lines().position(is_conflict_marker) {
        Some(index) => format!("line {} is a git conflict marker", index + 1),
        None => format!("{sign}: it was edited or damaged"),
    };
    Problem::new(cause, REBUILD)
}

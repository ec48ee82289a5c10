//! The roster as text: a version line, a checksum of all the rest, and the tests by suite.
//!
//! ```text
//! knownfail roster 1
//! sha256 9f2c…
//! = tests/cart.test.js
//! p5 Cart adds an item
//! ```
//!
//! A test's line has its outcome, the byte at which its title starts, and its name.

use std::borrow::Cow;
use std::fmt::Write;

use super::format::is_conflict_marker;
use crate::model::{Outcome, Run, Slot, Suite};
use crate::{Problem, Result, digest, text};

const VERSION: u64 = 1;
const REBUILD: &str = "Restore it from version control (after a merge, either side will do), and refresh it with \
    `knownfail ledger prune REPORT`.";

/// The tests that ran on the base, without their errors.
#[derive(Clone, Debug)]
pub struct Roster {
    run: Run,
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
        let mut text = format!("knownfail roster {VERSION}\nsha256 {:64}\n", "");
        let body = text.len();
        text.reserve(run.names.len() + 6 * run.slots.len());
        for suite in &run.suites {
            text.extend(["= ", &escape(&suite.name), "\n"]);
            for slot in &run.slots[suite.tests.clone()] {
                let outcome = match slot.outcome {
                    Outcome::Passed | Outcome::Retried => 'p',
                    Outcome::Failed => 'f',
                    Outcome::Broken => 'b',
                    Outcome::Skipped => 's',
                };
                _ = writeln!(text, "{outcome}{} {}", slot.title_at, escape(slot.name(&run.names)));
            }
        }
        let checksum = digest::of(&text[body..]);
        text.replace_range(body - 65..body - 1, &checksum);
        text
    }

    pub(super) fn parse(bytes: Vec<u8>) -> Result<Self> {
        // Text that needs no decoding is not copied.
        let mut text = match String::from_utf8(bytes) {
            Ok(text) if !text.starts_with('\u{feff}') => text,
            other => text::decode(&other.map_or_else(|error| error.into_bytes(), String::into_bytes)).into_owned(),
        };
        if memchr::memchr(b'\r', text.as_bytes()).is_some() {
            text = text.replace("\r\n", "\n");
        }
        text.truncate(text.trim_end_matches('\n').len());
        text.push('\n');
        let mut parts = text.splitn(3, '\n');
        match parts.next().and_then(|line| line.strip_prefix("knownfail roster ")?.parse().ok()) {
            Some(VERSION) => {}
            Some(found) if found > VERSION => return Err(Problem::too_new("roster format", found, VERSION)),
            _ => return Err(damaged(&text)),
        }
        let checksum = parts.next().and_then(|line| line.strip_prefix("sha256 ")).unwrap_or("").to_owned();
        let body = parts.next().unwrap_or("");
        if digest::of(body) != checksum {
            return Err(damaged(&text));
        }
        let body_start = text.len() - body.len();
        let run = index(text, body_start).ok_or_else(|| Problem::new("the roster is malformed", REBUILD))?;
        Ok(Self { run, checksum })
    }
}

fn damaged(text: &str) -> Problem {
    let cause = match text.lines().position(is_conflict_marker) {
        Some(index) => format!("line {} is a git conflict marker", index + 1),
        None => "the roster does not match the checksum in its line 2: it was edited or damaged".into(),
    };
    Problem::new(cause, REBUILD)
}

/// The file's text itself becomes the run's string of names, so that no name is copied.
fn index(mut text: String, mut at: usize) -> Option<Run> {
    let (mut run, mut unescaped) = (Run::default(), String::new());
    let (body_start, has_escapes) = (at, memchr::memchr(b'\\', text.as_bytes()).is_some());
    let ends = memchr::memchr_iter(b'\n', &text.as_bytes()[body_start..]);
    run.slots.reserve(ends.clone().count());
    for end in ends.map(|end| body_start + end) {
        let line = &text[std::mem::replace(&mut at, end + 1)..end];
        let space = line.bytes().position(|byte| byte == b' ')?;
        let name = &line[space + 1..];
        let outcome = match line.as_bytes()[0] {
            b'=' => {
                run.suites.push(Suite { name: unescape(name), tests: run.slots.len()..run.slots.len() });
                continue;
            }
            b'p' => Outcome::Passed,
            b'f' => Outcome::Failed,
            b'b' => Outcome::Broken,
            b's' => Outcome::Skipped,
            _ => return None,
        };
        let (mut start, mut len) = (end - name.len(), name.len());
        if has_escapes && name.contains('\\') {
            let name = unescape(name);
            (start, len) = (text.len() + unescaped.len(), name.len());
            unescaped.push_str(&name);
        }
        run.suites.last_mut()?.tests.end += 1;
        let (title_at, suite) = (line[1..space].parse().ok()?, run.suites.len() as u32 - 1);
        run.slots.push(Slot {
            start,
            len: len.try_into().ok()?,
            title_at,
            suite,
            block: 0,
            failure: u32::MAX,
            outcome,
        });
    }
    text.push_str(&unescaped);
    // Comparing relies on the order.
    let in_order = |suite: &Suite| run.slots[suite.tests.clone()].is_sorted_by_key(|slot| slot.key(&text));
    let sorted = run.suites.is_sorted_by(|a, b| a.name < b.name) && run.suites.iter().all(in_order);
    sorted.then_some(Run { names: text, ..run })
}

/// Control characters are escaped so that git sees text, and an end of white space so that editors keep it.
fn escape(name: &str) -> Cow<'_, str> {
    let odd = name.bytes().fold(false, |odd, byte| odd | (byte < b' ') | (byte == b'\\'));
    if !odd && !name.ends_with(' ') && !name.is_empty() {
        return name.into();
    }
    let mut escaped = String::new();
    for c in name.chars() {
        match c {
            '\\' | '\0'..' ' => _ = write!(escaped, "\\{:02x}", u32::from(c)),
            _ => escaped.push(c),
        }
    }
    if escaped.is_empty() || escaped.ends_with(' ') {
        escaped.push('\\');
    }
    escaped.into()
}

fn unescape(text: &str) -> String {
    let mut pieces = text.split('\\');
    let mut name = pieces.next().unwrap_or("").to_owned();
    for (code, rest) in pieces.filter_map(|piece| piece.split_at_checked(2)) {
        name.extend(u8::from_str_radix(code, 16).map(char::from));
        name.push_str(rest);
    }
    name
}

//! The lines of a roster's suites and tests, which all its versions share.
//!
//! `= NAME` opens a suite. A test's line has its outcome, the byte at which its title starts, and its name. A line
//! `@ NAME` gives the package of the test after it.

use std::borrow::Cow;
use std::fmt::Write;
use std::ops::Range;

use indexmap::IndexSet;

use crate::model::{NOWHERE, Outcome, Run, Slot, Suite, Test};

pub(super) fn write_test(test: &Test<'_>, text: &mut String) {
    let outcome = match test.outcome {
        Outcome::Passed | Outcome::Retried => 'p',
        Outcome::Failed => 'f',
        Outcome::Broken => 'b',
        Outcome::Skipped => 's',
    };
    if let Some(package) = test.package {
        text.extend(["@ ", &escape(package), "\n"]);
    }
    _ = writeln!(text, "{outcome}{} {}", test.name.len() - test.title.len(), escape(test.name));
}

/// The tests in the lines of `text` at `body`, if those are well-formed and each suite is sorted.
///
/// The text itself becomes the run's string of names, so that no name is copied.
pub(super) fn index(mut text: String, body: Range<usize>) -> Option<Run> {
    let ends = memchr::memchr_iter(b'\n', text[body.clone()].as_bytes());
    let has_escapes = memchr::memchr(b'\\', text.as_bytes()).is_some();
    let mut index = Index { text_len: text.len(), has_escapes, package: NOWHERE, ..Index::default() };
    index.run.slots.reserve(ends.clone().count());
    let mut start = body.start;
    for end in ends.map(|end| body.start + end) {
        if end > start {
            index.add_line(&text[start..end], end)?;
        }
        start = end + 1;
    }
    text.push_str(&index.unescaped);
    let run = Run { names: text, packages: index.packages.into_iter().collect(), ..index.run };
    let is_sorted = |suite: &Suite| run.slots[suite.tests.clone()].is_sorted_by_key(|slot| slot.key(&run.names));
    if run.suites.iter().all(is_sorted) { Some(run) } else { None }
}

#[derive(Default)]
struct Index {
    run: Run,
    text_len: usize,
    has_escapes: bool,
    /// The names that differ from their spelling in the text. They go after it.
    unescaped: String,
    packages: IndexSet<String>,
    /// That of the next test.
    package: u32,
}

impl Index {
    fn add_line(&mut self, line: &str, end: usize) -> Option<()> {
        let space = line.bytes().position(|byte| byte == b' ')?;
        let name = &line[space + 1..];
        let outcome = match line.as_bytes()[0] {
            b'=' => {
                let next = self.run.slots.len();
                self.run.suites.push(Suite { name: unescape(name), tests: next..next });
                return Some(());
            }
            b'@' => {
                self.package = self.packages.insert_full(unescape(name)).0 as u32;
                return Some(());
            }
            b'p' => Outcome::Passed,
            b'f' => Outcome::Failed,
            b'b' => Outcome::Broken,
            b's' => Outcome::Skipped,
            _ => return None,
        };
        let title_at: u32 = line[1..space].parse().ok()?;
        self.run.suites.last_mut()?.tests.end += 1;
        let slot = Slot::new(self.place_of(name, end), title_at as usize, self.run.suites.len() - 1, outcome);
        self.run.slots.push(Slot { group: std::mem::replace(&mut self.package, NOWHERE), ..slot });
        Some(())
    }

    /// Where the name that ends at `end` of the text will be in the string of names.
    fn place_of(&mut self, name: &str, end: usize) -> Range<usize> {
        if !self.has_escapes || !name.contains('\\') {
            return end - name.len()..end;
        }
        let start = self.text_len + self.unescaped.len();
        self.unescaped.push_str(&unescape(name));
        start..self.text_len + self.unescaped.len()
    }
}

/// Control characters are escaped so that git sees text, and an end of white space so that editors keep it.
pub(super) fn escape(name: &str) -> Cow<'_, str> {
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

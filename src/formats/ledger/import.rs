//! The plain lists that teams keep: one `file > full test name` a line.

use foldhash::HashMap;

use super::entry::{Entry, Terms};
use crate::model::{Outcome, Test, root};
use crate::{Problem, Result, cause, text};

/// Stand in place of a test's name, for a suite that cannot load.
const WHOLE_SUITE_MARKS: [&str; 3] = ["(スイートが実行できない)", "（スイートが実行できない）", "(suite cannot load)"];

/// The entries of a list, each accepting any cause.
///
/// # Errors
/// When a line has another form, or the list has none.
pub fn parse_list(bytes: &[u8], terms: &Terms) -> Result<Vec<Entry>> {
    let terms = Terms { any_cause: true, ..terms.clone() };
    let lines = listed_lines(bytes)?;
    let mut entries = Vec::new();
    let mut seen: HashMap<(String, &str), u32> = HashMap::default();
    for (number, line) in &lines {
        let (suite, name) = parse_line(*number, line)?;
        let is_whole_suite = WHOLE_SUITE_MARKS.contains(&name);
        let (name, outcome) = if is_whole_suite { ("", Outcome::Broken) } else { (name, Outcome::Failed) };
        // A name that is listed twice is two tests; a suite has one error.
        let nth = *seen.entry((suite.clone(), name)).and_modify(|count| *count += 1).or_insert(1);
        if nth == 1 || !is_whole_suite {
            let name = &cause::redact_name(name);
            let test = Test { suite: &suite, name, title: name, package: None, outcome, failure: None };
            entries.push(Entry::new(&test, if nth > 1 { Some(nth) } else { None }, &terms));
        }
    }
    Ok(entries)
}

/// The suite and the name on a line.
fn parse_line(number: usize, line: &str) -> Result<(String, &str)> {
    let spaced = line.match_indices('>').find(|(at, _)| line[..*at].ends_with(char::is_whitespace));
    let parts = spaced.map(|(at, _)| (line[..at].trim_end(), line[at + 1..].trim_start()));
    let Some((file, name)) = parts.filter(|(_, name)| !name.is_empty()) else {
        return Err(Problem::new(
            format!("line {number} is not of the form `file > full test name`"),
            "Mend the line, or put # in front of it.",
        ));
    };
    let suite = root::normalise(file.into());
    if root::is_absolute(&suite) && root::is_file(&suite) {
        return Err(Problem::new(
            format!("line {number} has an absolute path, which holds on one machine only"),
            "Write the file's path from the project root.",
        ));
    }
    Ok((suite, name))
}

/// The numbered lines of a list that people type or paste: no blank lines, `#` comments or colour codes.
pub(crate) fn listed_lines(bytes: &[u8]) -> Result<Vec<(usize, String)>> {
    let list = text::decode(bytes).replace("\r\n", "\n");
    let mut lines = Vec::new();
    for (number, line) in (1..).zip(list.split(['\n', '\r'])).filter(|(_, line)| !line.trim_start().starts_with('#')) {
        if line.contains([char::REPLACEMENT_CHARACTER, '\0']) {
            return Err(Problem::new(format!("line {number} is not UTF-8"), "Save the list as UTF-8."));
        }
        let line = if line.contains('\x1b') { cause::plain(line) } else { line.into() };
        if !line.trim().is_empty() {
            lines.push((number, line.trim().to_owned()));
        }
    }
    if lines.is_empty() {
        return Err(Problem::new("the list names no test", "Write one `file > full test name` on each line."));
    }
    Ok(lines)
}

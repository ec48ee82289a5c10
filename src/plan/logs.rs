//! Whether a command with no report fails on the candidate just as it does on the base.

use foldhash::HashMap;

use crate::cause;
use crate::compare::FIRST_ABNORMAL_EXIT;

/// What shells, interpreters and package managers say when the tool itself is absent or cannot start.
const DID_NOT_RUN: [&str; 17] = [
    ": not found",
    "command not found",
    "no module named",
    "cannot find module",
    "cannot find package",
    "could not determine executable",
    "missing script",
    "no such command",
    "no such file or directory",
    "is not installed",
    "is not recognized as",
    "no rule to make target",
    "permission denied",
    "traceback (most recent call last)",
    "usage: ",
    "unrecognized argument",
    "unknown option",
];
/// What tools say when they stop listing, so that a new fault could lie past the end.
const STOPPED_LISTING: [&str; 6] =
    ["too many errors", "too many warnings", "truncated", "not shown", "were hidden", "maximum number of"];
/// A number beside one of these counts no faults. Each is the start of a word.
const HARMLESS: &str = "check scan inspect analy process pass ok success source total_time line col row pid port \
    version ms sec min jan feb mar apr may jun jul aug sep oct nov dec in left unchanged already";

/// How a failing command ended.
pub struct FailedCommand<'a> {
    pub exit: i32,
    pub log: &'a str,
}

/// From the best case to the worst.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Resemblance {
    /// The same exit code, no new line, and no count that grew.
    NoWorse,
    /// Nothing differs, but the log cannot show that nothing is worse, for this reason.
    Inconclusive(&'static str),
    Worse,
}

impl FailedCommand<'_> {
    pub fn compared_with(&self, base: &Self) -> Resemblance {
        let before = lines(base.log);
        let is_no_worse = |(line, now): (&String, &Line)| before.get(line).is_some_and(|before| now.is_within(before));
        if self.exit != base.exit || !lines(self.log).iter().all(is_no_worse) {
            return Resemblance::Worse;
        }
        self.blind_spot().map_or(Resemblance::NoWorse, Resemblance::Inconclusive)
    }

    fn blind_spot(&self) -> Option<&'static str> {
        let log = self.log.to_lowercase();
        // A linter's own finding may say "cannot find module", after the place that it is about.
        let says = |signs: &[&str]| {
            log.lines()
                .filter(|line| !opens_with_location(line))
                .any(|line| signs.iter().any(|sign| line.contains(sign)))
        };
        if !(0..FIRST_ABNORMAL_EXIT).contains(&self.exit) || says(&DID_NOT_RUN) {
            Some("it could not run")
        } else if log.trim().is_empty() {
            Some("it prints nothing")
        } else if says(&STOPPED_LISTING) {
            Some("its output is cut off")
        } else {
            None
        }
    }
}

/// `src/a.ts:3:1: …` or `src/a.ts(3,1): …`. A shell's `run.sh: 3: ruff: not found` is none.
fn opens_with_location(line: &str) -> bool {
    let place = line.split_whitespace().next().unwrap_or("");
    place.split_once([':', '(']).is_some_and(|(_, rest)| rest.starts_with(|c: char| c.is_ascii_digit()))
}

/// All the lines of a log that read alike once their numbers are masked.
#[derive(Default)]
struct Line {
    times: usize,
    /// The sum of their first counts, of their second counts, and so on.
    counts: Vec<u64>,
}

impl Line {
    fn is_within(&self, before: &Self) -> bool {
        self.times <= before.times && self.counts.iter().zip(&before.counts).all(|(now, before)| now <= before)
    }
}

fn lines(log: &str) -> HashMap<String, Line> {
    let mut lines: HashMap<String, Line> = HashMap::default();
    for text in log.lines().map(cause::plain) {
        let words: Vec<&str> = text.split([' ', '=']).filter(|word| !word.is_empty()).collect();
        let Some(masked) = cause::masked_lines(&singular(&words)).next() else { continue };
        let line = lines.entry(masked).or_default();
        line.times += 1;
        for (place, count) in counts(&words).enumerate() {
            line.counts.resize(line.counts.len().max(place + 1), 0);
            line.counts[place] = line.counts[place].saturating_add(count);
        }
    }
    lines
}

fn number(word: &str) -> Option<u64> {
    word.trim_matches(['(', ')', '[', ']', ',', '.', ';']).replace(',', "").parse().ok()
}

/// "1 error" must read as "2 errors" does. The numbers themselves are compared apart.
fn singular(words: &[&str]) -> String {
    if !words.iter().any(|word| number(word).is_some()) {
        return words.join(" ");
    }
    let plain = |word: &&str| match number(word) {
        Some(_) => "0".to_owned(),
        None => word.trim_end_matches([',', '.', ')']).trim_end_matches('s').to_owned(),
    };
    words.iter().map(plain).collect::<Vec<_>>().join(" ")
}

/// The whole numbers that may count faults: `70 errors`, `errors: 70`, or `70` alone.
fn counts(words: &[&str]) -> impl Iterator<Item = u64> {
    let is_harmless = |word: &str| {
        let word = word.trim_start_matches('(').to_lowercase();
        HARMLESS.split_whitespace().any(|start| if start.len() > 2 { word.starts_with(start) } else { word == start })
    };
    (0..words.len()).filter_map(move |place| {
        let before = if place == 0 { "" } else { words[place - 1] };
        let after = words.get(place + 1).copied().unwrap_or("");
        // "3 files checked" has its verb one word further on.
        let verb = if after.starts_with("file") { words.get(place + 2).copied().unwrap_or("") } else { "" };
        let is_labelled = after.starts_with(char::is_alphabetic) || before.ends_with(':') || place + 1 == words.len();
        let is_counted_as_fault =
            ["error", "warn", "problem", "issue", "fail"].iter().any(|noun| after.starts_with(noun));
        let is_count = is_counted_as_fault || (is_labelled && ![before, after, verb].into_iter().any(is_harmless));
        if is_count { number(words[place]) } else { None }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn compared(base: &str, candidate: &str) -> Resemblance {
        FailedCommand { exit: 1, log: candidate }.compared_with(&FailedCommand { exit: 1, log: base })
    }

    #[test]
    fn a_new_line_a_repeated_one_or_a_count_that_grew_is_worse() {
        for (base, candidate) in [
            ("a.py:1: unused os", "a.py:1: unused os\nb.py:1: unused os"),
            ("a.py:1: unused os", "a.py:1: unused os\na.py:9: unused os"),
            ("Found 2 errors", "Found 70 errors"),
            ("Found 999 errors.", "Found 1,000 errors."),
            ("✖ 3 problems (1 error, 2 warnings)", "✖ 3 problems (2 errors, 1 warning)"),
            ("violations: 2", "violations: 3"),
            ("offences=2", "offences=3"),
            ("2 files would be reformatted", "3 files would be reformatted"),
            ("2", "3"),
        ] {
            assert_eq!(compared(base, candidate), Resemblance::Worse, "{candidate}");
        }
    }

    #[test]
    fn moved_lines_times_and_counts_that_fell_are_no_worse() {
        for (base, candidate) in [
            ("a.py:1: unused os\nb.py:1: unused os\nFound 2 errors.", "a.py:40: unused os\nFound 1 error."),
            ("Found 2 errors (checked 9 source files) in 31 ms", "Found 2 errors (checked 12 source files) in 45 ms"),
            ("12 files inspected, 2 offenses", "13 files inspected, 2 offenses"),
            ("a.ts(1,2): error TS2307: Cannot find module 'b'", "a.ts(5,2): error TS2307: Cannot find module 'b'"),
        ] {
            assert_eq!(compared(base, candidate), Resemblance::NoWorse, "{candidate}");
        }
    }

    #[test]
    fn a_tool_that_did_not_run_or_did_not_finish_excuses_nothing() {
        for log in
            ["/usr/bin/python3: No module named ruff", "lint.sh: 3: ruff: not found", "", "a: b\nToo many errors"]
        {
            assert!(matches!(compared(log, log), Resemblance::Inconclusive(_)), "{log}");
        }
        assert!(matches!(compared("a.py:1: unused os", ""), Resemblance::Inconclusive(_)));
    }
}

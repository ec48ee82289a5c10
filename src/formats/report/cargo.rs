//! What `cargo test` prints.
//!
//! Cargo names each target on standard error, and the target's harness prints its tests on standard output. With
//! that alone, all tests are of one suite.

use std::mem::take;

use indexmap::IndexMap;

use super::document::Document;
use super::intake::{Intake, Item, Order};
use super::problems::cut_off;
use super::quirks::AllQuirks;
use super::stream::TextStream;
use crate::cause::{self, Message};
use crate::model::{Counts, Draft, Outcome, WHOLE_RUN};
use crate::{Problem, Result};

const UNNAMED_TARGET: &str = "(cargo test)";
/// The harness adds these to a name where it gives the result, and nowhere else.
const MODES: [&str; 3] = [" - should panic", " - compile fail", " - compile"];

pub(super) fn opens(text: &str) -> bool {
    let is_cargos = |line: &str| {
        let line = cause::plain(line);
        announced(&line).is_some()
            || line.starts_with("error: could not compile `")
            || line.trim_start().starts_with("Finished `test` ")
    };
    let opens_with_build =
        text.starts_with("Compiling ") && text.split([' ', '\n']).nth(2).is_some_and(|word| word.starts_with('v'));
    !text.starts_with(['<', '{']) && (opens_with_build || text.lines().any(is_cargos))
}

pub(super) fn read(stream: &mut TextStream<'_>, draft: &mut Draft, quirks: &AllQuirks) -> Result<Document> {
    let intake = Intake::new(quirks, "cargo test", Order::ByChance);
    let mut reader =
        Reader { draft, intake, target: Target::new(UNNAMED_TARGET.into(), 0), harness: None, errors: String::new() };
    stream.each_line(|line| reader.read_line(&cause::plain(line)))?;
    if reader.harness.is_some() {
        return Err(cut_off());
    }
    reader.draft.doubts.extend(quirks.early_stop(&reader.errors));
    Ok(Document::Report)
}

/// The 3 of `running 3 tests`.
fn announced(line: &str) -> Option<usize> {
    let (count, noun) = line.strip_prefix("running ")?.split_once(' ')?;
    if matches!(noun, "test" | "tests") { count.parse().ok() } else { None }
}

/// The suite that `Running tests/cart.rs (target/debug/deps/cart-c35019)` or `Doc-tests shop` opens.
fn suite_of(line: &str) -> Option<String> {
    let line = line.trim_start();
    if let Some(package) = line.strip_prefix("Doc-tests ") {
        return Some(format!("{package} (doc)"));
    }
    let (source, binary) = line.strip_prefix("Running ")?.strip_suffix(')')?.split_once(".rs (")?;
    let source = source.replace('\\', "/");
    match source.strip_prefix("unittests ") {
        // Every package of a workspace has a `src/lib.rs`.
        Some(source) => Some(format!("{} ({source}.rs)", binary.rsplit(['/', '\\']).next()?.rsplit_once('-')?.0)),
        None => Some(format!("{source}.rs")),
    }
}

fn outcome(result: &str) -> Option<Outcome> {
    match result.split([' ', ',']).next()? {
        "ok" | "bench:" => Some(Outcome::Passed),
        "FAILED" => Some(Outcome::Failed),
        "ignored" => Some(Outcome::Skipped),
        _ => None,
    }
}

/// The counts of `test result: ok. 3 passed; 0 failed; 0 ignored; 0 measured; ...`.
fn summed_up(line: &str) -> Option<Counts> {
    let (_, parts) = line.strip_prefix("test result: ")?.split_once(". ")?;
    let count = |word: &str| parts.split("; ").find_map(|part| part.strip_suffix(word)?.trim().parse::<u32>().ok());
    let [passed, measured, failed, skipped] =
        [count("passed")?, count("measured")?, count("failed")?, count("ignored")?].map(|count| count as usize);
    Some(Counts { passed: passed + measured, failed, skipped })
}

/// A doctest without its line, which moves with any edit above it.
fn steady_name(name: &str) -> &str {
    match name.rsplit_once("(line ") {
        Some((item, _)) if name.ends_with(')') => item.trim_end_matches([' ', '-']),
        _ => name,
    }
}

struct Target {
    suite: String,
    failures_before: usize,
}

impl Target {
    fn new(suite: String, failures_before: usize) -> Self {
        Self { suite, failures_before }
    }
}

/// One run of a harness, from `running 3 tests` to its result.
#[derive(Default)]
struct Harness {
    announced: usize,
    listed: Counts,
    /// A test whose own output has come between its name and its result.
    unfinished: Option<String>,
    /// The output of each test that failed.
    failed: IndexMap<String, String>,
    part: Part,
}

#[derive(Default)]
enum Part {
    #[default]
    Results,
    /// The output of the failing test at this place. It may look like anything.
    Output(usize),
    Lists,
}

struct Reader<'a> {
    draft: &'a mut Draft,
    intake: Intake<'a>,
    target: Target,
    harness: Option<Harness>,
    /// The lines in which cargo or the compiler told of an error.
    errors: String,
}

impl Reader<'_> {
    fn read_line(&mut self, line: &str) -> Result<()> {
        let Some(harness) = &mut self.harness else { return self.read_cargos_line(line) };
        let is_own_total = |counts: &Counts| counts.ran() + counts.skipped == harness.announced;
        if let Some(counts) = summed_up(line).filter(is_own_total) {
            self.end_harness(Some(counts))
        } else if !matches!(harness.part, Part::Results) {
            harness.read_account(line);
            Ok(())
        } else if suite_of(line).is_some() || announced(line).is_some() || line.starts_with("error: test failed") {
            self.end_harness(None)?;
            self.read_cargos_line(line)
        } else {
            self.read_result(line)
        }
    }

    fn read_cargos_line(&mut self, line: &str) -> Result<()> {
        if let Some(suite) = suite_of(line) {
            self.target = Target::new(suite, self.intake.failures);
        } else if let Some(announced) = announced(line) {
            self.harness = Some(Harness { announced, ..Harness::default() });
        } else if line.starts_with("error") {
            self.errors.extend([line, "\n"]);
            return self.read_error(line);
        }
        Ok(())
    }

    fn read_error(&mut self, line: &str) -> Result<()> {
        let ends_target = line.starts_with("error: test failed") || line.starts_with("error: doctest failed");
        if line.starts_with("error: could not compile") || line.starts_with("error: failed to ") {
            self.intake.add(Item::suite_error(WHOLE_RUN, take(&mut self.errors)), self.draft)
        } else if ends_target && self.intake.failures == self.target.failures_before {
            self.intake.add(
                Item::suite_error(&self.target.suite, "the target failed, though it shows no failing test"),
                self.draft,
            )
        } else {
            Ok(())
        }
    }

    fn read_result(&mut self, line: &str) -> Result<()> {
        let Some(harness) = &mut self.harness else { return Ok(()) };
        if matches!(line, "failures:" | "successes:") {
            harness.part = Part::Lists;
            return Ok(());
        }
        let Some((name, result)) = line.strip_prefix("test ").and_then(|rest| rest.split_once(" ... ")) else {
            let has_only_result = matches!(line, "ok" | "FAILED");
            return match (harness.unfinished.take_if(|_| has_only_result), outcome(line)) {
                (Some(name), Some(outcome)) => self.add_result(&name, outcome),
                _ => Ok(()),
            };
        };
        let name = MODES.iter().find_map(|mode| name.strip_suffix(mode)).unwrap_or(name).trim_end();
        match outcome(result) {
            Some(outcome) => self.add_result(name, outcome),
            None => {
                harness.unfinished = Some(name.into());
                Ok(())
            }
        }
    }

    /// A failing test waits for its output, which comes after all the results.
    fn add_result(&mut self, name: &str, outcome: Outcome) -> Result<()> {
        let Some(harness) = &mut self.harness else { return Ok(()) };
        match outcome {
            Outcome::Failed => {
                harness.listed.failed += 1;
                harness.failed.insert(name.into(), String::new());
                return Ok(());
            }
            Outcome::Skipped => harness.listed.skipped += 1,
            _ => harness.listed.passed += 1,
        }
        self.add_test(name, outcome, String::new())
    }

    fn add_test(&mut self, name: &str, outcome: Outcome, output: String) -> Result<()> {
        let item = Item::new(&self.target.suite, steady_name(name), outcome, Message::of(output));
        self.intake.add(item.titled_after("::"), self.draft)
    }

    /// `counts` are those of its last line, unless it ended without one.
    fn end_harness(&mut self, counts: Option<Counts>) -> Result<()> {
        let Some(harness) = self.harness.take() else { return Ok(()) };
        for (name, output) in harness.failed {
            self.add_test(&name, Outcome::Failed, output)?;
        }
        let Some(counts) = counts else {
            let error = "the target ended before all its tests had: it crashed, or a test called `exit`";
            return self.intake.add(Item::suite_error(&self.target.suite, error), self.draft);
        };
        if counts != harness.listed {
            let cause =
                format!("{} counts {}, but names {}", self.target.suite, counts.in_words(), harness.listed.in_words());
            self.draft.doubts.push(Problem::new(cause, "Run `cargo test` without --quiet and --nocapture."));
        }
        Ok(())
    }
}

impl Harness {
    /// Reads a line of what follows the results: the output of tests, and lists of their names.
    fn read_account(&mut self, line: &str) {
        let heading = line.strip_prefix("---- ").and_then(|rest| rest.strip_suffix(" stdout ----"));
        if let Some(place) = heading.and_then(|name| self.failed.get_index_of(name)) {
            self.part = Part::Output(place);
        } else if line == "failures:" {
            self.part = Part::Lists;
        } else if let Part::Output(place) = self.part {
            self.failed[place].extend([line, "\n"]);
        }
    }
}

//! TAP, the Test Anything Protocol, with the subtests of its version 14.
//!
//! Subtests are indented, and come before the line of the test that holds them. So each depth keeps its tests until
//! that line names them. The outermost name is the suite.

mod diagnostics;
mod line;

use std::mem::take;

use super::document::Document;
use super::intake::{Intake, Item, Order, TOP_LEVEL};
use super::problems::{RERUN, cut_off};
use super::quirks::{AllQuirks, Comment};
use super::stream::TextStream;
use crate::cause::{self, Message};
use crate::model::{Draft, Outcome, WHOLE_RUN, root};
use crate::{Problem, Result, text};
use diagnostics::Diagnostics;
use line::Line;

const INDENT: usize = 4;
/// A line that is indented further is some test's output.
const MAX_DEPTH: usize = 100;

pub(super) fn opens(text: &str) -> bool {
    let first = text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#'));
    let opens_at_once =
        first.is_some_and(|line| matches!(Line::of(line), Line::Version | Line::Plan(_) | Line::Point(..)));
    // `npm test` prints the script first.
    opens_at_once || (!text.starts_with(['<', '{']) && text.contains("\nTAP version 1"))
}

pub(super) fn read(stream: &mut TextStream<'_>, draft: &mut Draft, quirks: &AllQuirks) -> Result<Document> {
    let intake = Intake::new(quirks, "", Order::Steady);
    let mut reader = Reader {
        draft,
        quirks,
        intake,
        levels: Vec::new(),
        point: None,
        block: Block::None,
        comments: String::new(),
        has_bailed_out: false,
    };
    stream.each_line(|line| reader.read_line(&cause::plain(line)))?;
    reader.end_document()?;
    Ok(Document::Report)
}

/// The tests of one depth since the last line of the depth above.
#[derive(Default)]
struct Level {
    planned: Option<usize>,
    points: usize,
    tests: Vec<Test>,
}

struct Test {
    /// From the level that holds it.
    name: String,
    title_len: usize,
    outcome: Outcome,
    error: Option<Box<Message>>,
}

/// A test's line, whose diagnostics may still follow.
struct Point {
    depth: usize,
    description: String,
    outcome: Outcome,
    diagnostics: Diagnostics,
}

/// Where the reader is, relative to a YAML block.
#[derive(Clone, Copy)]
enum Block {
    None,
    MayOpen,
    Open { indent: usize },
}

struct Reader<'a> {
    draft: &'a mut Draft,
    quirks: &'a AllQuirks,
    intake: Intake<'a>,
    levels: Vec<Level>,
    point: Option<Point>,
    block: Block,
    /// Those since the last test, unless they are its own.
    comments: String,
    has_bailed_out: bool,
}

impl Reader<'_> {
    fn read_line(&mut self, line: &str) -> Result<()> {
        let text = line.trim_start_matches([' ', '\u{feff}']);
        let indent = line.len() - line.trim_start_matches(' ').len();
        if self.read_yaml(line, text.trim_end(), indent) {
            return Ok(());
        }
        let depth = indent / INDENT;
        let may_be_tap = indent.is_multiple_of(INDENT) && depth < MAX_DEPTH;
        let line = if may_be_tap { Line::of(text.trim_end()) } else { Line::Remark(text) };
        if !matches!(line, Line::Remark(_)) {
            self.end_point()?;
        }
        match line {
            Line::Remark(text) => self.read_remark(text)?,
            Line::Point(description, outcome) => self.open_point(depth, description, outcome),
            Line::Plan(count) => self.read_plan(depth, count)?,
            Line::Version if depth == 0 && !self.levels.is_empty() => self.end_document()?,
            Line::BailOut => self.bail_out(text),
            Line::Version | Line::Subtest => {}
        }
        Ok(())
    }

    /// Says whether the line belongs to a YAML block.
    fn read_yaml(&mut self, line: &str, text: &str, indent: usize) -> bool {
        match self.block {
            Block::MayOpen if text == "---" => self.block = Block::Open { indent },
            Block::Open { indent: own } if text == "..." && indent <= own => self.block = Block::None,
            Block::Open { indent: own } if indent >= own || text.is_empty() => {
                if let Some(point) = self.point.as_mut().filter(|point| point.outcome.failed()) {
                    point.diagnostics.yaml.extend([line.get(own..).unwrap_or(""), "\n"]);
                }
            }
            _ => {
                self.block = Block::None;
                return false;
            }
        }
        true
    }

    fn read_remark(&mut self, text: &str) -> Result<()> {
        if let Some(Comment::Error(error)) = self.quirks.ask(|runner| runner.read_comment(text)) {
            return self.intake.add(Item::suite_error(WHOLE_RUN, error), self.draft);
        }
        if diagnostics::is_tally(text) {
            return Ok(());
        }
        match &mut self.point {
            Some(point) if point.outcome.failed() && point.diagnostics.yaml.is_empty() => {
                point.diagnostics.comments.extend([text, "\n"])
            }
            _ => self.comments.extend([text, "\n"]),
        }
        Ok(())
    }

    fn level(&mut self, depth: usize) -> &mut Level {
        if self.levels.len() <= depth {
            self.levels.resize_with(depth + 1, Level::default);
        }
        &mut self.levels[depth]
    }

    fn read_plan(&mut self, depth: usize, count: usize) -> Result<()> {
        // `cat` joins the output of several scripts.
        if depth == 0 && self.level(0).planned.is_some() {
            self.end_document()?;
        }
        self.level(depth).planned = Some(count);
        Ok(())
    }

    fn open_point(&mut self, depth: usize, description: &str, outcome: Outcome) {
        let level = self.level(depth);
        level.points += 1;
        let description =
            if description.is_empty() { format!("test {}", level.points) } else { description.replace("\\#", "#") };
        let diagnostics = Diagnostics { earlier_comments: take(&mut self.comments), ..Diagnostics::default() };
        self.point = Some(Point { depth, description, outcome, diagnostics });
        self.block = Block::MayOpen;
    }

    fn end_point(&mut self) -> Result<()> {
        let Some(point) = self.point.take() else { return Ok(()) };
        let depth = point.depth;
        let inner = Level::joined(self.levels.split_off(depth + 1));
        if depth == 0 {
            return self.add_outermost(point, inner);
        }
        let name = point.description.clone();
        let tests = if inner.tests.is_empty() {
            vec![point.into_test()]
        } else {
            point.hold(inner).map(|test| test.within(&name)).collect()
        };
        self.level(depth).tests.extend(tests);
        Ok(())
    }

    fn add_outermost(&mut self, point: Point, inner: Level) -> Result<()> {
        let name = point.description.clone();
        if !inner.tests.is_empty() {
            return point.hold(inner).try_for_each(|test| self.add(&name, test));
        }
        let test = point.into_test();
        // Node.js lists a file as a test when it fails outside its tests, or has none.
        if root::is_absolute(&name) && root::is_file(&name) {
            let outcome = if test.outcome.failed() { Outcome::Broken } else { test.outcome };
            return self.add(&name, Test { name: String::new(), title_len: 0, outcome, ..test });
        }
        self.add(TOP_LEVEL, test)
    }

    fn add(&mut self, suite: &str, test: Test) -> Result<()> {
        let item = Item::new(suite, &test.name, test.outcome, test.error.map(|error| *error).unwrap_or_default());
        self.intake.add(Item { title_at: test.name.len() - test.title_len, ..item }, self.draft)
    }

    fn bail_out(&mut self, line: &str) {
        if !self.has_bailed_out {
            let words = cause::redact(&self.draft.secrets.remove_from(line)).into_owned();
            self.draft.doubts.push(Problem::new(format!("the run gave up: {}", text::shorten(&words, 200)), RERUN));
        }
        self.has_bailed_out = true;
    }

    /// Only the plan shows that no test was lost.
    fn end_document(&mut self) -> Result<()> {
        self.end_point()?;
        let levels = take(&mut self.levels);
        let has_loose_ends = levels.len() > 1 || matches!(self.block, Block::Open { .. });
        match levels.first().and_then(|level| Some((level.planned?, level.points))) {
            _ if self.has_bailed_out => {}
            Some((planned, points)) if planned != points => {
                self.draft.doubts.push(Problem::new(
                    format!("the plan is for {}, but {points} ran", text::counted(planned, "test")),
                    RERUN,
                ));
            }
            Some(_) if !has_loose_ends => {}
            _ => return Err(cut_off()),
        }
        Ok(())
    }
}

impl Level {
    /// The first of `levels`, with the tests of the deeper ones, which no line has claimed.
    fn joined(levels: Vec<Self>) -> Self {
        let mut levels = levels.into_iter();
        let mut first = levels.next().unwrap_or_default();
        first.tests.extend(levels.flat_map(|deeper| deeper.tests));
        first
    }
}

impl Point {
    fn into_test(mut self) -> Test {
        if self.outcome.failed() && self.diagnostics.is_error_itself(&self.description) {
            let error = Message::of(std::mem::replace(&mut self.description, "(an uncaught error)".into()));
            return Test { title_len: 0, name: self.description, outcome: self.outcome, error: Some(Box::new(error)) };
        }
        let error = if self.outcome.failed() { Some(Box::new(self.diagnostics.into_message())) } else { None };
        Test { title_len: self.description.len(), name: self.description, outcome: self.outcome, error }
    }

    /// Its subtests, and its own error if it has one, which is nameless.
    fn hold(self, inner: Level) -> impl Iterator<Item = Test> {
        let mut tests = inner.tests;
        let broken =
            |error| Test { name: String::new(), title_len: 0, outcome: Outcome::Broken, error: Some(Box::new(error)) };
        let has_failing_test = tests.iter().any(|test| test.outcome.failed());
        if self.outcome == Outcome::Skipped {
            for test in &mut tests {
                test.outcome = Outcome::Skipped;
            }
        } else if self.outcome.failed() && (!has_failing_test || self.diagnostics.has_own_error()) {
            tests.push(broken(self.diagnostics.into_message()));
        } else if self.outcome.failed() && inner.planned != Some(inner.points) {
            tests.push(broken(Message::of("it ended before all its subtests had run")));
        }
        tests.into_iter()
    }
}

impl Test {
    fn within(self, group: &str) -> Self {
        let name = if self.name.is_empty() { group.into() } else { format!("{group} > {}", self.name) };
        Self { name, ..self }
    }
}

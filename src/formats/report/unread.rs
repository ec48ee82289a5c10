//! Formats of test results that are known, and not read. Passing over one could hide its failures.

use quick_xml::events::{BytesStart, Event};
use serde_json::Value;

use super::document::Document;
use super::quirks::AllQuirks;
use super::stream::TextStream;
use crate::Result;
use crate::model::Draft;

/// How much of a text is searched for the signs of a format.
const OPENING_BYTES: usize = 2048;

enum Sign {
    /// XML with this root element.
    Root(&'static str),
    /// JSON whose opening holds all of these.
    Keys(&'static [&'static str]),
    Tap,
}

struct UnreadFormat {
    name: &'static str,
    sign: Sign,
    /// The element of one test, or the key of a list of them.
    test: &'static str,
}

const FORMATS: [UnreadFormat; 19] = [
    UnreadFormat { name: "TRX", sign: Sign::Root("TestRun"), test: "UnitTestResult" },
    UnreadFormat { name: "NUnit 3 XML", sign: Sign::Root("test-run"), test: "test-case" },
    UnreadFormat { name: "NUnit 2 XML", sign: Sign::Root("test-results"), test: "test-case" },
    UnreadFormat { name: "xUnit.net XML", sign: Sign::Root("assemblies"), test: "test" },
    UnreadFormat { name: "TestNG XML", sign: Sign::Root("testng-results"), test: "test-method" },
    UnreadFormat { name: "Robot Framework XML", sign: Sign::Root("robot"), test: "test" },
    UnreadFormat { name: "Catch2 XML", sign: Sign::Root("Catch2TestRun"), test: "TestCase" },
    UnreadFormat { name: "Boost.Test XML", sign: Sign::Root("TestLog"), test: "TestCase" },
    UnreadFormat { name: "Qt Test XML", sign: Sign::Root("TestCase"), test: "TestFunction" },
    UnreadFormat { name: "Eclipse JUnit XML", sign: Sign::Root("testrun"), test: "testcase" },
    UnreadFormat { name: "Sonar test XML", sign: Sign::Root("testExecutions"), test: "testCase" },
    UnreadFormat { name: "CTRF", sign: Sign::Keys(&["\"results\"", "\"tool\"", "\"summary\""]), test: "tests" },
    UnreadFormat { name: "Mocha JSON", sign: Sign::Keys(&["\"stats\"", "\"passes\""]), test: "tests" },
    UnreadFormat { name: "Playwright JSON", sign: Sign::Keys(&["\"config\"", "\"forbidOnly\""]), test: "specs" },
    UnreadFormat { name: "pytest JSON", sign: Sign::Keys(&["\"exitcode\"", "\"summary\""]), test: "tests" },
    UnreadFormat { name: "RSpec JSON", sign: Sign::Keys(&["\"examples\"", "\"full_description\""]), test: "examples" },
    UnreadFormat { name: "Cucumber JSON", sign: Sign::Keys(&["\"elements\"", "\"keyword\""]), test: "elements" },
    UnreadFormat { name: "go test JSON", sign: Sign::Keys(&["\"Action\":\"", "\"Package\":\""]), test: "" },
    UnreadFormat { name: "TAP", sign: Sign::Tap, test: "" },
];
const NAME_KEYS: [&str; 7] = ["testName", "method", "name", "fullTitle", "title", "nodeid", "full_description"];
const RESULT_KEYS: [&str; 4] = ["outcome", "result", "status", "state"];

fn format_of(text: &str) -> Option<&'static UnreadFormat> {
    let text = &text[..text.floor_char_boundary(OPENING_BYTES)];
    let root = root_element(text);
    let is_json = text.starts_with(['{', '[']) && !text.contains("\"numFailedTest") && !text.contains("\"runs\"");
    FORMATS.iter().find(|format| match format.sign {
        Sign::Root(name) => root == Some(name),
        Sign::Keys(keys) => is_json && keys.iter().all(|key| text.contains(key)),
        Sign::Tap => ["TAP version ", "1..", "ok 1", "not ok 1"].iter().any(|opening| text.starts_with(opening)),
    })
}

fn root_element(text: &str) -> Option<&str> {
    let mut tags = text.strip_prefix('<')?.split('<');
    tags.find(|tag| !tag.starts_with(['?', '!']))?.split([' ', '\t', '\r', '\n', '>', '/']).next()
}

pub(super) fn opens(text: &str) -> bool {
    format_of(text).is_some()
}

pub(super) fn name(stream: &mut TextStream<'_>, _: &mut Draft, _: &AllQuirks) -> Result<Document> {
    Ok(Document::Unread(format_of(stream.window()).map_or("", |format| format.name)))
}

/// The tests that a document of an unread format lists: enough to see whether it repeats a report that was read.
pub(crate) struct Listing(Vec<ListedTest>);

struct ListedTest {
    name: String,
    failed: bool,
}

pub(crate) fn listing(text: &str) -> Listing {
    let text = text.trim_start();
    let tests = format_of(text).and_then(|format| match format.sign {
        Sign::Root(_) => xml_tests(text, format.test),
        Sign::Keys(_) => Some(json_tests(&serde_json::from_str(text).ok()?, format.test)),
        Sign::Tap => Some(text.lines().filter_map(tap_test).collect()),
    });
    Listing(tests.unwrap_or_default())
}

impl Listing {
    /// Whether the draft has every test of it, and a failure for each that failed in it.
    pub fn is_repeated_in(&self, draft: &Draft) -> bool {
        let mut has_failed: foldhash::HashMap<&str, bool> = foldhash::HashMap::default();
        for position in 0..draft.len() {
            *has_failed.entry(last_words(draft.name(position))).or_default() |= draft.outcome(position).failed();
        }
        let is_repeated =
            |test: &ListedTest| has_failed.get(last_words(&test.name)).is_some_and(|&f| f || !test.failed);
        !self.0.is_empty() && self.0.iter().all(is_repeated)
    }
}

/// A name without the class, groups and parameters that each format spells in its own way.
fn last_words(name: &str) -> &str {
    let name = name.split(['(', '[']).find(|part| !part.is_empty()).unwrap_or(name);
    name.rsplit(['.', ':', '>', '›']).next().unwrap_or(name).trim()
}

fn listed_test(field: impl Fn(&str) -> Option<String>) -> Option<ListedTest> {
    let name = NAME_KEYS.iter().find_map(|key| field(key))?;
    let result = RESULT_KEYS.iter().find_map(|key| field(key)).unwrap_or_default().to_ascii_lowercase();
    Some(ListedTest { name, failed: ["fail", "error", "timeout"].iter().any(|word| result.starts_with(word)) })
}

fn xml_tests(text: &str, element: &str) -> Option<Vec<ListedTest>> {
    let attribute = |tag: &BytesStart<'_>, key: &str| {
        let value = tag.try_get_attribute(key).ok()??.value;
        Some(quick_xml::escape::unescape(&value).ok()?.into_owned())
    };
    let mut reader = quick_xml::Reader::from_str(text);
    let mut tests = Vec::new();
    loop {
        match reader.read_event().ok()? {
            // TestNG lists its hooks among the tests.
            Event::Start(tag) | Event::Empty(tag) if attribute(&tag, "is-config").is_some() => {}
            Event::Start(tag) | Event::Empty(tag) if tag.local_name().as_ref() == element => {
                tests.push(listed_test(|key| attribute(&tag, key))?);
            }
            Event::Eof => return Some(tests),
            _ => {}
        }
    }
}

fn json_tests(value: &Value, list_key: &str) -> Vec<ListedTest> {
    let own = value[list_key].as_array().into_iter().flatten();
    let own = own.filter_map(|test| listed_test(|key| test[key].as_str().map(String::from)));
    let children = value.as_array().into_iter().flatten().chain(value.as_object().into_iter().flat_map(|o| o.values()));
    own.chain(children.flat_map(|child| json_tests(child, list_key))).collect()
}

fn tap_test(line: &str) -> Option<ListedTest> {
    let line = line.trim_start();
    let numbered = line.strip_prefix("not ").unwrap_or(line).strip_prefix("ok ")?;
    let name = numbered.trim_start_matches(|c: char| c.is_ascii_digit() || c == ' ' || c == '-');
    Some(ListedTest { name: name.split(" #").next()?.into(), failed: line.starts_with("not ") })
}

//! Formats of test results that are known, and not read. Passing over one could hide its failures.

use super::document::Document;
use super::quirks::AllQuirks;
use super::stream::TextStream;
use super::xml;
use crate::Result;
use crate::model::Draft;

/// How much of a JSON text is searched for the keys of a format.
const OPENING_BYTES: usize = 2048;

enum Sign {
    /// XML with this root element.
    Root(&'static str),
    /// JSON whose opening holds all of these.
    Keys(&'static [&'static str]),
}

pub(super) struct UnreadFormat {
    name: &'static str,
    sign: Sign,
    /// The element of one test, or the key of a list of them.
    pub test: &'static str,
}

const FORMATS: [UnreadFormat; 14] = [
    UnreadFormat { name: "CppUnit XML", sign: Sign::Root("TestRun"), test: "Test" },
    UnreadFormat { name: "NUnit 2 XML", sign: Sign::Root("test-results"), test: "test-case" },
    UnreadFormat { name: "TestNG XML", sign: Sign::Root("testng-results"), test: "test-method" },
    UnreadFormat { name: "Robot Framework XML", sign: Sign::Root("robot"), test: "test" },
    UnreadFormat { name: "Catch2 XML", sign: Sign::Root("Catch2TestRun"), test: "TestCase" },
    UnreadFormat { name: "Boost.Test XML", sign: Sign::Root("TestLog"), test: "TestCase" },
    UnreadFormat { name: "Qt Test XML", sign: Sign::Root("TestCase"), test: "TestFunction" },
    UnreadFormat { name: "Eclipse JUnit XML", sign: Sign::Root("testrun"), test: "testcase" },
    UnreadFormat { name: "Sonar test XML", sign: Sign::Root("testExecutions"), test: "testCase" },
    UnreadFormat { name: "Mocha JSON", sign: Sign::Keys(&["\"stats\"", "\"passes\""]), test: "tests" },
    UnreadFormat { name: "Playwright JSON", sign: Sign::Keys(&["\"config\"", "\"forbidOnly\""]), test: "specs" },
    UnreadFormat { name: "pytest JSON", sign: Sign::Keys(&["\"exitcode\"", "\"summary\""]), test: "tests" },
    UnreadFormat { name: "RSpec JSON", sign: Sign::Keys(&["\"examples\"", "\"full_description\""]), test: "examples" },
    UnreadFormat { name: "Cucumber JSON", sign: Sign::Keys(&["\"elements\"", "\"keyword\""]), test: "elements" },
];

pub(super) fn format_of(text: &str) -> Option<&'static UnreadFormat> {
    let root = xml::root(text);
    let text = &text[..text.floor_char_boundary(OPENING_BYTES)];
    let is_json = text.starts_with(['{', '[']) && !text.contains("\"numFailedTest") && !text.contains("\"runs\"");
    FORMATS.iter().find(|format| match format.sign {
        Sign::Root(name) => root.as_ref().is_some_and(|root| root.local_name().as_ref() == name),
        Sign::Keys(keys) => is_json && keys.iter().all(|key| text.contains(key)),
    })
}

pub(super) fn opens(text: &str) -> bool {
    format_of(text).is_some()
}

pub(super) fn name(stream: &mut TextStream<'_>, _: &mut Draft, _: &AllQuirks) -> Result<Document> {
    Ok(Document::Unread(format_of(stream.window()).map_or("", |format| format.name)))
}

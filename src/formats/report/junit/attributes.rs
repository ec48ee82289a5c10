//! What the attributes of a suite, a case and an error say.

use quick_xml::events::BytesStart;

use crate::Result;
use crate::cause::Message;
use crate::formats::report::elements::{Case, Marks, Suite};
use crate::formats::report::xml::{attributes, set};

/// Words for a test that ran, and say nothing against it.
const GOOD_STATUSES: [&str; 15] = [
    "",
    "run",
    "completed",
    "passed",
    "pass",
    "ok",
    "success",
    "successful",
    "succeeded",
    "done",
    "finished",
    "flaky",
    "warning",
    "true",
    "0",
];
const SKIP_STATUSES: [&str; 14] = [
    "notrun",
    "disabled",
    "ignored",
    "untested",
    "skipped",
    "suppressed",
    "pending",
    "skip",
    "todo",
    "notexecuted",
    "inconclusive",
    "incomplete",
    "xfail",
    "not_run",
];

pub(super) fn suite(element: &BytesStart<'_>) -> Result<Suite> {
    let mut suite = Suite { is_list: element.local_name().as_ref() == "testsuites", ..Suite::default() };
    attributes(element, |key, value| match key {
        "name" => set(&mut suite.name, value),
        "file" | "filepath" => set(&mut suite.file, value),
        "hostname" => set(suite.host.insert(String::new()), value),
        "id" => suite.has_id = true,
        "tests" => suite.claimed_tests = value.trim().parse().ok(),
        "failures" => suite.claimed_failures = value.trim().parse::<u32>().unwrap_or(0) as usize,
        "errors" => suite.claimed_errors = value.trim().parse::<u32>().unwrap_or(0) as usize,
        _ => {}
    })?;
    Ok(suite)
}

/// A `<failure>`, `<error>` or `<skipped>`, still without its text.
pub(super) fn message(element: &BytesStart<'_>) -> Result<Message> {
    let mut message = Message { is_error: element.local_name().as_ref() == "error", ..Message::default() };
    attributes(element, |key, value| match key {
        "type" => set(&mut message.kind, value),
        "message" => set(&mut message.summary, value),
        _ => {}
    })?;
    Ok(message)
}

/// Makes `case` that of `element`. It keeps its buffers, since a report may hold a million.
pub(super) fn reopen(case: &mut Case, element: &BytesStart<'_>) -> Result<()> {
    for text in [&mut case.name, &mut case.class, &mut case.file, &mut case.bad_status, &mut case.output] {
        text.clear();
    }
    case.errors.clear();
    case.marks = Marks::default();
    attributes(element, |key, value| match key {
        "name" => set(&mut case.name, value),
        "classname" => set(&mut case.class, value),
        "class" if case.class.is_empty() => set(&mut case.class, value),
        "file" => set(&mut case.file, value),
        "line" => case.marks.line = value.parse().ok(),
        "assertions" => case.marks.assertions = value.parse().ok(),
        "time" => {
            case.marks.is_instant = value == "0";
            case.marks.has_precise_time = value.len() > "10.000".len();
        }
        "status" | "result" => see_status(case, value.trim()),
        _ => {}
    })
}

/// A status that is no known word for a pass is not a pass.
fn see_status(case: &mut Case, status: &str) {
    let is_any = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(status));
    if is_any(&SKIP_STATUSES) {
        case.marks.skipped = true;
    } else if !is_any(&GOOD_STATUSES) {
        set(&mut case.bad_status, status);
    }
}

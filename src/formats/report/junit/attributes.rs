//! What the attributes of a suite, a case and an error say.

use quick_xml::events::BytesStart;

use crate::Result;
use crate::cause::Message;
use crate::formats::report::elements::{Case, Marks, Suite};
use crate::formats::report::problems::malformed;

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

pub(super) fn property_name(element: &BytesStart<'_>) -> Result<String> {
    let mut name = String::new();
    attributes(element, |key, value| {
        if key == "name" {
            set(&mut name, value);
        }
    })?;
    Ok(name)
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

/// Calls `each` with the name and the still escaped value of every attribute.
fn attributes(element: &BytesStart<'_>, mut each: impl FnMut(&str, &str)) -> Result<()> {
    let mut rest = element.attributes_raw();
    while let Some((key, value, after)) = first_attribute(rest) {
        each(key, value);
        rest = after;
    }
    if !rest.trim_ascii().is_empty() {
        let name = element.name().0;
        return Err(malformed("XML", format_args!("in <{name}>: an attribute is not of the form name=\"value\"")));
    }
    Ok(())
}

/// quick-xml's iterator walks each value byte by byte, which makes a whole `check` a twentieth slower.
fn first_attribute(text: &str) -> Option<(&str, &str, &str)> {
    let equals = text.bytes().position(|byte| byte == b'=')?;
    let (key, quoted) = (text[..equals].trim_ascii(), text[equals + 1..].trim_ascii_start());
    let quote = quoted.bytes().next().filter(|quote| matches!(quote, b'"' | b'\''))?;
    let end = 1 + memchr::memchr(quote, &quoted.as_bytes()[1..])?;
    (!key.is_empty() && key.bytes().all(|byte| byte > b' ')).then(|| (key, &quoted[1..end], &quoted[end + 1..]))
}

/// Replaces `text` with an attribute's value. Runners write references that XML forbids, such as `&#0;`.
fn set(text: &mut String, mut escaped: &str) {
    text.clear();
    while let Some(at) = memchr::memchr2(b'&', b'\r', escaped.as_bytes()) {
        text.push_str(&escaped[..at]);
        let rest = &escaped[at + 1..];
        if escaped.as_bytes()[at] == b'\r' {
            text.push('\n');
            escaped = rest.strip_prefix('\n').unwrap_or(rest);
        } else if let Some(name) = reference_name(rest) {
            push_reference(name, text);
            escaped = &rest[name.len() + 1..];
        } else {
            text.push('&');
            escaped = rest;
        }
    }
    text.push_str(escaped);
}

/// The `amp` of an `&amp;` whose ampersand stands before `text`.
fn reference_name(text: &str) -> Option<&str> {
    let name = &text[..text.bytes().take(12).position(|byte| byte == b';')?];
    (!name.contains('&')).then_some(name)
}

pub(super) fn push_reference(name: &str, text: &mut String) {
    let number = name.strip_prefix('#').and_then(|number| match number.strip_prefix('x') {
        Some(hex) => u32::from_str_radix(hex, 16).ok(),
        None => number.parse().ok(),
    });
    match (number, quick_xml::escape::resolve_xml_entity(name)) {
        (Some(number), _) => text.push(char::from_u32(number).unwrap_or(char::REPLACEMENT_CHARACTER)),
        (None, Some(resolved)) => text.push_str(resolved),
        (None, None) => text.extend(["&", name, ";"]),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(2000))]

        #[test]
        fn attributes_are_those_that_quick_xml_finds(text in r#"( ?[aé]{1,2}[ \n]?=\t?("[a'= é]{0,3}"|'[a"= ]{0,3}')|[ a="']){0,4}"#) {
            let element = BytesStart::from_content(format!("t {text}"), 1);
            let mut theirs = element.attributes();
            let theirs = theirs.with_checks(false).map(|one| one.map(|one| (one.key.0.to_owned(), one.value.into_owned())));
            let mut ours = Vec::new();
            let read = attributes(&element, |key, value| ours.push((key.to_owned(), value.to_owned())));
            prop_assert_eq!(read.ok().map(|()| ours), theirs.collect::<std::result::Result<_, _>>().ok());
        }
    }
}

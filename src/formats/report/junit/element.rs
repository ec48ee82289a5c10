//! What the attributes of a suite, a case and a result say.

use quick_xml::events::BytesStart;

use crate::Result;

/// Calls `each` with the name and the still escaped value of every attribute.
pub(super) fn attributes(element: &BytesStart<'_>, mut each: impl FnMut(&str, &str)) -> Result<()> {
    let mut rest = element.attributes_raw();
    while let Some((key, value, after)) = first_attribute(rest) {
        each(key, value);
        rest = after;
    }
    if !rest.trim_ascii().is_empty() {
        return Err(super::malformed(format_args!(
            "in <{}>: an attribute is not of the form name=\"value\"",
            element.name().0
        )));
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
pub(super) fn set(text: &mut String, mut escaped: &str) {
    text.clear();
    while let Some(at) = memchr::memchr2(b'&', b'\r', escaped.as_bytes()) {
        text.push_str(&escaped[..at]);
        let rest = &escaped[at + 1..];
        escaped = match rest.bytes().take(12).position(|byte| byte == b';') {
            _ if escaped.as_bytes()[at] == b'\r' => {
                text.push('\n');
                rest.strip_prefix('\n').unwrap_or(rest)
            }
            Some(end) if !rest[..end].contains('&') => {
                push_reference(&rest[..end], text);
                &rest[end + 1..]
            }
            _ => {
                text.push('&');
                rest
            }
        };
    }
    text.push_str(escaped);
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

/// A `<testsuite>` or `<testsuites>` that is open.
#[derive(Default)]
pub(super) struct Suite {
    pub name: String,
    pub file: String,
    pub host: Option<String>,
    pub has_id: bool,
    /// A `<testsuites>`: its name is the run's, and no part of a test's.
    pub is_list: bool,
    pub claimed_tests: Option<usize>,
    pub claimed_failures: usize,
    pub claimed_errors: usize,
    /// Failure, error, flaky and rerun elements at any depth.
    pub evidence: usize,
    pub block: Option<u32>,
    /// The draft's length when the suite opened.
    pub first_test: usize,
    /// Passes with `time="0"` that directly follow a failure.
    pub instant_passes: usize,
    pub has_precise_times: bool,
}

impl Suite {
    pub fn read(element: &BytesStart<'_>, first_test: usize) -> Result<Self> {
        let mut suite = Self { is_list: element.local_name().as_ref() == "testsuites", first_test, ..Self::default() };
        attributes(element, |key, value| match key {
            "name" => set(&mut suite.name, value),
            "file" | "filepath" => set(&mut suite.file, value),
            "hostname" => set(suite.host.insert(String::new()), value),
            "id" => suite.has_id = true,
            "tests" => suite.claimed_tests = value.trim().parse().ok(),
            "failures" => suite.claimed_failures = value.trim().parse().unwrap_or(0),
            "errors" => suite.claimed_errors = value.trim().parse().unwrap_or(0),
            _ => {}
        })?;
        Ok(suite)
    }
}

/// A `<failure>` or an `<error>`.
#[derive(Default)]
pub(super) struct Error {
    pub kind: String,
    pub summary: String,
    pub body: String,
}

impl Error {
    pub fn read(element: &BytesStart<'_>) -> Result<Self> {
        let mut error = Self::default();
        attributes(element, |key, value| match key {
            "type" => set(&mut error.kind, value),
            "message" => set(&mut error.summary, value),
            _ => {}
        })?;
        Ok(error)
    }

    pub fn is_silent(&self) -> bool {
        self.body.trim().is_empty() && matches!(self.summary.trim(), "" | "Failed")
    }
}

/// A `<testcase>` that is open. Its strings are reused from one case to the next.
#[derive(Default)]
pub(super) struct Case {
    pub name: String,
    pub class: String,
    pub file: String,
    pub line: Option<u32>,
    pub is_instant: bool,
    pub has_precise_time: bool,
    pub errors: Vec<Error>,
    pub skipped: bool,
    pub marked_failed: bool,
    pub retried: bool,
    /// Kept only when the errors say nothing.
    pub output: String,
}

impl Case {
    pub fn reopen(&mut self, element: &BytesStart<'_>) -> Result<()> {
        for text in [&mut self.name, &mut self.class, &mut self.file, &mut self.output] {
            text.clear();
        }
        self.errors.clear();
        (self.line, self.is_instant, self.has_precise_time) = (None, false, false);
        (self.skipped, self.marked_failed, self.retried) = (false, false, false);
        attributes(element, |key, value| match key {
            "name" => set(&mut self.name, value),
            "classname" => set(&mut self.class, value),
            "class" if self.class.is_empty() => set(&mut self.class, value),
            "file" => set(&mut self.file, value),
            "line" => self.line = value.parse().ok(),
            "time" => (self.is_instant, self.has_precise_time) = (value == "0", value.len() > "10.000".len()),
            "status" | "result" => {
                let is_any = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(value));
                self.skipped |=
                    is_any(&["notrun", "disabled", "ignored", "untested", "skipped", "suppressed", "pending"]);
                self.marked_failed |= is_any(&["failed", "fail", "failure", "errored", "error"]);
            }
            _ => {}
        })
    }

    pub fn failed(&self) -> bool {
        self.marked_failed || !self.errors.is_empty()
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

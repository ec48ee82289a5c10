//! Picks the lines of a failure that say what went wrong. Each error is a short list of lines.

use std::borrow::Cow;
use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::{lines, mask};
use crate::cause::message::Message;

type Error = Vec<String>;

/// Summaries that runners write whatever went wrong.
const EMPTY_SUMMARIES: [&str; 6] = ["Failed", "failed", "Failure", "Error", "Build error", "collection failure"];
/// Lines that give the values of a failed assertion.
const VALUE_LINES: [&str; 12] = [
    "Expected",
    "Received",
    "Actual:",
    "Which is:",
    "left:",
    "right:",
    "but:",
    "But was:",
    "Error name:",
    "Error message:",
    "Resolved to value:",
    "Rejected to value:",
];
const MAX_FOLLOWING_LINES: usize = 4;
const MAX_DUMP_LINES: usize = 12;

pub(super) fn errors(message: &Message) -> Vec<Error> {
    let mut errors = go_errors(message).or_else(|| playwright_errors(&message.body)).unwrap_or_default();
    if errors.is_empty() {
        errors.push(main_error(message));
        // Java hangs the errors of a tear-down on the first one.
        if message.body.contains("Suppressed: ") {
            let suppressed = lines::all(&message.body).filter(|line| line.starts_with("Suppressed: "));
            errors.extend(suppressed.map(|line| vec![line.into_owned()]));
        }
    }
    errors
}

fn main_error(message: &Message) -> Error {
    let summary = message.summary.trim();
    let says_nothing = summary.is_empty() || EMPTY_SUMMARIES.contains(&summary) || is_panic_header(summary);
    let mut body = message.body.as_str();
    // A pytest traceback quotes source code, and changes with `--tb`. Only its `E` lines are the error.
    if let Some(last) = python_error(body) {
        body = if says_nothing { last } else { "" };
    }
    // Jest explains a syntax error at length before it names it.
    if body[..body.floor_char_boundary(200)].contains("Jest encountered an unexpected token") {
        body = body.rfind("SyntaxError").map_or(body, |start| &body[start..]);
    }
    let source = if says_nothing && !body.trim().is_empty() { body } else { summary };
    let mut error = opening(source, &message.own_names);
    let is_silent = message.body.trim().is_empty() && matches!(summary, "" | "Failed");
    if is_silent {
        error.extend(printed_errors(&message.output));
    }
    add_values(&mut error, if body.trim().is_empty() { summary } else { body });
    error.extend(innermost_cause(body).or_else(|| python_cause(&message.body)));
    // With its numbers masked, one pytest assertion reads like the next. Where they came from tells them apart.
    let origin = summary.lines().nth(1).and_then(|line| line.trim_start().strip_prefix("+  where ")?.split_once(" = "));
    error.extend(
        origin
            .filter(|(value, _)| value.parse::<f64>().is_ok())
            .map(|(_, origin)| format!("from {}", origin.split('(').next().unwrap_or(origin))),
    );
    let kind = message.kind.trim();
    match error.first_mut() {
        None => error.push(if kind.is_empty() { "(no message)" } else { kind }.into()),
        // pytest adds this type or not, by what the assertion prints.
        Some(first) if first.starts_with("AssertionError: assert ") => {
            first.replace_range(.."AssertionError: ".len(), "")
        }
        Some(first) if !kind.contains(' ') && !first.contains(kind) => *first = format!("{kind}: {first}"),
        Some(_) => {}
    }
    error
}

/// The first meaningful line, and the next few if it only introduces them.
fn opening(text: &str, own_names: &[String]) -> Error {
    let preamble = |line: &Cow<'_, str>| {
        lines::is_location(line)
            || is_panic_header(line)
            || matches!(&**line, "unknown file" | "● Test suite failed to run" | "Traceback (most recent call last):")
            || own_names.iter().any(|name| names_the_test(line, name))
    };
    let mut lines = lines::head(text).skip_while(preamble);
    let Some(first) = lines.next() else { return Vec::new() };
    let is_heading = first.ends_with(':')
        || first == "Failed"
        || first.starts_with("Multiple Failures")
        || first.contains(" validation error");
    let following: Error = if first.ends_with(['[', '{']) {
        vec![lines.take(MAX_DUMP_LINES).collect::<Vec<_>>().join(" ")]
    } else if first.contains("Command failed: ") {
        lines.take(200).filter(|line| is_alarming(line)).take(1).map(Cow::into_owned).collect()
    } else if is_heading {
        lines.take(MAX_FOLLOWING_LINES).map(Cow::into_owned).collect()
    } else {
        Vec::new()
    };
    std::iter::once(first.into_owned()).chain(following).filter(|line| !line.is_empty()).collect()
}

/// PHPUnit opens with `Class::test`, and its data set.
fn names_the_test(line: &str, name: &str) -> bool {
    line.split_once("::")
        .is_some_and(|(class, rest)| !class.contains(' ') && !name.is_empty() && rest.starts_with(name))
}

fn is_panic_header(line: &str) -> bool {
    line.starts_with("thread '") && line.contains(" panicked at ") && !line.contains(" panicked at '")
}

/// The first line of the last block of `E` lines.
fn python_error(body: &str) -> Option<&str> {
    static ERROR_LINE: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("\nE   "));
    let mut start = ERROR_LINE.find_iter(body.as_bytes()).last()? + 1;
    let last = &body[start + 1..];
    while let Some(previous) = body[..start - 1].rfind('\n').filter(|at| body[at + 1..].starts_with("E   ")) {
        start = previous + 1;
    }
    // A syntax error quotes the file first, and names itself last.
    let first = &body[start + 1..];
    if first.trim_start().starts_with("File \"") { last } else { first }.lines().next()
}

/// The error that a chain of `raise ... from` began with.
fn python_cause(body: &str) -> Option<String> {
    static LINK: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("The above exception was the direct cause"));
    let first = &body[..LINK.find(body.as_bytes())?];
    Some(format!("Caused by: {}", lines::all(python_error(first)?).next()?))
}

/// Adds the Expected and Received lines, or the changed lines of their diff.
fn add_values(error: &mut Error, text: &str) {
    let mut lines = lines::head(text).take(200);
    let mut room = MAX_FOLLOWING_LINES;
    while let Some(line) = lines.next() {
        if line.starts_with("+ Received") {
            let changed = lines.filter(|line| line.starts_with(['-', '+']));
            let squeezed: Vec<_> = changed.map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
            if !squeezed.is_empty() {
                error.push(squeezed.join(" "));
            }
            return;
        }
        // A mock's calls stand under a bare heading.
        if line == "Received" {
            let calls: Vec<_> = lines.take(MAX_DUMP_LINES).take_while(|line| !line.starts_with("Number of")).collect();
            return error.push(format!("Received {}", calls.join(" ")));
        }
        if room > 0 && VALUE_LINES.iter().any(|start| line.starts_with(start)) && !error.iter().any(|own| *own == line)
        {
            error.push(line.into_owned());
            room -= 1;
        }
    }
}

fn innermost_cause(body: &str) -> Option<String> {
    if !body.contains("ause") {
        return None;
    }
    // An indented `Caused by` belongs to a suppressed error, unless all of the text is indented.
    let own = body.split("\tSuppressed: ").next().unwrap_or(body);
    let start = body
        .rfind("\nCaused by: ")
        .or_else(|| ["Caused by: ", "[cause]: ", "\nCause: "].iter().find_map(|mark| own.rfind(mark)))?;
    let line = lines::all(&body[start..]).next()?;
    Some(format!("Caused by: {}", line.split_once(": ").map_or("", |(_, cause)| cause.trim_end_matches([' ', '{']))))
}

fn is_alarming(line: &str) -> bool {
    let line = line.to_ascii_lowercase();
    ["error", "fail", "assert", "exception", "panic", "abort", "fatal"].iter().any(|sign| line.contains(sign))
}

/// For a runner that reports only what the test printed: the lines that speak of an error, or the last.
fn printed_errors(output: &str) -> Error {
    let found: Error =
        lines::all(output).filter(|line| is_alarming(line)).take(MAX_FOLLOWING_LINES).map(Cow::into_owned).collect();
    if found.is_empty() { lines::all(output).last().map(Cow::into_owned).into_iter().collect() } else { found }
}

/// Go reports a test's whole output. Each `file.go:N:` line or panic in it is an error.
fn go_errors(message: &Message) -> Option<Vec<Error>> {
    if message.summary != "Failed" || !(message.body.contains(".go:") || message.body.contains("FAIL")) {
        return None;
    }
    let mut errors: Vec<Error> = Vec::new();
    let mut continues = false;
    for line in lines::all(&message.body) {
        let logged = line.split_once(": ").or_else(|| line.strip_suffix(':').map(|place| (place, "")));
        if line.starts_with("panic: ") || line.starts_with("fatal error: ") {
            errors.push(vec![line.into_owned()]);
            break;
        } else if let Some((_, text)) = logged.filter(|(place, _)| place.contains(".go:") && lines::is_location(place))
        {
            continues = text.is_empty() || text.ends_with(':');
            errors.push(if text.is_empty() { Vec::new() } else { vec![text.to_owned()] });
        } else if line.starts_with("--- ") || line.starts_with("=== ") || line.starts_with("Test:") {
            continues = false;
        } else if let Some(error) = errors.last_mut().filter(|error| continues && error.len() < MAX_FOLLOWING_LINES)
            && !line.starts_with("Error Trace:")
            && !lines::is_location(&line)
        {
            error.push(line.split_whitespace().collect::<Vec<_>>().join(" "));
        }
    }
    errors.retain(|error| !error.is_empty());
    // A test that polls logs the same line any number of times.
    errors.dedup_by(|a, b| mask::mask(&a[0], &[]) == mask::mask(&b[0], &[]) && a.len() + b.len() == 2);
    if errors.is_empty() {
        let framing = ["=== ", "--- ", "FAIL", "PASS", "exit status"];
        let said = lines::all(&message.body).filter(|line| !framing.iter().any(|start| line.starts_with(start)));
        // A parent test fails through its subtests, whatever it printed.
        let said = if message.body.contains("--- FAIL") { None } else { said.last() };
        errors.push(vec![said.map_or_else(|| "(no message)".into(), Cow::into_owned)]);
    }
    Some(errors)
}

/// Playwright puts every error of a test under one heading, and its retries after them.
fn playwright_errors(body: &str) -> Option<Vec<Error>> {
    let (heading, rest) = body.trim_start().split_once('\n')?;
    if !heading.contains(" › ") || !lines::is_location(heading.split(" › ").find(|part| !part.starts_with('['))?) {
        return None;
    }
    let first_attempt = rest.split("\n    Retry #").next().unwrap_or(rest).trim_start_matches(['\r', '\n']);
    let opens_error =
        |text: &str| text.split_once(": ").is_some_and(|(kind, _)| kind.ends_with("Error") && !kind.contains(' '));
    let mut starts = vec![0];
    let indented = first_attempt.match_indices("\n    ").map(|(at, _)| at);
    starts.extend(indented.filter(|at| first_attempt[at + 5..].lines().next().is_some_and(opens_error)));
    starts.push(first_attempt.len());
    let section = |ends: &[usize]| {
        let text = &first_attempt[ends[0]..ends[1]];
        let mut error = opening(text.split("Error Context:").next().unwrap_or(text), &[]);
        add_values(&mut error, text);
        error
    };
    Some(starts.windows(2).map(section).filter(|error| !error.is_empty()).collect())
}

//! Jest JSON, SARIF and plain lines.
#![no_main]

use knownfail::model::ReportKind;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let kind = if bytes.starts_with(b"L") { Some(ReportKind::Lines) } else { None };
    knownfail::fuzzing::reports::exercise(bytes, kind);
});

//! Jest JSON, SARIF and plain lines.
#![no_main]

use knownfail::model::ReportKind;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    knownfail::fuzzing::reports::exercise(bytes, bytes.starts_with(b"L").then_some(ReportKind::Lines));
});

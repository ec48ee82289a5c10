//! JUnit XML.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if bytes.starts_with(b"<") {
        knownfail::fuzzing::reports::exercise(bytes, None);
    }
});

//! The XML of NUnit 3.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| knownfail::fuzzing::reports::exercise_after("<test-run>", bytes));

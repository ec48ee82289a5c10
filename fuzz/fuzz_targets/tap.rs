//! TAP.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| knownfail::fuzzing::reports::exercise_after("TAP version 14\n", bytes));

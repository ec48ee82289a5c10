//! The output of `cargo test`.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| knownfail::fuzzing::reports::exercise_after("Compiling shop v1\n", bytes));

//! The XML of xUnit.net.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| knownfail::fuzzing::reports::exercise_after("<assemblies>", bytes));

//! The events of `go test -json`.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| knownfail::fuzzing::reports::exercise_after(
    "{\"Action\":\"\",\"Package\":\"\"}\n",
    bytes
));

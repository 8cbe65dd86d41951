//! The reader of MIR JSON, and every analysis.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| hakofuzz::fuzzing::mir_json(text).unwrap_or_else(|bug| panic!("{bug}")));

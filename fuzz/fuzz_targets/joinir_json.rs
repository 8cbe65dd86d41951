//! The reader of JoinIR JSON, and its conversion to MIR.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| hakofuzz::fuzzing::joinir_json(text).unwrap_or_else(|bug| panic!("{bug}")));

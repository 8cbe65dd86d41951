//! The `.hako` parser, and everything behind it.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| hakofuzz::fuzzing::source(text).unwrap_or_else(|bug| panic!("{bug}")));

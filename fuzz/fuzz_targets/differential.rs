//! Both lowerings before every oracle. `HAKOFUZZ_FAULT` names a historical bug to put back.
#![no_main]

use hakofuzz::lowering::faults::Fault;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let fault = std::env::var("HAKOFUZZ_FAULT").ok().map(|name| Fault::named(&name).expect("a known fault"));
    hakofuzz::fuzzing::differential(bytes, fault).unwrap_or_else(|bug| panic!("{bug}"));
});

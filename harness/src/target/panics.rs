//! A panic in a lowering is a finding, and not the end of the run.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use hakofuzz_oracles::{Oracle, Violation};

thread_local!(static EXPECTED: Cell<bool> = const { Cell::new(false) });

/// Runs a lowering, and turns its panic into a violation without printing it.
pub(crate) fn catch<T>(lower: impl FnOnce() -> T) -> Result<T, Violation> {
    static QUIET: Once = Once::new();
    QUIET.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !EXPECTED.get() {
                report(info);
            }
        }));
    });
    EXPECTED.set(true);
    let result = panic::catch_unwind(AssertUnwindSafe(lower));
    EXPECTED.set(false);
    result.map_err(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        violation(text.unwrap_or("no message"))
    })
}

/// The violation for a compiler that panicked or died.
pub(super) fn violation(message: &str) -> Violation {
    Violation { oracle: Oracle::Panic, rule: "panic", message: format!("panics: {message}"), place: None }
}

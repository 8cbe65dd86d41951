//! A panic in a lowering is an outcome, and not the end of the run.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

use crate::Breakage;

thread_local!(static IS_CATCHING: Cell<bool> = const { Cell::new(false) });

/// Whether a panic on this thread would be caught and reported. An application's panic hook can then stay silent.
pub fn is_catching_panics() -> bool {
    IS_CATCHING.get()
}

/// Runs a lowering, and gives its panic as a value.
pub fn catch_panic<T>(lower: impl FnOnce() -> T) -> Result<T, Breakage> {
    let before = IS_CATCHING.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(lower));
    IS_CATCHING.set(before);
    result.map_err(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        Breakage::Panic { file: None, line: None, message: text.unwrap_or("no message").to_owned() }
    })
}

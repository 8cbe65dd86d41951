//! Ctrl-C and SIGTERM. Work stops at the next check, children are killed, and what has been found is kept.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

static REQUESTED: AtomicBool = AtomicBool::new(false);

/// The error with which work stops when it is interrupted.
#[derive(Debug, Clone, Copy, thiserror::Error)]
#[error("interrupted")]
pub struct Interrupted;

/// Turns the signals into requests to stop.
pub fn install() -> anyhow::Result<()> {
    Ok(ctrlc::set_handler(|| REQUESTED.store(true, Relaxed))?)
}

/// Fails if a stop has been requested.
pub fn check() -> Result<(), Interrupted> {
    if REQUESTED.load(Relaxed) { Err(Interrupted) } else { Ok(()) }
}

/// Says whether a stop was requested, and lets the work of finishing up run. Another signal stops that too.
pub fn acknowledge() -> bool {
    REQUESTED.swap(false, Relaxed)
}

/// Gives none in place of [`Interrupted`], and passes other errors on.
pub fn absorb<T>(result: anyhow::Result<T>) -> anyhow::Result<Option<T>> {
    match result {
        Err(error) if error.is::<Interrupted>() => Ok(None),
        other => other.map(Some),
    }
}

//! Why work cannot go on at all, as opposed to what became of one program.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// A reason to end the work. It says nothing about any program.
#[derive(Debug, thiserror::Error)]
pub enum Halt {
    /// A [`Stop`] was requested.
    #[error("interrupted")]
    Interrupted,
    /// The compiler could not be started.
    #[error("cannot start {program}: {cause}")]
    CannotStart {
        /// Its path, as the user gave it.
        program: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The compiler is no longer the file that the work began with.
    #[error("{0} was changed or removed during the run")]
    Replaced(PathBuf),
    /// The compiler gets a trivial program wrong.
    #[error("{compiler} cannot run a trivial program. Expected 42; got {reply}")]
    Unfit {
        /// What was tried.
        compiler: String,
        /// What it did.
        reply: String,
    },
    /// The private folder of a process cannot be used.
    #[error("cannot write to {folder}: {cause}")]
    NoWorkspace {
        /// The folder.
        folder: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A process could not be watched.
    #[error("lost track of a process: {0}")]
    Io(io::Error),
}

/// A request to stop, shared by its clones. Work ends at its next check, and children are killed.
#[derive(Debug, Clone, Default)]
pub struct Stop(Arc<AtomicBool>);

impl Stop {
    /// The flag, for a signal handler to set.
    pub fn flag(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.0)
    }

    /// Fails if a stop has been requested.
    pub fn check(&self) -> Result<(), Halt> {
        if self.0.load(Relaxed) { Err(Halt::Interrupted) } else { Ok(()) }
    }

    /// Says whether a stop was requested, and lets work go on until the next request.
    pub fn acknowledge(&self) -> bool {
        self.0.swap(false, Relaxed)
    }
}

//! Why work cannot go on at all, as opposed to what became of one program.

use std::io;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Instant;

/// A reason to end the work. It says nothing about any program.
#[derive(Debug, thiserror::Error)]
pub enum Halt {
    /// A [`Stop`] was requested, or its time has come.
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
    /// A file or a program that the native back end needs is missing or unfit.
    #[error("--native cannot work: {problem}. {advice}")]
    NoTool {
        /// What is wrong.
        problem: String,
        /// What to do.
        advice: &'static str,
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
pub struct Stop {
    is_requested: Arc<AtomicBool>,
    last_start: Arc<Mutex<Option<Instant>>>,
}

impl Stop {
    /// The flag, for a signal handler to set.
    pub fn flag(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.is_requested)
    }

    /// Fails if a stop has been requested.
    pub fn check(&self) -> Result<(), Halt> {
        if self.is_requested.load(Relaxed) { Err(Halt::Interrupted) } else { Ok(()) }
    }

    /// Sets or lifts the time after which no process is started. One that is running by then may finish.
    pub fn start_nothing_after(&self, time: Option<Instant>) {
        *self.last_start.lock().expect("nothing panics under this lock") = time;
    }

    /// Fails if no further process may be started.
    pub(crate) fn check_before_starting(&self) -> Result<(), Halt> {
        let last_start = *self.last_start.lock().expect("nothing panics under this lock");
        if last_start.is_some_and(|time| Instant::now() > time) { Err(Halt::Interrupted) } else { self.check() }
    }

    /// Says whether a stop was requested, and lets work go on until the next request.
    pub fn acknowledge(&self) -> bool {
        self.is_requested.swap(false, Relaxed)
    }
}

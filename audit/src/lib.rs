//! Finds the methods of a code base that a compiler gets wrong, and proves it.
//!
//! A [`Library`] is one file with its imports. An [`Auditor`] lifts its methods out, has them compiled, and runs each
//! one's MIR beside its source on inputs that it finds by itself. Callees always run from their source, so a difference
//! is the fault of the method itself. It counts only once a closed program has shown it on the compiler's own run.
//!
//! A [`Demo`] is such a program for a method that need not be wrong. It takes no compiler, and gives a fuzzer a seed.

mod auditor;
mod closed;
mod datum;
mod demo;
mod excerpt;
mod fingerprint;
mod kind;
mod library;
mod lift;
mod outcome;
mod proof;
mod references;
mod run;
mod search;

pub use auditor::Auditor;
pub use demo::Demo;
pub use fingerprint::Fingerprints;
pub use library::{Library, Subject};
pub use outcome::{Audited, Branches, InItsFile, Proof, Skip, Standing, Suspicion};
pub use search::Examples;

//! Engines: the compilers under test, each behind one adapter.
//!
//! An engine takes a [`Unit`] and says, as an [`Outcome`], what one of its [`Stage`]s made of it. It holds no
//! verdict, blame or title. To test another lowering, wrap it in a [`Lowering`]; anything else implements [`Engine`].

mod builtin;
mod command;
mod coverage;
mod cpu;
mod engine;
mod hakorune;
mod halt;
mod lowering;
mod outcome;
mod panics;
mod probe;
mod run;
mod sandbox;
mod unit;

pub use builtin::BuiltIn;
pub use command::{CommandEngine, CommandSpec};
pub use coverage::{Counters, Site, SourceMap};
pub use cpu::{CpuTimes, cpu_times};
pub use engine::{Capabilities, Configuration, Demonstration, Engine, Route, RouteKind, Session, Stage, Subset};
pub use hakorune::{DEFAULT_SEARCH_PATHS, Hakorune, Mode, Native, smoke_script};
pub use halt::{Halt, Stop};
pub use lowering::Lowering;
pub use outcome::{Attempt, Mir, Obstacle, Outcome, Reply};
pub use panics::{catch_panic, is_catching_panics};
pub use run::{Breakage, Ending, ErrorKind, Run, RunError};
pub use sandbox::Settings;
pub use unit::{Budget, Unit};

//! What every engine is, and what it says of itself.

use std::fmt;

use enumset::{EnumSet, EnumSetType};
use hakofuzz_lang::features::{Feature, Features};
use hakofuzz_lang::{Home, Program};
use serde::{Deserialize, Serialize};

use crate::{Counters, Halt, Mode, Reply, SourceMap, Unit};

/// A product that an engine can be asked for. They are in the order of the pipeline.
#[derive(Debug, EnumSetType)]
pub enum Stage {
    /// The MIR before optimisation.
    Lowered,
    /// The MIR after it.
    Optimised,
    /// The compiler's own run of the program.
    Run,
    /// The same with the optimiser off, which shows what the optimiser hides.
    RunUnoptimised,
    /// The run of an executable that a back end has made of the optimised MIR.
    Executable,
}

/// A part of the language. The larger, the greater.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subset {
    /// Static methods over integers, booleans, strings and flat arrays, which the built-in lowerings take.
    #[default]
    Core,
    /// All of it.
    Whole,
}

impl Subset {
    /// The first feature of a program that it does not have.
    pub fn lacks(self, program: &Program) -> Option<Feature> {
        match self {
            Self::Core => Features::beyond_core(program),
            Self::Whole => None,
        }
    }
}

/// What an engine can do.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Capabilities {
    /// The programs that it takes. It is given no others.
    pub subset: Subset,
    /// The stages that it can be asked for. An engine that runs nothing lowers inside this process.
    pub stages: EnumSet<Stage>,
    /// The stages that compilers of its kind have, and that it cannot be asked for.
    pub withheld: EnumSet<Stage>,
    /// Whether it hands out MIR that its own verifier would reject.
    pub shows_invalid_mir: bool,
    /// Whether it can put several units in one process.
    pub batches: bool,
    /// Whether it promises the same product every time.
    pub is_deterministic: bool,
    /// Whether its mode can change the MIR, and not only how that is run.
    pub mode_changes_lowering: bool,
}

impl Capabilities {
    /// Whether it is a program of its own. Results are then seen only as exit codes, and loops are often refused.
    pub fn is_external(self) -> bool {
        self.stages.contains(self.run())
    }

    /// Whether it makes executables, and has no VM.
    pub fn is_native(self) -> bool {
        self.stages.contains(Stage::Executable)
    }

    /// The stage at which an external engine runs a program.
    pub fn run(self) -> Stage {
        if self.is_native() { Stage::Executable } else { Stage::Run }
    }
}

/// A compiler and the way in which it is used. This stays the same from one build to the next.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Configuration {
    /// The compiler's name in findings.
    pub target: String,
    /// Its mode, unless that is the default.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mode: Option<String>,
}

impl Configuration {
    /// A compiler in its default mode.
    pub fn plain(target: &str) -> Self {
        Self { target: target.to_owned(), mode: None }
    }

    /// The name of its mode, also if that is the default.
    pub fn mode_name(&self) -> String {
        self.mode.clone().unwrap_or_else(|| "default".to_owned())
    }
}

impl fmt::Display for Configuration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.mode {
            Some(mode) => write!(f, "{} in {mode} mode", self.target),
            None => f.write_str(&self.target),
        }
    }
}

/// The part of a compiler that lowers one loop.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Route {
    /// The compiler's name for it.
    pub name: String,
    /// Which loops it takes.
    pub kind: RouteKind,
}

/// How choosy a route is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RouteKind {
    /// It takes whatever no other route wants.
    Generic,
    /// It takes any loop with certain exits.
    Family,
    /// It takes loops of one shape, and rebuilds them from the parts that it knows.
    Shape,
}

/// What a command in a report should show.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Demonstration {
    /// The stage at work: a run, or the writing of MIR.
    Stage(Stage),
    /// The compiler's verifier on the MIR of a stage.
    Verifier(Stage),
    /// A listing of the MIR of a stage.
    Listing(Stage),
}

/// A compiler under test, in one configuration.
pub trait Engine: Sync {
    /// Its name and mode.
    fn configuration(&self) -> Configuration;

    /// What exactly is being tested, in a few words.
    fn describe(&self) -> String {
        self.configuration().to_string()
    }

    /// What tells this build from others, where [`Self::describe`] does not.
    fn fingerprint(&self) -> Option<u64> {
        None
    }

    /// What it can do.
    fn capabilities(&self) -> Capabilities;

    /// The same compiler in another mode, if it has that and runs a trivial program in it.
    fn in_mode(&self, _mode: Mode) -> Result<Option<Box<dyn Engine>>, Halt> {
        Ok(None)
    }

    /// The state that one worker needs.
    fn session(&self) -> Result<Box<dyn Session + '_>, Halt>;

    /// The words of a command for a report, if there is one. The program's path goes in place of `{file}`, or last.
    fn command(&self, _shown: Demonstration, _home: Option<Home>) -> Vec<String> {
        Vec::new()
    }
}

/// One worker's use of an engine.
pub trait Session: Send {
    /// Takes units to one of the engine's stages, and calls `receive` once for each, in any order.
    fn produce(&mut self, stage: Stage, units: &[Unit], receive: &mut dyn FnMut(Reply)) -> Result<(), Halt>;

    /// The route of each outermost loop, in order, as far as the compiler tells.
    fn routes(&mut self, _unit: &Unit) -> Result<Vec<Route>, Halt> {
        Ok(Vec::new())
    }

    /// What runs inside the compiler when it takes a unit to a stage. None unless it was built to count that, and ends
    /// by itself.
    fn counters(&mut self, _stage: Stage, _unit: &Unit) -> Result<Option<Counters>, Halt> {
        Ok(None)
    }

    /// What those counters stand for.
    fn source_map(&mut self) -> Result<Option<SourceMap>, Halt> {
        Ok(None)
    }

    /// The rules of the compiler's planner that a unit meets, if they can be had without changing how it runs.
    fn planner_rules(&mut self, _unit: &Unit) -> Result<Vec<String>, Halt> {
        Ok(Vec::new())
    }
}

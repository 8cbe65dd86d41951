//! Forty bugs that Hakorune's lowering really had, each as a function that corrupts the product of one stage.
//!
//! A fault acts only on the kind of loop on which the bug was recorded, so catching it also tests the generator.
//! The lowering offers each product to an injector, and knows nothing more about faults.

mod allocation;
mod boundary;
mod catalogue;
mod edit;
mod merge;
mod phis;
mod planning;
mod steps;

pub use catalogue::FAULTS;
use hakofuzz_ir::mir::Function;
use hakofuzz_lang::{Program, VarId};

use crate::{Allocator, Analysis, Fragment, Pattern};

/// A historical bug.
#[derive(Debug)]
pub struct Fault {
    /// Its name, as `--fault` takes it.
    pub name: &'static str,
    /// The only lowering that it affects, if it does not affect both.
    pub only: Option<Allocator>,
    /// The loops that it acts on; empty for all.
    patterns: &'static [Pattern],
    stage: Stage,
}

impl Fault {
    /// The fault with this name.
    pub fn named(name: &str) -> Option<&'static Self> {
        FAULTS.iter().find(|fault| fault.name == name)
    }
}

/// What a fault may look at.
#[derive(Clone, Copy)]
struct Site<'a> {
    program: &'a Program,
    /// The host's variables at the loop.
    visible: &'a [VarId],
    /// How many programs this lowerer has been given.
    runs: usize,
}

/// A corruption gives none where it finds nothing to corrupt.
type Done = Option<()>;

#[derive(Debug, Clone, Copy)]
enum Stage {
    Scopes(fn(&mut Program)),
    Plan(fn(&mut Fragment, Site) -> Done),
    /// The JoinIR with its ids, or the boundary.
    JoinIr(fn(&mut Fragment, Site) -> Done),
    /// The MIR of one merged loop.
    Merged(fn(&mut Function, &Fragment, Site) -> Done),
    /// The MIR of the code outside loops.
    Host(fn(&mut Function, &[Fragment]) -> Done),
}

#[derive(Debug, Default)]
pub(crate) struct Injector {
    fault: Option<&'static Fault>,
    runs: usize,
}

impl Injector {
    pub fn new(fault: Option<&'static Fault>, allocator: Allocator) -> Self {
        Self { fault: fault.filter(|fault| fault.only.is_none_or(|only| only == allocator)), runs: 0 }
    }

    pub fn scopes(&mut self, program: &Program) -> Option<(Program, Analysis)> {
        self.runs += 1;
        let Stage::Scopes(corrupt) = self.fault?.stage else { return None };
        let mut program = program.clone();
        corrupt(&mut program);
        let analysis = Analysis::of(&program);
        Some((program, analysis))
    }

    pub fn plan(&self, fragment: &mut Fragment, program: &Program, visible: &[VarId]) {
        if let Some(Stage::Plan(corrupt)) = self.stage_for(fragment) {
            corrupt(fragment, Site { program, visible, runs: self.runs });
        }
    }

    pub fn joinir(&self, fragment: &mut Fragment, program: &Program, visible: &[VarId]) {
        if let Some(Stage::JoinIr(corrupt)) = self.stage_for(fragment) {
            corrupt(fragment, Site { program, visible, runs: self.runs });
        }
    }

    pub fn mir(&self, function: &mut Function, fragments: &[Fragment], program: &Program) {
        if let Some(Stage::Host(corrupt)) = self.fault.map(|fault| fault.stage) {
            corrupt(function, fragments);
        }
        for fragment in fragments {
            if let Some(Stage::Merged(corrupt)) = self.stage_for(fragment) {
                corrupt(function, fragment, Site { program, visible: &[], runs: self.runs });
            }
        }
    }

    fn stage_for(&self, fragment: &Fragment) -> Option<Stage> {
        let applies = |fault: &&Fault| fault.patterns.is_empty() || fault.patterns.contains(&fragment.plan.pattern);
        self.fault.filter(applies).map(|fault| fault.stage)
    }
}

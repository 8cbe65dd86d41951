//! An engine made from any function that lowers a program to MIR.

use std::borrow::Cow;

use hakofuzz_ir::mir::Module;
use hakofuzz_lang::Program;

use crate::{Capabilities, Configuration, Engine, Halt, Mir, Outcome, Reply, Session, Stage, Unit, catch_panic};

/// Puts a lowering before the output, SSA and type oracles. It refuses a program by returning the reason.
pub struct Lowering<F> {
    name: String,
    lower: F,
}

impl<F: Fn(&Program) -> Result<Module, String> + Sync> Lowering<F> {
    /// An engine with this name.
    pub fn new(name: &str, lower: F) -> Self {
        Self { name: name.to_owned(), lower }
    }
}

impl<F: Fn(&Program) -> Result<Module, String> + Sync> Engine for Lowering<F> {
    fn configuration(&self) -> Configuration {
        Configuration::plain(&self.name)
    }

    fn capabilities(&self) -> Capabilities {
        Capabilities { stages: Stage::Lowered.into(), shows_invalid_mir: true, ..Capabilities::default() }
    }

    fn session(&self) -> Result<Box<dyn Session + '_>, Halt> {
        Ok(Box::new(self))
    }
}

impl<F: Fn(&Program) -> Result<Module, String> + Sync> Session for &Lowering<F> {
    fn produce(&mut self, _: Stage, units: &[Unit], receive: &mut dyn FnMut(Reply)) -> Result<(), Halt> {
        for (position, unit) in units.iter().enumerate() {
            let outcome = match catch_panic(|| (self.lower)(unit.program)) {
                Ok(Ok(module)) => Outcome::Mir(Mir { module: Cow::Owned(module), routes: Vec::new() }),
                Ok(Err(reason)) => Outcome::Refused(reason),
                Err(panic) => Outcome::Broke(panic),
            };
            receive(Reply::alone(position, outcome));
        }
        Ok(())
    }
}

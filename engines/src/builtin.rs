//! The two built-in lowerings, side by side.

use hakofuzz_lang::Home;
use hakofuzz_lowering::faults::Fault;
use hakofuzz_lowering::{Allocator, Analysis, Lowerer};

use crate::{
    Attempt, Capabilities, Configuration, Demonstration, Engine, Halt, Outcome, Reply, Route, RouteKind, Session,
    Stage, Unit, catch_panic,
};

/// `legacy` and `join-space`.
#[derive(Debug, Clone, Copy, Default)]
pub struct BuiltIn {
    /// A historical bug to put back.
    pub fault: Option<&'static Fault>,
}

impl Engine for BuiltIn {
    fn configuration(&self) -> Configuration {
        Configuration::plain("legacy and join-space")
    }

    fn describe(&self) -> String {
        match self.fault {
            Some(fault) => format!("{}, with the fault {}", self.configuration(), fault.name),
            None => self.configuration().to_string(),
        }
    }

    fn capabilities(&self) -> Capabilities {
        Capabilities {
            stages: Stage::Lowered.into(),
            shows_invalid_mir: true,
            is_deterministic: true,
            ..Capabilities::default()
        }
    }

    fn session(&self) -> Result<Box<dyn Session + '_>, Halt> {
        let lowerers = [Allocator::Legacy, Allocator::JoinSpace].map(|allocator| Lowerer::new(allocator, self.fault));
        Ok(Box::new(Lowerers { lowerers, analysis: Analysis::default() }))
    }

    fn command(&self, _: Demonstration, _: Option<Home>) -> Vec<String> {
        let fault = self.fault.into_iter().flat_map(|fault| ["--fault", fault.name]);
        ["hakofuzz", "check", "--no-reduce"].into_iter().chain(fault).map(String::from).collect()
    }
}

struct Lowerers {
    lowerers: [Lowerer; 2],
    analysis: Analysis,
}

impl Lowerers {
    fn lower(&mut self, unit: &Unit) -> Outcome<'_> {
        if let Err(panic) = catch_panic(|| self.analysis.compute(unit.program)) {
            self.analysis = Analysis::default();
            return Outcome::Broke(panic);
        }
        Outcome::Lowerings(self.lowerers.each_mut().map(|lowerer| {
            let (refusal, panic) = match catch_panic(|| lowerer.lower(unit.program, &self.analysis)) {
                Ok(lowered) => (lowered.err(), None),
                Err(panic) => (None, Some(panic)),
            };
            Attempt { lowered: lowerer.lowered(), refusal, panic }
        }))
    }
}

impl Session for Lowerers {
    fn produce(&mut self, _: Stage, units: &[Unit], receive: &mut dyn FnMut(Reply)) -> Result<(), Halt> {
        for (position, unit) in units.iter().enumerate() {
            receive(Reply::alone(position, self.lower(unit)));
        }
        Ok(())
    }

    fn routes(&mut self, unit: &Unit) -> Result<Vec<Route>, Halt> {
        let analysis = Analysis::of(unit.program);
        Ok(analysis
            .plans()
            .iter()
            .map(|plan| Route { name: plan.pattern.to_string(), kind: RouteKind::Family })
            .collect())
    }
}

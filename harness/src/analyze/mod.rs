//! The analyzer: what there is to know about a program's MIR, and about its source where there is one.

mod function;
mod scopes;

use std::fmt::{self, Display};

use hakofuzz_ir::analysis::PhiDistribution;
use hakofuzz_ir::mir::Module;
use hakofuzz_lang::Program;
use hakofuzz_lowering::Lowered;
use hakofuzz_oracles::ssa;
use serde::Serialize;

use function::FunctionFacts;
use scopes::{Ownership, Regions, Scopes};

/// The analysis of a module. Blocks and values go by the numbers that they have in the input.
#[derive(Debug, Serialize)]
pub struct Analysis {
    format: u32,
    functions: Vec<FunctionFacts>,
    phi_distribution: PhiDistribution,
    ssa_violations: Vec<String>,
    unknown_ops: Vec<String>,
    ownership: Vec<Ownership>,
    regions: Vec<Regions>,
}

impl Analysis {
    /// Analyses MIR.
    pub fn of(module: &Module) -> Self {
        let mut phi_distribution = PhiDistribution::default();
        module.functions.iter().for_each(|function| phi_distribution.observe(function));
        Self {
            format: crate::format::FORMAT,
            functions: module.functions.iter().map(|function| FunctionFacts::of(module, function)).collect(),
            phi_distribution,
            ssa_violations: ssa::check(module).into_iter().map(|defect| defect.to_string()).collect(),
            unknown_ops: module.unknown.iter().map(ToString::to_string).collect(),
            ownership: Vec::new(),
            regions: Vec::new(),
        }
    }

    /// Adds the ownership plans of the source, and the id regions of its loops if they were lowered here.
    pub fn with_source(mut self, program: &Program, lowered: Option<&Lowered>) -> Self {
        let scopes = Scopes::of(program);
        self.ownership = scopes.ownership();
        self.regions = lowered.map_or_default(|lowered| scopes.regions(lowered));
        self
    }
}

impl Display for Analysis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.functions.iter().try_for_each(|function| function.fmt(f))?;
        self.ownership.iter().try_for_each(|plan| plan.fmt(f))?;
        self.regions.iter().try_for_each(|regions| regions.fmt(f))?;
        writeln!(f, "{}", self.phi_distribution)?;
        self.unknown_ops.iter().try_for_each(|name| writeln!(f, "unknown op: {name}"))?;
        self.ssa_violations.iter().try_for_each(|violation| writeln!(f, "SSA violation in {violation}"))
    }
}

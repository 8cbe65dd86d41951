//! What there is to know about the methods and loops of the source.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use hakofuzz_lang::ownership::{OwnershipPlan, Scope};
use hakofuzz_lang::{Program, StmtId, VarId};
use hakofuzz_lowering::{Fragment, Lowered};
use hakofuzz_oracles::regions;
use serde::Serialize;

use crate::text::listed;

#[derive(Debug, Serialize)]
pub(super) struct Ownership {
    scope: String,
    owned: Vec<Owned>,
    relay_writes: Vec<Relay>,
    captures: Vec<String>,
    condition_captures: Vec<String>,
}

#[derive(Debug, Serialize)]
struct Owned {
    name: String,
    is_written: bool,
    is_condition_only: bool,
}

#[derive(Debug, Serialize)]
struct Relay {
    name: String,
    owner: String,
    path: Vec<String>,
}

/// The JoinIR ids of one outermost loop.
#[derive(Debug, Serialize)]
pub(super) struct Regions {
    scope: String,
    pattern: String,
    reserved: u64,
    param: u64,
    local: u64,
}

/// The scopes of a program that have a plan.
pub(super) struct Scopes<'a> {
    program: &'a Program,
    plans: Vec<OwnershipPlan>,
    /// The number of each loop, from 1.
    numbers: BTreeMap<StmtId, usize>,
}

impl<'a> Scopes<'a> {
    pub fn of(program: &'a Program) -> Self {
        let plans: Vec<_> =
            program.methods.keys().flat_map(|method| OwnershipPlan::of_method(program, method)).collect();
        let loops = plans.iter().filter_map(|plan| if let Scope::Loop(stmt) = plan.scope { Some(stmt) } else { None });
        let numbers = loops.zip(1..).collect();
        Self { program, plans, numbers }
    }

    pub fn ownership(&self) -> Vec<Ownership> {
        self.plans.iter().map(|plan| self.ownership_of(plan)).collect()
    }

    pub fn regions(&self, lowered: &Lowered) -> Vec<Regions> {
        let of_loop = |fragment: &Fragment| {
            let [reserved, param, local] =
                regions::Checker::default().check(fragment, lowered.allocator, &mut Vec::new());
            let scope = self.name(Scope::Loop(fragment.stmt));
            Regions { scope, pattern: fragment.plan.pattern.to_string(), reserved, param, local }
        };
        lowered.fragments.iter().map(of_loop).collect()
    }

    fn name(&self, scope: Scope) -> String {
        match scope {
            Scope::Method(method) => self.program.show_method(method).to_string(),
            Scope::Loop(stmt) => format!("loop {}", self.numbers[&stmt]),
        }
    }

    fn ownership_of(&self, plan: &OwnershipPlan) -> Ownership {
        let name = |var: &VarId| self.program.name(*var).to_owned();
        let mut scope = self.name(plan.scope);
        if let Scope::Loop(stmt) = plan.scope {
            scope += &format!(": {}", self.program.show_head(stmt));
        }
        let owned = plan.owned.iter().map(|owned| Owned {
            name: name(&owned.var),
            is_written: owned.is_written,
            is_condition_only: owned.steers,
        });
        let relays = plan.relays.iter().map(|relay| Relay {
            name: name(&relay.var),
            owner: self.name(relay.owner),
            path: relay.path.iter().map(|&stmt| self.name(Scope::Loop(stmt))).collect(),
        });
        Ownership {
            scope,
            owned: owned.collect(),
            relay_writes: relays.collect(),
            captures: plan.captures.iter().map(name).collect(),
            condition_captures: plan.condition_captures.iter().map(name).collect(),
        }
    }
}

impl Display for Owned {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.name, if self.is_written { " (written)" } else { "" })
    }
}

impl Display for Ownership {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "ownership of {}\n  owns: {}", self.scope, listed(&self.owned))?;
        for Relay { name, owner, path } in &self.relay_writes {
            let hops = if path.len() > 1 { " (multi-hop)" } else { "" };
            writeln!(f, "  relays {name} to {owner}, through {}{hops}", listed(path))?;
        }
        writeln!(f, "  captures: {}; in conditions: {}", listed(&self.captures), listed(&self.condition_captures))
    }
}

impl Display for Regions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { scope, pattern, reserved, param, local } = self;
        writeln!(f, "JoinIR ids of {scope} ({pattern}): {reserved} reserved, {param} param, {local} local")
    }
}

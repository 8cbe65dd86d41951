//! The analyzer: what there is to know about a program's MIR, and about its source where there is one.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use hakofuzz_ir::analysis::{Cfg, PhiDistribution, Structure, Types};
use hakofuzz_ir::mir::{Function, Module};
use hakofuzz_ir::{BlockId, ValueId};
use hakofuzz_lang::ownership::{OwnershipPlan, Scope};
use hakofuzz_lang::{Program, VarId};
use hakofuzz_lowering::Lowered;
use hakofuzz_oracles::{regions, ssa};
use serde::Serialize;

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

#[derive(Debug, Serialize)]
struct FunctionFacts {
    name: String,
    params: Vec<u32>,
    entry: u32,
    blocks: usize,
    instructions: Vec<Instruction>,
    phis: Vec<Phi>,
    loops: Vec<Loop>,
    ifs: Vec<If>,
    types: BTreeMap<u32, String>,
    type_conflicts: Vec<String>,
    unreachable: Vec<u32>,
}

#[derive(Debug, Serialize)]
struct Instruction {
    block: u32,
    text: String,
    #[serde(rename = "type")]
    ty: Option<String>,
}

#[derive(Debug, Serialize)]
struct Phi {
    block: u32,
    dst: u32,
    /// Each as `[value, block]`.
    incoming: Vec<[u32; 2]>,
}

#[derive(Debug, Serialize)]
struct Loop {
    header: u32,
    depth: usize,
    latches: Vec<u32>,
    blocks: Vec<u32>,
    /// Each as `[from, to]`.
    exits: Vec<[u32; 2]>,
}

#[derive(Debug, Serialize)]
struct If {
    block: u32,
    then: u32,
    #[serde(rename = "else")]
    otherwise: u32,
    merge: Option<u32>,
}

#[derive(Debug, Serialize)]
struct Ownership {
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
struct Regions {
    scope: String,
    pattern: String,
    reserved: u64,
    param: u64,
    local: u64,
}

impl FunctionFacts {
    fn of(module: &Module, function: &Function) -> Self {
        let (v, b) = (|value: ValueId| function.value_number(value), |block: BlockId| function.block_number(block));
        let all = |blocks: &[BlockId]| blocks.iter().copied().map(b).collect();
        let (cfg, types) = (Cfg::of(function), Types::of(function));
        let Structure { loops, ifs } = Structure::of(function, &cfg);
        let instructions = function.insts().map(|(block, inst)| Instruction {
            block: b(block),
            text: module.show_inst(function, inst).to_string(),
            ty: inst.dst.map(|dst| types.get(dst).to_string()),
        });
        let phis = function.phis().map(|(block, dst, inputs)| Phi {
            block: b(block),
            dst: v(dst),
            incoming: inputs.iter().map(|input| [v(input.value), b(input.from)]).collect(),
        });
        let loops = loops.iter().map(|found| Loop {
            header: b(found.header),
            depth: found.depth,
            latches: all(&found.latches),
            blocks: all(&found.blocks),
            exits: found.exits.iter().map(|&(from, to)| [b(from), b(to)]).collect(),
        });
        let defined = function.params.iter().copied().chain(function.insts().filter_map(|(_, inst)| inst.dst));
        let conflicts = types.conflicts(function).into_iter();
        Self {
            name: module.texts[function.name].to_owned(),
            params: function.params.iter().copied().map(v).collect(),
            entry: b(function.entry),
            blocks: function.blocks.len(),
            instructions: instructions.collect(),
            phis: phis.collect(),
            loops: loops.collect(),
            ifs: ifs
                .iter()
                .map(|i| If { block: b(i.block), then: b(i.then), otherwise: b(i.otherwise), merge: i.merge.map(b) })
                .collect(),
            types: defined.map(|value| (v(value), types.get(value).to_string())).collect(),
            type_conflicts: conflicts
                .map(|c| format!("bb{}: {}: {}", b(c.block), module.show_inst(function, c.inst), c.reason))
                .collect(),
            unreachable: function.block_ids().filter(|&block| !cfg.is_reachable(block)).map(b).collect(),
        }
    }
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
        let plans: Vec<_> =
            program.methods.keys().flat_map(|method| OwnershipPlan::of_method(program, method)).collect();
        let loops = plans.iter().filter_map(|plan| if let Scope::Loop(stmt) = plan.scope { Some(stmt) } else { None });
        let numbers: BTreeMap<_, _> = loops.zip(1..).collect();
        let short = |scope| match scope {
            Scope::Method(method) => program.show_method(method).to_string(),
            Scope::Loop(stmt) => format!("loop {}", numbers[&stmt]),
        };
        let name = |var: &VarId| program.name(*var).to_owned();
        for plan in &plans {
            let head = if let Scope::Loop(stmt) = plan.scope {
                format!(": {}", program.show_head(stmt))
            } else {
                String::new()
            };
            let relays = plan.relays.iter().map(|relay| Relay {
                name: name(&relay.var),
                owner: short(relay.owner),
                path: relay.path.iter().map(|&stmt| short(Scope::Loop(stmt))).collect(),
            });
            self.ownership.push(Ownership {
                scope: short(plan.scope) + &head,
                owned: plan
                    .owned
                    .iter()
                    .map(|o| Owned { name: name(&o.var), is_written: o.is_written, is_condition_only: o.steers })
                    .collect(),
                relay_writes: relays.collect(),
                captures: plan.captures.iter().map(name).collect(),
                condition_captures: plan.condition_captures.iter().map(name).collect(),
            });
        }
        for (lowered, fragment) in
            lowered.into_iter().flat_map(|lowered| lowered.fragments.iter().map(move |fragment| (lowered, fragment)))
        {
            let [reserved, param, local] =
                regions::Checker::default().check(fragment, lowered.allocator, &mut Vec::new());
            self.regions.push(Regions {
                scope: short(Scope::Loop(fragment.stmt)),
                pattern: fragment.plan.pattern.to_string(),
                reserved,
                param,
                local,
            });
        }
        self
    }
}

fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    if items.is_empty() { "none".to_owned() } else { items.join(", ") }
}

fn blocks(numbers: &[u32]) -> String {
    list(numbers.iter().map(|number| format!("bb{number}")))
}

impl Display for FunctionFacts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, instructions, phis, loops, ifs, .. } = self;
        let params: Vec<_> = self.params.iter().map(|param| format!("%{param}")).collect();
        write!(
            f,
            "function {name}({}): {} blocks, {} instructions, ",
            params.join(", "),
            self.blocks,
            instructions.len()
        )?;
        writeln!(f, "{} PHIs, {} loops, {} ifs", phis.len(), loops.len(), ifs.len())?;
        for block in instructions.chunk_by(|a, b| a.block == b.block) {
            writeln!(f, "  bb{}:", block[0].block)?;
            for Instruction { text, ty, .. } in block {
                writeln!(f, "    {text}{}", ty.as_ref().map(|ty| format!("  ; {ty}")).unwrap_or_default())?;
            }
        }
        for Loop { header, depth, latches, exits, .. } in loops {
            let exits = list(exits.iter().map(|[from, to]| format!("bb{from} -> bb{to}")));
            writeln!(f, "  loop at bb{header}, depth {depth}; back edges from {}; exits: {exits}", blocks(latches))?;
        }
        for If { block, then, otherwise, merge } in ifs {
            writeln!(f, "  if at bb{block}: then bb{then}, else bb{otherwise}; merge: {}", blocks(merge.as_slice()))?;
        }
        self.type_conflicts.iter().try_for_each(|conflict| writeln!(f, "  type conflict in {conflict}"))?;
        writeln!(f, "  unreachable blocks: {}\n", blocks(&self.unreachable))
    }
}

impl Display for Analysis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.functions.iter().try_for_each(|function| function.fmt(f))?;
        for plan in &self.ownership {
            let owned = plan
                .owned
                .iter()
                .map(|owned| format!("{}{}", owned.name, if owned.is_written { " (written)" } else { "" }));
            writeln!(f, "ownership of {}\n  owns: {}", plan.scope, list(owned))?;
            for Relay { name, owner, path } in &plan.relay_writes {
                writeln!(
                    f,
                    "  relays {name} to {owner}, through {}{}",
                    list(path),
                    if path.len() > 1 { " (multi-hop)" } else { "" }
                )?;
            }
            writeln!(f, "  captures: {}; in conditions: {}", list(&plan.captures), list(&plan.condition_captures))?;
        }
        for Regions { scope, pattern, reserved, param, local } in &self.regions {
            writeln!(f, "JoinIR ids of {scope} ({pattern}): {reserved} reserved, {param} param, {local} local")?;
        }
        writeln!(f, "{}", self.phi_distribution)?;
        self.unknown_ops.iter().try_for_each(|name| writeln!(f, "unknown op: {name}"))?;
        self.ssa_violations.iter().try_for_each(|violation| writeln!(f, "SSA violation in {violation}"))
    }
}

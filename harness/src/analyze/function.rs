//! What there is to know about one function of the MIR.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use hakofuzz_ir::analysis::{Cfg, Structure, Types};
use hakofuzz_ir::mir::{Function, Module};
use hakofuzz_ir::{BlockId, ValueId};
use serde::Serialize;

use crate::text::listed;

#[derive(Debug, Serialize)]
pub(super) struct FunctionFacts {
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

impl FunctionFacts {
    pub fn of(module: &Module, function: &Function) -> Self {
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

fn blocks(numbers: &[u32]) -> String {
    listed(numbers.iter().map(|number| format!("bb{number}")))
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
                writeln!(f, "    {text}{}", ty.as_ref().map_or_default(|ty| format!("  ; {ty}")))?;
            }
        }
        for Loop { header, depth, latches, exits, .. } in loops {
            let exits = listed(exits.iter().map(|[from, to]| format!("bb{from} -> bb{to}")));
            writeln!(f, "  loop at bb{header}, depth {depth}; back edges from {}; exits: {exits}", blocks(latches))?;
        }
        for If { block, then, otherwise, merge } in ifs {
            writeln!(f, "  if at bb{block}: then bb{then}, else bb{otherwise}; merge: {}", blocks(merge.as_slice()))?;
        }
        self.type_conflicts.iter().try_for_each(|conflict| writeln!(f, "  type conflict in {conflict}"))?;
        writeln!(f, "  unreachable blocks: {}\n", blocks(&self.unreachable))
    }
}

//! MIR as text for people to read.

use std::fmt::{self, Display};

use super::{Function, Module};
use crate::{BlockId, Inst, Op};

impl Display for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for function in self.functions.iter() {
            let params: Vec<_> = function.params.iter().map(|&id| format!("%{}", function.value_number(id))).collect();
            writeln!(f, "function {}({}) {{", &self.texts[function.name], params.join(", "))?;
            function.block_ids().try_for_each(|block| self.show_block(function, block).fmt(f))?;
            writeln!(f, "}}")?;
        }
        Ok(())
    }
}

impl Module {
    /// A block's label and instructions, a line for each.
    pub fn show_block(&self, function: &Function, block: BlockId) -> impl Display {
        fmt::from_fn(move |f| {
            writeln!(f, "bb{}:", function.block_number(block))?;
            function[block].iter().try_for_each(|&inst| writeln!(f, "  {}", self.show_inst(function, inst)))
        })
    }

    /// One instruction.
    pub fn show_inst(&self, function: &Function, inst: Inst) -> impl Display {
        let value = |id| format!("%{}", function.value_number(id));
        let block = |id| format!("bb{}", function.block_number(id));
        let mut parts = Vec::new();
        match inst.op {
            Op::Call(callee, _) => parts.push(self.texts[self.functions[callee.index()].name].to_owned()),
            Op::Method(selector, _) => {
                parts.push(format!(".{}", self.texts[self.selectors[selector.index()].name].escape_debug()))
            }
            _ => {}
        }
        inst.op.operands(&function.lists, |id| parts.push(value(id)));
        match inst.op {
            Op::Phi(inputs) => {
                let inputs = function.inputs[inputs].iter();
                parts.extend(inputs.map(|input| format!("[{}, {}]", value(input.value), block(input.from))));
            }
            Op::Jump(target) => parts.push(block(target)),
            Op::Branch(_, then, otherwise) => parts.extend([block(then), block(otherwise)]),
            _ => {}
        }
        let dst = inst.dst.map_or_default(|dst| value(dst) + " = ");
        let gap = if parts.is_empty() { "" } else { " " };
        format!("{dst}{}{gap}{}", inst.op.show_head(&self.texts, &self.unknown), parts.join(", "))
    }
}

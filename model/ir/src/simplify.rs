//! Makes valid SSA quicker to run. Hakorune's MIR is about two thirds copies and constants.

use crate::analysis::Cfg;
use crate::mir::{Function, Module};
use crate::{Inst, Op, ValueId};

impl Module {
    /// Removes copies and moves constants to the entry block. Blocks and edges stay, so a run uses the same fuel.
    ///
    /// The behaviour is the same only if the module is valid SSA: otherwise a read of an undefined value may vanish.
    pub fn simplify(&mut self) {
        self.functions.iter_mut().for_each(Function::simplify);
    }
}

impl Function {
    fn simplify(&mut self) {
        let cfg = Cfg::of(self);
        let mut source: Vec<_> = (0..self.value_count).map(ValueId).collect();
        let mut constants = Vec::new();
        // In this order a definition comes before its uses, so one step resolves a chain of copies.
        for &block in cfg.reverse_postorder() {
            let inputs = &self.inputs;
            self.blocks[block.index()].retain(|&inst| {
                let Inst { dst: Some(dst), op } = inst else { return true };
                match op {
                    Op::Const(_) => constants.push(inst),
                    Op::Copy(value) => source[dst.index()] = source[value.index()],
                    Op::Phi(list) if inputs[list].len() == 1 => {
                        source[dst.index()] = source[inputs[list][0].value.index()];
                    }
                    _ => return true,
                }
                false
            });
        }
        let resolve = |value: ValueId| source.get(value.index()).copied().unwrap_or(value);
        for &block in cfg.reverse_postorder() {
            for inst in &mut self.blocks[block.index()] {
                inst.op.rewrite(&mut self.lists, resolve);
                if let Op::Phi(list) = inst.op {
                    self.inputs[list].iter_mut().for_each(|input| input.value = resolve(input.value));
                }
            }
        }
        self.blocks[self.entry.index()].splice(..0, constants);
    }
}

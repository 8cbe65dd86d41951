//! Runs the JoinIR of a loop directly, without the merge.

use hakofuzz_core::{Heap, Limit, Trap, Value};

use super::{ContId, JoinInst, Module};
use crate::compute::{read, read_all};
use crate::{FunctionId, Inst, Op, ValueId};

/// The registers of one run of a module in which every call is a tail call.
#[derive(Debug, Default)]
pub struct Interpreter {
    regs: Vec<Option<Value>>,
}

impl Interpreter {
    /// Gives an id its value, as the boundary does for a binding.
    pub fn bind(&mut self, id: ValueId, value: Value) {
        if self.regs.len() <= id.index() {
            self.regs.resize(id.index() + 1, None);
        }
        self.regs[id.index()] = Some(value);
    }

    /// The value that an id has now.
    pub fn read(&self, id: ValueId) -> Result<Value, Trap> {
        read(&self.regs, id)
    }

    /// Runs from the entry function until one returns, and gives that function and its result.
    /// `call` runs a static method. Entering a function burns one unit of `fuel`.
    pub fn run(
        &mut self,
        module: &Module,
        args: &[Value],
        heap: &mut Heap,
        fuel: u64,
        mut call: impl FnMut(FunctionId, &[Value], &mut Heap) -> Result<Value, Trap>,
    ) -> Result<(ContId, Value), Trap> {
        let (mut id, mut args) = (module.entry, smallvec::SmallVec::from(args));
        'functions: for _ in 0..fuel {
            let function = &module[id];
            function.params.iter().zip(&args).for_each(|(&param, &arg)| self.bind(param, arg));
            for (index, &inst) in function.body.iter().enumerate() {
                let (target, list) = match inst {
                    JoinInst::Compute(Inst { dst, op }) => {
                        let value = match op {
                            Op::Call(callee, list) => call(callee, &read_all(&self.regs, &module.lists[list])?, heap)?,
                            _ => op.compute(&module.lists, &self.regs, heap)?,
                        };
                        dst.into_iter().for_each(|dst| self.bind(dst, value));
                        continue;
                    }
                    JoinInst::Jump(_, _, Some(condition)) if !self.read(condition)?.truth()? => continue,
                    JoinInst::Jump(target, list, _) => (target, list),
                    JoinInst::Call(..) => function.tail_call(index).ok_or(Trap::Malformed)?,
                    JoinInst::Ret(value) => return Ok((id, value.map_or(Ok(Value::Null), |value| self.read(value))?)),
                };
                (id, args) = (target, read_all(&self.regs, &module.lists[list])?);
                continue 'functions;
            }
            return Err(Trap::Malformed);
        }
        Err(Limit::Fuel.into())
    }
}

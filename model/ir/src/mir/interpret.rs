//! The MIR interpreter. It runs broken MIR too, as far as that goes.

use hakofuzz_core::{Heap, Limit, Limits, Outcome, Returned, Trap, Value};

use super::{Function, Module, Selector};
use crate::compute::read;
use crate::{BlockId, FunctionId, Op, PhiInput, ValueId};

/// When the PHIs at the top of a block read their inputs.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum PhiOrder {
    /// All before any is assigned, which is what SSA means.
    #[default]
    Parallel,
    /// One after another, as a faulty VM might. Used only to explain such a VM.
    Sequential,
}

/// One executed instruction that gave a value, for whoever watches a run.
#[derive(Debug, Clone, Copy)]
pub struct Step {
    /// The function.
    pub function: FunctionId,
    /// The block.
    pub block: BlockId,
    /// The block that control came from.
    pub from: Option<BlockId>,
    /// The position in the block.
    pub index: usize,
    /// The result.
    pub value: Value,
}

/// Where an active call stands.
#[derive(Debug, Clone, Copy)]
struct Frame {
    function: FunctionId,
    base: usize,
    block: BlockId,
    from: Option<BlockId>,
    index: usize,
}

enum Leave {
    Call(FunctionId),
    Return(Value),
}

/// Bounds the memory of deep recursion.
const MAX_REGISTERS: usize = 4 << 20;

/// Runs modules, reusing its memory from one to the next.
#[derive(Debug, Default)]
pub struct Interpreter {
    /// How PHIs are assigned.
    pub phi_order: PhiOrder,
    heap: Heap,
    regs: Vec<Option<Value>>,
    callers: Vec<Frame>,
    /// PHI inputs or call arguments on their way.
    staged: Vec<Value>,
    fuel: u64,
}

impl Interpreter {
    /// Runs the entry function. A parameter without an argument is null, or an empty array in `Main.main/1`.
    pub fn run(&mut self, module: &Module, args: &[Returned], limits: Limits) -> Outcome<'_> {
        self.watch(module, args, limits, |_, _| {})
    }

    /// The same, calling `watch` after each instruction that is not a terminator.
    pub fn watch(
        &mut self,
        module: &Module,
        args: &[Returned],
        limits: Limits,
        watch: impl FnMut(Step, &Heap),
    ) -> Outcome<'_> {
        self.heap.reset(&module.texts, limits);
        self.regs.clear();
        self.callers.clear();
        self.fuel = limits.fuel;
        let result = module.entry.map_or(Ok(Value::Null), |entry| self.calls(module, entry, args, watch));
        self.heap.finish(result)
    }

    /// Runs one function on a heap that the caller keeps. Its calls go to `call`, whatever their ids mean there.
    pub fn call_alone(
        &mut self,
        function: &Function,
        args: &[Value],
        fuel: u64,
        heap: &mut Heap,
        mut call: impl FnMut(FunctionId, &[Value], &mut Heap) -> Result<Value, Trap>,
    ) -> Result<Value, Trap> {
        self.fuel = fuel;
        self.regs.clear();
        self.staged.clear();
        self.staged.extend_from_slice(args);
        let (no_module, mut frame) = (Module::default(), self.enter(function, FunctionId(0))?);
        loop {
            std::mem::swap(&mut self.heap, heap);
            let left = self.blocks(&no_module, function, &mut frame, &mut |_, _| {});
            std::mem::swap(&mut self.heap, heap);
            let result = match left? {
                Leave::Call(callee) => call(callee, &self.staged, heap)?,
                Leave::Return(value) => return Ok(value),
            };
            if let Some(dst) = function[frame.block][frame.index].dst {
                self.regs[dst.index()] = Some(result);
            }
            frame.index += 1;
        }
    }

    fn calls(
        &mut self,
        module: &Module,
        entry: FunctionId,
        args: &[Returned],
        mut watch: impl FnMut(Step, &Heap),
    ) -> Result<Value, Trap> {
        let Function { name, params, .. } = &module.functions[entry.index()];
        let made = if &module.texts[*name] == "Main.main/1" { params.len() } else { args.len().min(params.len()) };
        self.staged.clear();
        self.staged.extend(self.heap.arguments(args, made)?);
        let mut frame = self.enter(&module.functions[entry.index()], entry)?;
        loop {
            let function = &module.functions[frame.function.index()];
            let left = self.blocks(module, function, &mut frame, &mut watch).map_err(|trap| match trap {
                Trap::Undefined(id) => Trap::Undefined(function.value_number(ValueId(id))),
                other => other,
            });
            match left? {
                Leave::Call(callee) => {
                    self.callers.push(frame);
                    frame = self.enter(&module.functions[callee.index()], callee)?;
                }
                Leave::Return(value) => {
                    self.regs.truncate(frame.base);
                    let Some(caller) = self.callers.pop() else { return Ok(value) };
                    let Frame { function, base, block, from, index } = caller;
                    if let Some(dst) = module.functions[function.index()][block][index].dst {
                        self.regs[base + dst.index()] = Some(value);
                    }
                    watch(Step { function, block, from, index, value }, &self.heap);
                    frame = Frame { index: index + 1, ..caller };
                }
            }
        }
    }

    /// Starts a function on the staged arguments. A parameter without one is null.
    fn enter(&mut self, function: &Function, id: FunctionId) -> Result<Frame, Trap> {
        let base = self.regs.len();
        if self.callers.len() == Limits::DEPTH || base > MAX_REGISTERS {
            return Err(Limit::Depth.into());
        }
        self.regs.resize(base + function.value_count as usize, None);
        self.staged.resize(function.params.len(), Value::Null);
        for (param, &arg) in function.params.iter().zip(&self.staged) {
            self.regs[base + param.index()] = Some(arg);
        }
        Ok(Frame { function: id, base, block: function.entry, from: None, index: 0 })
    }

    /// Runs one function from where `frame` stands, until it calls or returns.
    fn blocks(
        &mut self,
        module: &Module,
        function: &Function,
        frame: &mut Frame,
        watch: &mut impl FnMut(Step, &Heap),
    ) -> Result<Leave, Trap> {
        let Self { heap, staged, fuel, phi_order, .. } = self;
        let regs = &mut self.regs[frame.base..];
        let blocks = &*function.blocks;
        let Frame { function: id, mut block, mut from, mut index, .. } = *frame;
        loop {
            let insts = blocks[block.index()].as_slice();
            *fuel = fuel.checked_sub(1).ok_or(Limit::Fuel)?;
            let mut edge = 0;
            if index == 0
                && *phi_order == PhiOrder::Parallel
                && matches!(insts.get(1), Some(second) if matches!(second.op, Op::Phi(_)))
            {
                staged.clear();
                for inst in insts {
                    let Op::Phi(inputs) = inst.op else { break };
                    staged.push(read(regs, choose(&function.inputs[inputs], from, &mut edge)?)?);
                }
                for (inst, &value) in insts.iter().zip(&*staged) {
                    if let Some(dst) = inst.dst {
                        regs[dst.index()] = Some(value);
                    }
                    watch(Step { function: id, block, from, index, value }, heap);
                    index += 1;
                }
            }
            let next = loop {
                let inst = insts.get(index).ok_or(Trap::Malformed)?;
                let value = match inst.op {
                    Op::Jump(target) => break target,
                    Op::Branch(condition, then, otherwise) => {
                        break if read(regs, condition)?.truth()? { then } else { otherwise };
                    }
                    Op::Return(value) => return value.map_or(Ok(Value::Null), |id| read(regs, id)).map(Leave::Return),
                    Op::Phi(inputs) => read(regs, choose(&function.inputs[inputs], from, &mut edge)?)?,
                    Op::Call(callee, args) => {
                        stage(staged, regs, &function.lists[args])?;
                        *frame = Frame { block, from, index, ..*frame };
                        return Ok(Leave::Call(match staged.first() {
                            Some(Value::Object(_)) => Selector::redirected(&module.selectors, callee, staged, heap),
                            _ => callee,
                        }));
                    }
                    Op::Method(selector, args) => {
                        stage(staged, regs, &function.lists[args])?;
                        let selector = &module.selectors[selector.index()];
                        if let Some(callee) = selector.method_for(staged, heap) {
                            *frame = Frame { block, from, index, ..*frame };
                            return Ok(Leave::Call(callee));
                        }
                        selector.call_builtin(staged, heap)?
                    }
                    _ => inst.op.compute(&function.lists, regs, heap)?,
                };
                if let Some(dst) = inst.dst {
                    regs[dst.index()] = Some(value);
                }
                watch(Step { function: id, block, from, index, value }, heap);
                index += 1;
            };
            (from, block, index) = (Some(block), next, 0);
        }
    }
}

/// Gathers the arguments of a call.
#[inline]
fn stage(staged: &mut Vec<Value>, regs: &[Option<Value>], args: &[ValueId]) -> Result<(), Trap> {
    staged.clear();
    for &arg in args {
        staged.push(read(regs, arg)?);
    }
    Ok(())
}

/// The input for the edge taken. `edge` is where the block's last PHI had it, which is nearly always right.
#[inline(always)]
fn choose(inputs: &[PhiInput], from: Option<BlockId>, edge: &mut usize) -> Result<ValueId, Trap> {
    if inputs.get(*edge).is_none_or(|input| Some(input.from) != from) {
        *edge = inputs.iter().position(|input| Some(input.from) == from).ok_or(Trap::Malformed)?;
    }
    Ok(inputs[*edge].value)
}

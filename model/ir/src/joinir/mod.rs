//! JoinIR: functions and continuations with parameters in place of blocks and PHIs.
//!
//! Value ids are unique in a module. A function that is jumped to or tail-called also sees the values that were
//! defined on every path to it, so a continuation takes as parameters only the variables that may have changed.

mod convert;
mod inline;
mod interpret;
mod listing;

use std::ops::{Index, IndexMut};

pub(crate) use convert::to_mir;
use hakofuzz_core::{List, Pool, Recycler, Reset, Type};
pub use inline::inline_body;
pub use interpret::Interpreter;

use crate::{Inst, ValueId};

/// A function or continuation of a module.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ContId(pub u32);

/// What a function is for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Role {
    /// Takes the loop's inputs and calls the step.
    #[default]
    Main,
    /// One iteration of the loop.
    LoopStep,
    /// Receives the carriers when the loop ends.
    Exit,
    /// One iteration of a nested loop.
    InnerStep,
    /// What follows a nested loop.
    InnerExit,
    /// The one caller of a step function, where `continue` and the end of the body meet.
    Continue,
    /// An arm of an `if`, or what a short-circuit skips to.
    Arm,
    /// Where the arms of an `if` or an expression meet.
    Join,
}

impl Role {
    /// The name of functions in this role.
    pub fn name(self) -> &'static str {
        match self {
            Self::Main => "main",
            Self::LoopStep => "loop_step",
            Self::Exit => "k_exit",
            Self::InnerStep => "inner_step",
            Self::InnerExit => "k_inner_exit",
            Self::Continue => "k_continue",
            Self::Arm => "k_arm",
            Self::Join => "k_join",
        }
    }

    /// Whether it is called again for each iteration.
    #[inline]
    pub fn is_step(self) -> bool {
        matches!(self, Self::LoopStep | Self::InnerStep)
    }
}

/// A JoinIR instruction.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum JoinInst {
    /// An operation that does not move control. Select is one.
    Compute(Inst),
    /// Leaves for a continuation if the condition is true or absent.
    Jump(ContId, List<ValueId>, Option<ValueId>),
    /// Calls a function. Without a destination, it is a tail call.
    Call(ContId, List<ValueId>, Option<ValueId>),
    /// Ends the run of the module. Outside `main` and `k_exit`, this is the source's `return`.
    Ret(Option<ValueId>),
}

impl JoinInst {
    /// The value that it defines.
    #[inline]
    pub fn dst(self) -> Option<ValueId> {
        match self {
            Self::Compute(inst) => inst.dst,
            Self::Call(_, _, dst) => dst,
            Self::Jump(..) | Self::Ret(_) => None,
        }
    }

    /// Calls `visit` on each value read.
    pub fn operands(self, lists: &Pool<ValueId>, mut visit: impl FnMut(ValueId)) {
        match self {
            Self::Compute(inst) => inst.op.operands(lists, visit),
            Self::Jump(_, args, condition) => lists[args].iter().copied().chain(condition).for_each(visit),
            Self::Call(_, args, _) => lists[args].iter().copied().for_each(visit),
            Self::Ret(value) => value.into_iter().for_each(&mut visit),
        }
    }

    /// Replaces each value read.
    pub fn rewrite(&mut self, lists: &mut Pool<ValueId>, value: impl Fn(ValueId) -> ValueId) {
        if let Self::Jump(_, args, _) | Self::Call(_, args, _) = *self {
            lists[args].iter_mut().for_each(|arg| *arg = value(*arg));
        }
        match self {
            Self::Compute(inst) => inst.op.rewrite(lists, value),
            Self::Jump(_, _, operand) | Self::Ret(operand) => *operand = operand.map(value),
            Self::Call(..) => {}
        }
    }
}

/// A function or continuation.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Function {
    /// What it is for.
    pub role: Role,
    /// Its parameters.
    pub params: Vec<ValueId>,
    /// Its instructions.
    pub body: Vec<JoinInst>,
}

impl Reset for Function {
    fn reset(&mut self) {
        self.role = Role::default();
        self.params.clear();
        self.body.clear();
    }
}

impl Function {
    /// The callee and arguments, if the instruction at `index` is a call whose result is all that is left to return.
    #[inline]
    pub fn tail_call(&self, index: usize) -> Option<(ContId, List<ValueId>)> {
        let JoinInst::Call(callee, args, dst) = self.body[index] else { return None };
        (dst.is_none() || self.body.get(index + 1) == Some(&JoinInst::Ret(dst))).then_some((callee, args))
    }
}

/// The JoinIR of one outermost loop. Its string constants are handles into the texts of its program.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Module {
    /// The functions, by id.
    pub functions: Recycler<Function>,
    /// The function that a run starts in.
    pub entry: ContId,
    /// Operand lists.
    pub lists: Pool<ValueId>,
    /// The types that the lowering claims for values.
    pub hints: Vec<(ValueId, Type)>,
}

impl Reset for Module {
    fn reset(&mut self) {
        self.functions.clear();
        self.entry = ContId::default();
        self.lists.clear();
        self.hints.clear();
    }
}

impl Module {
    /// Adds an empty function.
    #[inline]
    pub fn add(&mut self, role: Role) -> ContId {
        self.functions.add().role = role;
        ContId(self.functions.len() as u32 - 1)
    }

    /// Every instruction.
    pub fn insts(&self) -> impl Iterator<Item = JoinInst> {
        self.functions.iter().flat_map(|function| function.body.iter().copied())
    }

    /// Calls `visit` on each definition of a value, saying whether it is a parameter.
    #[inline]
    pub fn definitions(&self, mut visit: impl FnMut(ValueId, bool)) {
        for function in self.functions.iter() {
            function.params.iter().for_each(|&param| visit(param, true));
            function.body.iter().filter_map(|inst| inst.dst()).for_each(|dst| visit(dst, false));
        }
    }
}

impl Index<ContId> for Module {
    type Output = Function;

    #[inline]
    fn index(&self, id: ContId) -> &Function {
        &self.functions[id.0 as usize]
    }
}

impl IndexMut<ContId> for Module {
    #[inline]
    fn index_mut(&mut self, id: ContId) -> &mut Function {
        &mut self.functions[id.0 as usize]
    }
}

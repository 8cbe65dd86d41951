//! A call of one method, which is what a compiled unit is asked to do.

use hakofuzz_core::Value;

use crate::{Expr, MethodId, Program, Stmt};

/// A method and its arguments.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Invocation {
    /// The method.
    pub method: MethodId,
    /// Its arguments, as literals of the program.
    pub args: Vec<Value>,
}

impl Invocation {
    /// The call that does all the work, if `Main` holds only `main() { return Other.method(literals) }`.
    /// Such a program does not need its `main`, so it can share a process with others.
    pub fn delegated_by(program: &Program) -> Option<Self> {
        let entry = program[program.entry?];
        let &[only] = program.block(entry.body) else { return None };
        let Stmt::Return(Some(call)) = program[only] else { return None };
        let Expr::Call(method, args, _) = program[call] else { return None };
        if program.methods.values().filter(|other| other.owner == entry.owner).count() > 1
            || program[method].owner == entry.owner
        {
            return None;
        }
        let literals = program[args].iter().map(|&arg| match program[arg] {
            Expr::Literal(value) => Some(value),
            _ => None,
        });
        Some(Self { method, args: literals.collect::<Option<_>>()? })
    }

    /// The method of [`Self::delegated_by`], if it takes no arguments: `main` is then nothing but packaging.
    pub fn packaged_in(program: &Program) -> Option<MethodId> {
        Self::delegated_by(program).filter(|call| call.args.is_empty()).map(|call| call.method)
    }
}

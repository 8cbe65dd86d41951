//! Calls into a program from outside it, on a heap that the caller keeps.

use std::mem;

use hakofuzz_core::{Builtin, Heap, Trap, Value};

use super::hooks::{Flow, Hooks};
use super::members::Members;
use super::walk::Walk;
use crate::{BoxId, MethodId, Program};

/// Makes any number of calls, which share their fuel and the state of static boxes.
/// The heap must have been reset with literals that begin with the program's own.
pub struct Caller<'p> {
    /// What is left for loop iterations and calls.
    pub fuel: u64,
    program: &'p Program,
    members: Members<'p>,
    stack: Vec<Value>,
}

impl<'p> Caller<'p> {
    /// A caller with this much fuel.
    pub fn new(program: &'p Program, fuel: u64) -> Self {
        let mut members = Members::default();
        members.fill(program);
        Self { fuel, program, members, stack: Vec::new() }
    }

    /// Forgets all that refers to the heap, when that starts a new run.
    pub fn restart(&mut self, fuel: u64) {
        self.fuel = fuel;
        self.members.singletons.clear();
    }

    /// Calls a method, on `receiver` unless it is static.
    pub fn call(
        &mut self,
        method: MethodId,
        receiver: Option<Value>,
        args: &[Value],
        heap: &mut Heap,
        hooks: &mut impl Hooks,
    ) -> Result<Value, Trap> {
        self.walk(heap, hooks, |walk| walk.call(method, receiver, args).map(Flow::result))
    }

    /// Does what `args[0].name(...)` does.
    pub fn send(&mut self, name: &str, args: &[Value], heap: &mut Heap, hooks: &mut impl Hooks) -> Result<Value, Trap> {
        match Builtin::named(name).filter(|builtin| builtin.arity().contains(&(args.len() - 1))) {
            Some(builtin) => self.walk(heap, hooks, |walk| walk.builtin(builtin, args)),
            None => self.walk(heap, hooks, |walk| walk.method(name, args)),
        }
    }

    /// Runs the field initialisers and the `birth` of a new instance of `class`.
    pub fn construct(
        &mut self,
        class: BoxId,
        instance: Value,
        args: &[Value],
        heap: &mut Heap,
        hooks: &mut impl Hooks,
    ) -> Result<(), Trap> {
        self.walk(heap, hooks, |walk| walk.construct(class, instance, args))
    }

    fn walk<H: Hooks, T>(&mut self, heap: &mut Heap, hooks: &mut H, work: impl FnOnce(&mut Walk<H>) -> T) -> T {
        let mut walk = Walk::new(self.program, heap, &mut self.stack, self.fuel, hooks);
        walk.members = mem::take(&mut self.members);
        let result = work(&mut walk);
        (self.fuel, self.members) = (walk.fuel, walk.members);
        result
    }
}

//! The reference evaluator: a walk over the syntax tree, and the truth that every target is compared with.

mod boxes;
mod caller;
mod hooks;
mod members;
mod walk;

use hakofuzz_core::{Caveat, Heap, Limits, Outcome, Returned, Trap, Value};

pub use caller::Caller;
pub use hooks::{Flow, Hooks};
use walk::Walk;

use crate::{MethodId, Program, Unsupported};

/// Facts about a run besides its outcome.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Usage {
    /// Loop iterations begun.
    pub iterations: u64,
    /// Loop iterations and calls.
    pub fuel: u64,
    /// The most calls that were active at once, `main` included.
    pub depth: usize,
    /// Bytes of strings, arrays and output made.
    pub memory: usize,
    /// Whether `main` ended at a `return`. If not, the language leaves its exit code open.
    pub returned: bool,
    /// Doubtful behaviour that the run rested on.
    pub caveat: Option<Caveat>,
    /// What is not modelled, if that ended the run.
    pub unsupported: Option<Unsupported>,
}

/// Runs programs, reusing its memory from one to the next.
#[derive(Debug, Default)]
pub struct Evaluator {
    heap: Heap,
    stack: Vec<Value>,
    usage: Usage,
}

impl Evaluator {
    /// Runs the entry method. A parameter without an argument is null, but see [`Program::args_param`].
    pub fn run(&mut self, program: &Program, args: &[Returned], limits: Limits, hooks: &mut impl Hooks) -> Outcome<'_> {
        self.heap.reset(&program.texts, limits);
        self.stack.clear();
        let mut walk = Walk::new(program, &mut self.heap, &mut self.stack, limits.fuel, hooks);
        let flow = match (program.obstacle, program.entry) {
            (Some(obstacle), _) => Err(walk.stop_at(obstacle)),
            (None, Some(entry)) => {
                entry_arguments(program, entry, args, walk.heap).and_then(|args| walk.call(entry, None, &args))
            }
            (None, None) => Ok(Flow::Next),
        };
        self.usage = Usage {
            iterations: walk.iterations,
            fuel: limits.fuel - walk.fuel,
            depth: walk.deepest,
            unsupported: walk.unsupported,
            memory: limits.memory - self.heap.room(),
            returned: matches!(flow, Ok(Flow::Return(_))),
            caveat: self.heap.caveat(),
        };
        self.heap.finish(flow.map(Flow::result))
    }

    /// Runs one static method on a heap that the caller keeps. For more than one call, see [`Caller`].
    pub fn call(
        program: &Program,
        method: MethodId,
        args: &[Value],
        heap: &mut Heap,
        fuel: u64,
        hooks: &mut impl Hooks,
    ) -> Result<Value, Trap> {
        Walk::new(program, heap, &mut Vec::new(), fuel, hooks).call(method, None, args).map(Flow::result)
    }

    /// What the last run took, and how far it can be relied on.
    pub fn usage(&self) -> Usage {
        self.usage
    }
}

fn entry_arguments(
    program: &Program,
    entry: MethodId,
    given: &[Returned],
    heap: &mut Heap,
) -> Result<Vec<Value>, Trap> {
    let (params, args_param) = (&program[program[entry].params], program.args_param());
    let mut values = heap.arguments(given, given.len().min(params.len()))?;
    values.resize(params.len(), Value::Null);
    for (&param, value) in params.iter().zip(&mut values) {
        if Some(param) == args_param && *value == Value::Null {
            *value = heap.new_array(&[])?;
        }
    }
    Ok(values)
}

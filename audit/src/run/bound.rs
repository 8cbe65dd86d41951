//! The MIR of one method, with each of its calls bound to the source of the callee.

use hakofuzz_core::{Builtin, Heap, Texts, Trap, Value};
use hakofuzz_ir::mir::{Function, Interpreter};
use hakofuzz_ir::{FunctionId, Op, Unmodelled};
use hakofuzz_lang::shape::has_receiver;
use hakofuzz_lang::{BoxId, Caller, Hooks, MethodId, MethodKind, Program};

use crate::lift::MethodMir;

/// What a call in the MIR leads to.
enum Target {
    Method(MethodId),
    /// Field initialisers and `birth`, which are one function in MIR.
    Birth(BoxId),
    /// Whatever the receiver has under this name.
    Named(String),
    /// The same for the name of a builtin.
    Builtin(Builtin),
    /// A function that does not exist.
    Missing,
    /// What cannot be run.
    Unknown,
}

/// A function whose every call is an index into `targets`.
pub(crate) struct Bound {
    function: Function,
    targets: Vec<Target>,
}

impl Bound {
    /// Binds calls by name. Strings are added to `literals`. `stub_for` knows the stubs for calls that leave the program.
    pub fn new(
        mir: &MethodMir,
        program: &Program,
        literals: &mut Texts,
        stub_for: impl Fn(&str, usize) -> Option<MethodId>,
    ) -> Self {
        let module = &mir.module;
        let (mut function, mut targets) = (module.functions[mir.function.index()].clone(), Vec::new());
        for inst in function.blocks.iter_mut().flatten() {
            inst.op = inst.op.map_texts(|text| literals.add(&module.texts[text]));
            let (target, args) = match inst.op {
                Op::Call(callee, args) => {
                    (function_named(program, &module.texts[module.functions[callee.index()].name]), args)
                }
                Op::Method(selector, args) => {
                    (Target::Named(module.texts[module.selectors[selector.index()].name].to_owned()), args)
                }
                Op::Builtin(builtin, args) => (Target::Builtin(builtin), args),
                Op::Unknown(index, args) => {
                    let stub =
                        |name: &str| stub_for(name.split('/').next().unwrap_or(name), args.len()).map(Target::Method);
                    let target = match &module.unknown[index as usize] {
                        Unmodelled::MissingMethod { name, .. } => Target::Named(name.clone()),
                        Unmodelled::MissingFunction(name) => stub(name).unwrap_or(Target::Missing),
                        Unmodelled::Extern(name) => stub(name).unwrap_or(Target::Unknown),
                        Unmodelled::Op(_) => Target::Unknown,
                    };
                    (target, args)
                }
                _ => continue,
            };
            inst.op = Op::Call(FunctionId(targets.len() as u32), args);
            targets.push(target);
        }
        Self { function, targets }
    }

    /// Runs it. `args` begin with the receiver, if there is one, and `steps` is how many it may take itself.
    pub fn run(
        &self,
        machine: &mut Machine,
        args: &[Value],
        steps: u64,
        heap: &mut Heap,
        hooks: &mut impl Hooks,
    ) -> Result<Value, Trap> {
        let Machine { interpreter, caller, program } = machine;
        interpreter.call_alone(&self.function, args, steps, heap, |target, args, heap| {
            match (&self.targets[target.index()], args) {
                (&Target::Method(method), [receiver, args @ ..]) if has_receiver(program, method) => {
                    caller.call(own_method(program, *receiver, method, heap), Some(*receiver), args, heap, hooks)
                }
                (&Target::Method(method), _) => caller.call(method, None, args, heap, hooks),
                (&Target::Birth(class), [instance, args @ ..]) => {
                    caller.construct(class, *instance, args, heap, hooks).map(|()| Value::Null)
                }
                (Target::Named(name), [instance @ Value::Object(object), args @ ..]) if name == "birth" => {
                    let class = box_named(program, heap.str(heap.class_of(*object))).ok_or(Trap::UnknownOp)?;
                    caller.construct(class, *instance, args, heap, hooks).map(|()| Value::Null)
                }
                (Target::Named(name), [_]) if name == "birth" => Ok(Value::Null),
                (Target::Named(name), [_, ..]) => caller.send(name, args, heap, hooks),
                (Target::Builtin(builtin), [Value::Object(_), ..]) => caller.send(builtin.name(), args, heap, hooks),
                (&Target::Builtin(builtin), _) => heap.builtin(builtin, args),
                (Target::Missing, _) => Err(Trap::NoSuchMethod),
                _ => Err(Trap::UnknownOp),
            }
        })
    }

    /// More steps than a faithful run takes, if the source took `fuel`: between two of its iterations or calls, no
    /// instruction runs twice.
    pub fn steps_for(&self, fuel: u64) -> u64 {
        2 * (fuel + 1) * (self.function.blocks.len() + self.targets.len()) as u64
    }
}

/// What it takes to run a [`Bound`].
pub(crate) struct Machine<'p> {
    pub interpreter: Interpreter,
    pub caller: Caller<'p>,
    pub program: &'p Program,
}

impl<'p> Machine<'p> {
    pub fn new(program: &'p Program, fuel: u64) -> Self {
        Self { interpreter: Interpreter::default(), caller: Caller::new(program, fuel), program }
    }
}

/// The receiver's own method of the same name as `named`, which the VM prefers, or else `named`.
fn own_method(program: &Program, receiver: Value, named: MethodId, heap: &Heap) -> MethodId {
    let Value::Object(object) = receiver else { return named };
    let class = heap.str(heap.class_of(object));
    if class == &program[program[program[named].owner].name] {
        return named;
    }
    match function_named(program, &format!("{class}.{}", &program[program[named].name])) {
        Target::Method(own) if program[own].params.len() == program[named].params.len() => own,
        _ => named,
    }
}

/// The box that a name means: the last that has it.
pub(crate) fn box_named(program: &Program, name: &str) -> Option<BoxId> {
    program.boxes.keys().rfind(|&id| &program[program[id].name] == name)
}

/// What `Box.name/arity` means.
fn function_named(program: &Program, function: &str) -> Target {
    let Some((owner, name)) = function.split('/').next().and_then(|path| path.split_once('.')) else {
        return Target::Unknown;
    };
    let is_owner = |id: BoxId| &program[program[id].name] == owner;
    if name == "birth" {
        return box_named(program, owner).map_or(Target::Unknown, Target::Birth);
    }
    let mut named = program.methods.iter().filter(|(_, method)| method.kind == MethodKind::Named);
    let found = named.rfind(|(_, method)| &program[method.name] == name && is_owner(method.owner));
    found.map_or(Target::Unknown, |(id, _)| Target::Method(id))
}

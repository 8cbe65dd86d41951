//! Calls one method again and again, and says what each call did.

use hakofuzz_core::{Heap, Limits, Texts, Trap, Value};
use hakofuzz_ir::mir::PhiOrder;
use hakofuzz_lang::shape::has_receiver;
use hakofuzz_lang::{Hooks, MethodId, MethodKind};

use super::bound::{Bound, Machine, box_named};
use super::calls::Calls;
use super::input::{Input, build};
use crate::Library;
use crate::datum::Datum;
use crate::lift::MethodMir;

/// What the source may usually take on one input.
const SOURCE_LIMITS: Limits = Limits { fuel: 3_000, memory: 1 << 19 };

/// What can be seen of a call that returned.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Effects {
    pub result: Datum,
    /// What became of the receiver and the arguments. Those that cannot change are null here.
    pub values: Vec<Datum>,
    pub output: String,
    /// The stubs that were called, with their arguments and how much had been printed by then.
    pub outside: Vec<(MethodId, Vec<Datum>, usize)>,
}

/// What a call did.
pub(crate) type Observation = Result<Effects, Trap>;

/// One method of a library, ready to be called.
pub(crate) struct Bench<'l> {
    pub library: &'l Library,
    pub method: MethodId,
    literals: Texts,
    heap: Heap,
    machine: Machine<'l>,
    /// The receiver and the arguments of the last call.
    values: Vec<Value>,
    /// The fuel that the last call of the source took.
    pub fuel_used: u64,
    /// Whether that call came to the limits.
    pub has_run_out: bool,
    pub limits: Limits,
}

impl<'l> Bench<'l> {
    pub fn new(library: &'l Library, method: MethodId) -> Self {
        let (literals, mut heap) = (library.program.texts.clone(), Heap::default());
        heap.reset(&literals, SOURCE_LIMITS);
        Self {
            library,
            method,
            literals,
            heap,
            machine: Machine::new(&library.program, 0),
            values: Vec::new(),
            fuel_used: 0,
            has_run_out: false,
            limits: SOURCE_LIMITS,
        }
    }

    /// Makes MIR of the method ready to be run here.
    pub fn bind(&mut self, mir: &MethodMir) -> Bound {
        let Library { program, stubs, .. } = self.library;
        let stub_for = |callee: &str, arity| {
            stubs
                .iter()
                .find(|&(&stub, name)| name == callee && program[stub].params.len() == arity)
                .map(|(&stub, _)| stub)
        };
        let bound = Bound::new(mir, program, &mut self.literals, stub_for);
        self.heap.reset(&self.literals, SOURCE_LIMITS);
        bound
    }

    /// Runs the source. The result is none unless it ends normally and rests on nothing doubtful.
    pub fn run_source<'a, H: Hooks + AsMut<Calls<'a>>>(&mut self, hooks: &mut H) -> Option<Value> {
        let result = self.prepare(self.limits, hooks.as_mut()).and_then(|()| {
            let Self { library, method, heap, values, machine: Machine { caller, .. }, .. } = self;
            let program = &library.program;
            match (program[*method].kind, values.split_first()) {
                (MethodKind::Birth, Some((&instance, args))) => {
                    caller.construct(program[*method].owner, instance, args, heap, hooks).map(|()| Value::Null)
                }
                (_, Some((&receiver, args))) if has_receiver(program, *method) => {
                    caller.call(*method, Some(receiver), args, heap, hooks)
                }
                _ => caller.call(*method, None, values, heap, hooks),
            }
        });
        self.fuel_used = self.limits.fuel - self.machine.caller.fuel;
        self.has_run_out = matches!(result, Err(Trap::Limit(_)));
        result.ok().filter(|_| self.heap.caveat().is_none())
    }

    /// Runs the source, and says what it did.
    pub fn observe_source(&mut self, calls: &mut Calls) -> Option<Effects> {
        self.run_source(calls).map(|result| self.effects(result, calls))
    }

    /// Runs the source, and gives the record of its calls.
    pub fn record_source<'a>(&mut self, input: &'a Input) -> Calls<'a>
    where
        'l: 'a,
    {
        let mut calls = Calls::recording(self.library, input);
        self.run_source(&mut calls);
        calls
    }

    /// Runs the MIR, given that the source took `fuel` on the same input.
    pub fn observe_mir(&mut self, mir: &Bound, phi_order: PhiOrder, fuel: u64, calls: &mut Calls) -> Observation {
        self.prepare(Limits { fuel: 8 * fuel + 100, memory: 8 * self.limits.memory }, calls)?;
        self.machine.interpreter.phi_order = phi_order;
        calls.depth = 1;
        let result = mir.run(&mut self.machine, &self.values, mir.steps_for(fuel), &mut self.heap, calls)?;
        let is_birth = self.library.program[self.method].kind == MethodKind::Birth;
        Ok(self.effects(if is_birth { Value::Null } else { result }, calls))
    }

    /// Starts a run, and puts the input on the heap.
    fn prepare(&mut self, limits: Limits, calls: &mut Calls) -> Result<(), Trap> {
        let Self { library, heap, values, machine: Machine { caller, .. }, .. } = self;
        let (program, method) = (&library.program, &library.program[self.method]);
        heap.restart(limits);
        caller.restart(limits.fuel);
        values.clear();
        if method.kind == MethodKind::Birth {
            values.push(heap.new_object(program[method.owner].name)?);
        }
        // What runs here is no call of the method's own.
        calls.depth = 2;
        for datum in &calls.input().values {
            values.push(build(datum, heap, &mut |name, instance, args, heap| {
                caller.construct(box_named(program, name).ok_or(Trap::Type)?, instance, args, heap, calls)
            })?);
        }
        calls.depth = 0;
        Ok(())
    }

    /// What the last call did, given its result.
    pub fn effects(&self, result: Value, calls: &Calls) -> Effects {
        let after = |&value: &Value| match value {
            Value::Array(_) | Value::Map(_) | Value::Object(_) => Datum::of(value, &self.heap),
            _ => Datum::Null,
        };
        Effects {
            result: Datum::of(result, &self.heap),
            values: self.values.iter().map(after).collect(),
            output: self.heap.output().to_owned(),
            outside: calls.outside().map(|call| (call.key.callee, call.args.clone(), call.printed)).collect(),
        }
    }
}

impl<'a> AsMut<Calls<'a>> for Calls<'a> {
    fn as_mut(&mut self) -> &mut Self {
        self
    }
}

//! Whole programs: boxes, methods that work on their receiver and parameters, and one that calls them and prints.

use hakofuzz_core::Type;
use hakofuzz_lang::{BoxForm, BoxId, MethodId, Stmt};

use super::places::STEPS;
use crate::builder::{Builder, Context};
use crate::exprs::when;
use crate::kind::{Kind, Signature};
use crate::methods::add_delegating_main;

/// Few, so that methods of different boxes often share one.
const METHOD_NAMES: &[&str] = &["step", "add", "apply", "update", "take"];
/// The names of builtins, by their number of arguments.
const BUILTIN_NAMES: [&[&str]; 3] = [
    &["length", "size", "len", "keys", "values", "pop", "clear", "trim", "toString"],
    &["get", "get", "get", "push", "has", "contains", "indexOf", "remove"],
    &["set", "set", "substring", "insert", "replace"],
];

impl Builder<'_, '_> {
    pub(crate) fn wider_program(&mut self, in_main: bool) {
        self.program.word_operators = self.swarm.spellings && self.dice.chance(30);
        self.classes();
        if self.wider.builtin_names && (!self.wider.boxes || self.dice.chance(40)) {
            self.add_namesakes();
        }
        let owner = self.program.add_box(if in_main { "Main" } else { "Work" }, BoxForm::Static);
        if self.swarm.calls {
            self.helper(owner, "show", Self::noisy);
        }
        if self.wider.functions {
            self.some_method(owner, 5);
        }
        let root = self.program.add_method(owner, if in_main { "main" } else { "run" });
        self.define(root, &[], Self::root);
        if in_main {
            self.program.entry = Some(root);
        } else {
            add_delegating_main(self.program, root);
        }
    }

    /// Adds the user boxes, if the program is to have any.
    pub(super) fn classes(&mut self) {
        if !self.wider.boxes {
            return;
        }
        let has_room = !self.swarm.is_terse;
        for _ in 0..1 + usize::from(has_room && self.dice.chance(25)) {
            let Some(class) = self.class() else { return };
            for _ in 0..self.dice.weighted([(3, 0), (5, 1), (when(has_room, 3), 2)]) {
                let size = self.dice.weighted([(7, 1), (when(has_room, 3), 4)]);
                self.some_method(class, size);
            }
        }
    }

    /// Adds a static box whose methods are named like builtins.
    pub(super) fn add_namesakes(&mut self) -> Option<()> {
        let owner = (!self.has_box("Util")).then(|| self.program.add_box("Util", BoxForm::Static))?;
        for _ in 0..self.dice.between(1, 2) {
            self.some_method(owner, 1);
        }
        Some(())
    }

    /// Gives a method its parameters and body. Nothing of the method that is being written is in scope there.
    pub(super) fn define(&mut self, method: MethodId, params: &[Kind], fill: impl FnOnce(&mut Self)) {
        let slots = std::mem::take(&mut self.tables.slots);
        let outer = (self.method, self.me, self.result, self.at, self.swarm, self.budget);
        (self.method, self.me, self.at) = (method, self.receiver_of(method), Context::default());
        let vars: Vec<_> = params.iter().map(|&kind| self.variable_of(kind)).collect();
        self.program[method].params = self.program.var_lists.add(vars.iter().copied());
        self.program[method].body = self.block(|b| {
            vars.iter().zip(params).for_each(|(&var, &kind)| b.bind_as(var, kind));
            fill(b);
        });
        (self.method, self.me, self.result, self.at, self.swarm, self.budget) = outer;
        self.tables.slots = slots;
    }

    /// Adds a method of about `size` statements, unless the box has the name that is drawn for it.
    fn some_method(&mut self, owner: BoxId, size: i32) -> Option<()> {
        let is_static = self.program[owner].form.is_static();
        let count = self.dice.weighted([(6, 1), (if is_static { 2 } else { 6 }, 0), (2, 2)]);
        let params: Vec<_> = (0..count).map(|_| self.any_kind(if is_static && size > 1 { 55 } else { 20 })).collect();
        let is_builtin = self.wider.builtin_names && &self.program[self.program[owner].name] != "Work";
        let name = self.dice.pick(if is_builtin { BUILTIN_NAMES[count] } else { METHOD_NAMES });
        if self.program.methods.values().any(|other| other.owner == owner && &self.program[other.name] == name) {
            return None;
        }
        let other = self.any_kind(50);
        let result = self.dice.weighted([
            (6, Some(Kind::INT)),
            (3, Some(other)),
            (when(!is_static, 3), Some(Kind::instance(owner))),
            (1, None),
        ]);
        let method = self.program.add_method(owner, name);
        self.program[method].annotation = result.and_then(|kind| self.annotation(kind));
        self.define(method, &params, |b| {
            b.result = result.unwrap_or(Kind::INT);
            b.swarm.returns = result.is_some() && (b.swarm.returns || b.wider.cleanups);
            b.method_body(size);
            if let Some(kind) = result {
                let old = if kind.is_reference() { b.existing(kind, 1) } else { None };
                let value = old.unwrap_or_else(|| b.value(kind, 1));
                b.push(Stmt::Return(Some(value)));
            }
        });
        self.tables.signatures.push(Signature { method, params, result });
        Some(())
    }

    fn method_body(&mut self, size: i32) {
        let params = self.tables.slots.len();
        self.budget = size - 1;
        if self.swarm.is_terse {
            self.budget = 1;
            if self.dice.chance(50) {
                self.activity();
            }
        } else if size > 1 {
            self.declare_state(0);
            self.budget = size;
            self.activity();
        } else if !self.dice.chance(25) {
            self.wider_stmt();
        }
        self.show_variables(params);
    }

    fn root(&mut self) {
        let has_room = !self.swarm.is_terse;
        let references = self.dice.weighted([(6, 1), (when(has_room, 4), 2)]);
        self.declare_state(references);
        let signatures = self.tables.signatures.clone();
        for member in self.tables.members.clone() {
            let receiver = Kind::instance(member.class);
            if !self.can_reach(receiver, STEPS - 1) {
                self.declare_new(receiver);
            }
        }
        self.budget = if has_room { 7 } else { 2 };
        if !self.wider.functions || self.dice.chance(35) {
            self.activity();
        }
        for signature in signatures {
            // A second call may take another path, and sees what the first has left.
            for _ in 0..1 + usize::from(self.dice.chance(if has_room { 35 } else { 15 })) {
                if self.callable(STEPS - 1, |_, other| other.method == signature.method).is_some()
                    && let Some(call) = self.call_of(&signature, STEPS - 1)
                {
                    self.use_result(call, &signature);
                }
            }
        }
        self.show_variables(0);
        let zero = self.int(0);
        self.push(Stmt::Return(Some(zero)));
    }

    /// Declares one or two plain values, and new references.
    fn declare_state(&mut self, references: usize) {
        let is_terse = self.swarm.is_terse;
        if !is_terse || self.dice.chance(25) {
            let value = self.small_number();
            self.declare_as(Kind::INT, value);
        }
        let kind = self.plain_kind();
        if kind != Kind::INT || is_terse || self.dice.chance(40) {
            let value = if kind.ty() == Type::Float { self.float_literal() } else { self.value(kind, 0) };
            self.declare_as(kind, value);
        }
        for _ in 0..references {
            if let Some(kind) = self.new_reference_kind() {
                self.declare_new(kind);
            }
        }
    }

    /// A loop with a little around it, or a few statements.
    fn activity(&mut self) {
        let statements = |b: &mut Self, least, most| {
            for _ in 0..b.dice.between(least, most) {
                if b.dice.chance(25) || b.wider_stmt().is_none() {
                    b.stmt();
                }
            }
        };
        if self.swarm.is_terse {
            if self.wider.loops { self.some_loop() } else { statements(self, 1, 2) }
        } else if self.wider.loops {
            statements(self, 0, 1);
            self.some_loop();
            statements(self, 0, 1);
        } else {
            self.swarm.nesting = false;
            statements(self, 2, 4);
        }
    }
}

//! Instances of user boxes: making them, their fields, and calls on values.

use hakofuzz_core::{BinOp, Builtin, Caveat, Text, Trap, Value};

use super::hooks::{Flow, Hooks};
use super::walk::Walk;
use crate::{BoxId, Expr, ExprId, MethodId};

impl<O: Hooks> Walk<'_, '_, O> {
    /// Runs the field initialisers and the `birth` of a new instance.
    pub(super) fn construct(&mut self, class: BoxId, instance: Value, args: &[Value]) -> Result<(), Trap> {
        let program = self.program;
        if program[class].form.is_static() {
            self.heap.flag(Caveat::StaticInstance);
        }
        self.initialise(class, instance)?;
        let births = self.members.births.get(&class).map_or(&[][..], Vec::as_slice);
        match births.iter().rfind(|&&birth| program[birth].params.len() == args.len()) {
            Some(&birth) => _ = self.call(birth, Some(instance), args)?,
            None if births.is_empty() && args.is_empty() => {}
            None => self.heap.flag(Caveat::Arity),
        }
        Ok(())
    }

    pub(super) fn allocate(&mut self, class: BoxId) -> Result<Value, Trap> {
        self.members.fill(self.program);
        self.heap.new_object(self.program[class].name)
    }

    fn initialise(&mut self, class: BoxId, instance: Value) -> Result<(), Trap> {
        for field in &self.program[self.program[class].fields] {
            if let Some(initialiser) = field.initialiser {
                let value = self.call(initialiser, Some(instance), &[])?.result();
                self.set_field(instance, field.name, value)?;
            }
        }
        Ok(())
    }

    pub(super) fn me(&mut self) -> Result<Value, Trap> {
        let owner = match self.current {
            Some((_, Some(receiver))) => return Ok(receiver),
            Some((method, None)) => self.program[method].owner,
            None => return Err(Trap::Malformed),
        };
        let name = &self.program[self.program[owner].name];
        if let Some(&singleton) = self.members.singletons.get(name) {
            return Ok(singleton);
        }
        let singleton = self.allocate(owner)?;
        self.members.singletons.insert(name, singleton);
        self.initialise(owner, singleton).map(|()| singleton)
    }

    pub(super) fn set_field(&mut self, receiver: Value, name: Text, value: Value) -> Result<Value, Trap> {
        let key = self.class_name(receiver).map(|class| (class, &self.program[name]));
        if let Some(ty) = key.and_then(|key| self.members.integer_fields.get(&key))
            && !matches!(value, Value::Int(number) if ty.holds(number))
        {
            self.heap.flag(Caveat::FieldRange);
        }
        self.heap.set_field(receiver, name, value).map(|()| Value::Null)
    }

    /// `t += b` is `t = t + b`, so the operands of `t` are evaluated twice.
    pub(super) fn update(&mut self, op: BinOp, target: ExprId, value: ExprId) -> Result<Value, Trap> {
        // Updates inside those operands would double the work at each level.
        self.burn()?;
        let mut args = self.list(&crate::shape::operands(self.program, target))?;
        let (old, value) = (self.expr(target)?, self.expr(value)?);
        let new = self.heap.binary(op, old, value)?;
        if let Expr::Field(_, name) = self.program[target] {
            return self.set_field(args[0], name, new);
        }
        args.push(new);
        self.builtin(Builtin::SetIndex, &args)
    }

    /// Calls the receiver's own method of this name, or else the builtin.
    #[inline]
    pub(super) fn builtin(&mut self, builtin: Builtin, args: &[Value]) -> Result<Value, Trap> {
        match (args[0], builtin) {
            // Hakorune refuses to index an instance, unless it cannot see that it is one.
            (Value::Object(_), Builtin::Index | Builtin::SetIndex) => self.heap.unmodelled(),
            (Value::Object(_), _) if let Some(method) = self.own_method(args[0], builtin.name()) => {
                self.call_on(method, args)
            }
            _ => self.heap.builtin(builtin, args),
        }
    }

    pub(super) fn method(&mut self, name: &str, args: &[Value]) -> Result<Value, Trap> {
        match (name, args) {
            ("is", &[value, Value::Str(ty)]) => Ok(Value::Bool(self.heap.is_type(value, ty))),
            ("as", &[value, Value::Str(ty)]) => self.heap.cast(value, ty),
            _ if let Some(method) = self.own_method(args[0], name) => self.call_on(method, args),
            (_, [Value::Null, ..]) => Err(Trap::Type),
            // Hakorune gives every value methods of its own, so a missing one is not sure to be an error.
            _ => self.heap.unmodelled(),
        }
    }

    fn call_on(&mut self, method: MethodId, args: &[Value]) -> Result<Value, Trap> {
        if self.program[method].params.len() + 1 != args.len() {
            self.heap.flag(Caveat::Arity);
        }
        self.call(method, Some(args[0]), &args[1..]).map(Flow::result)
    }

    fn own_method(&self, receiver: Value, name: &str) -> Option<MethodId> {
        self.members.methods.get(&(self.class_name(receiver)?, name)).copied()
    }

    fn class_name(&self, value: Value) -> Option<&str> {
        if let Value::Object(object) = value { Some(self.heap.str(self.heap.class_of(object))) } else { None }
    }
}

//! Calls of methods that take and give any kind, and `new`.

use hakofuzz_lang::{BoxId, CallForm, Expr, ExprId, MethodKind};

use crate::builder::Builder;
use crate::exprs::when;
use crate::kind::{Kind, Signature};

impl Builder<'_, '_> {
    /// The kind of a method's receiver, unless it is static.
    pub(crate) fn receiver_of(&self, method: hakofuzz_lang::MethodId) -> Option<Kind> {
        let owner = self.program[method].owner;
        (!self.program[owner].form.is_static()).then(|| Kind::instance(owner))
    }

    /// A method that passes the test, and whose receiver is at most `steps` away.
    pub(super) fn callable(&mut self, steps: u8, test: impl Fn(&Self, &Signature) -> bool) -> Option<Signature> {
        let fits = |signature: &&Signature| {
            signature.method != self.method
                && self.program[signature.method].kind == MethodKind::Named
                && test(self, signature)
                && self.receiver_of(signature.method).is_none_or(|receiver| self.can_reach(receiver, steps))
        };
        let fitting: Vec<_> = self.tables.signatures.iter().filter(fits).collect();
        fitting.get(self.dice.below(fitting.len())).copied().cloned()
    }

    pub(super) fn call_giving(&mut self, kind: Kind, steps: u8) -> Option<ExprId> {
        self.nested(|b| {
            let signature = b.callable(steps, |_, signature| signature.result == Some(kind))?;
            b.call_of(&signature, steps)
        })
    }

    pub(super) fn call_of(&mut self, signature: &Signature, steps: u8) -> Option<ExprId> {
        if let Some(receiver) = self.receiver_of(signature.method) {
            let receiver = self.existing(receiver, steps)?;
            return Some(self.call_on(receiver, signature));
        }
        let near = self.program[signature.method].owner == self.program[self.method].owner;
        let form =
            self.dice.weighted([(6, CallForm::Qualified), (when(near && !self.swarm.is_terse, 3), CallForm::Me)]);
        let args = self.arguments(&signature.params);
        let args = self.program.expr_lists.add(args);
        Some(self.add(Expr::Call(signature.method, args, form)))
    }

    pub(super) fn call_on(&mut self, receiver: ExprId, signature: &Signature) -> ExprId {
        let args = self.arguments(&signature.params);
        let args = self.program.expr_lists.add([receiver].into_iter().chain(args));
        self.add(Expr::Method(self.program[signature.method].name, args))
    }

    fn arguments(&mut self, params: &[Kind]) -> Vec<ExprId> {
        let argument = |&kind| {
            let depth = u8::from(self.dice.chance(25));
            self.value(kind, depth)
        };
        params.iter().map(argument).collect()
    }

    /// `new`, with the arguments of one of the box's constructors.
    pub(super) fn instance(&mut self, class: BoxId) -> ExprId {
        let own = Kind::instance(class);
        let is_birth = |signature: &&Signature| {
            let method = self.program[signature.method];
            // One that takes its own kind needs an instance to start from.
            let can_start = !signature.params.contains(&own) || self.can_reach(own, 0);
            method.kind == MethodKind::Birth && method.owner == class && can_start
        };
        let births: Vec<_> = self.tables.signatures.iter().filter(is_birth).collect();
        let params = births.get(self.dice.below(births.len())).map_or_default(|birth| birth.params.clone());
        let argument = |&kind| {
            let link = if kind == own { self.named(own) } else { None };
            link.unwrap_or_else(|| self.value(kind, 0))
        };
        let args: Vec<_> = params.iter().map(argument).collect();
        let args = self.program.expr_lists.add(args);
        self.add(Expr::New(class, args))
    }
}

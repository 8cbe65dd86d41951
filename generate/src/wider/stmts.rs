//! Statements that make, share and change arrays, maps and instances.

use hakofuzz_core::{BinOp, Type};
use hakofuzz_lang::{Expr, ExprId, Stmt, VarId};

use super::places::STEPS;
use crate::builder::{Builder, NameKind};
use crate::exprs::when;
use crate::kind::{Kind, Signature};

type Write<'a, 'b> = fn(&mut Builder<'a, 'b>) -> Option<()>;

impl<'a, 'b> Builder<'a, 'b> {
    /// Takes over a statement from the core grammar, and says whether it did.
    #[inline]
    pub(crate) fn offer_stmt(&mut self) -> bool {
        self.wider.on && self.dice.chance(55) && self.wider_stmt().is_some()
    }

    pub(super) fn wider_stmt(&mut self) -> Option<()> {
        let on = self.wider;
        let room = self.budget > 0 && self.at.depth < 4;
        let is_free = room && self.is_unhindered();
        let write = self.dice.weighted::<Write<'a, 'b>, 10>([
            (14, |b| b.reference(|_| true).and_then(|(reference, kind)| b.change(reference, kind))),
            (6, Self::some_call),
            (5, Self::gather),
            (when(on.aliases, 7), Self::alias),
            (when(room, 2 + when(on.new_in_loops && self.at.loops > 0, 16)), Self::temporary),
            (when(on.rebinding, 9), Self::rebind),
            (when(on.matches && is_free, 6), Self::match_statement),
            (when((on.matches && is_free) || (on.block_values && room), 10), Self::choose),
            (when(on.cleanups && is_free, 14), Self::guarded),
            (when(on.checks && is_free, 3), |b| {
                let (test, then) = (b.check()?, b.block(Self::print));
                b.push(Stmt::If(test, then, None, hakofuzz_lang::IfForm::Plain));
                Some(())
            }),
        ]);
        write(self)
    }

    /// Changes what a reference stands for.
    pub(super) fn change(&mut self, reference: ExprId, kind: Kind) -> Option<()> {
        if let Some(item) = kind.item() {
            if self.dice.chance(50) {
                return self.reshape(reference, kind);
            }
            let place = self.item_of(reference, kind.ty());
            self.overwrite(place, item);
            return Some(());
        }
        if self.dice.chance(35)
            && let Some(signature) = self.callable(STEPS, |b, signature| b.receiver_of(signature.method) == Some(kind))
        {
            let call = self.call_on(reference, &signature);
            self.use_result(call, &signature);
            return Some(());
        }
        let members = self.members_of(kind);
        let member = self.dice.pick_any(&members)?;
        let place = self.field_of(reference, member.name);
        self.overwrite(place, member.kind);
        Some(())
    }

    fn some_call(&mut self) -> Option<()> {
        let signature = self.callable(STEPS - 1, |_, _| true)?;
        let call = self.call_of(&signature, STEPS - 1)?;
        self.use_result(call, &signature);
        Some(())
    }

    /// Makes a statement of a call, which nearly always shows its result.
    pub(super) fn use_result(&mut self, call: ExprId, signature: &Signature) {
        match signature.result.filter(|_| !self.dice.chance(15)) {
            Some(kind) => self.keep(call, kind),
            None => self.push(Stmt::Expr(call)),
        }
    }

    /// Lets a value reach the output: at once, or by way of a variable.
    fn keep(&mut self, value: ExprId, kind: Kind) {
        if kind == Kind::INT
            && self.dice.chance(50)
            && let Some(sum) = self.writable(Type::Int)
        {
            let new = self.apply(sum, BinOp::Add, self.program[value]);
            return self.push(Stmt::Assign(sum, new));
        }
        if kind.is_printable() && !self.dice.chance(40) {
            return self.push(Stmt::Print(value));
        }
        let var = self.declare_as(kind, value);
        self.show_if_inner(var, kind);
    }

    /// The variables of a method are shown at its end. Those of an inner block would be gone by then.
    fn show_if_inner(&mut self, var: VarId, kind: Kind) {
        if self.at.depth > 1 {
            let value = self.read(var);
            self.show(value, kind);
        }
    }

    fn gather(&mut self) -> Option<()> {
        let kind = self.plain_kind();
        let value = if kind.ty() == Type::Float { self.float(2) } else { self.wider_expr(kind)? };
        self.keep(value, kind);
        Some(())
    }

    fn choose(&mut self) -> Option<()> {
        let reference = if self.dice.chance(20) { self.reference_kind(|_| true) } else { None };
        let kind = reference.unwrap_or_else(|| self.plain_kind());
        let value = self.chosen(kind)?;
        self.keep(value, kind);
        Some(())
    }

    /// A second name for a reference, and a change through it.
    fn alias(&mut self) -> Option<()> {
        let (reference, kind) = self.reference(|_| true)?;
        let var = self.declare_as(kind, reference);
        let alias = self.read(var);
        self.change(alias, kind)
    }

    /// A new reference that is changed, and then stored or shown.
    fn temporary(&mut self) -> Option<()> {
        let wants_instance = self.wider.new_in_loops;
        let kind = match self.at.loops {
            0 => self.reference_kind(|_| true)?,
            _ => self.reference_kind(|kind| kind.has_instances() == wants_instance)?,
        };
        let place = self.place(kind, 1);
        let var = self.declare_new(kind);
        let value = self.read(var);
        if let Some(place) = place {
            let store = self.storing(place, value);
            self.push(store);
        }
        self.change(value, kind);
        if place.is_none() {
            self.show_if_inner(var, kind);
        }
        Some(())
    }

    /// Points a variable at something else, perhaps after another has taken its old value.
    fn rebind(&mut self) -> Option<()> {
        let index = self.pick_slot(|_, slot| slot.writable && slot.kind.is_reference())?;
        let (var, kind) = (self.tables.slots[index].var, self.tables.slots[index].kind);
        let (old, value) = (self.read(var), self.replacement(var, kind, 1));
        let kept = (self.wider.aliases && self.dice.chance(40)).then(|| self.declare_as(kind, old));
        self.push(Stmt::Assign(var, value));
        kept.into_iter().for_each(|kept| self.show_if_inner(kept, kind));
        Some(())
    }

    /// Writes `local name = value`.
    pub(super) fn declare_as(&mut self, kind: Kind, value: ExprId) -> VarId {
        let var = self.variable_of(kind);
        self.push(Stmt::Local(var, Some(value)));
        self.bind_as(var, kind);
        var
    }

    pub(super) fn variable_of(&mut self, kind: Kind) -> VarId {
        let var = self.fresh(NameKind::Of(kind.ty()));
        self.program[var].annotation = self.annotation(kind);
        var
    }

    pub(super) fn bind_as(&mut self, var: VarId, kind: Kind) {
        self.bind(var, kind, !kind.is_reference() || self.wider.rebinding);
    }

    /// Declares a new array, map or instance. A collection is a literal, or starts empty and is filled.
    pub(super) fn declare_new(&mut self, kind: Kind) -> VarId {
        let starts_empty = kind.item().is_some() && !self.dice.chance(45);
        let value = if starts_empty { self.empty(kind) } else { self.construct(kind) };
        let var = self.variable_of(kind);
        self.push(Stmt::Local(var, Some(value)));
        if starts_empty {
            let collection = self.read(var);
            self.add_first_item(collection, kind);
        }
        self.bind_as(var, kind);
        self.tables.made_here.push(var);
        var
    }

    pub(super) fn empty(&mut self, collection: Kind) -> ExprId {
        self.add(if collection.ty() == Type::Map { Expr::NEW_MAP } else { Expr::NEW_ARRAY })
    }
}

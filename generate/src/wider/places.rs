//! Fields, elements and entries: finding one that holds a wanted kind, reading it and writing it.

use hakofuzz_core::{BinOp, Builtin, Text, Type};
use hakofuzz_lang::{Expr, ExprId, Stmt};

use crate::builder::Builder;
use crate::exprs::when;
use crate::kind::{KEY, Kind};

/// The most steps from a variable to a value, as in `a.get(0).next.count`.
pub(super) const STEPS: u8 = 3;

/// Where a value is stored, and how that is written.
#[derive(Debug, Clone, Copy)]
pub(super) enum Place {
    /// `holder.name`
    Field(ExprId, Text),
    /// `holder.getField("name")`
    NamedField(ExprId, ExprId),
    /// `holder.get(key)`
    Item(ExprId, ExprId),
    /// `holder[key]`
    Indexed(ExprId, ExprId),
}

impl Builder<'_, '_> {
    /// Each kind that holds values of this one, with the name of the field if it is an instance.
    fn holders(&self, kind: Kind) -> impl Iterator<Item = (Kind, Option<Text>)> {
        let members = self.tables.members.iter().filter(move |member| member.kind == kind);
        let collections = [Type::Array, Type::Map].into_iter().filter_map(move |ty| Some((kind.inside(ty)?, None)));
        members.map(|member| (Kind::instance(member.class), Some(member.name))).chain(collections)
    }

    /// Whether a value of this kind is at most `steps` away from a variable or `me`.
    pub(super) fn can_reach(&self, kind: Kind, steps: u8) -> bool {
        self.me == Some(kind)
            || self.tables.slots.iter().any(|slot| slot.hidden == 0 && slot.kind == kind)
            || (steps > 0 && self.holders(kind).any(|(holder, _)| self.can_reach(holder, steps - 1)))
    }

    /// A variable of this kind, or `me`.
    pub(super) fn named(&mut self, kind: Kind) -> Option<ExprId> {
        let slot = self.pick_slot(|_, slot| slot.kind == kind);
        if self.me == Some(kind) && (slot.is_none() || self.dice.chance(60)) {
            return Some(self.add(Expr::Me));
        }
        slot.map(|index| self.read(self.tables.slots[index].var))
    }

    /// A value that the program has already: in a variable, in a place, or as the result of a call.
    pub(super) fn existing(&mut self, kind: Kind, steps: u8) -> Option<ExprId> {
        if steps > 0
            && self.dice.chance(25)
            && let Some(call) = self.call_giving(kind, steps - 1)
        {
            return Some(call);
        }
        let named = self.named(kind);
        if steps == 0 || (named.is_some() && !self.dice.chance(35)) {
            return named;
        }
        self.place(kind, steps - 1).map(|place| self.load(place)).or(named)
    }

    /// The kind of some array, map or instance that is in reach and passes the test.
    pub(super) fn reference_kind(&mut self, test: impl Fn(Kind) -> bool) -> Option<Kind> {
        let slots = self.tables.slots.iter().map(|slot| slot.kind);
        let held = slots.chain(self.me).chain(self.tables.members.iter().map(|member| member.kind));
        let kinds = held.flat_map(|kind| std::iter::successors(Some(kind), |kind| kind.item()));
        let kinds: Vec<_> =
            kinds.filter(|&kind| kind.is_reference() && test(kind) && self.can_reach(kind, STEPS - 1)).collect();
        self.dice.pick_any(&kinds)
    }

    /// Such a reference itself.
    pub(super) fn reference(&mut self, test: impl Fn(Kind) -> bool) -> Option<(ExprId, Kind)> {
        let kind = self.reference_kind(test)?;
        Some((self.existing(kind, STEPS - 1)?, kind))
    }

    /// A place that holds this kind, in a holder at most `steps` away.
    pub(super) fn place(&mut self, kind: Kind, steps: u8) -> Option<Place> {
        let holders: Vec<_> = self.holders(kind).filter(|&(holder, _)| self.can_reach(holder, steps)).collect();
        let (holder_kind, field) = self.dice.pick_any(&holders)?;
        let holder = self.existing(holder_kind, steps)?;
        Some(match field {
            Some(name) => self.field_of(holder, name),
            None => self.item_of(holder, holder_kind.ty()),
        })
    }

    pub(super) fn field_of(&mut self, holder: ExprId, name: Text) -> Place {
        if self.wider.dynamic_fields && self.dice.chance(35) {
            return Place::NamedField(holder, self.add(Expr::Literal(hakofuzz_core::Value::Str(name))));
        }
        Place::Field(holder, name)
    }

    /// An item that an array or a map is sure to have.
    pub(super) fn item_of(&mut self, holder: ExprId, collection: Type) -> Place {
        if collection == Type::Map && self.wider.dynamic_fields && self.dice.chance(35) {
            let name = self.program.texts.add(KEY);
            return self.field_of(holder, name);
        }
        let key = match collection {
            Type::Map => self.text(&[KEY]),
            _ if self.dice.chance(20) => self.last_index(holder),
            _ => self.int(0),
        };
        if self.may_index(holder) && self.dice.chance(60) {
            Place::Indexed(holder, key)
        } else {
            Place::Item(holder, key)
        }
    }

    pub(super) fn last_index(&mut self, array: ExprId) -> ExprId {
        let last = Expr::Binary(BinOp::Sub, self.builtin(Builtin::Length, &[array]), self.int(1));
        self.add(last)
    }

    /// Hakorune takes brackets only where it can see the receiver's type.
    fn may_index(&self, holder: ExprId) -> bool {
        let is_seen = matches!(self.program[holder], Expr::Var(var) if self.tables.made_here.contains(&var));
        self.wider.indexing && (self.wider.daring || (is_seen && self.at.depth == 1))
    }

    pub(super) fn load(&mut self, place: Place) -> ExprId {
        match place {
            Place::Field(holder, name) => self.add(Expr::Field(holder, name)),
            Place::NamedField(holder, name) => self.builtin(Builtin::GetField, &[holder, name]),
            Place::Item(holder, key) => self.builtin(Builtin::Get, &[holder, key]),
            Place::Indexed(holder, key) => self.builtin(Builtin::Index, &[holder, key]),
        }
    }

    /// The statement that writes a value to a place.
    pub(super) fn storing(&mut self, place: Place, value: ExprId) -> Stmt {
        Stmt::Expr(match place {
            Place::Field(holder, name) => self.add(Expr::SetField(holder, name, value)),
            Place::NamedField(holder, name) => self.builtin(Builtin::SetField, &[holder, name, value]),
            Place::Item(holder, key) => self.builtin(Builtin::Set, &[holder, key, value]),
            Place::Indexed(holder, key) => self.builtin(Builtin::SetIndex, &[holder, key, value]),
        })
    }

    /// The statement that combines the value in a place with another, spelt out or as `+=` and its kin.
    pub(super) fn updating(&mut self, place: Place, op: BinOp, value: ExprId) -> Stmt {
        let old = self.load(place);
        if self.wider.updates && matches!(place, Place::Field(..) | Place::Indexed(..)) && self.dice.chance(75) {
            return Stmt::Expr(self.add(Expr::Update(op, old, value)));
        }
        let new = self.add(Expr::Binary(op, old, value));
        self.storing(place, new)
    }

    /// Writes a new value to a place, often one that is made from the old.
    pub(super) fn overwrite(&mut self, place: Place, kind: Kind) {
        let is_number = matches!(kind.ty(), Type::Int | Type::Float);
        let op = self.dice.weighted([
            (4, None),
            (when(is_number || kind.ty() == Type::Str, 6), Some(BinOp::Add)),
            (when(is_number, 2), Some(BinOp::Sub)),
            (when(is_number, 1), Some(BinOp::Mul)),
        ]);
        let value = self.value(kind, u8::from(op != Some(BinOp::Mul)));
        let stmt = match op {
            Some(op) => self.updating(place, op, value),
            None => self.storing(place, value),
        };
        self.push(stmt);
    }
}

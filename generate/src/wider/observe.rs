//! Printing what a value holds, so that a wrong store shows. Maps and instances have no text of their own.

use hakofuzz_core::{Builtin, Type};
use hakofuzz_lang::{Expr, ExprId, Stmt};

use crate::builder::Builder;
use crate::kind::{KEY, Kind, Member};

/// How many instances deep a structure is shown. It may be cyclic.
const LINKS: u8 = 2;

impl Builder<'_, '_> {
    pub(super) fn members_of(&self, kind: Kind) -> Vec<Member> {
        self.tables.members.iter().copied().filter(|member| Some(member.class) == kind.class()).collect()
    }

    /// Prints a value, which must have no effects.
    pub(super) fn show(&mut self, value: ExprId, kind: Kind) {
        self.show_within(value, kind, LINKS);
    }

    /// Prints the variables in scope, from the slot with this index on.
    pub(super) fn show_variables(&mut self, first: usize) {
        for index in first..self.tables.slots.len() {
            let slot = self.tables.slots[index];
            if slot.hidden == 0 && (slot.writable || slot.kind.is_reference()) {
                let value = self.read(slot.var);
                self.show(value, slot.kind);
            }
        }
    }

    fn show_within(&mut self, value: ExprId, kind: Kind, links: u8) {
        if kind.is_printable() {
            return self.push(Stmt::Print(value));
        }
        let Some(item) = kind.item() else {
            for member in self.members_of(kind) {
                if links > 1 || member.kind.is_printable() {
                    let field = self.add(Expr::Field(value, member.name));
                    self.show_within(field, member.kind, links.saturating_sub(1));
                }
            }
            return;
        };
        let (summary, key) = match kind.ty() {
            Type::Map if item.is_printable() && self.wider.map_values => (Builtin::Values, None),
            Type::Map => (Builtin::Keys, Some(self.text(&[KEY]))),
            _ if self.dice.chance(35) => (Builtin::Length, Some(self.last_index(value))),
            _ => (Builtin::Length, Some(self.int(0))),
        };
        let summary = self.builtin(summary, &[value]);
        self.push(Stmt::Print(summary));
        if let Some(key) = key {
            let inner = self.builtin(Builtin::Get, &[value, key]);
            self.show_within(inner, item, links);
        }
    }
}

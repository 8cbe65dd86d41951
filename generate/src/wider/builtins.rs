//! The methods of strings, arrays and maps, beyond reading and writing one item.

use hakofuzz_core::{BinOp, Builtin, Type};
use hakofuzz_lang::{Expr, ExprId, Stmt};

use crate::builder::Builder;
use crate::exprs::{LETTERS, when};
use crate::kind::{KEY, Kind};

/// The arrays that can be searched, sorted and joined.
fn is_flat_array(kind: Kind) -> bool {
    kind.ty() == Type::Array && kind.item().is_some_and(|item| matches!(item.ty(), Type::Int | Type::Str))
}

impl Builder<'_, '_> {
    /// A call of a builtin that gives this type.
    pub(super) fn library_value(&mut self, ty: Type) -> Option<ExprId> {
        let of_collection = match self.dice.below(4) {
            0 if self.wider.library => None,
            1 if self.wider.library => self.array_query(ty),
            2 => self.map_query(ty),
            _ => self.count(ty),
        };
        of_collection.or_else(|| if self.wider.library { self.string_query(ty) } else { None })
    }

    fn count(&mut self, ty: Type) -> Option<ExprId> {
        let (collection, kind) = self.reference(|kind| ty == Type::Int && kind.item().is_some())?;
        let usual = if kind.ty() == Type::Map { Builtin::Size } else { Builtin::Length };
        let any = self.dice.pick(&[Builtin::Length, Builtin::Size, Builtin::Len]);
        Some(self.builtin(if self.wider.library { any } else { usual }, &[collection]))
    }

    fn map_query(&mut self, ty: Type) -> Option<ExprId> {
        let (map, _) = self.reference(|kind| kind.ty() == Type::Map)?;
        if ty == Type::Bool {
            let key = self.some_key();
            return Some(self.builtin(Builtin::Has, &[map, key]));
        }
        let list = if ty == Type::Int && self.dice.chance(50) { Builtin::Values } else { Builtin::Keys };
        let (list, first) = (self.builtin(list, &[map]), self.int(0));
        match ty {
            Type::Int => Some(self.builtin(Builtin::Length, &[list])),
            Type::Str => Some(self.builtin(Builtin::Get, &[list, first])),
            _ => None,
        }
    }

    fn array_query(&mut self, ty: Type) -> Option<ExprId> {
        let (mut array, kind) = self.reference(is_flat_array)?;
        if self.dice.chance(30) {
            let args = [array, self.some_int(0, 1), self.atom()];
            array = self.builtin(Builtin::Slice, &args);
        }
        let (builtin, arg) = match ty {
            Type::Int => (Builtin::IndexOf, self.value(kind.item()?, 0)),
            Type::Bool => (Builtin::Contains, self.value(kind.item()?, 0)),
            Type::Str => (Builtin::Join, self.text(LETTERS)),
            _ => return None,
        };
        Some(self.builtin(builtin, &[array, arg]))
    }

    fn string_query(&mut self, ty: Type) -> Option<ExprId> {
        use Builtin::*;
        let choices: &[_] = match ty {
            Type::Int => &[Size, Len, Find, LastIndexOf],
            Type::Bool => &[StartsWith, Contains],
            Type::Str => {
                &[Trim, Replace, Concat, Substring, Substr, ToUpper, ToLower, ToUpperCase, ToLowerCase, ToString]
            }
            _ => return None,
        };
        let builtin = self.dice.pick(choices);
        let mut args = vec![if builtin == ToString { self.integer(1) } else { self.string(1) }];
        match builtin {
            Find | StartsWith | Contains => args.push(self.text(&LETTERS[..7])),
            LastIndexOf => args.extend([self.text(&LETTERS[..7]), self.some_int(0, 5)]),
            Replace => args.extend([self.text(&LETTERS[..7]), self.text(&LETTERS[..6])]),
            Concat | Substring => args.push(self.atom()),
            Substr => args.extend([self.some_int(0, 2), self.atom()]),
            _ => {}
        }
        Some(self.builtin(builtin, &args))
    }

    /// A key that a map may or may not have.
    fn some_key(&mut self) -> ExprId {
        match self.dice.below(4) {
            0 => self.text(&["b", "c", "1"]),
            1 => self.atom(),
            2 => self.string(0),
            _ => {
                let key = Expr::Binary(BinOp::Add, self.text(&[KEY]), self.atom());
                self.add(key)
            }
        }
    }

    /// Writes a call for its effect, and sometimes prints what it gives.
    fn effect(&mut self, builtin: Builtin, args: &[ExprId], has_text: bool) {
        let call = self.builtin(builtin, args);
        let stmt = if has_text && self.dice.chance(50) { Stmt::Print(call) } else { Stmt::Expr(call) };
        self.push(stmt);
    }

    /// Gives an array or a map the item that each is sure to have.
    pub(super) fn add_first_item(&mut self, collection: ExprId, kind: Kind) -> Option<()> {
        let value = self.value(kind.item()?, 0);
        if kind.ty() == Type::Map {
            let key = self.text(&[KEY]);
            self.effect(Builtin::Set, &[collection, key, value], false);
        } else {
            self.effect(Builtin::Push, &[collection, value], false);
        }
        Some(())
    }

    /// Adds to an array or a map, takes from it, or reorders it.
    pub(super) fn reshape(&mut self, collection: ExprId, kind: Kind) -> Option<()> {
        use Builtin::*;
        let (item, library) = (kind.item()?, self.wider.library);
        let builtin = match kind.ty() {
            Type::Map => self.dice.weighted([(12, Set), (3, Delete), (1, Remove), (1, Clear)]),
            _ => self.dice.weighted([
                (8, Push),
                (when(library, 2), Insert),
                (when(library, 3), Pop),
                (when(library, 2), Remove),
                (when(library, 2), Reverse),
                (when(library && is_flat_array(kind), 2), Sort),
                (when(library, 1), Clear),
            ]),
        };
        let takes_an_element = kind.ty() == Type::Array && matches!(builtin, Pop | Remove);
        if takes_an_element {
            self.add_first_item(collection, kind);
        }
        let mut args = vec![collection];
        match builtin {
            Set => args.extend([self.some_key(), self.value(item, 1)]),
            Push => args.push(self.value(item, 1)),
            Insert => args.extend([self.some_int(0, 1), self.value(item, 1)]),
            Remove if takes_an_element => args.push(self.some_int(0, 1)),
            Delete | Remove => args.push(self.some_key()),
            _ => {}
        }
        self.effect(builtin, &args, takes_an_element && item.is_printable());
        if builtin == Set && item.is_printable() && self.dice.chance(50) {
            let stored = self.builtin(Get, &args[..2]);
            self.push(Stmt::Print(stored));
        }
        if builtin == Clear {
            self.add_first_item(collection, kind);
        }
        Some(())
    }
}

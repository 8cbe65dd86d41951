//! A mutation that keeps a program's meaning: a variable moves into a field, an element or an entry.

use hakofuzz_core::Type;
use hakofuzz_lang::shape::{self, Site};
use hakofuzz_lang::{Expr, Stmt, VarId};

use super::places::Place;
use crate::builder::Builder;
use crate::exprs::when;
use crate::kind::KEY;

impl Builder<'_, '_> {
    /// Moves a variable that is in scope into a holder of its own, which takes over its name.
    pub(super) fn lift_variable(&mut self, _: Site) -> Option<()> {
        let sites = shape::sites(self.program);
        // Hakorune refuses most loops whose header reads a place, and many whose other conditions do.
        let (in_headers, in_conditions) = (self.wider.daring, self.dice.chance(30));
        let is_barred = |site: &&Site| match self.program[site.stmt] {
            Stmt::Loop(..) => !in_headers,
            Stmt::If(..) => !in_conditions,
            _ => false,
        };
        let barred = sites.iter().filter(is_barred).flat_map(|site| shape::exprs_of(self.program, site.stmt));
        let barred: Vec<_> = barred.map(|expr| self.program[expr]).collect();
        let index = self.pick_slot(|_, slot| !barred.contains(&Expr::Var(slot.var)))?;
        let var = self.tables.slots[index].var;
        let declaration =
            sites.iter().find(|site| matches!(self.program[site.stmt], Stmt::Local(of, _) if of == var))?;
        let Stmt::Local(_, Some(first)) = self.program[declaration.stmt] else { return None };
        let exprs: Vec<_> = sites.iter().flat_map(|site| shape::exprs_of(self.program, site.stmt)).collect();
        if exprs.iter().any(|&expr| matches!(self.program[expr], Expr::Assign(of, _) if of == var)) {
            return None;
        }

        let (empty, place) = self.holder_for(var)?;
        let load = self.load(place);
        for expr in exprs {
            if self.program[expr] == Expr::Var(var) {
                self.program[expr] = self.program[load];
            }
        }
        for site in &sites {
            self.program[site.stmt] = match self.program[site.stmt] {
                Stmt::Assign(of, value) if of == var => self.storing(place, value),
                Stmt::Compound(op, of, value) if of == var => self.updating(place, op, value),
                other => other,
            };
        }
        self.program[declaration.stmt] = Stmt::Local(var, Some(self.add(empty)));
        let store = self.storing(place, first);
        let store = self.program.stmts.push(store);
        shape::splice(self.program, declaration.block, declaration.index + 1, 0, &[store]);
        self.tables.lifted.push(var);
        Some(())
    }

    /// An empty holder, and the place in it for a variable's value.
    fn holder_for(&mut self, var: VarId) -> Option<(Expr, Place)> {
        let holder = self.read(var);
        Some(match self.dice.weighted([(5, Type::Object), (3, Type::Map), (when(self.wider.arrays, 3), Type::Array)]) {
            Type::Map => (Expr::NEW_MAP, Place::Item(holder, self.text(&[KEY]))),
            Type::Array => (Expr::NEW_ARRAY, Place::Item(holder, self.int(0))),
            _ => {
                let class = self.add_class()?;
                let name = self.program.texts.add("held");
                let field = hakofuzz_lang::Field { name, annotation: None, initialiser: None };
                self.program[class].fields = self.program.fields.add([field]);
                (Expr::New(class, hakofuzz_core::List::EMPTY), self.field_of(holder, name))
            }
        })
    }
}

//! The edits that make variants.

use hakofuzz_core::{BinOp, Type, Value};
use hakofuzz_lang::shape::{self, Site};
use hakofuzz_lang::{Expr, IfForm, Stmt};

use crate::Seed;
use crate::builder::Builder;

/// The kinds of edit.
#[derive(Clone, Copy)]
enum Edit {
    Twin,
    Carrier,
    Else,
    Exit,
    Enclose,
    Duplicate,
    Show,
    OtherComparison,
    OtherLiteral,
    OtherVariable,
    Disguise,
    Fork,
    /// Any mutation of the generator's.
    Mutate,
}

impl Builder<'_, '_> {
    /// Makes one edit at or near a statement.
    pub(super) fn add_to(&mut self, seed: &Seed, sites: &[Site], site: Site) -> Option<()> {
        use Edit::*;
        let edits = [
            (7, Twin),
            (6, Carrier),
            (3, Else),
            (4, Exit),
            (4, Enclose),
            (3, Duplicate),
            (3, Show),
            (3, OtherComparison),
            (5, OtherLiteral),
            (5, OtherVariable),
            (5, Disguise),
            (3, Fork),
            (12, Mutate),
        ];
        match self.dice.weighted(edits) {
            Twin => self.twin(seed, sites, site),
            Carrier => self.carrier(sites, site),
            Else => self.add_else(site),
            Exit => self.add_exit(site),
            Enclose => self.enclose(site),
            Duplicate => {
                (!matches!(self.program[site.stmt], Stmt::Local(..))).then_some(())?;
                self.put_near(site, &[site.stmt])
            }
            Show => {
                let slot = self.pick_slot(|_, slot| slot.kind.is_printable())?;
                let value = self.read(self.tables.slots[slot].var);
                let print = self.program.stmts.push(Stmt::Print(value));
                self.put_near(site, &[print])
            }
            OtherComparison => self.other_comparison(site),
            OtherLiteral => self.other_literal(site),
            OtherVariable => self.other_variable(seed, site),
            Disguise => self.disguise(seed, site),
            Fork => self.fork(site),
            Mutate if self.wider.on && self.dice.chance(25) => self.wider_mutation(seed, site),
            Mutate => self.core_mutation(site),
        }
    }

    /// A new variable of any type, which changes here and in a few more places, and is printed at the end.
    fn carrier(&mut self, sites: &[Site], site: Site) -> Option<()> {
        let (ty, name) = (self.some_scalar_type(), self.program.vars.len());
        let name = self.program.texts.add_fmt(format_args!("extra{name}"));
        let var = self.program.add_var(self.method, name);
        let others: Vec<_> = sites.iter().copied().filter(|other| other.method == site.method).collect();
        let mut places = vec![site];
        for _ in 0..self.dice.below(3) {
            places.extend(self.dice.pick_any(&others));
        }
        // Later places first, so that the positions of the others hold.
        places.sort_by_key(|place| std::cmp::Reverse(place.index));
        for (number, place) in (2..).zip(places) {
            let source = self.readable(ty).filter(|_| place.stmt == site.stmt && self.dice.chance(40));
            let mut value = source.map(|source| self.read(source)).unwrap_or_else(|| self.literal(ty, number));
            if self.dice.chance(60) {
                let old = self.read(var);
                value = self.combined(ty, old, value);
            }
            let update = self.program.stmts.push(Stmt::Assign(var, value));
            self.put_near(place, &[update]);
        }
        let (first, shown) = (self.literal(ty, 1), self.read(var));
        let [declare, print] =
            [Stmt::Local(var, Some(first)), Stmt::Print(shown)].map(|stmt| self.program.stmts.push(stmt));
        self.frame_method(site.method, &[declare], &[print]);
        Some(())
    }

    fn add_else(&mut self, site: Site) -> Option<()> {
        let Stmt::If(condition, then, None, _) = self.program[site.stmt] else { return None };
        self.program[site.stmt] = Stmt::If(condition, then, Some(self.block(Self::change_or_print)), IfForm::Plain);
        Some(())
    }

    fn change_or_print(&mut self) {
        if self.dice.chance(20) || self.assignment().is_none() {
            self.print();
        }
    }

    /// `if c { break }`, or the same with another exit, perhaps after a statement.
    fn add_exit(&mut self, site: Site) -> Option<()> {
        let condition = if self.dice.chance(30) { self.never()? } else { self.plain_comparison() };
        let then = self.block(|b| {
            if b.dice.chance(50) {
                b.change_or_print();
            }
            match b.dice.pick(&[Some(Stmt::Break), Some(Stmt::Break), Some(Stmt::Continue), None]) {
                Some(exit) if b.at.loops > 0 => b.push(exit),
                _ => b.leave_method(),
            }
        });
        let leave = self.program.stmts.push(Stmt::If(condition, then, None, IfForm::Plain));
        self.put_near(site, &[leave])
    }

    /// Puts a statement, or it and the rest of its block, under an `if` or in a loop.
    fn enclose(&mut self, mut site: Site) -> Option<()> {
        if self.dice.chance(50) {
            let rest = self.program.block(site.block)[site.index..].to_vec();
            let rest: Vec<_> = rest.into_iter().take_while(|&stmt| !self.program[stmt].is_exit()).collect();
            rest.first()?;
            let inside = self.program.add_block(rest.iter().copied());
            site.stmt = self.program.stmts.push(Stmt::Block(inside));
            shape::splice(self.program, site.block, site.index, rest.len(), &[site.stmt]);
        }
        let inside = match self.program[site.stmt] {
            Stmt::Local(..) => return None,
            Stmt::Block(inside) => self.program.block(inside).to_vec(),
            _ => vec![site.stmt],
        };
        let stmts = self.written(|b| {
            if b.dice.chance(55) {
                return b.twice(&inside);
            }
            // A compiler folds this one away, and then merges the blocks around it.
            let condition =
                if b.dice.chance(25) { b.add(Expr::Literal(Value::Bool(true))) } else { b.plain_comparison() };
            let arm = b.program.add_block(inside);
            let other = b.dice.chance(40).then(|| b.block(Self::change_or_print));
            let stmt = match other {
                Some(other) if b.dice.chance(50) => Stmt::If(condition, other, Some(arm), IfForm::Plain),
                _ => Stmt::If(condition, arm, other, IfForm::Plain),
            };
            b.push(stmt);
        });
        shape::splice(self.program, site.block, site.index, 1, &stmts);
        Some(())
    }

    /// Puts a statement in both arms of an `if`. An exit may give way to another in one of them.
    fn fork(&mut self, site: Site) -> Option<()> {
        let stmt = Some(self.program[site.stmt]).filter(|stmt| !matches!(stmt, Stmt::Local(..)))?;
        let condition = self.plain_comparison();
        let same = self.block(|b| b.push(stmt));
        let other = self.block(|b| if stmt.is_exit() && b.dice.chance(50) { b.leave_method() } else { b.push(stmt) });
        self.program[site.stmt] = Stmt::If(condition, same, Some(other), IfForm::Plain);
        Some(())
    }

    /// Another comparison of the same variable, with another constant.
    fn other_comparison(&mut self, site: Site) -> Option<()> {
        let (Stmt::If(mut condition, ..) | Stmt::Loop(mut condition, ..)) = self.program[site.stmt] else {
            return None;
        };
        while let Expr::Unary(_, inner) | Expr::Logic(_, _, inner) = self.program[condition] {
            condition = inner;
        }
        let left = match self.program[condition] {
            Expr::Binary(op, left, _) if op.is_comparison() => left,
            _ => self.readable(Type::Int).map(|var| self.read(var))?,
        };
        self.program[condition] = Expr::Binary(self.dice.pick(&BinOp::COMPARISONS), left, self.some_int(0, 4));
        Some(())
    }
}

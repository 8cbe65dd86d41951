//! Statements other than loops.

use hakofuzz_core::{BinOp, Builtin, Type, UnOp};
use hakofuzz_lang::{BlockId, Expr, IfForm, Stmt};

use crate::builder::{Builder, NameKind, Slot};
use crate::exprs::when;
use crate::kind::Kind;

type Write<'a, 'b> = fn(&mut Builder<'a, 'b>) -> Option<()>;

impl<'a, 'b> Builder<'a, 'b> {
    pub fn stmts(&mut self, least: i64, most: i64) {
        for _ in 0..self.dice.between(least, most) {
            self.stmt();
        }
    }

    pub fn stmt(&mut self) {
        if self.offer_stmt() {
            return;
        }
        let (on, at) = (self.swarm, self.at);
        let room = self.budget > 0 && at.depth < 5;
        let write = self.dice.weighted::<Write<'a, 'b>, 10>([
            (16, Self::assignment),
            (when(on.ifs && room, if at.depth > 2 { 8 } else { 18 }), |b| b.done(Self::conditional)),
            (when(on.nesting && room && at.loops < 3, 7), |b| b.done(Self::some_loop)),
            (when(on.prints, 6), |_| None),
            (when(on.locals, if on.unusual || at.depth <= 2 { 6 } else { 1 }), |b| b.done(Self::local)),
            (when(on.shadows, 6), Self::shadow),
            (when(on.copies, 6), Self::copy),
            (when(on.arrays, 5), Self::store),
            (when(on.calls, 2), |b| b.call(1).map(|call| b.push(Stmt::Expr(call)))),
            (when(on.blocks && room, 5), |b| {
                let block = b.arm(1);
                b.done(|b| b.push(Stmt::Block(block)))
            }),
        ]);
        if write(self).is_none() {
            self.print();
        }
    }

    /// Writes a kind of statement that is always possible.
    fn done(&mut self, write: impl FnOnce(&mut Self)) -> Option<()> {
        write(self);
        Some(())
    }

    /// A type that the program has switched on.
    pub fn some_type(&mut self) -> Type {
        let on = self.swarm;
        self.dice.weighted([
            (6, Type::Int),
            (when(on.strings, 4), Type::Str),
            (when(on.bools, 3), Type::Bool),
            (when(on.nulls, 2), Type::Null),
        ])
    }

    pub fn print(&mut self) {
        let ty = self.some_type();
        let value = self.expr(ty, 1);
        self.push(Stmt::Print(value));
    }

    pub fn assignment(&mut self) -> Option<()> {
        let Slot { var, kind, .. } = self.pick_slot(|_, slot| slot.writable).map(|index| self.tables.slots[index])?;
        let stmt = if kind == Kind::INT && self.dice.chance(50) {
            let op = self.dice.weighted([(6, BinOp::Add), (2, BinOp::Sub), (1, BinOp::Mul), (1, BinOp::Div)]);
            let value = if matches!(op, BinOp::Add | BinOp::Sub) { self.integer(1) } else { self.some_int(2, 3) };
            if self.swarm.compound && self.dice.chance(70) {
                Stmt::Compound(op, var, value)
            } else {
                let old = self.read(var);
                Stmt::Assign(var, self.add(Expr::Binary(op, old, value)))
            }
        } else {
            Stmt::Assign(var, self.replacement(var, kind, 2))
        };
        self.push(stmt);
        Some(())
    }

    fn local(&mut self) {
        let ty = self.some_type();
        let value = self.expr(ty, 2);
        self.declare(NameKind::Of(ty), value);
    }

    /// Declares a variable again in an inner scope.
    fn shadow(&mut self) -> Option<()> {
        let scope = self.at.scope;
        let index = self.pick_slot(|index, slot| slot.writable && index < scope)?;
        let outer = self.tables.slots[index];
        let value = self.value(outer.kind, 1);
        let var = self.program.add_var(self.method, self.program[outer.var].name);
        self.push(Stmt::Local(var, Some(value)));
        self.tables.slots[index].hidden += 1;
        self.tables.slots.push(Slot { var, hides: Some(index), ..outer });
        Some(())
    }

    /// `a = b`, or a swap through a temporary.
    fn copy(&mut self) -> Option<()> {
        let ty = self.some_type();
        let (a, b) = (self.writable(ty)?, self.readable(ty)?);
        let (other, value) = (self.writable(ty)?, self.read(b));
        if other == a || !self.dice.chance(40) {
            self.push(Stmt::Assign(a, value));
            return Some(());
        }
        let old = self.read(a);
        let kept = self.declare(NameKind::Of(ty), old);
        for (to, from) in [(a, other), (other, kept)] {
            let value = self.read(from);
            self.push(Stmt::Assign(to, value));
        }
        Some(())
    }

    fn store(&mut self) -> Option<()> {
        let array = self.readable(Type::Array)?;
        let (array, value) = (self.read(array), self.integer(1));
        let call = match self.dice.weighted([(6, Builtin::Push), (3, Builtin::Set), (1, Builtin::SetIndex)]) {
            Builtin::Push => self.builtin(Builtin::Push, &[array, value]),
            set => {
                let index = self.some_int(0, 1);
                self.builtin(set, &[array, index, value])
            }
        };
        self.push(Stmt::Expr(call));
        Some(())
    }

    pub fn conditional(&mut self) {
        let stmt = self.if_chain();
        self.push(stmt);
    }

    fn if_chain(&mut self) -> Stmt {
        if self.swarm.choices
            && self.dice.chance(10)
            && let (Some((guard, division)), Some(var)) = (self.guarded_division(), self.writable(Type::Int))
        {
            return Stmt::If(guard, self.block(|b| b.push(Stmt::Assign(var, division))), None, IfForm::Plain);
        }
        let (condition, then) = (self.condition(2), self.arm(0));
        if !(self.swarm.elses && self.dice.chance(50)) {
            let guard = self.swarm.spellings && self.dice.chance(25);
            let condition = if guard { self.add(Expr::Unary(UnOp::Not, condition)) } else { condition };
            return Stmt::If(condition, then, None, if guard { IfForm::Guard } else { IfForm::Plain });
        }
        if self.budget > 0 && self.dice.chance(18) {
            return Stmt::If(condition, then, Some(self.block(Self::conditional)), IfForm::ElseIf);
        }
        Stmt::If(condition, then, Some(self.arm(0)), IfForm::Plain)
    }

    /// A few statements, and perhaps an exit. Never empty.
    fn arm(&mut self, least: i64) -> BlockId {
        self.block(|b| {
            let first = b.tables.stmts.len();
            b.stmts(least, 2);
            if !b.maybe_exit() && b.tables.stmts.len() == first {
                b.stmt();
            }
        })
    }

    /// Prints something, and returns.
    pub fn leave_method(&mut self) {
        self.print();
        let value = if self.result == Kind::INT { self.atom() } else { self.value(self.result, 0) };
        self.push(Stmt::Return(Some(value)));
    }

    /// Writes `break`, `continue`, `return` or nothing, and says which.
    pub fn maybe_exit(&mut self) -> bool {
        let (on, in_loop) = (self.swarm, self.at.loops > 0);
        match self.dice.weighted([
            (10, None),
            (when(on.breaks && in_loop, 5), Some(Stmt::Break)),
            (when(on.continues && in_loop, 6), Some(Stmt::Continue)),
            (when(on.returns, if in_loop { 4 } else { 1 }), Some(Stmt::Return(None))),
        ]) {
            None => return false,
            Some(Stmt::Return(_)) => self.leave_method(),
            Some(exit) => {
                self.at.pending.filter(|_| exit == Stmt::Continue).into_iter().for_each(|step| self.step(step));
                self.push(exit);
            }
        }
        if on.dead_ends && self.dice.chance(15) {
            self.assignment();
        }
        true
    }
}

//! Splicing: copies a statement from one program into another.

use hakofuzz_core::{List, Text, Value};
use hakofuzz_lang::{Arm, BlockId, Expr, ExprId, Stmt, StmtId, VarId};

use crate::Seed;
use crate::builder::Builder;

/// A copy of the donor's statement. Its own locals are declared anew, and each other variable becomes one of the
/// same type that is in scope. None if there is no such variable, or if the statement calls a static method or
/// makes an instance. A field becomes one of ours.
pub(crate) fn graft(builder: &mut Builder, donor: &Seed, stmt: StmtId) -> Option<StmtId> {
    Graft { builder, donor, vars: Vec::new() }.stmt(stmt)
}

struct Graft<'g, 'a, 'b> {
    builder: &'g mut Builder<'a, 'b>,
    donor: &'g Seed,
    vars: Vec<(VarId, VarId)>,
}

impl Graft<'_, '_, '_> {
    fn var(&mut self, theirs: VarId) -> Option<VarId> {
        if let Some(&(_, ours)) = self.vars.iter().find(|(known, _)| *known == theirs) {
            return Some(ours);
        }
        let ours = self.builder.readable(self.donor.type_of(theirs)?)?;
        self.vars.push((theirs, ours));
        Some(ours)
    }

    fn block(&mut self, block: BlockId) -> Option<BlockId> {
        let stmts: Option<Vec<_>> = self.donor.program.block(block).iter().map(|&stmt| self.stmt(stmt)).collect();
        Some(self.builder.program.add_block(stmts?))
    }

    fn optional<T>(&mut self, item: Option<T>, copy: fn(&mut Self, T) -> Option<T>) -> Option<Option<T>> {
        item.map_or(Some(None), |item| copy(self, item).map(Some))
    }

    fn stmt(&mut self, stmt: StmtId) -> Option<StmtId> {
        let copy = match self.donor.program[stmt] {
            Stmt::Local(theirs, value) => {
                let value = self.optional(value, Self::expr)?;
                let name = self.builder.program.texts.add_fmt(format_args!("{}_", self.donor.program.name(theirs)));
                let ours = self.builder.program.add_var(self.builder.method, name);
                self.vars.push((theirs, ours));
                Stmt::Local(ours, value)
            }
            Stmt::Assign(var, value) => Stmt::Assign(self.var(var)?, self.expr(value)?),
            Stmt::Compound(op, var, value) => Stmt::Compound(op, self.var(var)?, self.expr(value)?),
            Stmt::Print(value) => Stmt::Print(self.expr(value)?),
            Stmt::Expr(value) => Stmt::Expr(self.expr(value)?),
            Stmt::If(condition, then, otherwise, form) => {
                Stmt::If(self.expr(condition)?, self.block(then)?, self.optional(otherwise, Self::block)?, form)
            }
            Stmt::Loop(condition, body, form) => Stmt::Loop(self.expr(condition)?, self.block(body)?, form),
            Stmt::Block(block) => Stmt::Block(self.block(block)?),
            // A bare `return` could take the next line for its value in Hakorune.
            Stmt::Return(value) => Stmt::Return(Some(self.expr(value?)?)),
            Stmt::Try(body, cleanup, form) => Stmt::Try(self.block(body)?, self.optional(cleanup, Self::block)?, form),
            exit @ (Stmt::Break | Stmt::Continue) => exit,
        };
        Some(self.builder.program.stmts.push(copy))
    }

    fn text(&mut self, text: Text) -> Text {
        self.builder.program.texts.add(&self.donor.program[text])
    }

    /// Our first field of the type that the donor's field has.
    fn field(&self, name: Text) -> Option<Text> {
        let program = &self.donor.program;
        let theirs = self.donor.survey.members.iter().find(|member| program[member.name] == program[name])?;
        self.builder.tables.members.iter().find(|ours| ours.kind.ty() == theirs.kind.ty()).map(|ours| ours.name)
    }

    fn arm(&mut self, arm: Arm) -> Option<Arm> {
        let (patterns, guard) = (self.list(arm.patterns)?, self.optional(arm.guard, Self::expr)?);
        Some(Arm { patterns, guard, body: self.expr(arm.body)? })
    }

    fn list(&mut self, list: List<ExprId>) -> Option<List<ExprId>> {
        let exprs: Option<Vec<_>> = self.donor.program[list].iter().map(|&expr| self.expr(expr)).collect();
        Some(self.builder.program.expr_lists.add(exprs?))
    }

    fn expr(&mut self, expr: ExprId) -> Option<ExprId> {
        let copy = match self.donor.program[expr] {
            Expr::Literal(Value::Str(text)) => Expr::Literal(Value::Str(self.text(text))),
            same @ (Expr::Literal(_) | Expr::Suffixed(..)) => same,
            Expr::NewCore(class, arg) => Expr::NewCore(class, self.optional(arg, Self::expr)?),
            Expr::Var(var) => Expr::Var(self.var(var)?),
            Expr::Unary(op, a) => Expr::Unary(op, self.expr(a)?),
            Expr::Binary(op, a, b) => Expr::Binary(op, self.expr(a)?, self.expr(b)?),
            Expr::Logic(op, a, b) => Expr::Logic(op, self.expr(a)?, self.expr(b)?),
            Expr::Ternary(a, b, c) => Expr::Ternary(self.expr(a)?, self.expr(b)?, self.expr(c)?),
            Expr::Assign(var, value) => Expr::Assign(self.var(var)?, self.expr(value)?),
            Expr::Builtin(builtin, args) => Expr::Builtin(builtin, self.list(args)?),
            Expr::Array(items) => Expr::Array(self.list(items)?),
            Expr::Map(entries) => Expr::Map(self.list(entries)?),
            Expr::Check(items) => Expr::Check(self.list(items)?),
            Expr::Me => self.builder.me.map(|_| Expr::Me)?,
            Expr::Field(holder, name) => Expr::Field(self.expr(holder)?, self.field(name)?),
            Expr::SetField(holder, name, value) => {
                Expr::SetField(self.expr(holder)?, self.field(name)?, self.expr(value)?)
            }
            Expr::Update(op, target, value) => Expr::Update(op, self.expr(target)?, self.expr(value)?),
            Expr::Method(name, args) => Expr::Method(self.text(name), self.list(args)?),
            Expr::Match(scrutinee, arms) => {
                let arms: Option<Vec<_>> = self.donor.program[arms].iter().map(|&arm| self.arm(arm)).collect();
                Expr::Match(self.expr(scrutinee)?, self.builder.program.arms.add(arms?))
            }
            Expr::Block(block) => {
                let block = self.donor.program[block];
                let (body, value) = (self.block(block.body)?, self.optional(block.value, Self::expr)?);
                self.builder.program.add_block_expr(body, value)
            }
            Expr::Call(..) | Expr::New(..) | Expr::Outside(..) => return None,
        };
        Some(self.builder.add(copy))
    }
}

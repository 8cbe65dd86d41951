//! Mutations that bring wider constructs into a seed, or disturb those that it has.

use hakofuzz_core::{Builtin, Type, Value};
use hakofuzz_lang::shape::{self, Site};
use hakofuzz_lang::{Arm, Expr, ExprId, Stmt, TryForm};

use crate::Seed;
use crate::builder::{Builder, Context};
use crate::exprs::when;
use crate::kind::Kind;

type Mutation<'a, 'b> = fn(&mut Builder<'a, 'b>, &Seed, Site) -> Option<()>;

impl<'a, 'b> Builder<'a, 'b> {
    pub(crate) fn wider_mutation(&mut self, seed: &Seed, site: Site) -> Option<()> {
        let (on, is_core) = (self.wider, seed.is_core());
        let mutation = self.dice.weighted::<Mutation<'a, 'b>, 9>([
            (if is_core { 10 } else { 3 }, |b, _, site| b.lift_variable(site)),
            (if is_core { 10 } else { 2 }, |b, _, site| b.add_reference(site)),
            (when(!is_core, 10), |b, _, site| {
                let stmts = b.written(|b| _ = b.wider_stmt());
                b.put_near(site, &stmts)
            }),
            (when(!is_core, 6), Self::replace_value),
            (when(!is_core, 6), |b, _, site| b.respell(site)),
            (when(!is_core, 4), Self::name_a_value),
            (when(on.block_values || on.matches, 10), Self::wrap_value),
            (when(on.cleanups && self.is_unhindered(), 10), |b, _, site| b.wrap_in_cleanup(site)),
            (when(on.builtin_names, 8), |b, _, _| b.add_namesakes()),
        ]);
        mutation(self, seed, site)
    }

    /// An expression of the statement that has given a value, and its kind.
    fn some_value(&mut self, seed: &Seed, site: Site) -> Option<(ExprId, Kind)> {
        let exprs = shape::exprs_of(self.program, site.stmt);
        // Patterns, the keys of a literal and the target of `+=` cannot be just any expression.
        if exprs.iter().any(|&id| matches!(self.program[id], Expr::Match(..) | Expr::Map(_) | Expr::Update(..))) {
            return None;
        }
        let is_value = |id: &ExprId| !matches!(self.program[site.stmt], Stmt::Expr(whole) if whole == *id);
        let typed: Vec<_> =
            exprs.into_iter().filter(is_value).filter_map(|id| Some((id, seed.kind_of_expr(id)?))).collect();
        self.dice.pick_any(&typed)
    }

    fn replace_value(&mut self, seed: &Seed, site: Site) -> Option<()> {
        let (id, kind) = self.some_value(seed, site)?;
        let new = self.value(kind, 1);
        self.program[id] = self.program[new];
        Some(())
    }

    /// Breaks a chain with a variable.
    fn name_a_value(&mut self, seed: &Seed, site: Site) -> Option<()> {
        let (id, kind) = self.some_value(seed, site)?;
        let (value, var) = (self.add(self.program[id]), self.variable_of(kind));
        self.program[id] = Expr::Var(var);
        let declare = self.program.stmts.push(Stmt::Local(var, Some(value)));
        shape::splice(self.program, site.block, site.index, 0, &[declare]);
        Some(())
    }

    /// Makes a value that of a block, or of the last arm of a `match`.
    fn wrap_value(&mut self, seed: &Seed, site: Site) -> Option<()> {
        let (id, kind) = self.some_value(seed, site)?;
        if matches!(self.program[site.stmt], Stmt::Loop(..)) && !self.wider.daring {
            return None;
        }
        let old = self.add(self.program[id]);
        let new = if self.wider.matches && self.is_unhindered() {
            self.matching(|b| if b.dice.chance(40) { b.arm_value(kind) } else { old })
        } else {
            self.block_value(|_| Some(old))
        };
        self.program[id] = self.program[new];
        Some(())
    }

    /// Puts a statement, and some that follow it, under a clean-up.
    fn wrap_in_cleanup(&mut self, site: Site) -> Option<()> {
        let rest = self.program.block(site.block)[site.index..].to_vec();
        let undeclaring = rest.iter().take_while(|&&stmt| !matches!(self.program[stmt], Stmt::Local(..))).count();
        let count =
            if undeclaring == 0 || self.dice.chance(30) { rest.len() } else { 1 + self.dice.below(undeclaring) };
        let body = self.program.add_block(rest[..count].iter().copied());
        let guarded = self.with_cleanup(body);
        let guarded = self.program.stmts.push(guarded);
        shape::splice(self.program, site.block, site.index, count, &[guarded]);
        Some(())
    }

    /// A new reference of the method, which changes here and is shown at the end.
    fn add_reference(&mut self, site: Site) -> Option<()> {
        if self.tables.members.is_empty() {
            self.classes();
        }
        let kind = self.new_reference_kind().unwrap_or(Type::Map.into());
        let (here, scope) = (self.at, std::mem::take(&mut self.tables.slots));
        self.at = Context { depth: 1, ..Context::default() };
        let declare = self.written(|b| _ = b.declare_new(kind));
        let show = self.written(|b| b.show_variables(0));
        let reference = self.named(kind);
        self.tables.slots.splice(0..0, scope);
        self.at = here;
        let change = self.written(|b| _ = reference.and_then(|reference| b.change(reference, kind)));
        self.put_near(site, &change);
        self.frame_method(site.method, &declare, &show);
        Some(())
    }

    /// Another spelling of a construct, or a close relative.
    fn respell(&mut self, site: Site) -> Option<()> {
        if let Stmt::Try(body, cleanup, _) = self.program[site.stmt] {
            let form = self.dice.pick(&[TryForm::Try, TryForm::Postfix, TryForm::Fini]);
            self.program[site.stmt] = Stmt::Try(body, cleanup, form);
            return Some(());
        }
        let exprs = shape::exprs_of(self.program, site.stmt);
        let start = self.dice.below(exprs.len());
        let (id, new) = exprs[start..].iter().chain(&exprs[..start]).find_map(|&id| Some((id, self.relative(id)?)))?;
        self.program[id] = new;
        Some(())
    }

    fn relative(&mut self, id: ExprId) -> Option<Expr> {
        Some(match self.program[id] {
            Expr::SetField(holder, name, value) => match self.program[value] {
                Expr::Binary(op, _, amount) if !op.is_comparison() => {
                    Expr::Update(op, self.add(Expr::Field(holder, name)), amount)
                }
                _ => {
                    let name = self.add(Expr::Literal(Value::Str(name)));
                    Expr::Builtin(Builtin::SetField, self.program.expr_lists.add([holder, name, value]))
                }
            },
            Expr::Builtin(Builtin::Length, args) => Expr::Builtin(self.dice.pick(&[Builtin::Size, Builtin::Len]), args),
            Expr::Builtin(Builtin::Index, args) => Expr::Builtin(Builtin::Get, args),
            Expr::Match(scrutinee, arms) => {
                let mut arms = self.program[arms].to_vec();
                let arm = self.dice.pick_any(&arms).filter(|arm| !arm.patterns.is_empty())?;
                let guard = self.wider.guards.then(|| self.condition(0));
                let body = self.dice.pick(&arms).body;
                arms.insert(self.dice.below(arms.len()), Arm { guard, body, ..arm });
                Expr::Match(scrutinee, self.program.arms.add(arms))
            }
            _ => return None,
        })
    }
}

//! Twins: further variables, of any type, that are written and read wherever those of the program are.

use hakofuzz_core::{BinOp, Float, Type, Value};
use hakofuzz_lang::shape::{self, Site};
use hakofuzz_lang::{Expr, ExprId, Stmt, VarId};
use rustc_hash::FxHashMap;

use crate::Seed;
use crate::builder::Builder;

/// The twin of each variable that has one.
type Twins = FxHashMap<VarId, VarId>;

impl Builder<'_, '_> {
    pub(super) fn some_scalar_type(&mut self) -> Type {
        self.dice.weighted([(5, Type::Int), (4, Type::Str), (2, Type::Bool), (1, Type::Float)])
    }

    /// A literal of a scalar type, which as far as possible is another for each number.
    pub(super) fn literal(&mut self, ty: Type, number: i64) -> ExprId {
        let value = match ty {
            Type::Str => Value::Str(self.program.texts.add_fmt(format_args!("s{number}"))),
            Type::Bool => Value::Bool(number % 2 == 1),
            Type::Float => Value::Float(Float::new(number as f64 + 0.5)),
            _ => Value::Int(10 * number),
        };
        self.add(Expr::Literal(value))
    }

    /// A value of a scalar type that depends on two others.
    pub(super) fn combined(&mut self, ty: Type, a: ExprId, b: ExprId) -> ExprId {
        self.add(Expr::Binary(if ty == Type::Bool { BinOp::Ne } else { BinOp::Add }, a, b))
    }

    /// Gives twins to the locals of a statement's method, or to those that the statement writes.
    pub(super) fn twin(&mut self, seed: &Seed, sites: &[Site], site: Site) -> Option<()> {
        let (ty, written, takes_all) =
            (self.some_scalar_type(), shape::written_in(self.program, site.stmt), self.dice.chance(50));
        let sites: Vec<_> = sites.iter().copied().filter(|other| other.method == site.method).collect();
        let mut twins = Twins::default();
        for site in &sites {
            if let Stmt::Local(var, _) = self.program[site.stmt]
                && (takes_all || written.contains(&var))
            {
                // A variable that shadows another gets a twin that shadows that one's.
                let name =
                    self.program.texts.add_fmt(format_args!("{}{}", seed.program.name(var), seed.program.vars.len()));
                twins.insert(var, self.program.add_var(self.method, name));
            }
        }
        for site in sites.iter().rev() {
            let stmts: Vec<_> =
                self.echo(site, ty, &twins).into_iter().map(|stmt| self.program.stmts.push(stmt)).collect();
            let is_exit = self.program[site.stmt].is_exit();
            shape::splice(self.program, site.block, site.index + usize::from(!is_exit), 0, &stmts);
        }
        (!twins.is_empty()).then_some(())
    }

    /// What a statement does to variables, done to their twins.
    fn echo(&mut self, site: &Site, ty: Type, twins: &Twins) -> Vec<Stmt> {
        let number = i64::from(site.stmt.as_u32());
        match self.program[site.stmt] {
            Stmt::Local(var, value) if let Some(&twin) = twins.get(&var) => {
                let value = value.map(|value| self.echo_value(value, ty, twins));
                vec![Stmt::Local(twin, Some(value.unwrap_or_else(|| self.literal(ty, number))))]
            }
            Stmt::Assign(var, value) if let Some(&twin) = twins.get(&var) => {
                vec![Stmt::Assign(twin, self.echo_value(value, ty, twins))]
            }
            Stmt::Compound(_, var, value) if let Some(&twin) = twins.get(&var) => {
                let (old, value) = (self.read(twin), self.echo_value(value, ty, twins));
                vec![Stmt::Assign(twin, self.combined(ty, old, value))]
            }
            Stmt::Print(_) | Stmt::Return(_) => {
                let exprs = shape::exprs_of(self.program, site.stmt).into_iter();
                let read = exprs
                    .filter_map(|expr| if let Expr::Var(var) = self.program[expr] { twins.get(&var) } else { None });
                read.collect::<Vec<_>>().into_iter().map(|&twin| Stmt::Print(self.read(twin))).collect()
            }
            _ => Vec::new(),
        }
    }

    fn echo_value(&mut self, expr: ExprId, ty: Type, twins: &Twins) -> ExprId {
        match self.program[expr] {
            Expr::Var(var) if let Some(&twin) = twins.get(&var) => self.read(twin),
            Expr::Binary(_, a, b) => {
                let (a, b) = (self.echo_value(a, ty, twins), self.echo_value(b, ty, twins));
                self.combined(ty, a, b)
            }
            Expr::Ternary(condition, a, b) => {
                let (a, b) = (self.echo_value(a, ty, twins), self.echo_value(b, ty, twins));
                self.add(Expr::Ternary(condition, a, b))
            }
            _ => self.literal(ty, i64::from(expr.as_u32()) + 1),
        }
    }
}

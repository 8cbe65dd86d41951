//! How values of each type travel through a program.
//!
//! A back end whose values have no tags must work out each type by following them. So its bugs go by the type of a
//! value and the way that it came, more than by how the source is written.

use hakofuzz_core::{Builtin, Type};
use hakofuzz_lang::shape::{self, Site};
use hakofuzz_lang::{Expr, ExprId, MethodId, Program, Stmt, VarId};
use rustc_hash::FxHashMap;

use super::construct::{Carrier, Construct};
use super::values::Values;

/// A place that is given values in several parts of a program.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder {
    Variable(VarId),
    ResultOf(MethodId),
}

/// Finds the ways in which values travel at each statement.
pub(super) struct Flows<'a> {
    program: &'a Program,
    values: &'a Values,
    /// The types that each holder is given.
    given: FxHashMap<Holder, Vec<Type>>,
}

impl<'a> Flows<'a> {
    pub fn new(program: &'a Program, values: &'a Values, sites: &[Site]) -> Self {
        let mut flows = Self { program, values, given: FxHashMap::default() };
        for site in sites {
            match program[site.stmt] {
                Stmt::Local(var, value) => flows.give(Holder::Variable(var), value),
                Stmt::Assign(var, value) => flows.give(Holder::Variable(var), Some(value)),
                Stmt::Return(value) => flows.give(Holder::ResultOf(site.method), value),
                _ => {}
            }
            for expr in shape::exprs_of(program, site.stmt) {
                if let Expr::Call(callee, args, _) = program[expr] {
                    let pairs = program[program[callee].params].iter().zip(&program[args]);
                    pairs.for_each(|(&param, &arg)| flows.give(Holder::Variable(param), Some(arg)));
                }
            }
        }
        flows
    }

    fn give(&mut self, holder: Holder, value: Option<ExprId>) {
        let ty = value.map_or(Some(Type::Null), |value| self.values.ty(value));
        self.given.entry(holder).or_default().extend(ty);
    }

    fn types_of(&self, holder: Holder) -> Vec<Type> {
        self.given.get(&holder).cloned().unwrap_or_default()
    }

    /// The construct of one statement, without its expression.
    pub fn of_stmt(&self, site: Site) -> Option<Construct> {
        let program = self.program;
        match program[site.stmt] {
            Stmt::Print(value) => self.values.ty(value).map(Construct::Printed),
            Stmt::Assign(var, _) | Stmt::Compound(_, var, _) if site.parent.is_some() => {
                let carrier = if site.in_loop.is_some() { Carrier::Loop } else { Carrier::Merge };
                carried(carrier, self.types_of(Holder::Variable(var)))
            }
            Stmt::Return(Some(value)) if program.entry == Some(site.method) => {
                carried(Carrier::ExitCode, self.values.ty(value).filter(|&ty| ty != Type::Int))
            }
            _ => None,
        }
    }

    /// The constructs of one expression at a statement.
    pub fn of_expr(&self, site: Site, expr: ExprId) -> Vec<Construct> {
        let is_used = self.program[site.stmt] != Stmt::Expr(expr);
        self.arguments_of(expr).into_iter().chain(self.origin_of(expr).filter(|_| is_used)).collect()
    }

    /// How the arguments of a call reach its callee.
    fn arguments_of(&self, expr: ExprId) -> Vec<Construct> {
        let program = self.program;
        let each =
            |args: &[ExprId]| args.iter().filter_map(|&arg| carried(Carrier::Argument, self.values.ty(arg))).collect();
        match program[expr] {
            Expr::Call(callee, ..) => {
                let params = program[program[callee].params].iter();
                params.filter_map(|&param| carried(Carrier::Argument, self.types_of(Holder::Variable(param)))).collect()
            }
            Expr::Method(_, args) => each(&program[args][1..]),
            Expr::New(_, args) => each(&program[args]),
            _ => Vec::new(),
        }
    }

    /// Where the value of an expression comes from, unless it is made on the spot.
    fn origin_of(&self, expr: ExprId) -> Option<Construct> {
        let (program, own) = (self.program, self.values.ty(expr));
        match program[expr] {
            Expr::Call(callee, ..) => {
                carried(Carrier::Result, self.types_of(Holder::ResultOf(callee)).into_iter().chain(own))
            }
            Expr::Method(..) => carried(Carrier::Result, own),
            Expr::Field(..) => carried(Carrier::Field, own),
            Expr::Ternary(_, then, otherwise) => {
                carried(Carrier::Merge, [then, otherwise].into_iter().filter_map(|arm| self.values.ty(arm)))
            }
            Expr::Match(_, arms) => {
                carried(Carrier::Merge, program[arms].iter().filter_map(|arm| self.values.ty(arm.body)))
            }
            Expr::Builtin(builtin, args) => match (builtin, self.values.ty(program[args][0])?) {
                (_, Type::Object) => carried(Carrier::Result, own),
                (Builtin::Get | Builtin::Index, Type::Array) => carried(Carrier::Element, own),
                (Builtin::Get | Builtin::Index, Type::Map) => carried(Carrier::Entry, own),
                _ if builtin.mutates() => carried(Carrier::Change, own),
                _ => None,
            },
            _ => None,
        }
    }
}

/// The construct for a carrier that is given values of these types. None if none is known.
fn carried(carrier: Carrier, types: impl IntoIterator<Item = Type>) -> Option<Construct> {
    let mut types = types.into_iter();
    let first = types.next()?;
    Some(if types.all(|ty| ty == first) { Construct::Carried(carrier, first) } else { Construct::Mixed(carrier) })
}

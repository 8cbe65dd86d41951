//! The order in which one program counts as smaller than another. Every step descends it, so reduction ends.
//!
//! Rare constructs weigh more than common ones, so that what is left in a result is what the bug needs.

use hakofuzz_core::{BinOp, Builtin, UnOp, Value};
use hakofuzz_lang::{BoxForm, CallForm, Expr, ExprId, IfForm, Logic, LoopForm, Program, Stmt};

use hakofuzz_lang::features::{Feature, Features};
use hakofuzz_lang::shape;

use crate::constructs::PLAIN_FLOAT;
use crate::width::Width;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Size {
    width: Width,
    /// Statements, methods and parameters.
    parts: usize,
    weight: usize,
    constants: u128,
    text: String,
}

impl Size {
    /// Whether the program has anything beyond the core subset.
    pub fn is_wide(&self) -> bool {
        self.width != Width::default()
    }

    pub fn of(program: &Program) -> Self {
        let sites = shape::sites(program);
        let (mut weight, mut constants) = (usize::from(program.word_operators), 0);
        for site in &sites {
            let stmt = program[site.stmt];
            weight += usize::from(site.parent.is_some())
                + usize::from(site.in_loop.is_some())
                + usize::from(site.parent != site.in_loop);
            weight += match stmt {
                Stmt::Compound(..) => 12,
                Stmt::Local(_, None) | Stmt::Expr(_) | Stmt::Block(_) => 4,
                Stmt::Return(_) | Stmt::Continue | Stmt::Print(_) => 1,
                Stmt::If(condition, then, otherwise, form) => {
                    let empty = program.block(then).is_empty();
                    2 * usize::from(otherwise.is_some())
                        + usize::from(form != IfForm::Plain)
                        + 3 * usize::from(empty)
                        + oddity(program, condition)
                }
                Stmt::Loop(condition, _, form) => usize::from(form != LoopForm::Parens) + oddity(program, condition),
                _ => 0,
            };
        }
        program.walk_exprs(&mut |expr| {
            weight += expr_weight(program[expr]);
            constants += match program[expr] {
                Expr::Literal(Value::Int(value)) => value.unsigned_abs().into(),
                Expr::Literal(Value::Str(text)) => text.len() as u128,
                Expr::Literal(Value::Float(value)) => (value.get() != PLAIN_FLOAT).into(),
                _ => 0,
            };
        });
        let features = Features::of(program);
        if features.has(Feature::Shadowing) {
            let mut names: Vec<_> = program.vars.keys().map(|var| program.name(var)).collect();
            names.sort_unstable();
            weight += 5 * names.windows(2).filter(|pair| pair[0] == pair[1]).count();
        }
        let parts = sites.len() + program.methods.values().map(|method| 1 + method.params.len()).sum::<usize>();
        Self {
            width: Width::of(program, features),
            parts,
            weight: weight + program.boxes.values().map(|decl| box_weight(decl.form)).sum::<usize>(),
            constants,
            text: program.to_string(),
        }
    }
}

fn box_weight(form: BoxForm) -> usize {
    1 + usize::from(matches!(form, BoxForm::Script | BoxForm::Flow))
}

/// A condition is plainest as a comparison that reads a variable.
fn oddity(program: &Program, condition: ExprId) -> usize {
    match program[condition] {
        Expr::Logic(_, a, b) => oddity(program, a) + oddity(program, b),
        Expr::Unary(UnOp::Not, a) => oddity(program, a),
        Expr::Binary(op, a, _) if op.is_comparison() => 2 * usize::from(matches!(program[a], Expr::Literal(_))),
        _ => 10,
    }
}

fn expr_weight(expr: Expr) -> usize {
    match expr {
        Expr::Literal(Value::Int(_)) => 1,
        Expr::Var(_) => 2,
        Expr::Literal(_) | Expr::NEW_ARRAY => 3,
        Expr::Binary(BinOp::Add | BinOp::Lt, ..) => 2,
        Expr::Binary(BinOp::Sub | BinOp::Eq | BinOp::Gt, ..) | Expr::Unary(..) | Expr::Logic(Logic::And, ..) => 3,
        Expr::Binary(op, ..) => 4 + usize::from(!op.is_comparison() && op != BinOp::Mul),
        Expr::Logic(..) | Expr::Array(_) | Expr::Call(_, _, CallForm::Qualified) => 4,
        Expr::Builtin(Builtin::Size | Builtin::Len | Builtin::Index | Builtin::SetIndex, _) => 6,
        Expr::Builtin(..) | Expr::Ternary(..) | Expr::Assign(..) | Expr::Call(..) => 5,
        _ => 7,
    }
}

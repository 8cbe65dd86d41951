//! Passes towards one standard form, so that two programs with one cause tend to end as the same text.

use hakofuzz_core::{BinOp, Builtin, List, UnOp, Value};
use hakofuzz_lang::{BoxForm, CallForm, Expr, IfForm, Logic, LoopForm, MethodKind, Program, Stmt, StmtId};

use crate::edit::Edit;
use crate::execution::Execution;
use crate::structure;
use hakofuzz_lang::shape;

/// One static box, no shadowing, and the plainest spelling of everything.
pub(crate) fn spellings(program: &Program, _: &Execution) -> Vec<Edit> {
    let mut edits: Vec<Edit> = structure::into_main(program).into_iter().collect();
    edits.push(Edit::new("write logic with symbols", |program| program.word_operators = false));
    edits.push(Edit::new("write top-level statements as `Main.main`", |program| {
        for decl in program.boxes.values_mut().filter(|decl| decl.form == BoxForm::Script) {
            (decl.name, decl.form) = (program.texts.add("Main"), BoxForm::Static);
        }
    }));
    for id in program.boxes.keys().filter(|&id| program[id].form == BoxForm::Flow) {
        edits.push(Edit::new("write a `flow` as a static box", move |program| program[id].form = BoxForm::Static));
    }
    edits.push(Edit::new("put all static methods in one box", |program| {
        let Some(entry) = program.entry else { return };
        let owner = program[entry].owner;
        for id in program.methods.keys() {
            let is_bound = shape::has_receiver(program, id) || program[id].kind == MethodKind::Initialiser;
            if !is_bound && program[program[id].owner].verbatim.is_none() {
                program[id].owner = owner;
            }
        }
        program[entry].params = List::EMPTY;
    }));
    let sites = shape::sites(program);
    for site in &sites {
        let id = site.stmt;
        match program[id] {
            Stmt::If(condition, then, otherwise, _) => edits.push(Edit::new("write a plain `if`", move |program| {
                program[id] = Stmt::If(condition, then, otherwise, IfForm::Plain)
            })),
            Stmt::Loop(condition, body, _) => edits.push(Edit::new("write a plain loop", move |program| {
                program[id] = Stmt::Loop(condition, body, LoopForm::Parens)
            })),
            Stmt::Compound(op, var, value) => edits.push(Edit::new("expand a compound assignment", move |program| {
                let old = program.exprs.push(Expr::Var(var));
                program[id] = Stmt::Assign(var, program.exprs.push(Expr::Binary(op, old, value)));
            })),
            Stmt::Local(var, None) => {
                edits.push(Edit::new("initialise a local", move |program| {
                    program[id] = Stmt::Local(var, Some(program.exprs.push(Expr::Literal(Value::Int(0)))))
                }));
            }
            _ => {}
        }
        if let Stmt::Local(var, _) = program[id]
            && site.parent.is_some()
            && program.vars.keys().any(|other| other < var && program.name(other) == program.name(var))
        {
            edits.push(Edit::new("rename a shadowing local", move |program| {
                program[var].name = program.texts.add(&format!("inner{}", var.as_u32()))
            }));
        }
    }
    program.walk_exprs(&mut |id| {
        let plain = move |expr| match expr {
            Expr::Call(method, args, _) => Expr::Call(method, args, CallForm::Qualified),
            Expr::Builtin(Builtin::Size | Builtin::Len, args) => Expr::Builtin(Builtin::Length, args),
            Expr::Builtin(Builtin::Index, args) => Expr::Builtin(Builtin::Get, args),
            Expr::Builtin(Builtin::SetIndex, args) => Expr::Builtin(Builtin::Set, args),
            other => other,
        };
        if plain(program[id]) != program[id] {
            edits.push(Edit::new("spell a call plainly", move |program| program[id] = plain(program[id])));
        }
    });
    edits
}

/// `+`, `<` and `&&` wherever they will do, with variables on the left.
pub(crate) fn operators(program: &Program, _: &Execution) -> Vec<Edit> {
    let mut edits = Vec::<Edit>::new();
    program.walk_exprs(&mut |id| {
        let plainer = match program[id] {
            Expr::Binary(op, a, b) if op.is_comparison() => {
                let ops = [BinOp::Lt, BinOp::Gt, BinOp::Eq].into_iter();
                ops.flat_map(|op| [Expr::Binary(op, a, b), Expr::Binary(op, b, a)]).collect()
            }
            Expr::Binary(_, a, b) => vec![Expr::Binary(BinOp::Add, a, b), Expr::Binary(BinOp::Sub, a, b)],
            Expr::Logic(_, a, b) => vec![Expr::Logic(Logic::And, a, b)],
            Expr::Unary(UnOp::Not, inner) => match program[inner] {
                Expr::Binary(op, a, b) => op.negated().map(|op| Expr::Binary(op, a, b)).into_iter().collect(),
                _ => Vec::new(),
            },
            _ => Vec::new(),
        };
        edits.extend(
            plainer.into_iter().map(|new| Edit::new("use a plainer operator", move |program| program[id] = new)),
        );
    });
    edits
}

/// Neighbouring statements exchanged, where they do not depend on each other.
pub(crate) fn order(program: &Program, _: &Execution) -> Vec<Edit> {
    let is_simple = |stmt| matches!(program[stmt], Stmt::Local(..) | Stmt::Assign(..));
    let reads = |stmt, var| shape::exprs_of(program, stmt).into_iter().any(|expr| program[expr] == Expr::Var(var));
    let feeds = |first: StmtId, second: StmtId| {
        program[first].assigned().is_some_and(|var| reads(second, var) || program[second].assigned() == Some(var))
    };
    let pairs = shape::sites(program).into_iter().filter(|site| {
        let before = program.block(site.block)[site.index.saturating_sub(1)];
        site.index > 0
            && is_simple(before)
            && is_simple(site.stmt)
            && !feeds(before, site.stmt)
            && !feeds(site.stmt, before)
    });
    let swap = |site: shape::Site| {
        Edit::new("swap two statements", move |program| {
            let stmts = program[site.block];
            program.stmt_lists[stmts].swap(site.index - 1, site.index);
        })
    };
    pairs.map(swap).collect()
}

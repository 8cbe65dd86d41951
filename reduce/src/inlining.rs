//! The pass that takes boxes apart: methods, `birth` and initialisers move to where they are called, or become static.

use hakofuzz_core::{List, Value};
use hakofuzz_lang::{BoxForm, CallForm, Expr, ExprId, MethodId, MethodKind, Program, Stmt, StmtId, shape};
use rustc_hash::FxHashMap;

use crate::calls::{self, Call};
use crate::copy::{Copier, fresh_var};
use crate::edit::Edit;
use crate::execution::Execution;
use crate::statements::replace;

/// A method with more calls than this is not copied to each.
const MAX_COPIES: usize = 4;

/// Each method inlined at all its calls, or else made static.
pub(crate) fn methods(program: &Program, execution: &Execution) -> Vec<Edit> {
    let (mut calls, mut edits) = (calls::by_method(program, execution), Vec::new());

    // Initialisers come last, since what is inlined later stands closer to its `new`.
    let mut ids: Vec<_> = program.methods.keys().rev().filter(|&id| program[id].verbatim.is_none()).collect();
    ids.sort_by_key(|&id| program[id].kind == MethodKind::Initialiser);
    for id in ids {
        let calls = calls.remove(&id).unwrap_or_default();
        if calls.is_empty() {
            edits.push(Edit::of_methods("move a method that nothing calls into `main`", program, move |program| {
                into_entry(program, id)
            }));
        } else if calls.len() <= MAX_COPIES
            && calls.iter().all(|call| call.site.method != id)
            && program.entry != Some(id)
        {
            let calls = calls.clone();
            edits.push(Edit::of_methods("inline a method", program, move |program| {
                calls.iter().rev().for_each(|&call| inline(program, id, call));
                program.retain_methods(|other| other != id);
            }));
        }
        if shape::has_receiver(program, id) && program[id].kind == MethodKind::Named {
            edits.push(Edit::of_methods("make a method static", program, move |program| {
                make_static(program, id, &calls)
            }));
        }
    }
    edits
}

/// Puts the body of `callee` before the statement that calls it, and its result in place of the call.
fn inline(program: &mut Program, callee: MethodId, Call { site, expr }: Call) {
    let (method, mut args) = (program[callee], shape::operands(program, expr));
    let made = if let Expr::New(class, given) = program[expr] { Some((class, given)) } else { None };
    if let Some((class, given)) = made {
        let kept = if method.kind == MethodKind::Birth { List::EMPTY } else { given };
        args.insert(0, program.exprs.push(Expr::New(class, kept)));
    }
    let receiver = shape::has_receiver(program, callee).then_some(Expr::Me);
    let names: Vec<_> = receiver.into_iter().chain(program[method.params].iter().map(|&var| Expr::Var(var))).collect();
    let written: Vec<_> =
        program.block(method.body).iter().flat_map(|&stmt| shape::written_in(program, stmt)).collect();

    let (mut copier, mut stmts) = (Copier { into: site.method, stand_ins: FxHashMap::default() }, Vec::new());
    for (name, arg) in names.into_iter().zip(args) {
        let is_written = matches!(name, Expr::Var(var) if written.contains(&var));
        let stand_in = match program[arg] {
            leaf @ (Expr::Var(_) | Expr::Literal(_) | Expr::Me) if !is_written => leaf,
            _ => {
                let var = fresh_var(program, site.method);
                stmts.push(program.stmts.push(Stmt::Local(var, Some(arg))));
                Expr::Var(var)
            }
        };
        copier.stand_ins.insert(name, stand_in);
    }
    stmts.extend(copier.stmts(program, method.body));
    let result = stmts.pop_if(|last| matches!(program[*last], Stmt::Return(_))).and_then(|last| program[last].expr());
    program[expr] = match copier.stand_ins.get(&Expr::Me) {
        Some(&instance) if made.is_some() => {
            stmts.extend(result.and_then(|value| initialisation(program, callee, instance, value)));
            instance
        }
        _ => result.map_or(Expr::Literal(Value::Null), |result| program[result]),
    };
    let is_idle = program[site.stmt] == Stmt::Expr(expr) && shape::operands(program, expr).is_empty();
    stmts.extend((!is_idle).then_some(site.stmt));
    replace(program, site.block, site.stmt, &stmts);
}

/// For a failure at compile time, whose method need not run.
fn into_entry(program: &mut Program, id: MethodId) {
    let Some(entry) = program.entry.filter(|&entry| entry != id) else { return };
    let stmts = [program.block(program[entry].body), program.block(program[id].body)].concat();
    program.set_block(program[entry].body, stmts);
    program.retain_methods(|other| other != id);
}

/// `instance.field = value`, if `method` is the initialiser of a field.
fn initialisation(program: &mut Program, method: MethodId, instance: Expr, value: ExprId) -> Option<StmtId> {
    let fields = &program[program[program[method].owner].fields];
    let name = fields.iter().find(|field| field.initialiser == Some(method))?.name;
    let instance = program.exprs.push(instance);
    let store = program.exprs.push(Expr::SetField(instance, name, value));
    Some(program.stmts.push(Stmt::Expr(store)))
}

/// Moves a method to a static box, with its receiver as its first parameter.
fn make_static(program: &mut Program, id: MethodId, calls: &[Call]) {
    let receiver = fresh_var(program, id);
    let params: Vec<_> = [receiver].into_iter().chain(program[program[id].params].iter().copied()).collect();
    program[id].params = program.var_lists.add(params);
    for expr in shape::exprs_in(program, program[id].body) {
        if program[expr] == Expr::Me {
            program[expr] = Expr::Var(receiver);
        }
    }
    for call in calls {
        if let Expr::Method(_, args) | Expr::Builtin(_, args) = program[call.expr] {
            program[call.expr] = Expr::Call(id, args, CallForm::Qualified);
        }
    }
    let home = program.boxes.iter().rfind(|(_, decl)| decl.form == BoxForm::Static && decl.verbatim.is_none());
    program[id].owner = home.map(|(home, _)| home).unwrap_or_else(|| program.add_box("Static", BoxForm::Static));
}

//! The pass that trims declarations: annotations, fields, parameters, and names that two methods share.

use hakofuzz_core::{Builtin, Returned};
use hakofuzz_lang::{Expr, ExprId, MethodId, MethodKind, Program, VarId, shape};

use crate::calls::{self, Call};
use crate::edit::Edit;
use crate::execution::{Execution, literal};
use crate::statements::substitute;

/// No edit here renumbers a method.
pub(crate) fn trimmings(program: &Program, execution: &Execution) -> Vec<Edit> {
    let mut edits = annotations(program);
    for (id, decl) in program.boxes.iter() {
        edits.extend(program[decl.fields].iter().map(|&field| {
            Edit::new("remove a field", move |program| {
                let fields = program[program[id].fields].to_vec();
                program[id].fields = program.fields.add(fields.into_iter().filter(|other| other.name != field.name));
            })
        }));
    }
    let mut calls = calls::by_method(program, execution);
    for (id, method) in program.methods.iter().filter(|(_, method)| method.verbatim.is_none()) {
        let calls = calls.remove(&id).unwrap_or_default();
        for (from_end, &param) in program[method.params].iter().rev().enumerate() {
            let mut args =
                calls.iter().filter_map(|call| shape::operands(program, call.expr).into_iter().nth_back(from_end));
            let seen = args.find_map(|arg| execution.values(arg).first()).cloned().unwrap_or(Returned::Int(0));
            let calls = calls.clone();
            edits.push(Edit::new("remove a parameter", move |program| remove_param(program, id, param, &calls, &seen)));
        }
        let name = &program[method.name];
        let is_shared = Builtin::named(name).is_some()
            || program.methods.iter().any(|(other, method)| other != id && &program[method.name] == name);
        if is_shared && method.kind == MethodKind::Named && program.entry != Some(id) {
            edits.push(Edit::new("give a method a name of its own", move |program| rename(program, id, &calls)));
        }
    }
    edits
}

fn annotations(program: &Program) -> Vec<Edit> {
    let mut edits = Vec::new();
    for var in program.vars.keys().filter(|&var| program[var].annotation.is_some()) {
        edits.push(Edit::new("remove an annotation", move |program| program[var].annotation = None));
    }
    for method in program.methods.keys().filter(|&method| program[method].annotation.is_some()) {
        edits.push(Edit::new("remove an annotation", move |program| program[method].annotation = None));
    }
    for fields in program.boxes.values().map(|decl| decl.fields) {
        for index in (0..fields.len()).filter(|&index| program[fields][index].annotation.is_some()) {
            edits.push(Edit::new("remove an annotation", move |program| {
                program.fields[fields][index].annotation = None
            }));
        }
    }
    edits
}

/// Removes a parameter and its arguments. The method reads `value` in its place.
fn remove_param(program: &mut Program, method: MethodId, param: VarId, calls: &[Call], value: &Returned) {
    let params = program[program[method].params].to_vec();
    let Some(from_end) = params.iter().rev().position(|&other| other == param) else { return };
    for call in calls {
        let mut args: Vec<ExprId> = shape::operands(program, call.expr);
        let has_receiver = matches!(program[call.expr], Expr::Method(..) | Expr::Builtin(..));
        if args.len() != params.len() + usize::from(has_receiver) {
            continue;
        }
        args.remove(args.len() - 1 - from_end);
        let args = program.expr_lists.add(args);
        program[call.expr] = match program[call.expr] {
            Expr::Call(callee, _, form) => Expr::Call(callee, args, form),
            Expr::New(class, _) => Expr::New(class, args),
            _ => Expr::Method(program[method].name, args),
        };
    }
    program[method].params = program.var_lists.add(params.into_iter().filter(|&other| other != param));
    let constant = literal(program, value);
    substitute(program, param, constant);
}

fn rename(program: &mut Program, method: MethodId, calls: &[Call]) {
    let name = program.texts.add(&format!("own{}", method.as_u32()));
    program[method].name = name;
    for call in calls {
        if let Expr::Method(_, args) | Expr::Builtin(_, args) = program[call.expr] {
            program[call.expr] = Expr::Method(name, args);
        }
    }
}

//! Finds the wider constructs of a program.

use std::collections::BTreeSet;

use hakofuzz_core::{Builtin, Type, Value};
use hakofuzz_lang::features::{Feature, Features};
use hakofuzz_lang::shape::{self, Site};
use hakofuzz_lang::{BoxForm, Case, Expr, ExprId, MethodId, MethodKind, Program, Stmt, VarId};

use super::construct::{Annotated, Construct, Kind, Position};
use super::values::Values;

pub(super) fn constructs(case: &Case) -> BTreeSet<(Construct, Position)> {
    let forms = forms(&case.program).map(|form| (form, Position::Elsewhere));
    let mut found: BTreeSet<_> = forms.collect();
    // What goes wrong in a `flow` may show in any construct.
    if !found.contains(&(Construct::Flow, Position::Elsewhere)) {
        found.extend(in_methods(case));
    }
    found
}

/// What stands in place of a static box. A reduction writes it as one if it can.
pub(crate) fn forms(program: &Program) -> impl Iterator<Item = Construct> {
    program.boxes.values().filter_map(|decl| match decl.form {
        BoxForm::Flow => Some(Construct::Flow),
        BoxForm::Script => Some(Construct::Script),
        BoxForm::Static | BoxForm::Plain => None,
    })
}

fn in_methods(case: &Case) -> BTreeSet<(Construct, Position)> {
    let (program, features) = (&case.program, Features::of(&case.program));
    let first = features.iter().find(|feature| !feature.is_core());
    if first.is_none() && !features.has(Feature::Arrays) {
        return BTreeSet::new();
    }
    let values = Values::of(case);
    let (aliased, mut found) = (aliased(program, &values), BTreeSet::new());
    for site in shape::sites(program) {
        let position = Position::of(program, site);
        let of_exprs = shape::exprs_of(program, site.stmt).into_iter().flat_map(|expr| of_expr(program, &values, expr));
        found.extend(of_exprs.chain(of_stmt(program, &aliased, site)).map(|construct| (construct, position)));
    }
    let Some(first) = first else {
        // Arrays are in the core subset, but its programs do not share them.
        let is_sharing =
            |it: &Construct| matches!(it, Construct::Alias | Construct::Identity | Construct::Element(Kind::Reference));
        return found.into_iter().filter(|(construct, _)| is_sharing(construct)).collect();
    };
    found.extend(annotations(program).map(|construct| (construct, Position::Elsewhere)));
    let others = [Feature::Suffix, Feature::ValueBox, Feature::Outside, Feature::Unsupported];
    let others = others.into_iter().filter(|&feature| features.has(feature)).chain(found.is_empty().then_some(first));
    found.extend(others.map(|feature| (Construct::Feature(feature), Position::Elsewhere)));
    found
}

/// Each variable that shares a reference with another, by a plain copy.
fn aliased(program: &Program, values: &Values) -> Vec<VarId> {
    let mut vars = Vec::new();
    program.walk_stmts(&mut |stmt| {
        if let Stmt::Local(copy, Some(value)) | Stmt::Assign(copy, value) = program[stmt]
            && let Expr::Var(source) = program[value]
            && values.kind(value) == Some(Kind::Reference)
        {
            vars.extend([source, copy]);
        }
    });
    vars
}

fn annotations(program: &Program) -> impl Iterator<Item = Construct> {
    let params = program.methods.values().flat_map(|method| &program[method.params]);
    let on_params = params.filter(|&&param| program[param].annotation.is_some()).count();
    let mut fields = program.boxes.values().flat_map(|decl| &program[decl.fields]);
    let places = [
        (Annotated::Field, fields.any(|field| field.annotation.is_some())),
        (Annotated::Parameter, on_params > 0),
        (Annotated::Local, program.vars.values().filter(|var| var.annotation.is_some()).count() > on_params),
        (Annotated::Result, program.methods.values().any(|method| method.annotation.is_some())),
    ];
    places.into_iter().filter(|&(_, is_annotated)| is_annotated).map(|(place, _)| Construct::Annotation(place))
}

fn of_stmt(program: &Program, aliased: &[VarId], site: Site) -> Option<Construct> {
    let is_a_copy =
        |var, value: ExprId| matches!(program[value], Expr::Var(source) if source != var && aliased.contains(&source));
    match program[site.stmt] {
        Stmt::Try(body, ..) if program.any_stmt(body, Stmt::is_exit) => Some(Construct::ExitFromTry),
        Stmt::Try(_, Some(_), _) => Some(Construct::Cleanup),
        Stmt::Try(..) => Some(Construct::Try),
        Stmt::Assign(var, value) if aliased.contains(&var) && !is_a_copy(var, value) => Some(Construct::Alias),
        _ => None,
    }
}

pub(super) fn of_expr(program: &Program, values: &Values, expr: ExprId) -> Vec<Construct> {
    let present = |constructs: &[(bool, Construct)]| {
        constructs.iter().filter(|(is_present, _)| *is_present).map(|(_, construct)| construct.clone()).collect()
    };
    match program[expr] {
        Expr::Match(_, arms) => present(&[
            (true, Construct::Match),
            (program[arms].iter().any(|arm| arm.guard.is_some()), Construct::Guard),
            (program[arms].iter().any(|arm| assigns(program, arm.body)), Construct::ArmAssignment),
            (program[arms].iter().any(|arm| branches(program, arm.body)), Construct::ArmBranch),
        ]),
        Expr::Block(_) => vec![if assigns(program, expr) { Construct::BlockAssignment } else { Construct::Block }],
        Expr::Check(_) => vec![Construct::Check],
        Expr::New(class, _) => {
            let has = |kind| program.methods.values().any(|method| method.owner == class && method.kind == kind);
            present(&[
                (true, Construct::Instance),
                (has(MethodKind::Birth), Construct::Birth),
                (has(MethodKind::Initialiser), Construct::Initialiser),
            ])
        }
        Expr::Method(name, _) => vec![match &program[name] {
            name if named(program, name).count() > 1 => Construct::SharedName,
            name if hakofuzz_reduce::is_standard_method_name(name) => Construct::Method,
            name if named(program, name).count() == 0 => Construct::TypeTest,
            name => Construct::OwnMethod(name.to_owned()),
        }],
        Expr::Builtin(builtin, args) => {
            let is_declared = named(program, builtin.name()).next().is_some();
            match builtin {
                _ if is_declared && values.ty(program[args][0]) == Some(Type::Object) => {
                    vec![Construct::OwnMethod(builtin.name().to_owned())]
                }
                _ if is_declared => vec![Construct::Namesake],
                Builtin::Get | Builtin::Index => values.kind(expr).map(Construct::Element).into_iter().collect(),
                _ => present(&[(!Feature::of_builtin(builtin).is_core(), Construct::WiderBuiltin(builtin))]),
            }
        }
        Expr::Field(..) => vec![values.kind(expr).map_or(Construct::Field, Construct::FieldValue)],
        Expr::SetField(_, _, value) => vec![values.kind(value).map_or(Construct::FieldWrite, Construct::FieldValue)],
        Expr::Binary(op, a, b) if op.is_comparison() => {
            present(&[([a, b].map(|side| values.kind(side)) == [Some(Kind::Reference); 2], Construct::Identity)])
        }
        Expr::Update(..) => vec![Construct::Update],
        Expr::Map(_) => vec![Construct::MapLiteral],
        Expr::NEW_MAP => vec![Construct::Map],
        Expr::Literal(Value::Float(_)) => vec![Construct::Float],
        _ => Vec::new(),
    }
}

fn named<'a>(program: &'a Program, name: &'a str) -> impl Iterator<Item = MethodId> + 'a {
    program
        .methods
        .keys()
        .filter(move |&id| program[id].kind == MethodKind::Named && &program[program[id].name] == name)
}

/// Whether an expression has control flow of its own.
fn branches(program: &Program, expr: ExprId) -> bool {
    let forks = |inner| matches!(inner, Expr::Ternary(..) | Expr::Logic(..) | Expr::Match(..));
    let in_block = |block| {
        program.any_stmt(block, |stmt| matches!(stmt, Stmt::If(..) | Stmt::Loop(..)))
            || shape::exprs_in(program, block).into_iter().any(|inner| forks(program[inner]))
    };
    program.any_expr(expr, forks) || program.blocks_in(expr).into_iter().any(in_block)
}

/// Whether an expression assigns to a variable.
fn assigns(program: &Program, expr: ExprId) -> bool {
    let mut stmts = program.blocks_in(expr).into_iter().flat_map(|block| program.block(block));
    program.any_expr(expr, |inner| matches!(inner, Expr::Assign(..)))
        || stmts.any(|&stmt| !shape::written_in(program, stmt).is_empty())
}

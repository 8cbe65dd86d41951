//! The layout of the text: the order of boxes, and lines and names that can be read in only one way.

use cranelift_entity::SecondaryMap;
use hakofuzz_core::UnOp;
use hakofuzz_lang::shape::{self, Site};
use hakofuzz_lang::{BoxId, Expr, ExprId, Program, Stmt};

/// Puts the user boxes before the static ones, as most code has them.
pub(crate) fn declare_classes_first(program: &mut Program) {
    let mut order: Vec<_> = program.boxes.keys().collect();
    order.sort_by_key(|&id| program[id].form.is_static());
    let mut moved = SecondaryMap::<BoxId, u32>::new();
    order.iter().zip(0..).for_each(|(&old, new)| moved[old] = new);
    program.boxes = order.iter().map(|&old| program[old]).collect();
    program.methods.values_mut().for_each(|method| method.owner = BoxId::from_u32(moved[method.owner]));
    for expr in program.exprs.values_mut() {
        if let Expr::New(class, _) = expr {
            *class = BoxId::from_u32(moved[*class]);
        }
    }
}

/// [`shape::continues_a_line`], which a block does too, since it is printed in parentheses there.
pub(super) fn continues_a_line(program: &Program, expr: ExprId) -> bool {
    matches!(program[expr], Expr::Block(_)) || shape::continues_a_line(program, expr)
}

/// Whether a program means the same however line breaks are taken, whether or not a block expression is a scope, and
/// whatever type a `check` has.
pub(crate) fn is_unambiguous(program: &Program) -> bool {
    needs_no_line_breaks(program) && needs_no_block_scopes(program) && only_tests_checks(program)
}

/// Whether nothing but its truth is taken from each `check`, which is an integer in Hakorune.
fn only_tests_checks(program: &Program) -> bool {
    let (mut checks, mut tested) = (Vec::new(), Vec::new());
    program.walk_stmts(&mut |stmt| {
        if let Stmt::If(condition, ..) | Stmt::Loop(condition, ..) = program[stmt] {
            tested.push(condition);
        }
    });
    program.walk_exprs(&mut |expr| match program[expr] {
        Expr::Check(items) => {
            checks.push(expr);
            tested.extend(&program[items]);
        }
        Expr::Logic(_, a, b) => tested.extend([a, b]),
        Expr::Unary(UnOp::Not, condition) | Expr::Ternary(condition, ..) => tested.push(condition),
        Expr::Match(_, arms) => tested.extend(program[arms].iter().filter_map(|arm| arm.guard)),
        _ => {}
    });
    checks.iter().all(|check| tested.contains(check))
}

/// Whether each variable of a block expression is the only one of its name in its method.
fn needs_no_block_scopes(program: &Program) -> bool {
    let sites = shape::sites(program);
    let declared = |site: &Site| if let Stmt::Local(var, _) = program[site.stmt] { Some(var) } else { None };
    let in_blocks = sites.iter().filter(|site| program.block_exprs.values().any(|block| block.body == site.block));
    in_blocks.filter_map(|site| Some((site.method, declared(site)?))).all(|(method, var)| {
        let locals = sites.iter().filter(|site| site.method == method).filter_map(declared);
        let mut all = locals.chain(program[program[method].params].iter().copied());
        all.all(|other| other == var || program.name(other) != program.name(var))
    })
}

/// Whether no statement, and no value of a block, could be read as a part of the statement before it.
fn needs_no_line_breaks(program: &Program) -> bool {
    let mut starts = Vec::new();
    for site in shape::sites(program) {
        if let Stmt::Expr(expr) = program[site.stmt] {
            starts.push(expr);
        }
    }
    program.walk_exprs(&mut |expr| {
        if let Expr::Block(block) = program[expr] {
            starts.extend(program[block].value);
        }
    });
    !starts.into_iter().any(|expr| continues_a_line(program, expr))
}

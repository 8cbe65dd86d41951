//! Which calls reach a method. Those on an instance go by name, so the run says where the name is not enough.

use hakofuzz_core::List;
use hakofuzz_lang::shape::{self, Site};
use hakofuzz_lang::{Expr, ExprId, MethodId, MethodKind, Program};
use rustc_hash::FxHashMap;

use crate::execution::Execution;

/// A call, or a `new`, and the statement that holds it.
#[derive(Clone, Copy)]
pub(crate) struct Call {
    pub site: Site,
    pub expr: ExprId,
}

/// The calls of each method that has any. Those of a `birth` or an initialiser are the `new`s that run it.
pub(crate) fn by_method(program: &Program, execution: &Execution) -> FxHashMap<MethodId, Vec<Call>> {
    let members: Vec<_> = program.methods.keys().filter(|&id| shape::has_receiver(program, id)).collect();
    let mut calls = FxHashMap::<_, Vec<_>>::default();
    for site in shape::sites(program) {
        for expr in shape::exprs_of(program, site.stmt) {
            let fixed = if let Expr::Call(callee, ..) = program[expr] { Some(callee) } else { None };
            let dynamic = members.iter().copied().filter(|&member| reaches(program, execution, expr, member));
            dynamic.chain(fixed).for_each(|callee| calls.entry(callee).or_default().push(Call { site, expr }));
        }
    }
    calls
}

fn reaches(program: &Program, execution: &Execution, expr: ExprId, member: MethodId) -> bool {
    let method = program[member];
    let fits = |name: &str, args: List<ExprId>| name == &program[method.name] && args.len() == method.params.len() + 1;
    let is_its_class = |args: List<ExprId>| {
        execution.class(program[args][0]).map(|class| class == &program[program[method.owner].name])
    };
    match (method.kind, program[expr]) {
        (MethodKind::Birth, Expr::New(class, args)) => class == method.owner && args.len() == method.params.len(),
        (MethodKind::Initialiser, Expr::New(class, _)) => class == method.owner,
        (MethodKind::Named, Expr::Method(name, args)) => {
            fits(&program[name], args) && is_its_class(args) != Some(false)
        }
        (MethodKind::Named, Expr::Builtin(builtin, args)) => {
            fits(builtin.name(), args) && is_its_class(args) == Some(true)
        }
        _ => false,
    }
}

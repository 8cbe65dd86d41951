//! How much of a program lies beyond the core subset. A reduction sheds that first, even at the price of more
//! statements, so that a bug of the core subset ends as a program of the core subset.

use hakofuzz_core::{Builtin, Value};
use hakofuzz_lang::features::{Feature, Features};
use hakofuzz_lang::{Expr, ExprId, MethodId, MethodKind, Program, Stmt, TryForm, shape};
use rustc_hash::FxHashSet;

use crate::cells;

/// It is zero for a program of the core subset.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Width {
    /// Declarations that are not modelled, methods of instances, and other methods that hold wider constructs.
    declarations: usize,
    /// The wider constructs, each weighing more than those that it can be traded for.
    nodes: usize,
}

impl Width {
    pub fn of(program: &Program, features: Features) -> Self {
        if features.iter().all(|feature| feature.is_core()) {
            return Self::default();
        }
        let mut width = Self { declarations: program.unsupported().count(), nodes: 1 };
        for decl in program.boxes.values() {
            let fields = program[decl.fields].iter().map(|field| 1 + usize::from(field.annotation.is_some()));
            width.nodes += usize::from(!decl.form.is_static()) + fields.sum::<usize>();
        }
        let mut names = FxHashSet::default();
        for (id, method) in program.methods.iter() {
            let (nodes, name) = (nodes_in(program, id), &program[method.name]);
            let is_shared = method.kind == MethodKind::Named && (Builtin::named(name).is_some() || !names.insert(name));
            width.nodes += nodes + usize::from(is_shared);
            width.declarations += match shape::has_receiver(program, id) {
                true => 2,
                false => usize::from(nodes > 0 && program.entry != Some(id)),
            };
        }
        width
    }
}

/// Whether a program has anything beyond the core subset.
pub(crate) fn is_wide(program: &Program) -> bool {
    Features::beyond_core(program).is_some()
}

fn nodes_in(program: &Program, id: MethodId) -> usize {
    let method = program[id];
    let annotations = program[method.params].iter().map(|&param| program[param].annotation);
    let mut nodes = annotations.chain([method.annotation]).flatten().count();
    program.walk_block(method.body, &mut |stmt| {
        nodes += match program[stmt] {
            Stmt::Local(var, _) => usize::from(program[var].annotation.is_some()),
            Stmt::Try(_, cleanup, form) => 1 + usize::from(cleanup.is_some()) + usize::from(form != TryForm::Try),
            _ => 0,
        };
        nodes += shape::exprs_of(program, stmt).into_iter().map(|expr| weight(program, expr)).sum::<usize>();
    });
    nodes
}

fn weight(program: &Program, expr: ExprId) -> usize {
    match program[expr] {
        Expr::Match(_, arms) => {
            2 + program[arms].iter().map(|arm| arm.patterns.len() + usize::from(arm.guard.is_some())).sum::<usize>()
        }
        Expr::Update(..) => 4,
        Expr::Map(entries) => 2 + entries.len(),
        Expr::New(..) | Expr::Method(..) => 2,
        Expr::NEW_ARRAY => 0,
        Expr::Literal(Value::Float(_))
        | Expr::Suffixed(..)
        | Expr::Outside(..)
        | Expr::NewCore(..)
        | Expr::Block(_)
        | Expr::Check(_) => 1,
        _ if cells::is_access(program, expr) => 1,
        Expr::Builtin(builtin, _) => usize::from(!Feature::of_builtin(builtin).is_core()),
        _ => 0,
    }
}

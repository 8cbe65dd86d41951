//! Questions about a program's syntax that generation, reduction and triage all ask.

use hakofuzz_core::List;

use crate::{Arm, BlockId, BoxForm, Expr, ExprId, Method, MethodId, Program, Stmt, StmtId, VarId};

/// Whether control never gets past a statement.
pub fn always_leaves(program: &Program, stmt: StmtId) -> bool {
    let leaves = |block| ends_by_leaving(program, block);
    match program[stmt] {
        Stmt::If(_, then, Some(otherwise), _) => leaves(then) && leaves(otherwise),
        Stmt::Block(block) | Stmt::Try(block, ..) => leaves(block),
        other => other.is_exit(),
    }
}

/// Whether control never gets past the last statement of a block.
pub fn ends_by_leaving(program: &Program, block: BlockId) -> bool {
    program.block(block).last().is_some_and(|&last| always_leaves(program, last))
}

/// Whether the text of an expression, at the start of a line, could be read as going on with the line before.
pub fn continues_a_line(program: &Program, expr: ExprId) -> bool {
    program.show_expr(expr).to_string().starts_with(['(', '[', '-', '%'])
}

/// Where a statement stands.
#[derive(Debug, Clone, Copy)]
pub struct Site {
    /// The statement.
    pub stmt: StmtId,
    /// Its method.
    pub method: MethodId,
    /// Its block.
    pub block: BlockId,
    /// Its position there.
    pub index: usize,
    /// The statement that holds the block, perhaps in its expression.
    pub parent: Option<StmtId>,
    /// The innermost loop around it.
    pub in_loop: Option<StmtId>,
}

/// Every statement of a program, in source order.
pub fn sites(program: &Program) -> Vec<Site> {
    fn walk(program: &Program, outer: Site, sites: &mut Vec<Site>) {
        for (index, &stmt) in program.block(outer.block).iter().enumerate() {
            sites.push(Site { stmt, index, ..outer });
            let in_loop = if matches!(program[stmt], Stmt::Loop(..)) { Some(stmt) } else { outer.in_loop };
            program
                .inner_blocks(stmt, |block| walk(program, Site { block, parent: Some(stmt), in_loop, ..outer }, sites));
        }
    }
    let mut sites = Vec::new();
    for (method, &Method { body, .. }) in program.methods.iter() {
        let top = Site { stmt: StmtId::from_u32(0), method, block: body, index: 0, parent: None, in_loop: None };
        walk(program, top, &mut sites);
    }
    sites
}

/// A statement and all statements inside it.
pub fn stmts_in(program: &Program, stmt: StmtId) -> Vec<StmtId> {
    let mut stmts = vec![stmt];
    program.inner_blocks(stmt, |block| program.walk_block(block, &mut |inner| stmts.push(inner)));
    stmts
}

/// A statement's own expression and all expressions inside that.
pub fn exprs_of(program: &Program, stmt: StmtId) -> Vec<ExprId> {
    let mut exprs = Vec::new();
    program[stmt].expr().into_iter().for_each(|root| program.walk_expr(root, &mut |expr| exprs.push(expr)));
    exprs
}

/// The direct operands of an expression.
pub fn operands(program: &Program, expr: ExprId) -> Vec<ExprId> {
    let mut operands = Vec::new();
    program.operands(expr, |operand| operands.push(operand));
    operands
}

/// Every expression of a block, at any depth.
pub fn exprs_in(program: &Program, block: BlockId) -> Vec<ExprId> {
    let mut exprs = Vec::new();
    program.walk_block(block, &mut |stmt| exprs.extend(exprs_of(program, stmt)));
    exprs
}

/// The statements and the value of a block expression. Any other expression is its own value.
pub fn as_block(program: &Program, expr: ExprId) -> (Vec<StmtId>, Option<ExprId>) {
    match program[expr] {
        Expr::Block(block) => (program.block(program[block].body).to_vec(), program[block].value),
        _ => (Vec::new(), Some(expr)),
    }
}

/// Whether a method is called on an instance.
pub fn has_receiver(program: &Program, method: MethodId) -> bool {
    program[program[method].owner].form == BoxForm::Plain && program.entry != Some(method)
}

/// A node like `expr`, with what `map` gives for each direct operand.
pub fn map_operands(program: &mut Program, expr: Expr, map: &mut dyn FnMut(&mut Program, ExprId) -> ExprId) -> Expr {
    fn all(
        program: &mut Program,
        list: List<ExprId>,
        map: &mut dyn FnMut(&mut Program, ExprId) -> ExprId,
    ) -> List<ExprId> {
        let mut items = program[list].to_vec();
        items.iter_mut().for_each(|item| *item = map(program, *item));
        program.expr_lists.add(items)
    }
    let mut new = expr;
    match &mut new {
        Expr::Literal(_) | Expr::Suffixed(..) | Expr::Var(_) | Expr::Me | Expr::NewCore(_, None) => {}
        Expr::NewCore(_, Some(a)) | Expr::Unary(_, a) | Expr::Assign(_, a) | Expr::Field(a, _) => *a = map(program, *a),
        Expr::Binary(_, a, b) | Expr::Logic(_, a, b) | Expr::SetField(a, _, b) | Expr::Update(_, a, b) => {
            [a, b].into_iter().for_each(|operand| *operand = map(program, *operand));
        }
        Expr::Ternary(a, b, c) => [a, b, c].into_iter().for_each(|operand| *operand = map(program, *operand)),
        Expr::Call(_, list, _)
        | Expr::Builtin(_, list)
        | Expr::Method(_, list)
        | Expr::Outside(_, _, list)
        | Expr::New(_, list)
        | Expr::Array(list)
        | Expr::Map(list)
        | Expr::Check(list) => *list = all(program, *list, map),
        Expr::Match(scrutinee, arms) => {
            *scrutinee = map(program, *scrutinee);
            let mut mapped = program[*arms].to_vec();
            for Arm { patterns, guard, body } in &mut mapped {
                *patterns = all(program, *patterns, map);
                guard.iter_mut().chain([body]).for_each(|operand| *operand = map(program, *operand));
            }
            *arms = program.arms.add(mapped);
        }
        Expr::Block(block) => {
            let value = program[*block].value.map(|value| map(program, value));
            return program.add_block_expr(program[*block].body, value);
        }
    }
    new
}

/// The variables that a statement assigns, at any depth, in order of declaration.
pub fn written_in(program: &Program, stmt: StmtId) -> Vec<VarId> {
    let mut vars = Vec::new();
    for inner in stmts_in(program, stmt) {
        vars.extend(program[inner].assigned());
        let exprs = exprs_of(program, inner).into_iter();
        vars.extend(exprs.filter_map(|expr| if let Expr::Assign(var, _) = program[expr] { Some(var) } else { None }));
    }
    vars.sort();
    vars.dedup();
    vars
}

/// The variables in scope just before a statement, oldest first. Hidden ones are included.
pub fn in_scope(program: &Program, sites: &[Site], at: &Site) -> Vec<VarId> {
    let chain: Vec<_> =
        std::iter::successors(Some(at), |site| sites.iter().find(|outer| Some(outer.stmt) == site.parent)).collect();
    let earlier = chain.iter().rev().flat_map(|site| &program.block(site.block)[..site.index]);
    let locals = earlier.filter_map(|&stmt| if let Stmt::Local(var, _) = program[stmt] { Some(var) } else { None });
    program[program[at.method].params].iter().copied().chain(locals).collect()
}

/// Puts `new` in place of `remove` statements of a block, from `index` on.
pub fn splice(program: &mut Program, block: BlockId, index: usize, remove: usize, new: &[StmtId]) {
    let mut stmts = program.block(block).to_vec();
    stmts.splice(index..index + remove, new.iter().copied());
    program.set_block(block, stmts);
}

//! The children of each node, and walks over whole subtrees in source order.

use hakofuzz_core::Builtin;

use crate::{BlockId, Expr, ExprId, Program, Stmt, StmtId, VarId};

impl Stmt {
    /// The statement's own expression, not counting those in its blocks.
    #[inline]
    pub fn expr(self) -> Option<ExprId> {
        match self {
            Self::Local(_, expr) | Self::Return(expr) => expr,
            Self::Assign(_, expr) | Self::Compound(_, _, expr) | Self::Print(expr) | Self::Expr(expr) => Some(expr),
            Self::If(expr, ..) | Self::Loop(expr, ..) => Some(expr),
            Self::Block(_) | Self::Try(..) | Self::Break | Self::Continue => None,
        }
    }

    /// The same, to change.
    pub fn expr_mut(&mut self) -> Option<&mut ExprId> {
        match self {
            Self::Local(_, expr) | Self::Return(expr) => expr.as_mut(),
            Self::Assign(_, expr) | Self::Compound(_, _, expr) | Self::Print(expr) | Self::Expr(expr) => Some(expr),
            Self::If(expr, ..) | Self::Loop(expr, ..) => Some(expr),
            Self::Block(_) | Self::Try(..) | Self::Break | Self::Continue => None,
        }
    }

    /// The statement's own blocks, not counting those in its expression.
    #[inline]
    pub fn blocks(self) -> impl Iterator<Item = BlockId> {
        let (first, second) = match self {
            Self::If(_, then, otherwise, _) => (Some(then), otherwise),
            Self::Try(body, cleanup, _) => (Some(body), cleanup),
            Self::Loop(_, body, _) | Self::Block(body) => (Some(body), None),
            _ => (None, None),
        };
        first.into_iter().chain(second)
    }

    /// The variable that an assignment statement writes.
    #[inline]
    pub fn assigned(self) -> Option<VarId> {
        match self {
            Self::Assign(var, _) | Self::Compound(_, var, _) => Some(var),
            _ => None,
        }
    }

    /// Whether this is `break`, `continue` or `return`.
    #[inline]
    pub fn is_exit(self) -> bool {
        matches!(self, Self::Break | Self::Continue | Self::Return(_))
    }
}

impl Expr {
    /// Whether it assigns to a field or an element, and so stands only as a whole statement.
    pub fn is_store(self) -> bool {
        matches!(self, Self::SetField(..) | Self::Update(..) | Self::Builtin(Builtin::SetIndex, _))
    }
}

impl Program {
    /// Calls `visit` on each direct operand of an expression. Those of a `match` include its patterns and arms.
    /// That of a block is its value; walks over statements reach the rest of it.
    #[inline]
    pub fn operands(&self, expr: ExprId, mut visit: impl FnMut(ExprId)) {
        match self[expr] {
            Expr::Literal(_) | Expr::Suffixed(..) | Expr::Var(_) | Expr::Me => {}
            Expr::NewCore(_, a) => a.into_iter().for_each(visit),
            Expr::Unary(_, a) | Expr::Assign(_, a) | Expr::Field(a, _) => visit(a),
            Expr::Binary(_, a, b) | Expr::Logic(_, a, b) | Expr::SetField(a, _, b) | Expr::Update(_, a, b) => {
                [a, b].into_iter().for_each(visit)
            }
            Expr::Ternary(a, b, c) => [a, b, c].into_iter().for_each(visit),
            Expr::Call(_, list, _)
            | Expr::Builtin(_, list)
            | Expr::Method(_, list)
            | Expr::Outside(_, _, list)
            | Expr::New(_, list)
            | Expr::Array(list)
            | Expr::Map(list)
            | Expr::Check(list) => {
                self[list].iter().copied().for_each(visit);
            }
            Expr::Match(scrutinee, arms) => {
                visit(scrutinee);
                for arm in &self[arms] {
                    self[arm.patterns].iter().copied().chain(arm.guard).chain([arm.body]).for_each(&mut visit);
                }
            }
            Expr::Block(block) => self[block].value.into_iter().for_each(visit),
        }
    }

    /// Calls `visit` on an expression and then on everything inside it.
    pub fn walk_expr(&self, expr: ExprId, visit: &mut impl FnMut(ExprId)) {
        visit(expr);
        self.operands(expr, |operand| self.walk_expr(operand, visit));
    }

    /// Whether an expression, or one inside it, passes the test.
    pub fn any_expr(&self, expr: ExprId, test: impl Fn(Expr) -> bool) -> bool {
        let mut found = false;
        self.walk_expr(expr, &mut |inner| found |= test(self[inner]));
        found
    }

    /// Calls `visit` on each block directly inside a statement: those in its expression, and then its own.
    #[inline]
    pub fn inner_blocks(&self, stmt: StmtId, mut visit: impl FnMut(BlockId)) {
        if !self.block_exprs.is_empty()
            && let Some(root) = self[stmt].expr()
        {
            self.blocks_in(root).into_iter().for_each(&mut visit);
        }
        self[stmt].blocks().for_each(visit);
    }

    /// The blocks that stand in an expression as expressions.
    pub fn blocks_in(&self, expr: ExprId) -> Vec<BlockId> {
        let mut blocks = Vec::new();
        self.walk_expr(expr, &mut |inner| {
            if let Expr::Block(block) = self[inner] {
                blocks.push(self[block].body);
            }
        });
        blocks
    }

    /// Calls `visit` on each statement of a block, nested ones included.
    pub fn walk_block(&self, block: BlockId, visit: &mut impl FnMut(StmtId)) {
        for &stmt in self.block(block) {
            visit(stmt);
            self.inner_blocks(stmt, |inner| self.walk_block(inner, visit));
        }
    }

    /// Whether a statement of the block, at any depth, passes the test.
    pub fn any_stmt(&self, block: BlockId, test: impl Fn(Stmt) -> bool) -> bool {
        let mut found = false;
        self.walk_block(block, &mut |stmt| found |= test(self[stmt]));
        found
    }

    /// Calls `visit` on each statement of each method.
    pub fn walk_stmts(&self, visit: &mut impl FnMut(StmtId)) {
        self.methods.values().for_each(|method| self.walk_block(method.body, visit));
    }

    /// Calls `visit` on each expression of a block, at any depth.
    pub fn walk_exprs_in(&self, block: BlockId, visit: &mut impl FnMut(ExprId)) {
        self.walk_block(block, &mut |stmt| self[stmt].expr().into_iter().for_each(|expr| self.walk_expr(expr, visit)));
    }

    /// Calls `visit` on each expression of each method.
    pub fn walk_exprs(&self, visit: &mut impl FnMut(ExprId)) {
        self.methods.values().for_each(|method| self.walk_exprs_in(method.body, visit));
    }

    /// The number of statements, nested ones included.
    pub fn statement_count(&self) -> usize {
        let mut count = 0;
        self.walk_stmts(&mut |_| count += 1);
        count
    }
}

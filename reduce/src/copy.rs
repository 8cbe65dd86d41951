//! Copies of a method's statements, to stand in another method.

use hakofuzz_lang::{BlockId, Expr, ExprId, MethodId, Program, Stmt, StmtId, VarId, shape};
use rustc_hash::FxHashMap;

/// Adds a variable with a name that no other has.
pub(crate) fn fresh_var(program: &mut Program, method: MethodId) -> VarId {
    let taken = |name: &String| program.vars.keys().any(|var| program.name(var) == name);
    let name = (program.vars.len()..).map(|n| format!("t{n}")).find(|name| !taken(name)).unwrap_or_default();
    let name = program.texts.add(&name);
    program.add_var(method, name)
}

/// Makes copies whose locals have fresh names.
pub(crate) struct Copier {
    /// The method that the copies are for.
    pub into: MethodId,
    /// What stands for `me` and for each variable. A variable that is assigned must have a variable.
    pub stand_ins: FxHashMap<Expr, Expr>,
}

impl Copier {
    pub fn stmts(&mut self, program: &mut Program, block: BlockId) -> Vec<StmtId> {
        let stmts = program.block(block).to_vec();
        stmts.into_iter().map(|stmt| self.stmt(program, stmt)).collect()
    }

    fn block(&mut self, program: &mut Program, block: BlockId) -> BlockId {
        let stmts = self.stmts(program, block);
        program.add_block(stmts)
    }

    fn var(&self, var: VarId) -> VarId {
        if let Some(&Expr::Var(stand_in)) = self.stand_ins.get(&Expr::Var(var)) { stand_in } else { var }
    }

    fn stmt(&mut self, program: &mut Program, id: StmtId) -> StmtId {
        let mut stmt = program[id];
        if let Some(expr) = stmt.expr_mut() {
            *expr = self.expr(program, *expr);
        }
        match &mut stmt {
            Stmt::Local(var, _) => {
                let fresh = fresh_var(program, self.into);
                program[fresh].annotation = program[*var].annotation;
                self.stand_ins.insert(Expr::Var(std::mem::replace(var, fresh)), Expr::Var(fresh));
            }
            Stmt::Assign(var, _) | Stmt::Compound(_, var, _) => *var = self.var(*var),
            Stmt::If(_, first, second, _) | Stmt::Try(first, second, _) => {
                *first = self.block(program, *first);
                *second = second.map(|second| self.block(program, second));
            }
            Stmt::Loop(_, body, _) | Stmt::Block(body) => *body = self.block(program, *body),
            _ => {}
        }
        program.stmts.push(stmt)
    }

    pub fn expr(&mut self, program: &mut Program, id: ExprId) -> ExprId {
        let copy = match program[id] {
            leaf if let Some(&stand_in) = self.stand_ins.get(&leaf) => stand_in,
            Expr::Assign(var, value) => Expr::Assign(self.var(var), self.expr(program, value)),
            Expr::Block(block) => {
                let body = self.block(program, program[block].body);
                let value = program[block].value.map(|value| self.expr(program, value));
                program.add_block_expr(body, value)
            }
            expr => shape::map_operands(program, expr, &mut |program, operand| self.expr(program, operand)),
        };
        program.exprs.push(copy)
    }
}

//! Statements and blocks.

use std::fmt;

use hakofuzz_core::{UnOp, Value};

use super::printer::{Printer, first_char};
use crate::{BlockId, Expr, ExprId, IfForm, LoopForm, Stmt, TryForm};

impl Printer<'_> {
    /// A block, and after its statements the value that it has as an expression.
    pub(super) fn braces(&mut self, block: BlockId, value: Option<ExprId>) -> fmt::Result {
        self.indented(|printer| {
            printer.stmts(block)?;
            value.map_or(Ok(()), |value| printer.line(Stmt::Expr(value), None))
        })
    }

    pub(super) fn stmts(&mut self, block: BlockId) -> fmt::Result {
        let program = self.program;
        let stmts = program.block(block);
        for (index, &stmt) in stmts.iter().enumerate() {
            let next = stmts.get(index + 1).map(|&next| program[next]);
            match (program[stmt], next) {
                (Stmt::Try(rest, Some(cleanup), TryForm::Fini), None) => {
                    self.indent()?;
                    self.out.write_str("fini ")?;
                    self.braces(cleanup, None)?;
                    self.out.write_char('\n')?;
                    self.stmts(rest)?;
                }
                (stmt, _) => self.line(stmt, next)?,
            }
        }
        Ok(())
    }

    fn line(&mut self, stmt: Stmt, next: Option<Stmt>) -> fmt::Result {
        self.indent()?;
        self.stmt(stmt)?;
        // A parenthesis on the next line would be read as the value to return.
        if stmt == Stmt::Return(None)
            && next.is_some_and(|next| first_char(self.program, |printer| printer.head(next)) == Some('('))
        {
            self.out.write_char(';')?;
        }
        self.out.write_char('\n')
    }

    fn stmt(&mut self, stmt: Stmt) -> fmt::Result {
        self.head(stmt)?;
        let mut blocks = stmt.blocks();
        let Some(first) = blocks.next() else { return Ok(()) };
        let has_head = !matches!(stmt, Stmt::Block(_) | Stmt::Try(_, Some(_), TryForm::Postfix));
        self.out.write_str(if has_head { " " } else { "" })?;
        self.braces(first, None)?;
        let Some(second) = blocks.next() else { return Ok(()) };
        self.out.write_str(if matches!(stmt, Stmt::Try(..)) { " cleanup " } else { " else " })?;
        if let (Stmt::If(.., IfForm::ElseIf), &[only]) = (stmt, self.program.block(second))
            && let inner @ Stmt::If(.., IfForm::Plain | IfForm::ElseIf) = self.program[only]
        {
            return self.stmt(inner);
        }
        self.braces(second, None)
    }

    /// A statement up to its first block.
    pub(super) fn head(&mut self, stmt: Stmt) -> fmt::Result {
        let program = self.program;
        match stmt {
            Stmt::Local(var, value) => {
                self.out.write_str("local ")?;
                self.variable(var)?;
                value.map_or(Ok(()), |value| self.between(" = ", value, ""))
            }
            Stmt::Assign(var, value) => {
                self.out.write_str(program.name(var))?;
                self.between(" = ", value, "")
            }
            Stmt::Compound(op, var, value) => {
                write!(self.out, "{} {}", program.name(var), op.symbol())?;
                self.between("= ", value, "")
            }
            Stmt::Print(value) => self.between("print(", value, ")"),
            Stmt::Expr(value) => self.parenthesised(value, matches!(program[value], Expr::Block(_))),
            Stmt::If(condition, _, otherwise, form) => match (form, otherwise, program[condition]) {
                (IfForm::Guard, None, Expr::Unary(UnOp::Not, holds)) => self.between("guard ", holds, " else"),
                _ => self.before_brace("if ", condition),
            },
            Stmt::Loop(condition, _, form) => match form {
                LoopForm::Forever if program[condition] == Expr::Literal(Value::Bool(true)) => {
                    self.out.write_str("loop")
                }
                LoopForm::While => self.before_brace("while ", condition),
                // Hakorune cannot read `loop (a) && b {`.
                LoopForm::Bare if first_char(program, |printer| printer.before_brace("", condition)) != Some('(') => {
                    self.before_brace("loop ", condition)
                }
                _ => self.between("loop(", condition, ")"),
            },
            Stmt::Block(_) | Stmt::Try(_, Some(_), TryForm::Postfix) => Ok(()),
            Stmt::Try(..) => self.out.write_str("try"),
            Stmt::Break => self.out.write_str("break"),
            Stmt::Continue => self.out.write_str("continue"),
            Stmt::Return(None) => self.out.write_str("return"),
            Stmt::Return(Some(value)) => self.between("return ", value, ""),
        }
    }
}

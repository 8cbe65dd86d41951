//! Statements and blocks.

use hakofuzz_core::{BinOp, Builtin, UnOp, Value};

use super::{Construct, Kind, Parsed, Parser, Token, misnamed, syntax};
use crate::{BlockId, Expr, IfForm, LoopForm, Stmt, StmtId, VarId};

impl Parser<'_> {
    pub(super) fn block(&mut self) -> Parsed<BlockId> {
        self.expect("{")?;
        self.nested(|parser| {
            parser.scopes.enter();
            let mut stmts = Vec::new();
            while !parser.eat("}") {
                if parser.ahead(0).kind == Kind::End {
                    return Err(parser.unexpected("`}`"));
                }
                parser.stmt(&mut stmts)?;
            }
            parser.scopes.leave();
            Ok(parser.program.add_block(stmts))
        })
    }

    /// Appends the next statement to `into`: none for `;`, and several for `local a, b`.
    pub(super) fn stmt(&mut self, into: &mut Vec<StmtId>) -> Parsed<()> {
        let first = self.next();
        let stmt = match self.text(first) {
            ";" => return Ok(()),
            "local" => return self.local(into),
            "print" => {
                self.expect("(")?;
                Stmt::Print(self.grouped(")")?)
            }
            "if" => self.if_rest()?,
            "guard" if self.peek() == "let" && self.ahead(1).kind == Kind::Name => {
                return Err(self.outside(self.ahead(0), Construct::Variant));
            }
            "guard" => {
                let holds = self.expr()?;
                let fails = self.add(Expr::Unary(UnOp::Not, holds))?;
                self.expect("else")?;
                Stmt::If(fails, self.block()?, None, IfForm::Guard)
            }
            "loop" | "while" => self.loop_rest(first)?,
            word @ ("break" | "continue") if self.loops == 0 => {
                return Err(syntax(first.span(), format!("`{word}` outside a loop")));
            }
            "break" => Stmt::Break,
            "continue" => Stmt::Continue,
            "return" if self.at_returned_value() => Stmt::Return(Some(self.expr()?)),
            "return" => Stmt::Return(None),
            "static" | "box" if self.braces_balance() => return Err(self.outside(first, Construct::NestedDeclaration)),
            "co" | "task_scope" if self.peek() == "{" => return Err(self.outside(first, Construct::Concurrency)),
            "context" | "scoped" if self.ahead(0).kind == Kind::Name => {
                return Err(self.outside(first, Construct::Concurrency));
            }
            text => {
                self.at -= usize::from(first.kind != Kind::End);
                if text == "{" { Stmt::Block(self.block()?) } else { self.assignment_or_expr()? }
            }
        };
        into.push(self.program.stmts.push(stmt));
        Ok(())
    }

    /// The value of a `return` starts on the same line, or is in parentheses.
    fn at_returned_value(&self) -> bool {
        match self.peek() {
            "(" => true,
            "}" | ";" => false,
            _ => !self.ahead(0).starts_line,
        }
    }

    fn local(&mut self, into: &mut Vec<StmtId>) -> Parsed<()> {
        let mut alone = true;
        loop {
            let name = self.untyped_name()?;
            let value = if alone && self.eat("=") { Some(self.expr()?) } else { None };
            let var = self.declare(name)?;
            into.push(self.program.stmts.push(Stmt::Local(var, value)));
            if value.is_some() || !self.eat(",") {
                return Ok(());
            }
            alone = false;
        }
    }

    pub(super) fn untyped_name(&mut self) -> Parsed<Token> {
        let name = self.name()?;
        self.no_annotation().map(|()| name)
    }

    pub(super) fn no_annotation(&self) -> Parsed<()> {
        if self.peek() == ":" { Err(self.outside(self.ahead(0), Construct::TypeAnnotation)) } else { Ok(()) }
    }

    pub(super) fn declare(&mut self, token: Token) -> Parsed<VarId> {
        let name = self.text(token);
        // Versions of Hakorune differ on which of the two `name.f()` means.
        if self.boxes.contains_key(name) {
            return Err(self.outside(token, Construct::VariableLikeBox));
        }
        let text = self.program.texts.add(name);
        let var = self.program.add_var(self.method, text);
        match self.scopes.declare(name, var) {
            true => Ok(var),
            false => Err(misnamed(token.span(), format!("`{name}` is already declared in this scope"))),
        }
    }

    fn if_rest(&mut self) -> Parsed<Stmt> {
        let (condition, then) = (self.expr()?, self.block()?);
        Ok(if !self.eat("else") {
            Stmt::If(condition, then, None, IfForm::Plain)
        } else if self.eat("if") {
            let inner = self.nested(Self::if_rest)?;
            let inner = self.program.stmts.push(inner);
            Stmt::If(condition, then, Some(self.program.add_block([inner])), IfForm::ElseIf)
        } else {
            Stmt::If(condition, then, Some(self.block()?), IfForm::Plain)
        })
    }

    fn loop_rest(&mut self, keyword: Token) -> Parsed<Stmt> {
        if self.text(self.ahead(1)) == "in" {
            return Err(self.outside(keyword, Construct::Range));
        }
        let form = match (self.text(keyword), self.peek()) {
            ("while", _) => LoopForm::While,
            (_, "{") => LoopForm::Forever,
            (_, "(") => LoopForm::Parens,
            _ => LoopForm::Bare,
        };
        let condition = match form {
            LoopForm::Forever => self.add(Expr::Literal(Value::Bool(true)))?,
            _ => self.expr()?,
        };
        self.loops += 1;
        let body = self.block()?;
        self.loops -= 1;
        Ok(Stmt::Loop(condition, body, form))
    }

    fn assignment_or_expr(&mut self) -> Parsed<Stmt> {
        let target = self.expr()?;
        let compound = match self.peek() {
            "=" => None,
            "+=" => Some(BinOp::Add),
            "-=" => Some(BinOp::Sub),
            "*=" => Some(BinOp::Mul),
            "/=" => Some(BinOp::Div),
            _ => return Ok(Stmt::Expr(target)),
        };
        let sign = self.next();
        let value = self.expr()?;
        match (self.program[target], compound) {
            (Expr::Var(var), None) => Ok(Stmt::Assign(var, value)),
            (Expr::Var(var), Some(op)) => Ok(Stmt::Compound(op, var, value)),
            (Expr::Builtin(Builtin::Index, args), None) => {
                let args = [self.program[args][0], self.program[args][1], value];
                let args = self.program.expr_lists.add(args);
                Ok(Stmt::Expr(self.add(Expr::Builtin(Builtin::SetIndex, args))?))
            }
            (Expr::Builtin(Builtin::Index, _), _) => Err(self.outside(sign, Construct::CompoundElement)),
            _ => Err(syntax(sign.span(), "only a variable or an element can be assigned")),
        }
    }
}

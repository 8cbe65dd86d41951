//! Expressions, by precedence climbing.

use hakofuzz_core::{BinOp, Builtin, UnOp, Value};

use super::{Kind, Parsed, Parser, Token, misnamed, outside, syntax, token::unescape};
use crate::{CallForm, Expr, ExprId, Logic, VarId};

enum Infix {
    Logic(Logic),
    Strict(BinOp),
}

/// An infix operator and its precedence, loosest first. Shifts bind tighter than `+` in Hakorune.
fn infix(text: &str) -> Option<(u8, Infix)> {
    let (level, op) = match text {
        "||" | "or" => return Some((1, Infix::Logic(Logic::Or))),
        "&&" | "and" => return Some((2, Infix::Logic(Logic::And))),
        "|" => (3, BinOp::BitOr),
        "^" => (4, BinOp::BitXor),
        "&" => (5, BinOp::BitAnd),
        "==" => (6, BinOp::Eq),
        "!=" => (6, BinOp::Ne),
        "<" => (7, BinOp::Lt),
        "<=" => (7, BinOp::Le),
        ">" => (7, BinOp::Gt),
        ">=" => (7, BinOp::Ge),
        "+" => (8, BinOp::Add),
        "-" => (8, BinOp::Sub),
        "<<" => (9, BinOp::Shl),
        ">>" => (9, BinOp::Shr),
        "*" => (10, BinOp::Mul),
        "/" => (10, BinOp::Div),
        "%" => (10, BinOp::Rem),
        _ => return None,
    };
    Some((level, Infix::Strict(op)))
}

impl<'s> Parser<'s> {
    pub(super) fn add(&mut self, expr: Expr) -> Parsed<ExprId> {
        let id = self.program.exprs.push(expr);
        let mut height = 0;
        self.program.operands(id, |operand| height = height.max(self.heights[operand.as_u32() as usize] + 1));
        self.heights.push(height);
        self.check_nesting(height).map(|()| id)
    }

    pub(super) fn expr(&mut self) -> Parsed<ExprId> {
        let condition = self.binary(1)?;
        if !self.eat("?") {
            return Ok(condition);
        }
        let then = self.nested(Self::expr)?;
        self.expect(":")?;
        let otherwise = self.nested(Self::expr)?;
        self.add(Expr::Ternary(condition, then, otherwise))
    }

    /// Parses an expression and the bracket that closes it.
    pub(super) fn grouped(&mut self, close: &str) -> Parsed<ExprId> {
        self.groups += 1;
        let expr = self.nested(Self::expr)?;
        self.groups -= 1;
        self.expect(close).map(|()| expr)
    }

    fn starts_statement(&self) -> bool {
        self.groups == 0 && self.ahead(0).starts_line && matches!(self.peek(), "-" | "(" | "[")
    }

    fn binary(&mut self, least: u8) -> Parsed<ExprId> {
        let mut left = self.unary()?;
        while let Some((level, op)) =
            infix(self.peek()).filter(|&(level, _)| level >= least && !self.starts_statement())
        {
            self.program.word_operators |= self.next().kind == Kind::Keyword;
            let right = self.binary(level + 1)?;
            left = self.add(match op {
                Infix::Logic(op) => Expr::Logic(op, left, right),
                Infix::Strict(op) => Expr::Binary(op, left, right),
            })?;
        }
        Ok(left)
    }

    fn unary(&mut self) -> Parsed<ExprId> {
        let op = match self.peek() {
            "-" => UnOp::Neg,
            "!" | "not" => UnOp::Not,
            "~" => UnOp::BitNot,
            _ => return self.postfix(),
        };
        self.program.word_operators |= self.next().kind == Kind::Keyword;
        let operand = self.nested(Self::unary)?;
        self.add(Expr::Unary(op, operand))
    }

    fn postfix(&mut self) -> Parsed<ExprId> {
        let mut expr = self.primary()?;
        loop {
            let (builtin, args) = if self.eat(".") {
                let (token, args) = self.call_rest()?;
                let (name, arity) = (self.text(token), args.len());
                let builtin = Builtin::named(name).filter(|builtin| builtin.arity().contains(&arity));
                (builtin.ok_or_else(|| outside(token.span(), format!("the method `{name}/{arity}`")))?, args)
            } else if !self.starts_statement() && self.eat("[") {
                (Builtin::Index, vec![self.grouped("]")?])
            } else {
                return Ok(expr);
            };
            let args = self.program.expr_lists.add([expr].into_iter().chain(args));
            expr = self.add(Expr::Builtin(builtin, args))?;
        }
    }

    /// Parses `name(args)`.
    fn call_rest(&mut self) -> Parsed<(Token, Vec<ExprId>)> {
        let name = self.name()?;
        if !self.eat("(") {
            return Err(outside(name.span(), "a field"));
        }
        Ok((name, self.list(")", |parser| parser.nested(Self::expr))?))
    }

    fn primary(&mut self) -> Parsed<ExprId> {
        let token = self.ahead(0);
        let (text, after) = (self.text(token), self.text(self.ahead(1)));
        let is_var = token.kind == Kind::Name && self.scopes.resolve(text).is_some();
        if token.kind == Kind::Name && after == "(" && !self.ahead(1).starts_line {
            return self.call("", CallForm::Bare);
        }
        if !is_var && after == "." && (token.kind == Kind::Name || matches!(text, "me" | "this")) {
            self.at += 2;
            return match text {
                "me" => self.call("", CallForm::Me),
                "this" => self.call("", CallForm::This),
                _ => self.call(text, CallForm::Qualified),
            };
        }
        let before = self.at;
        self.next();
        let expr = match (token.kind, text) {
            (Kind::Name, _) => Expr::Var(self.variable(token)?),
            (Kind::Int, _) => Expr::Literal(Value::Int(
                text.parse().map_err(|_| syntax(token.span(), "this integer does not fit in 64 bits"))?,
            )),
            (Kind::Str, _) => Expr::Literal(Value::Str(self.program.texts.add(&unescape(text)))),
            (_, "true" | "false") => Expr::Literal(Value::Bool(text == "true")),
            (_, "null" | "void") => Expr::Literal(Value::Null),
            (_, "(") if self.ahead(0).kind == Kind::Name && self.text(self.ahead(1)) == "=" => {
                let var = self.variable(self.ahead(0))?;
                self.at += 2;
                Expr::Assign(var, self.grouped(")")?)
            }
            (_, "(") => return self.grouped(")"),
            (_, "[") => {
                let items = self.list("]", |parser| parser.nested(Self::expr))?;
                Expr::Array(self.program.expr_lists.add(items))
            }
            (_, "new") if self.eat("ArrayBox") && self.eat("(") && self.eat(")") => Expr::NewArray,
            (_, "new") => return Err(outside(token.span(), "`new` other than `new ArrayBox()`")),
            (_, "{") => return Err(outside(token.span(), "a block or map as an expression")),
            (_, "me" | "this") => return Err(outside(token.span(), format!("`{text}` as a value"))),
            _ => {
                self.at = before;
                return Err(self.unexpected("an expression"));
            }
        };
        self.add(expr)
    }

    fn variable(&self, token: Token) -> Parsed<VarId> {
        let name = self.text(token);
        self.scopes.resolve(name).ok_or_else(|| misnamed(token.span(), format!("`{name}` is not declared here")))
    }

    /// Parses `name(args)` as a method of `owner`, or of the current box if that is empty.
    fn call(&mut self, owner: &'s str, form: CallForm) -> Parsed<ExprId> {
        let (token, args) = self.call_rest()?;
        let (name, arity) = (self.text(token), args.len());
        let current = &self.program[self.program[self.program[self.method].owner].name];
        let owner = if owner.is_empty() { current } else { owner };
        let find = |owner| self.methods.get(&(owner, name, arity)).copied();
        let method = find(owner).or_else(|| find("").filter(|_| form == CallForm::Bare)).ok_or_else(|| {
            misnamed(token.span(), format!("this file declares no `{owner}.{name}` with {arity} parameters"))
        })?;
        let args = self.program.expr_lists.add(args);
        self.add(Expr::Call(method, args, form))
    }
}

//! Expressions, by precedence climbing.

use hakofuzz_core::{BinOp, Builtin, UnOp, Value};

use super::{Construct, Kind, ParseError, Parsed, Parser, Token, syntax, token::unescape, undeclared};
use crate::{Expr, ExprId, Logic, VarId};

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
            let (builtin, args) = match self.peek() {
                "." => self.builtin_call()?,
                "[" if !self.starts_statement() => {
                    self.next();
                    (Builtin::Index, vec![self.grouped("]")?])
                }
                "(" if !self.starts_statement() => return Err(self.outside(self.ahead(0), Construct::FunctionValue)),
                "with" if self.text(self.ahead(1)) == "{" => return Err(self.outside(self.ahead(0), Construct::Record)),
                "?" if self.ahead(1).starts_line || matches!(self.text(self.ahead(1)), ")" | "," | "}") => {
                    return Err(self.outside(self.ahead(0), Construct::Sugar));
                }
                _ => return Ok(expr),
            };
            let args = self.program.expr_lists.add([expr].into_iter().chain(args));
            expr = self.add(Expr::Builtin(builtin, args))?;
        }
    }

    /// Parses `.name(args)` after a value.
    fn builtin_call(&mut self) -> Parsed<(Builtin, Vec<ExprId>)> {
        self.expect(".")?;
        let (token, args) = self.call_rest()?;
        let (name, arity) = (self.text(token), args.len());
        match Builtin::named(name).filter(|builtin| builtin.arity().contains(&arity)) {
            Some(builtin) => Ok((builtin, args)),
            None => Err(ParseError::outside(Construct::Method, token.span(), &format!("{name}/{arity}"))),
        }
    }

    /// Parses arguments or elements, up to and including `close`.
    pub(super) fn operands(&mut self, close: &str) -> Parsed<Vec<ExprId>> {
        self.list(close, |parser| {
            let operand = parser.nested(Self::expr)?;
            let next = parser.ahead(0);
            // The binary does not ask for commas. A value on a later line is more likely a missing bracket.
            if matches!(next.kind, Kind::Name | Kind::Int | Kind::Str) && !next.starts_line {
                return Err(parser.outside(next, Construct::NoCommas));
            }
            Ok(operand)
        })
    }

    /// The construct that the name ahead begins, if it is a keyword here or the type of a record.
    fn contextual(&self, name: &str) -> Option<Construct> {
        let after = self.ahead(1);
        match (name, after.kind) {
            (_, Kind::Foreign(Construct::Variant)) if self.text(after) == "::" => Some(Construct::Variant),
            ("check", Kind::Str) => Some(Construct::Check),
            ("externcall", Kind::Str) => Some(Construct::BuiltinFunction),
            ("include", Kind::Str) => Some(Construct::Import),
            _ if self.text(after) != "{" => None,
            ("check", _) => Some(Construct::Check),
            _ => (self.ahead(2).kind == Kind::Name && self.text(self.ahead(3)) == ":").then_some(Construct::Record),
        }
    }

    fn primary(&mut self) -> Parsed<ExprId> {
        let token = self.ahead(0);
        let (text, after) = (self.text(token), self.text(self.ahead(1)));
        if token.kind == Kind::Name {
            let is_var = || self.scopes.resolve(text).is_some();
            match after {
                "(" if self.groups > 0 || !self.ahead(1).starts_line || !is_var() => return self.bare_call(),
                "." if !is_var() => return self.dotted_call(),
                _ => {}
            }
            if let Some(construct) = self.contextual(text) {
                return Err(self.outside(token, construct));
            }
        } else if after == "." && matches!(text, "me" | "this") {
            return self.dotted_call();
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
                let items = self.operands("]")?;
                Expr::Array(self.program.expr_lists.add(items))
            }
            (_, "new") if self.eat("ArrayBox") && self.eat("(") && self.eat(")") => Expr::NewArray,
            (_, "new") => return Err(self.outside(token, Construct::New)),
            (_, "{") => return Err(self.outside(token, Construct::BlockExpression)),
            (_, "me" | "this") => return Err(self.outside(token, Construct::BoxValue)),
            _ => {
                self.at = before;
                return Err(self.unexpected("an expression"));
            }
        };
        self.add(expr)
    }

    fn variable(&self, token: Token) -> Parsed<VarId> {
        let name = self.text(token);
        self.scopes.resolve(name).ok_or_else(|| match self.boxes.contains_key(name) {
            true => self.outside(token, Construct::BoxValue),
            false => undeclared(token.span(), name),
        })
    }
}

//! The expressions that operators act on: literals, variables, `new`, and those in brackets.

use hakofuzz_core::{CoreBox, Float, Value};

use super::parser::{Parsed, Parser};
use super::token::{Kind, Token, unescape};
use crate::{Construct, Expr, ExprId, IntType, Outside, ParseError};

impl<'s> Parser<'s> {
    pub(super) fn primary(&mut self) -> Parsed<ExprId> {
        let token = self.ahead(0);
        let expr = match token.text {
            _ if token.kind == Kind::Name => self.named()?,
            "me" | "this" => self.me()?,
            "(" if self.ahead(1).kind == Kind::Name && self.ahead(2).text == "=" => {
                let target = self.variable(self.ahead(1));
                self.at += 3;
                match (target, self.grouped(")")?) {
                    (Expr::Var(var), value) => Expr::Assign(var, value),
                    _ => Expr::PLACEHOLDER,
                }
            }
            "(" => {
                self.next();
                return self.grouped(")");
            }
            "[" => {
                self.next();
                let items = self.operands("]")?;
                Expr::Array(self.program.expr_lists.add(items))
            }
            "%{" => self.map()?,
            "{" => return self.block_with_value(),
            "new" => self.new_box()?,
            "fn" | "from" | "none" => self.foreign_primary()?,
            _ => return self.literal(),
        };
        self.add(token.span, expr)
    }

    pub(super) fn literal(&mut self) -> Parsed<ExprId> {
        let token = self.ahead(0);
        let expr = match (token.kind, token.text) {
            (Kind::Number, _) => self.number(token)?,
            (Kind::Str, text) => Expr::Literal(Value::Str(self.program.texts.add(&unescape(text)))),
            (_, "true" | "false") => Expr::Literal(Value::Bool(token.text == "true")),
            (_, "null" | "void") => Expr::Literal(Value::Null),
            _ => return Err(self.unexpected("an expression")),
        };
        self.next();
        self.add(token.span, expr)
    }

    fn number(&mut self, token: Token) -> Parsed<Expr> {
        let too_large = || ParseError::syntax(token.span, "this number does not fit in 64 bits");
        if token.text.contains('.') {
            let value = token.text.parse().ok().filter(|value: &f64| value.is_finite()).ok_or_else(too_large)?;
            return Ok(Expr::Literal(Value::Float(Float::new(value))));
        }
        let suffix = token.text.trim_start_matches(|c: char| c.is_ascii_digit());
        let value = token.text[..token.text.len() - suffix.len()].parse().map_err(|_| too_large())?;
        Ok(match suffix.parse::<IntType>() {
            _ if suffix.is_empty() => Expr::Literal(Value::Int(value)),
            Ok(ty) if ty.holds(value) => Expr::Suffixed(value, ty),
            _ => self.placeholder(token, Construct::IntegerSuffix),
        })
    }

    pub(super) fn placeholder(&mut self, token: Token, construct: Construct) -> Expr {
        self.unsupported(token, construct);
        Expr::PLACEHOLDER
    }

    /// Parses what starts with a name: a variable, a call, or a construct for which the name is a keyword.
    fn named(&mut self) -> Parsed<Expr> {
        let (token, after) = (self.next(), self.ahead(0));
        let is_variable = self.context.scopes.resolve(token.text).is_some();
        let opens_record = after.text == "{" && self.ahead(1).kind == Kind::Name && self.ahead(2).text == ":";
        match (token.text, after.text) {
            (_, "(") if !is_variable || !self.starts_statement() => self.bare_call(token),
            (_, ".") if !is_variable => self.qualified_call(token),
            (_, "::") => {
                self.at += 2;
                if self.peek() == "{" && self.ahead(2).text == ":" {
                    self.skip_braces()?;
                }
                Ok(self.placeholder(token, Construct::Variant))
            }
            ("check", _) if after.kind == Kind::Str || after.text == "{" => self.check(),
            ("externcall", _) if after.kind == Kind::Str => {
                self.next();
                self.outside_call(Outside::Host, &format!("externcall {}", after.text))
            }
            ("include", _) if after.kind == Kind::Str => {
                self.next();
                Ok(self.placeholder(token, Construct::Import))
            }
            _ if opens_record => {
                self.skip_braces()?;
                Ok(self.placeholder(token, Construct::Record))
            }
            _ => Ok(self.variable(token)),
        }
    }

    pub(super) fn variable(&mut self, token: Token<'s>) -> Expr {
        if let Some(var) = self.context.scopes.resolve(token.text) {
            return Expr::Var(var);
        }
        let is_box = self.names.boxes.contains_key(token.text)
            || self.names.aliases.contains_key(&(token.span.file(), token.text));
        let construct = self.names.foreign.get(token.text).copied();
        self.placeholder(token, construct.unwrap_or(if is_box { Construct::BoxValue } else { Construct::Undeclared }))
    }

    fn map(&mut self) -> Parsed<Expr> {
        self.next();
        let entries = self.list("}", |parser| {
            if parser.ahead(0).kind != Kind::Str {
                return Err(parser.unexpected("a string as a key"));
            }
            let key = parser.literal()?;
            parser.expect("=>")?;
            Ok([key, parser.nested(Self::expr)?])
        })?;
        Ok(Expr::Map(self.program.expr_lists.add(entries.into_iter().flatten())))
    }

    /// Parses the rest of `check "name" { "label": a, b }`.
    fn check(&mut self) -> Parsed<Expr> {
        self.at += usize::from(self.ahead(0).kind == Kind::Str);
        self.expect("{")?;
        let items = self.list("}", |parser| {
            if parser.ahead(0).kind == Kind::Str && parser.ahead(1).text == ":" {
                parser.at += 2;
            }
            parser.nested(Self::expr)
        })?;
        Ok(Expr::Check(self.program.expr_lists.add(items)))
    }

    fn new_box(&mut self) -> Parsed<Expr> {
        let (keyword, name) = (self.next(), self.name()?);
        if self.eat("<") {
            self.unsupported(name, Construct::DerivedBox);
            self.list(">", Self::name)?;
        }
        let (declared, core) = (self.names.boxes.get(name.text).copied(), CoreBox::named(name.text));
        if let Some(&construct) = self.names.foreign.get(name.text) {
            self.unsupported(name, construct);
        }
        if declared.is_none() && core.is_none() {
            return self.outside_call(Outside::New, name.text);
        }
        self.expect("(")?;
        let args = self.operands(")")?;
        Ok(match (declared.map(|id| (id, self.program[id])), core) {
            (Some((_, decl)), _) if let Some(verbatim) = decl.verbatim => {
                self.placeholder(name, self.program[verbatim].cause.construct)
            }
            (Some((id, _)), _) => Expr::New(id, self.program.expr_lists.add(args)),
            (None, Some(core)) if args.len() <= 1 => Expr::NewCore(core, args.first().copied()),
            _ => self.placeholder(keyword, Construct::New),
        })
    }

    /// Goes past a lambda, `from Parent.method` or `none`.
    fn foreign_primary(&mut self) -> Parsed<Expr> {
        let keyword = self.next();
        match keyword.text {
            "fn" => {
                self.unsupported(keyword, Construct::FunctionValue);
                self.skip_to_brace();
                self.block()?;
            }
            "from" => {
                self.unsupported(keyword, Construct::DerivedBox);
                self.name()?;
                self.expect(".")?;
                self.next();
            }
            _ => self.unsupported(keyword, Construct::Variant),
        }
        Ok(Expr::PLACEHOLDER)
    }
}

//! Expressions.

use std::fmt::{self, Write};

use hakofuzz_core::{BinOp, Builtin, UnOp, Value};

use super::printer::Printer;
use crate::{Arm, CallForm, Expr, ExprId, Logic, Outside, Program};

impl Printer<'_> {
    pub(super) fn between(&mut self, before: &str, expr: ExprId, after: &str) -> fmt::Result {
        self.out.write_str(before)?;
        self.expr(expr)?;
        self.out.write_str(after)
    }

    /// An expression that a `{` follows.
    pub(super) fn before_brace(&mut self, keyword: &str, expr: ExprId) -> fmt::Result {
        self.out.write_str(keyword)?;
        self.parenthesised(expr, takes_a_brace(self.program, expr))
    }

    pub(super) fn expr(&mut self, expr: ExprId) -> fmt::Result {
        let program = self.program;
        let words = program.word_operators;
        match program[expr] {
            Expr::Literal(value) => self.literal(value),
            Expr::Suffixed(value, ty) => write!(self.out, "{value}{ty}"),
            Expr::Var(var) => self.out.write_str(program.name(var)),
            Expr::Unary(op, a) => {
                self.out.write_str(if words && op == UnOp::Not { "not " } else { op.symbol() })?;
                self.operand(a, Tightness::Atom)
            }
            Expr::Binary(op, a, b) => {
                let (left, right) = match Tightness::of_operator(op) {
                    Tightness::Product => (Tightness::Product, Tightness::Atom),
                    Tightness::Sum => (Tightness::Sum, Tightness::Product),
                    Tightness::Comparison => (Tightness::Sum, Tightness::Sum),
                    _ => (Tightness::Atom, Tightness::Atom),
                };
                self.operand(a, left)?;
                write!(self.out, " {} ", op.symbol())?;
                self.operand(b, right)
            }
            Expr::Logic(op, a, b) => {
                let chained = matches!(program[a], Expr::Logic(inner, ..) if inner == op);
                self.operand(a, if chained { Tightness::Loose } else { Tightness::Comparison })?;
                self.out.write_str(match (op, words) {
                    (Logic::And, false) => " && ",
                    (Logic::Or, false) => " || ",
                    (Logic::And, true) => " and ",
                    (Logic::Or, true) => " or ",
                })?;
                self.operand(b, Tightness::Comparison)
            }
            Expr::Ternary(condition, a, b) => {
                self.operand(condition, Tightness::Comparison)?;
                self.out.write_str(" ? ")?;
                self.operand(a, Tightness::Comparison)?;
                self.out.write_str(" : ")?;
                self.operand(b, Tightness::Comparison)
            }
            Expr::Assign(var, value) => {
                write!(self.out, "({}", program.name(var))?;
                self.between(" = ", value, ")")
            }
            Expr::Call(method, args, form) => {
                match form {
                    CallForm::Qualified => write!(self.out, "{}.", &program[program[program[method].owner].name])?,
                    CallForm::Me => self.out.write_str("me.")?,
                    CallForm::This => self.out.write_str("this.")?,
                    CallForm::Bare => {}
                }
                self.out.write_str(&program[program[method].name])?;
                self.list('(', &program[args], ')')
            }
            Expr::Builtin(builtin, args) => self.builtin(builtin, &program[args]),
            Expr::Method(name, args) => self.method_call(&program[name], &program[args]),
            Expr::Outside(outside, callee, args) => {
                write!(self.out, "{}{}", if outside == Outside::New { "new " } else { "" }, &program[callee])?;
                self.list('(', &program[args], ')')
            }
            Expr::NewCore(class, arg) => {
                write!(self.out, "new {}", class.name())?;
                self.list('(', arg.as_slice(), ')')
            }
            Expr::New(class, args) => {
                write!(self.out, "new {}", &program[program[class].name])?;
                self.list('(', &program[args], ')')
            }
            Expr::Array(items) => self.list('[', &program[items], ']'),
            Expr::Map(entries) => {
                self.out.write_str("%{")?;
                self.separated(program[entries].chunks(2), ", ", |printer, entry| {
                    printer.separated(entry, " => ", |printer, &part| printer.expr(part))
                })?;
                self.out.write_char('}')
            }
            Expr::Me => self.out.write_str("me"),
            Expr::Field(receiver, name) => {
                self.receiver(receiver)?;
                write!(self.out, ".{}", &program[name])
            }
            Expr::SetField(receiver, name, value) => {
                self.receiver(receiver)?;
                write!(self.out, ".{}", &program[name])?;
                self.between(" = ", value, "")
            }
            Expr::Update(op, target, value) => {
                self.between("", target, " ")?;
                self.out.write_str(op.symbol())?;
                self.between("= ", value, "")
            }
            Expr::Match(scrutinee, arms) => {
                self.before_brace("match ", scrutinee)?;
                self.out.write_char(' ')?;
                self.indented(|printer| program[arms].iter().try_for_each(|arm| printer.arm(arm)))
            }
            Expr::Block(block) => self.braces(program[block].body, program[block].value),
            Expr::Check(items) => {
                self.out.write_str("check ")?;
                self.list('{', &program[items], '}')
            }
        }
    }

    fn arm(&mut self, arm: &Arm) -> fmt::Result {
        self.indent()?;
        self.out.write_str(if arm.patterns.is_empty() { "_" } else { "" })?;
        self.separated(&self.program[arm.patterns], " | ", |printer, &pattern| printer.expr(pattern))?;
        arm.guard.map_or(Ok(()), |guard| self.between(" if ", guard, ""))?;
        self.between(" => ", arm.body, ",\n")
    }

    fn receiver(&mut self, expr: ExprId) -> fmt::Result {
        let node = self.program[expr];
        let is_number = matches!(node, Expr::Literal(Value::Int(_) | Value::Float(_)) | Expr::Suffixed(..));
        self.parenthesised(expr, is_number || Tightness::of(node) < Tightness::Atom)
    }

    fn method_call(&mut self, name: &str, args: &[ExprId]) -> fmt::Result {
        self.receiver(args[0])?;
        write!(self.out, ".{name}")?;
        self.list('(', &args[1..], ')')
    }

    fn builtin(&mut self, builtin: Builtin, args: &[ExprId]) -> fmt::Result {
        if !matches!(builtin, Builtin::Index | Builtin::SetIndex) {
            return self.method_call(builtin.name(), args);
        }
        self.receiver(args[0])?;
        self.between("[", args[1], "]")?;
        args.get(2).map_or(Ok(()), |&value| self.between(" = ", value, ""))
    }

    fn operand(&mut self, expr: ExprId, least: Tightness) -> fmt::Result {
        self.parenthesised(expr, Tightness::of(self.program[expr]) < least)
    }

    pub(super) fn parenthesised(&mut self, expr: ExprId, needed: bool) -> fmt::Result {
        if needed { self.list('(', &[expr], ')') } else { self.expr(expr) }
    }

    fn list(&mut self, open: char, items: &[ExprId], close: char) -> fmt::Result {
        self.out.write_char(open)?;
        self.separated(items, ", ", |printer, &item| printer.expr(item))?;
        self.out.write_char(close)
    }

    fn literal(&mut self, value: Value) -> fmt::Result {
        match value {
            Value::Null | Value::Array(_) | Value::Map(_) | Value::Object(_) => self.out.write_str("null"),
            Value::Bool(value) => write!(self.out, "{value}"),
            Value::Int(value) => write!(self.out, "{value}"),
            Value::Float(value) => write!(self.out, "{value}{}", if value.get().fract() == 0.0 { ".0" } else { "" }),
            Value::Str(text) => write!(self.out, "{}", quoted(&self.program[text])),
        }
    }
}

/// The literal for a string.
pub fn quoted(text: &str) -> impl fmt::Display {
    fmt::from_fn(move |f| {
        f.write_char('"')?;
        for c in text.chars() {
            match crate::parse::ESCAPES.iter().find(|&&(_, meant)| meant == c && !"'/".contains(c)) {
                Some((letter, _)) => write!(f, "\\{letter}")?,
                None => f.write_char(c)?,
            }
        }
        f.write_char('"')
    })
}

/// How tightly an expression holds together. Bit operators count as loose, so they are always set apart.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tightness {
    Loose,
    Comparison,
    Sum,
    Product,
    Atom,
}

impl Tightness {
    fn of(expr: Expr) -> Self {
        match expr {
            Expr::Logic(..) | Expr::Ternary(..) | Expr::Match(..) | Expr::Block(_) => Self::Loose,
            Expr::Literal(Value::Float(value)) if value.get().is_sign_negative() => Self::Sum,
            Expr::Binary(op, ..) => Self::of_operator(op),
            Expr::Unary(UnOp::Not, _) => Self::Comparison,
            Expr::Unary(..) | Expr::Literal(Value::Int(..0)) => Self::Sum,
            _ => Self::Atom,
        }
    }

    fn of_operator(op: BinOp) -> Self {
        match op {
            BinOp::Mul | BinOp::Div | BinOp::Rem => Self::Product,
            BinOp::Add | BinOp::Sub => Self::Sum,
            _ if op.is_comparison() => Self::Comparison,
            _ => Self::Loose,
        }
    }
}

/// Whether a `{` after the expression would be read as a part of it: of a `check`, or of a record literal.
fn takes_a_brace(program: &Program, expr: ExprId) -> bool {
    match program[expr] {
        Expr::Var(var) => program.name(var) == "check" || program.name(var).starts_with(char::is_uppercase),
        Expr::Unary(_, last) | Expr::Binary(_, _, last) | Expr::Logic(_, _, last) | Expr::Ternary(_, _, last) => {
            takes_a_brace(program, last)
        }
        // These are read rightly, but not by people.
        Expr::Block(_) | Expr::Match(..) => true,
        _ => false,
    }
}

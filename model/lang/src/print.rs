//! The printer. Its text parses back to the same program, in hakofuzz and in Hakorune.
//!
//! Every statement has a line of its own and is indented, since Hakorune deletes a `local` in column 0.
//! Parentheses stand wherever the language reference and the binary could read an expression differently.

use std::fmt::{self, Display, Formatter, Write};

use hakofuzz_core::{BinOp, Builtin, UnOp, Value};

use crate::{
    BlockId, BoxForm, CallForm, Expr, ExprId, IfForm, Logic, LoopForm, Method, MethodId, Program, Stmt, StmtId,
};

impl Display for Program {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut methods: Vec<_> = self.methods.values().collect();
        methods.sort_by_key(|method| method.owner);
        for methods in methods.chunk_by(|a, b| a.owner == b.owner) {
            let owner = self[methods[0].owner];
            match owner.form {
                BoxForm::Script => {
                    Printer { program: self, f }.stmts(methods[0].body, 1)?;
                    continue;
                }
                BoxForm::Static => writeln!(f, "static box {} {{", &self[owner.name])?,
                BoxForm::Plain => writeln!(f, "box {} {{", &self[owner.name])?,
            }
            methods.iter().try_for_each(|method| Printer { program: self, f }.method(method))?;
            f.write_str("}\n")?;
        }
        Ok(())
    }
}

impl Program {
    /// The source text of an expression.
    pub fn show_expr(&self, expr: ExprId) -> impl Display {
        fmt::from_fn(move |f| Printer { program: self, f }.expr(expr))
    }

    /// The source text of a statement, without the blocks inside it.
    pub fn show_head(&self, stmt: StmtId) -> impl Display {
        fmt::from_fn(move |f| Printer { program: self, f }.head(self[stmt]))
    }

    /// The source text of a method, as it stands in its box.
    pub fn show_definition(&self, method: MethodId) -> impl Display {
        fmt::from_fn(move |f| Printer { program: self, f }.method(&self[method]))
    }

    /// A method's name as MIR has it: `main`, or `Box.name/arity`.
    pub fn show_method(&self, id: MethodId) -> impl Display {
        let method = self[id];
        fmt::from_fn(move |f| match self.entry == Some(id) {
            true => f.write_str("main"),
            false => write!(f, "{}.{}/{}", &self[self[method.owner].name], &self[method.name], method.params.len()),
        })
    }
}

struct Printer<'a, 'f> {
    program: &'a Program,
    f: &'a mut Formatter<'f>,
}

impl Printer<'_, '_> {
    fn method(&mut self, method: &Method) -> fmt::Result {
        let program = self.program;
        let params: Vec<_> = program[method.params].iter().map(|&param| program.name(param)).collect();
        write!(self.f, "  {}({}) ", &program[method.name], params.join(", "))?;
        self.braces(method.body, 1)?;
        self.f.write_char('\n')
    }

    fn indent(&mut self, depth: usize) -> fmt::Result {
        (0..depth).try_for_each(|_| self.f.write_str("  "))
    }

    fn braces(&mut self, block: BlockId, depth: usize) -> fmt::Result {
        self.f.write_str("{\n")?;
        self.stmts(block, depth + 1)?;
        self.indent(depth)?;
        self.f.write_char('}')
    }

    fn stmts(&mut self, block: BlockId, depth: usize) -> fmt::Result {
        let program = self.program;
        let stmts = program.block(block);
        for (index, &stmt) in stmts.iter().enumerate() {
            self.indent(depth)?;
            self.stmt(program[stmt], depth)?;
            // A parenthesis on the next line would be read as the value to return.
            if program[stmt] == Stmt::Return(None)
                && stmts.get(index + 1).is_some_and(|&next| program.show_head(next).to_string().starts_with('('))
            {
                self.f.write_char(';')?;
            }
            self.f.write_char('\n')?;
        }
        Ok(())
    }

    fn stmt(&mut self, stmt: Stmt, depth: usize) -> fmt::Result {
        self.head(stmt)?;
        if let Some(block) = stmt.blocks().next() {
            self.f.write_str(if stmt.expr().is_some() { " " } else { "" })?;
            self.braces(block, depth)?;
        }
        let Stmt::If(_, _, Some(otherwise), form) = stmt else { return Ok(()) };
        self.f.write_str(" else ")?;
        if let (IfForm::ElseIf, &[only]) = (form, self.program.block(otherwise))
            && let inner @ Stmt::If(.., IfForm::Plain | IfForm::ElseIf) = self.program[only]
        {
            return self.stmt(inner, depth);
        }
        self.braces(otherwise, depth)
    }

    fn head(&mut self, stmt: Stmt) -> fmt::Result {
        let program = self.program;
        let show = |expr| program.show_expr(expr);
        match stmt {
            Stmt::Local(var, None) => write!(self.f, "local {}", program.name(var)),
            Stmt::Local(var, Some(value)) => write!(self.f, "local {} = {}", program.name(var), show(value)),
            Stmt::Assign(var, value) => write!(self.f, "{} = {}", program.name(var), show(value)),
            Stmt::Compound(op, var, value) => write!(self.f, "{} {}= {}", program.name(var), op.symbol(), show(value)),
            Stmt::Print(value) => write!(self.f, "print({})", show(value)),
            Stmt::Expr(value) => self.expr(value),
            Stmt::If(condition, _, otherwise, form) => match (form, otherwise, program[condition]) {
                (IfForm::Guard, None, Expr::Unary(UnOp::Not, holds)) => write!(self.f, "guard {} else", show(holds)),
                _ => write!(self.f, "if {}", show(condition)),
            },
            Stmt::Loop(condition, _, form) => match form {
                LoopForm::Forever if program[condition] == Expr::Literal(Value::Bool(true)) => self.f.write_str("loop"),
                LoopForm::While => write!(self.f, "while {}", show(condition)),
                // Hakorune cannot read `loop (a) && b {`.
                LoopForm::Bare if !show(condition).to_string().starts_with('(') => {
                    write!(self.f, "loop {}", show(condition))
                }
                _ => write!(self.f, "loop({})", show(condition)),
            },
            Stmt::Block(_) => Ok(()),
            Stmt::Break => self.f.write_str("break"),
            Stmt::Continue => self.f.write_str("continue"),
            Stmt::Return(None) => self.f.write_str("return"),
            Stmt::Return(Some(value)) => write!(self.f, "return {}", show(value)),
        }
    }

    fn expr(&mut self, expr: ExprId) -> fmt::Result {
        let program = self.program;
        let words = program.word_operators;
        match program[expr] {
            Expr::Literal(value) => self.literal(value),
            Expr::Var(var) => self.f.write_str(program.name(var)),
            Expr::Unary(op, a) => {
                self.f.write_str(if words && op == UnOp::Not { "not " } else { op.symbol() })?;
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
                write!(self.f, " {} ", op.symbol())?;
                self.operand(b, right)
            }
            Expr::Logic(op, a, b) => {
                let chained = matches!(program[a], Expr::Logic(inner, ..) if inner == op);
                self.operand(a, if chained { Tightness::Loose } else { Tightness::Comparison })?;
                self.f.write_str(match (op, words) {
                    (Logic::And, false) => " && ",
                    (Logic::Or, false) => " || ",
                    (Logic::And, true) => " and ",
                    (Logic::Or, true) => " or ",
                })?;
                self.operand(b, Tightness::Comparison)
            }
            Expr::Ternary(condition, a, b) => {
                self.operand(condition, Tightness::Comparison)?;
                self.f.write_str(" ? ")?;
                self.operand(a, Tightness::Comparison)?;
                self.f.write_str(" : ")?;
                self.operand(b, Tightness::Comparison)
            }
            Expr::Assign(var, value) => write!(self.f, "({} = {})", program.name(var), program.show_expr(value)),
            Expr::Call(method, args, form) => {
                match form {
                    CallForm::Qualified => write!(self.f, "{}.", &program[program[program[method].owner].name])?,
                    CallForm::Me => self.f.write_str("me.")?,
                    CallForm::This => self.f.write_str("this.")?,
                    CallForm::Bare => {}
                }
                self.f.write_str(&program[program[method].name])?;
                self.list('(', &program[args], ')')
            }
            Expr::Builtin(builtin, args) => self.builtin(builtin, &program[args]),
            Expr::NewArray => self.f.write_str("new ArrayBox()"),
            Expr::Array(items) => self.list('[', &program[items], ']'),
        }
    }

    fn builtin(&mut self, builtin: Builtin, args: &[ExprId]) -> fmt::Result {
        let number = matches!(self.program[args[0]], Expr::Literal(Value::Int(_)));
        self.parenthesised(args[0], number || Tightness::of(self.program[args[0]]) < Tightness::Atom)?;
        match builtin {
            Builtin::Index => self.list('[', &args[1..], ']'),
            Builtin::SetIndex => {
                self.list('[', &args[1..2], ']')?;
                self.f.write_str(" = ")?;
                self.expr(args[2])
            }
            _ => {
                write!(self.f, ".{}", builtin.name())?;
                self.list('(', &args[1..], ')')
            }
        }
    }

    fn operand(&mut self, expr: ExprId, least: Tightness) -> fmt::Result {
        self.parenthesised(expr, Tightness::of(self.program[expr]) < least)
    }

    fn parenthesised(&mut self, expr: ExprId, needed: bool) -> fmt::Result {
        if needed { self.list('(', &[expr], ')') } else { self.expr(expr) }
    }

    fn list(&mut self, open: char, items: &[ExprId], close: char) -> fmt::Result {
        self.f.write_char(open)?;
        for (index, &item) in items.iter().enumerate() {
            self.f.write_str(if index > 0 { ", " } else { "" })?;
            self.expr(item)?;
        }
        self.f.write_char(close)
    }

    fn literal(&mut self, value: Value) -> fmt::Result {
        match value {
            Value::Float(value) => write!(self.f, "{value:?}"),
            Value::Null | Value::Array(_) | Value::Map(_) | Value::Object(_) => self.f.write_str("null"),
            Value::Bool(value) => value.fmt(self.f),
            Value::Int(value) => value.fmt(self.f),
            Value::Str(text) => {
                self.f.write_char('"')?;
                for c in self.program[text].chars() {
                    match crate::parse::ESCAPES.iter().find(|&&(_, meant)| meant == c && !"'/".contains(c)) {
                        Some((letter, _)) => write!(self.f, "\\{letter}")?,
                        None => self.f.write_char(c)?,
                    }
                }
                self.f.write_char('"')
            }
        }
    }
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
            Expr::Logic(..) | Expr::Ternary(..) => Self::Loose,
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

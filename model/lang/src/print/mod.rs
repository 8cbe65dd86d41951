//! The printer. Its text parses back to the same program, in hakofuzz and in Hakorune, and needs no other file.
//!
//! Every statement has a line of its own and is indented, since Hakorune deletes a `local` in column 0.
//! Parentheses stand wherever the language reference and the binary could read an expression differently.

mod expr;
mod printer;
mod stmt;

use std::fmt::{self, Display, Formatter};

use cranelift_entity::SecondaryMap;

use crate::{BoxDecl, BoxForm, BoxId, ExprId, Field, Method, MethodId, MethodKind, Program, StmtId};
pub use expr::quoted;
use printer::Printer;

impl Display for Program {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for &declaration in &self.declarations {
            writeln!(f, "{}", &self[self[declaration].text])?;
        }
        let mut methods = SecondaryMap::<BoxId, Vec<&Method>>::new();
        self.methods.values().for_each(|method| methods[method.owner].push(method));
        self.boxes.iter().try_for_each(|(id, decl)| Printer::new(self, f).declaration(decl, &methods[id]))
    }
}

impl Program {
    /// The source text of an expression.
    pub fn show_expr(&self, expr: ExprId) -> impl Display {
        fmt::from_fn(move |f| Printer::new(self, f).expr(expr))
    }

    /// The source text of a statement, without its own blocks.
    pub fn show_head(&self, stmt: StmtId) -> impl Display {
        fmt::from_fn(move |f| Printer::new(self, f).head(self[stmt]))
    }

    /// The source text of a method, as it stands in its box.
    pub fn show_definition(&self, method: MethodId) -> impl Display {
        fmt::from_fn(move |f| Printer::new(self, f).method(&self[method]))
    }

    /// The source text of a box up to its first method: its header and its fields, with at most so many initialisers.
    pub fn show_opening(&self, id: BoxId, initialisers: usize) -> impl Display {
        fmt::from_fn(move |f| Printer::new(self, f).opening(&self[id], initialisers))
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

impl Printer<'_> {
    fn declaration(&mut self, decl: &BoxDecl, methods: &[&Method]) -> fmt::Result {
        let program = self.program;
        if let Some(verbatim) = decl.verbatim {
            return writeln!(self.out, "{}", &program[program[verbatim].text]);
        }
        if decl.form == BoxForm::Script {
            return methods.iter().try_for_each(|method| self.script(method));
        }
        self.opening(decl, usize::MAX)?;
        let mut written = methods.iter().filter(|method| method.kind != MethodKind::Initialiser);
        written.try_for_each(|method| self.method(method))?;
        self.out.write_str("}\n")
    }

    fn opening(&mut self, decl: &BoxDecl, mut initialisers: usize) -> fmt::Result {
        let keyword = match decl.form {
            BoxForm::Static | BoxForm::Script => "static box",
            BoxForm::Flow => "flow",
            BoxForm::Plain => "box",
        };
        writeln!(self.out, "{keyword} {} {{", &self.program[decl.name])?;
        for &field in &self.program[decl.fields] {
            let initialiser = field.initialiser.filter(|_| initialisers > 0);
            initialisers -= usize::from(initialiser.is_some());
            self.field(&Field { initialiser, ..field })?;
        }
        Ok(())
    }

    fn script(&mut self, method: &Method) -> fmt::Result {
        match method.verbatim {
            Some(_) => self.method(method),
            None => self.stmts(method.body),
        }
    }

    fn field(&mut self, field: &Field) -> fmt::Result {
        let program = self.program;
        write!(self.out, "  {}", &program[field.name])?;
        self.annotation(field.annotation)?;
        if let Some(initialiser) = field.initialiser.map(|id| program[id]) {
            if let Some(verbatim) = initialiser.verbatim {
                write!(self.out, " = {}", &program[program[verbatim].text])?;
            } else if let Some(value) = program.block(initialiser.body).last().and_then(|&last| program[last].expr()) {
                self.out.write_str(" = ")?;
                self.expr(value)?;
            }
        }
        self.out.write_char('\n')
    }

    fn method(&mut self, method: &Method) -> fmt::Result {
        let program = self.program;
        if let Some(verbatim) = method.verbatim {
            return writeln!(self.out, "  {}", &program[program[verbatim].text]);
        }
        write!(self.out, "  {}(", &program[method.name])?;
        self.separated(&program[method.params], ", ", |printer, &param| printer.variable(param))?;
        self.out.write_char(')')?;
        self.annotation(method.annotation)?;
        self.out.write_char(' ')?;
        self.braces(method.body, None)?;
        self.out.write_char('\n')
    }
}

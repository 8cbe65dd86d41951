//! Calls of static methods, and which method each one means.
//!
//! A call is supported only where Hakorune would pick the same method, or refuse the program.

use super::names::{is_builtin_function, is_host_box};
use super::parser::{Parsed, Parser};
use super::token::Token;
use crate::{BoxForm, CallForm, Construct, Expr, ExprId, MethodId, Outside};

impl<'s> Parser<'s> {
    fn form_of(&self, name: &str) -> Option<BoxForm> {
        self.names.boxes.get(name).map(|&id| self.program[id].form)
    }

    /// Parses `me` or `this`, and the call after it if that is static.
    pub(super) fn me(&mut self) -> Parsed<Expr> {
        let (token, owner) = (self.next(), self.context.owner);
        let is_call = self.peek() == "." && self.ahead(2).text == "(";
        match self.form_of(owner) {
            Some(form) if form.is_static() && is_call => {
                self.static_call(owner, if token.text == "me" { CallForm::Me } else { CallForm::This })
            }
            // Hakorune makes no instance to run `main` on.
            Some(BoxForm::Plain) if self.context.method == self.program.entry => {
                Ok(self.placeholder(token, Construct::InstanceCall))
            }
            Some(_) => Ok(Expr::Me),
            None => Ok(self.placeholder(token, Construct::InstanceCall)),
        }
    }

    /// Parses what follows a name that is no variable, from the dot on.
    pub(super) fn qualified_call(&mut self, receiver: Token<'s>) -> Parsed<Expr> {
        let file = receiver.span.file();
        let owner = self.names.box_called(file, receiver.text);
        if owner != receiver.text {
            self.context.renamed.push((receiver.span, owner));
        }
        let outside = match self.form_of(owner) {
            Some(form) if form.is_static() && self.ahead(2).text == "(" => {
                return self.static_call(owner, CallForm::Qualified);
            }
            Some(BoxForm::Plain) => return Ok(self.placeholder(receiver, Construct::InstanceCall)),
            Some(_) => return Ok(self.placeholder(receiver, Construct::BoxValue)),
            None if is_host_box(owner) => Outside::Host,
            None if self.names.may_be_box(file, owner) && !self.names.foreign.contains_key(owner) => Outside::Box,
            None => return Ok(self.variable(receiver)),
        };
        let mut callee = owner.to_owned();
        while self.eat(".") {
            callee.extend([".", self.name()?.text]);
        }
        match (self.peek(), outside) {
            ("(", _) => self.outside_call(outside, &callee),
            (_, Outside::Host) => Ok(self.placeholder(receiver, Construct::HostBox)),
            _ => Ok(self.placeholder(receiver, Construct::BoxValue)),
        }
    }

    /// Parses the arguments of a call that leaves the program.
    pub(super) fn outside_call(&mut self, outside: Outside, callee: &str) -> Parsed<Expr> {
        self.expect("(")?;
        let args = self.operands(")")?;
        Ok(Expr::Outside(outside, self.program.texts.add(callee), self.program.expr_lists.add(args)))
    }

    /// Parses `.name(args)` on a static box.
    fn static_call(&mut self, owner: &'s str, form: CallForm) -> Parsed<Expr> {
        self.expect(".")?;
        let token = self.name()?;
        self.expect("(")?;
        let args = self.operands(")")?;
        let (name, arity) = (token.text, args.len());
        Ok(match (self.names.methods.get(&(owner, name)).filter(|found| found.arity == arity), name, arity) {
            // Hakorune reads the first two as type tests, and generates the others.
            (_, "is" | "as", 1) | (None, "toString", 0) | (None, "equals", 1) => {
                self.placeholder(token, Construct::Method)
            }
            (Some(found), ..) => self.call_of(found.method, args, form),
            (None, ..) => self.missing(token, &format!("{owner}.{name}/{arity}")),
        })
    }

    /// Parses the arguments of `name(args)`, which means the one method of that name and arity in any static box.
    pub(super) fn bare_call(&mut self, token: Token<'s>) -> Parsed<Expr> {
        let name = token.text;
        let is_variable = self.context.scopes.resolve(name).is_some();
        // The language reference uses `println`, though the binary lacks it.
        let is_println = name == "println" && !self.names.bare_methods.contains_key(&(name, 1));
        if !is_variable && (is_builtin_function(name) || is_println) {
            return self.outside_call(if name == "externcall" { Outside::Host } else { Outside::Function }, name);
        }
        self.expect("(")?;
        let args = self.operands(")")?;
        let construct = match self.names.bare_methods.get(&(name, args.len())) {
            _ if is_variable => Construct::FunctionValue,
            _ if let Some(&construct) = self.names.foreign.get(name) => construct,
            None if self.form_of(self.context.owner) == Some(BoxForm::Plain)
                && self.names.methods.contains_key(&(self.context.owner, name)) =>
            {
                Construct::InstanceCall
            }
            None => return Ok(self.missing(token, &format!("{name}/{}", args.len()))),
            Some(None) => Construct::AmbiguousCall,
            Some(_) if self.program.entry.is_some() && self.form_of("Main") != Some(BoxForm::Static) => {
                Construct::BareCallWithoutMain
            }
            Some(&Some(method)) => return Ok(self.call_of(method, args, CallForm::Bare)),
        };
        Ok(self.placeholder(token, construct))
    }

    fn call_of(&mut self, method: MethodId, args: Vec<ExprId>, form: CallForm) -> Expr {
        Expr::Call(method, self.program.expr_lists.add(args), form)
    }

    fn missing(&mut self, token: Token, method: &str) -> Expr {
        self.unsupported_as(token.span, Construct::MissingMethod, method);
        Expr::PLACEHOLDER
    }
}

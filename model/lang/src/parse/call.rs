//! Calls of static methods, and which method each one means.
//!
//! A call is accepted only where Hakorune would pick the same method, or refuse the program.

use super::{Construct, Parsed, Parser, Token, misnamed, undeclared};
use crate::{BoxForm, CallForm, Expr, ExprId, MethodId};

/// Functions that a bare call means, whatever methods there are.
fn is_builtin_function(name: &str) -> bool {
    matches!(name, "error" | "panic" | "exit" | "now" | "str" | "isType" | "asType" | "externcall")
        || matches!(name, "sin" | "cos" | "abs" | "min" | "max" | "sqrt" | "pow" | "floor" | "ceil")
        || matches!(name, "gc_collect" | "gc_stats")
}

/// Name spaces of the host that win over a box of the same name.
fn is_reserved_host_box(name: &str) -> bool {
    matches!(name, "env" | "nyash" | "system" | "hostbridge" | "__mir__" | "__repl")
}

/// Name spaces that the host provides, on some back end.
fn is_host_box(name: &str) -> bool {
    is_reserved_host_box(name) || matches!(name, "console" | "canvas" | "gc" | "task")
}

/// Whether Hakorune gives a box of this name a meaning of its own: a host or core box, `main` for `Main`, or a box
/// whose `apply` can take over an operator.
pub(super) fn is_reserved_box(name: &str) -> bool {
    const CORE: [&str; 12] =
        ["Map", "Array", "String", "Integer", "Bool", "Float", "Null", "Void", "Unknown", "File", "Console", "Path"];
    matches!(name, "main" | "AddOperator" | "CompareOperator" | "StringifyOperator")
        || is_reserved_host_box(name)
        || name.strip_suffix("Box").is_some_and(|stem| CORE.contains(&stem))
}

impl Parser<'_> {
    /// Parses `name(args)`.
    pub(super) fn call_rest(&mut self) -> Parsed<(Token, Vec<ExprId>)> {
        let name = self.name()?;
        if !self.eat("(") {
            return Err(self.outside(name, Construct::Field));
        }
        Ok((name, self.operands(")")?))
    }

    /// Parses `Box.name(args)`, `me.name(args)` or `this.name(args)`.
    pub(super) fn dotted_call(&mut self) -> Parsed<ExprId> {
        let receiver = self.next();
        self.expect(".")?;
        let (owner, form) = match self.text(receiver) {
            "me" => (self.owner, CallForm::Me),
            "this" => (self.owner, CallForm::This),
            name => (name, CallForm::Qualified),
        };
        let Some(&box_form) = self.boxes.get(owner) else {
            return Err(match owner {
                _ if form != CallForm::Qualified => self.outside(receiver, Construct::InstanceCall),
                _ if is_host_box(owner) => self.outside(receiver, Construct::HostBox),
                // Only its spelling tells a box of another file from a variable that nobody declared.
                _ if owner == "main" || owner.trim_start_matches('_').starts_with(char::is_uppercase) => {
                    self.outside(receiver, Construct::UnknownBox)
                }
                _ => undeclared(receiver.span(), owner),
            });
        };
        let (token, args) = self.call_rest()?;
        if box_form == BoxForm::Plain {
            return Err(self.outside(token, Construct::InstanceCall));
        }
        let (name, arity) = (self.text(token), args.len());
        match (self.methods.get(&(owner, name)).filter(|found| found.arity == arity), name, arity) {
            // Hakorune reads the first two as type tests, and generates the others.
            (_, "is" | "as", 1) | (None, "toString", 0) | (None, "equals", 1) => {
                Err(self.outside(token, Construct::Method))
            }
            (Some(found), ..) => self.add_call(found.method, args, form),
            (None, ..) => {
                Err(misnamed(token.span(), format!("this file declares no `{owner}.{name}` with {arity} parameters")))
            }
        }
    }

    /// Parses `name(args)`, which means the one method of that name and arity in any box.
    pub(super) fn bare_call(&mut self) -> Parsed<ExprId> {
        let name = self.peek();
        if self.scopes.resolve(name).is_some() {
            return Err(self.outside(self.ahead(0), Construct::FunctionValue));
        }
        if is_builtin_function(name) {
            return Err(self.outside(self.ahead(0), Construct::BuiltinFunction));
        }
        let (token, args) = self.call_rest()?;
        let arity = args.len();
        match self.bare_methods.get(&(name, arity)) {
            // The language reference uses it, though the binary lacks it.
            None if name == "println" => Err(self.outside(token, Construct::BuiltinFunction)),
            None if self.boxes.get(self.owner) == Some(&BoxForm::Plain)
                && self.methods.contains_key(&(self.owner, name)) =>
            {
                Err(self.outside(token, Construct::InstanceCall))
            }
            None => Err(misnamed(token.span(), format!("this file declares no `{name}` with {arity} parameters"))),
            Some(None) => Err(self.outside(token, Construct::AmbiguousCall)),
            Some(_) if self.boxes.get("Main") != Some(&BoxForm::Static) => {
                Err(self.outside(token, Construct::BareCallWithoutMain))
            }
            Some(&Some(method)) => self.add_call(method, args, CallForm::Bare),
        }
    }

    fn add_call(&mut self, method: MethodId, args: Vec<ExprId>, form: CallForm) -> Parsed<ExprId> {
        let args = self.program.expr_lists.add(args);
        self.add(Expr::Call(method, args, form))
    }
}

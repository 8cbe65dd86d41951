//! Boxes, methods and top-level statements.

use std::mem;

use super::{Kind, Parsed, Parser, Scopes, misnamed, outside};
use crate::{BoxForm, MethodId};

/// A method whose head has been read.
struct Head {
    method: MethodId,
    /// The index of the first token after its `(`.
    params_at: usize,
}

impl Parser<'_> {
    /// Reads all method heads first, since a call may come before its method.
    pub(super) fn file(&mut self) -> Parsed<()> {
        let (mut heads, mut loose) = (Vec::new(), Vec::new());
        while self.ahead(0).kind != Kind::End {
            if self.at_box() {
                self.box_heads(&mut heads)?;
            } else {
                loose.push(self.at);
                while !self.at_box() && self.ahead(0).kind != Kind::End {
                    self.skip_tree();
                }
            }
        }
        self.script(&loose)?;
        heads.into_iter().try_for_each(|head| self.method_body(head))
    }

    fn at_box(&self) -> bool {
        matches!(self.peek(), "static" | "box")
    }

    /// Skips one token, or one pair of braces with what they hold.
    fn skip_tree(&mut self) {
        let mut open = 0;
        loop {
            let token = self.next();
            open += i32::from(self.text(token) == "{") - i32::from(self.text(token) == "}");
            if open <= 0 || token.kind == Kind::End {
                break;
            }
        }
    }

    fn box_heads(&mut self, heads: &mut Vec<Head>) -> Parsed<()> {
        let form = if self.eat("static") { BoxForm::Static } else { BoxForm::Plain };
        self.expect("box")?;
        let token = self.name()?;
        let owner = self.text(token);
        if form == BoxForm::Plain && owner != "Main" {
            return Err(outside(token.span(), "a box that is not static"));
        }
        let id = self.program.add_box(owner, form);
        self.expect("{")?;
        // A missing `}` is reported from inside the method that lacks it, which is the better place.
        while !self.eat("}") {
            if self.ahead(0).kind == Kind::End {
                heads.pop().map_or(Ok(()), |head| self.method_body(head))?;
                return Err(self.unexpected("`}`"));
            }
            self.at += usize::from(self.peek() == "method" && self.ahead(1).kind == Kind::Name);
            let token = self.name()?;
            if !self.eat("(") {
                return Err(outside(token.span(), "a field"));
            }
            let (name, params_at) = (self.text(token), self.at);
            let arity = self.list(")", Self::untyped_name)?.len();
            let method = self.program.add_method(id, name);
            if self.methods.insert((owner, name, arity), method).is_some() {
                return Err(misnamed(token.span(), format!("`{owner}.{name}` is declared twice")));
            }
            self.methods.entry(("", name, arity)).or_insert(method);
            if (owner, name) == ("Main", "main") {
                self.program.entry = Some(method);
            }
            heads.push(Head { method, params_at });
            self.no_annotation()?;
            if self.peek() != "{" {
                return Err(self.unexpected("`{`"));
            }
            self.skip_tree();
        }
        Ok(())
    }

    fn method_body(&mut self, head: Head) -> Parsed<()> {
        (self.at, self.method) = (head.params_at, head.method);
        let outer = mem::take(&mut self.scopes);
        self.scopes.enter();
        let params = self.list(")", |parser| parser.name().and_then(|name| parser.declare(name)))?;
        self.program[head.method].params = self.program.var_lists.add(params);
        self.program[head.method].body = self.block()?;
        self.scopes = outer;
        Ok(())
    }

    /// Top-level statements are the program, unless there is a `Main.main`.
    fn script(&mut self, runs: &[usize]) -> Parsed<()> {
        if runs.is_empty() {
            return Ok(());
        }
        let owner = self.program.add_box("", BoxForm::Script);
        self.method = self.program.add_method(owner, "main");
        self.program.entry.get_or_insert(self.method);
        self.scopes = Scopes::default();
        self.scopes.enter();
        let mut stmts = Vec::new();
        for &start in runs {
            self.at = start;
            if self.peek() == "main" && self.text(self.ahead(1)) == "(" {
                return Err(outside(self.ahead(0).span(), "a function outside a box"));
            }
            while !self.at_box() && self.ahead(0).kind != Kind::End {
                self.stmt(&mut stmts)?;
            }
        }
        self.program[self.method].body = self.program.add_block(stmts);
        Ok(())
    }
}

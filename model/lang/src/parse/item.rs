//! Boxes, methods and top-level statements.

use std::mem;

use super::call::is_reserved_box;
use super::{Construct, Kind, Parsed, Parser, Scopes, Signature, Token};
use crate::{BoxForm, BoxId, MethodId};

/// A method whose head has been read.
struct Head<'s> {
    owner: &'s str,
    method: MethodId,
    /// The index of the first token after its `(`.
    params_at: usize,
}

impl<'s> Parser<'s> {
    /// Reads all method heads first, since a call may come before its method.
    pub(super) fn file(&mut self) -> Parsed<()> {
        let (mut heads, mut loose) = (Vec::new(), Vec::new());
        while self.ahead(0).kind != Kind::End {
            if self.at_box() {
                self.box_heads(&mut heads)?;
            } else if !self.eat(";") {
                loose.push(self.at);
                self.skip_statements()?;
            }
        }
        self.script(&loose)?;
        heads.into_iter().try_for_each(|head| self.method_body(head))
    }

    fn at_box(&self) -> bool {
        matches!(self.peek(), "static" | "box")
    }

    /// Skips to the next box. Other declarations are reported now, before a use of one passes for a name error.
    fn skip_statements(&mut self) -> Parsed<()> {
        let mut previous = "";
        while !self.at_box() && self.ahead(0).kind != Kind::End {
            let token = self.ahead(0);
            match (token.kind, self.peek(), self.text(self.ahead(1))) {
                (Kind::Foreign(construct), ..) => return Err(self.outside(token, construct)),
                (_, "main", "(") if previous != "." => return Err(self.outside(token, Construct::Function)),
                (_, "sync", "box") => return Err(self.outside(token, Construct::Concurrency)),
                (_, text, _) => previous = text,
            }
            self.skip_tree();
        }
        Ok(())
    }

    /// How many braces a token opens.
    fn opens(&self, token: Token) -> i32 {
        match self.text(token) {
            "{" | "%{" => 1,
            "}" => -1,
            _ => 0,
        }
    }

    pub(super) fn braces_balance(&self) -> bool {
        self.tokens.iter().map(|&token| self.opens(token)).sum::<i32>() == 0
    }

    /// Skips one token, or one pair of braces with what they hold.
    fn skip_tree(&mut self) {
        let mut open = 0;
        loop {
            let token = self.next();
            open += self.opens(token);
            if open <= 0 || token.kind == Kind::End {
                break;
            }
        }
    }

    fn box_heads(&mut self, heads: &mut Vec<Head<'s>>) -> Parsed<()> {
        let (owner, id) = self.box_header()?;
        // A missing `}` is reported from inside the method that lacks it, which is the better place.
        while !self.eat("}") {
            if self.ahead(0).kind == Kind::End {
                heads.pop().map_or(Ok(()), |head| self.method_body(head))?;
                return Err(self.unexpected("`}`"));
            }
            if !self.eat(";") {
                heads.push(self.method_head(owner, id)?);
                self.skip_tree();
            }
        }
        Ok(())
    }

    /// Parses `static box Name {`. Boxes of one name pool their methods, except that a later `Main` hides an earlier.
    fn box_header(&mut self) -> Parsed<(&'s str, BoxId)> {
        let form = if self.eat("static") { BoxForm::Static } else { BoxForm::Plain };
        if self.peek() == "const" {
            return Err(self.outside(self.ahead(0), Construct::StaticData));
        }
        self.expect("box")?;
        let token = self.name()?;
        let name = self.text(token);
        if form == BoxForm::Plain && name != "Main" {
            return Err(self.outside(token, Construct::InstanceBox));
        }
        if is_reserved_box(name) {
            return Err(self.outside(token, Construct::ReservedBox));
        }
        if self.boxes.insert(name, form).is_some() && name == "Main" {
            return Err(self.outside(token, Construct::SecondMain));
        }
        if matches!(self.peek(), "<" | "extends" | "implements" | "interface") {
            return Err(self.outside(self.ahead(0), Construct::DerivedBox));
        }
        self.expect("{")?;
        Ok((name, self.program.add_box(name, form)))
    }

    /// Parses a member of a box up to its body.
    fn method_head(&mut self, owner: &'s str, id: BoxId) -> Parsed<Head<'s>> {
        match (self.peek(), self.text(self.ahead(1))) {
            ("static", "{") => return Err(self.outside(self.ahead(0), Construct::StaticData)),
            ("{", _) if self.program[id].form == BoxForm::Plain => {
                return Err(self.outside(self.ahead(0), Construct::Field));
            }
            ("method", _) if self.ahead(1).kind == Kind::Name => self.at += 1,
            _ => {}
        }
        let token = self.name()?;
        if !self.eat("(") {
            return Err(self.outside(token, Construct::Field));
        }
        let (name, params_at) = (self.text(token), self.at);
        let arity = self.list(")", Self::untyped_name)?.len();
        let method = self.program.add_method(id, name);
        // Hakorune keeps only the last method of a name, whatever its arity.
        if self.methods.insert((owner, name), Signature { method, arity }).is_some() {
            return Err(self.outside(token, Construct::Overload));
        }
        let is_static = self.program[id].form == BoxForm::Static;
        if is_static {
            self.bare_methods.entry((name, arity)).and_modify(|only| *only = None).or_insert(Some(method));
        }
        if (owner, name) == ("Main", "main") {
            if !is_static && arity > 0 {
                return Err(self.outside(token, Construct::InstanceMain));
            }
            self.program.entry = Some(method);
        }
        self.no_annotation()?;
        match self.peek() {
            "{" => Ok(Head { owner, method, params_at }),
            "uses" | "requires" | "ensures" => Err(self.outside(self.ahead(0), Construct::Contract)),
            _ => Err(self.unexpected("`{`")),
        }
    }

    fn method_body(&mut self, head: Head<'s>) -> Parsed<()> {
        (self.at, self.owner, self.method) = (head.params_at, head.owner, head.method);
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
        let Some(&first) = runs.first() else { return Ok(()) };
        if self.program.entry.is_none() && self.boxes.get("Main") == Some(&BoxForm::Static) {
            return Err(self.outside(self.tokens[first], Construct::MainWithoutEntry));
        }
        let owner = self.program.add_box("", BoxForm::Script);
        self.method = self.program.add_method(owner, "main");
        self.program.entry.get_or_insert(self.method);
        self.scopes = Scopes::default();
        self.scopes.enter();
        let mut stmts = Vec::new();
        for &start in runs {
            self.at = start;
            while !self.at_box() && self.ahead(0).kind != Kind::End {
                self.stmt(&mut stmts)?;
            }
        }
        self.program[self.method].body = self.program.add_block(stmts);
        Ok(())
    }
}

//! The members of a box: fields, the heads of methods, and those that are not modelled.

use rustc_hash::FxHashSet;

use super::body::Body;
use super::names::Signature;
use super::parser::{Parsed, Parser};
use super::token::{Kind, Token};
use crate::{BoxId, Construct, Field, MethodKind};

/// A box whose members are being read.
struct Members<'s, 'b> {
    owner: &'s str,
    id: BoxId,
    fields: Vec<Field>,
    /// The arities of its `birth` methods.
    births: FxHashSet<usize>,
    bodies: &'b mut Vec<Body<'s>>,
}

impl<'s> Parser<'s> {
    /// Parses the members of a box, and its closing brace.
    pub(super) fn members(&mut self, owner: &'s str, id: BoxId, bodies: &mut Vec<Body<'s>>) -> Parsed<()> {
        let mut members = Members { owner, id, fields: Vec::new(), births: FxHashSet::default(), bodies };
        while !self.eat("}") {
            if self.at_end() {
                // A missing `}` is reported from inside the method that lacks it, which is the better place.
                let error = self.unexpected("`}`");
                return members.bodies.pop().map_or(Ok(()), |body| self.body(body)).and(Err(error));
            }
            if !self.eat(";") {
                self.member(&mut members)?;
            }
        }
        self.program[id].fields = self.program.fields.add(members.fields);
        Ok(())
    }

    fn member(&mut self, members: &mut Members<'s, '_>) -> Parsed<()> {
        let first = self.ahead(0);
        self.skip_runes()?;
        let (token, after) = (self.ahead(0), self.ahead(1));
        let is_static = self.program[members.id].form.is_static();
        if let Some(construct) = self.skip_foreign_member(is_static)? {
            self.unsupported(token, construct);
            return Ok(());
        }
        match (token.text, after.text) {
            ("init", "{") | ("public" | "private", "{") => {
                self.at += 2;
                self.list("}", |parser| parser.field(members)).map(drop)
            }
            ("public" | "private", _) if !is_static && (after.kind == Kind::Name || after.text == "weak") => {
                self.next();
                self.member(members)
            }
            ("method" | "override", _) if self.ahead(2).text == "(" && after.kind != Kind::Symbol => {
                self.next();
                self.method_head(first, members)
            }
            (_, "(") => self.method_head(first, members),
            _ => self.field(members),
        }
    }

    /// Goes past a member that makes its whole box unsupported, if one is ahead.
    fn skip_foreign_member(&mut self, is_static: bool) -> Parsed<Option<Construct>> {
        let (token, after) = (self.ahead(0), self.ahead(1));
        let construct = match (token.text, after.text) {
            ("static", "{") => {
                let cause = self.cause(Construct::StaticData, token.span, token.text);
                self.obstruct(cause);
                Construct::StaticData
            }
            ("init" | "pack", "(") => Construct::Constructor,
            ("delegate", _) => Construct::DerivedBox,
            _ if is_static => return Ok(None),
            ("{", _) => {
                self.skip_braces()?;
                self.expect("as")?;
                self.at += usize::from(self.ahead(1).text != ":");
                self.name()?;
                self.annotation()?;
                return self.skip_handlers().map(|()| Some(Construct::Property));
            }
            ("get" | "once" | "birth_once", _) if after.kind == Kind::Name && !after.starts_line => {
                self.at += 2;
                self.annotation()?;
                return self.skip_property_body().map(|()| Some(Construct::Property));
            }
            ("invariant", _) => {
                self.next();
                return self.skim_expr().map(|()| Some(Construct::Contract));
            }
            ("transition", _) => {
                while !self.at_end() && self.next().text != "by" {}
                return self.name().map(|_| Some(Construct::Contract));
            }
            _ => return Ok(None),
        };
        self.skip_to_brace();
        self.skip_braces()?;
        self.skip_handlers().map(|()| Some(construct))
    }

    /// A name, or a keyword in its place. That is a mistake, but one that need not cost the other members.
    fn word(&mut self) -> Parsed<Token<'s>> {
        if self.ahead(0).kind == Kind::Keyword && self.braces_balance { Ok(self.next()) } else { self.name() }
    }

    fn skip_property_body(&mut self) -> Parsed<()> {
        if self.eat("=>") { self.skim_expr() } else { self.skip_braces() }?;
        self.skip_handlers()
    }

    /// Goes past any `catch` and `cleanup` blocks.
    fn skip_handlers(&mut self) -> Parsed<()> {
        while matches!(self.peek(), "catch" | "cleanup") {
            self.skip_to_brace();
            self.skip_braces()?;
        }
        Ok(())
    }

    fn field(&mut self, members: &mut Members<'s, '_>) -> Parsed<()> {
        if self.peek() == "weak" {
            let weak = self.next();
            self.unsupported(weak, Construct::Ownership);
        }
        let name = if self.ahead(1).text == ":" { self.word()? } else { self.name()? };
        if name.kind == Kind::Keyword {
            let cause = self.cause(Construct::Keyword, name.span, name.text);
            self.obstruct(cause);
        }
        let annotation = self.annotation()?;
        let mut initialiser = None;
        if self.eat("=") {
            let method = self.program.add_method(members.id, name.text);
            self.program[method].kind = MethodKind::Initialiser;
            let (first, at) = (self.ahead(0).span, self.at);
            self.skim_expr()?;
            members.bodies.push(Body { owner: members.owner, method, span: self.since(first), at, cause: None });
            initialiser = Some(method);
        } else if annotation.is_some() && matches!(self.peek(), "=>" | "{") {
            self.unsupported(name, Construct::Property);
            self.skip_property_body()?;
        }
        members.fields.push(Field { name: self.program.texts.add(name.text), annotation, initialiser });
        Ok(())
    }

    /// Declares a method, and skips its body. `first` is its first token, which may be that of a rune.
    fn method_head(&mut self, first: Token<'s>, members: &mut Members<'s, '_>) -> Parsed<()> {
        let name = if self.peek() == "birth" { self.next() } else { self.word()? };
        self.expect("(")?;
        let (owner, at) = (members.owner, self.at);
        let arity = self.list(")", |parser| parser.word().and_then(|_| parser.annotation()))?.len();
        self.annotation()?;
        self.contracts()?;
        if self.peek() != "{" {
            return Err(self.unexpected("`{`"));
        }
        self.skip_tree();
        self.skip_handlers()?;

        let method = self.program.add_method(members.id, name.text);
        let is_static = self.program[members.id].form.is_static();
        // Hakorune keeps only the last method of a name, whatever its arity.
        let is_second = match self.program[method].kind {
            MethodKind::Birth => !members.births.insert(arity),
            _ => self.names.methods.insert((owner, name.text), Signature { method, arity }).is_some(),
        };
        if is_static {
            self.names.bare_methods.entry((name.text, arity)).and_modify(|only| *only = None).or_insert(Some(method));
        }
        let is_entry = (owner, name.text) == ("Main", "main");
        if is_entry {
            self.program.entry = Some(method);
        }
        let cause = match first.text {
            _ if name.kind == Kind::Keyword && name.text != "birth" => Some((Construct::Keyword, name)),
            "@" => Some((Construct::Rune, first)),
            "override" => Some((Construct::DerivedBox, first)),
            _ if is_second => Some((Construct::Overload, name)),
            _ if is_entry && !is_static && arity > 0 => Some((Construct::InstanceMain, name)),
            _ => None,
        };
        let cause = cause.map(|(construct, token)| self.cause(construct, token.span, token.text));
        members.bodies.push(Body { owner, method, span: self.since(first.span), at, cause });
        Ok(())
    }
}

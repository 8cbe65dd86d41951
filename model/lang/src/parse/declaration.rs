//! Declarations: the headers of boxes, and everything else that may stand beside a box.

use super::body::Body;
use super::names::{is_operator_box, is_reserved_box};
use super::parser::{Context, Parsed, Parser};
use super::token::{Kind, Token};
use crate::{BoxForm, BoxId, Construct};

impl<'s> Parser<'s> {
    pub(super) fn at_declaration(&self) -> bool {
        match self.peek() {
            "static" | "box" | "flow" | "record" | "enum" | "interface" | "brand" | "type" => true,
            "function" | "global" | "import" => true,
            "sync" => self.ahead(1).text == "box",
            _ => self.at_rune(),
        }
    }

    /// Parses a declaration at the top level, and leaves the bodies of its methods for later.
    pub(super) fn declaration(&mut self, bodies: &mut Vec<Body<'s>>) -> Parsed<()> {
        let first = self.ahead(0);
        self.context = Context::default();
        if self.at_rune() {
            self.unsupported(first, Construct::Rune);
            self.skip_runes()?;
        }
        if let ("box" | "flow", _) | ("static" | "sync", "box") = (self.peek(), self.ahead(1).text) {
            return self.box_declaration(first, bodies);
        }
        let keyword = self.ahead(0);
        let (construct, name) = self.skip_declaration()?;
        self.names.foreign.insert(name.text, construct);
        let cause = self.cause(construct, keyword.span, keyword.text);
        if matches!(keyword.text, "global" | "import") || (construct, name.text) == (Construct::Function, "main") {
            self.obstruct(cause);
        }
        let verbatim = self.keep_verbatim(&self.text_without_aliases(self.since(first.span)), cause);
        self.program.declarations.push(verbatim);
        Ok(())
    }

    /// Goes past a declaration, and gives its kind and name.
    pub(super) fn skip_declaration(&mut self) -> Parsed<(Construct, Token<'s>)> {
        if !self.at_declaration() {
            return Err(self.unexpected("a declaration"));
        }
        let mut keyword = self.next().text;
        if matches!(keyword, "static" | "sync" | "interface") {
            if !matches!(self.peek(), "box" | "function" | "const") {
                return Err(self.unexpected("`box`"));
            }
            keyword = self.next().text;
        }
        let name = if keyword == "import" && self.ahead(0).kind == Kind::Str { self.next() } else { self.name()? };
        let construct = match keyword {
            "import" => {
                let alias = if self.eat("as") { self.name()? } else { name };
                return Ok((Construct::Import, alias));
            }
            "global" | "const" => {
                self.annotation()?;
                self.expect("=")?;
                self.skim_expr()?;
                return Ok((Construct::StaticData, name));
            }
            "brand" | "type" => {
                self.expect(if keyword == "brand" { ":" } else { "=" })?;
                self.type_name()?;
                return Ok((Construct::TypeDeclaration, name));
            }
            "function" => Construct::Function,
            _ => Construct::TypeDeclaration,
        };
        self.skip_to_brace();
        self.skip_braces().map(|()| (construct, name))
    }

    pub(super) fn skip_to_brace(&mut self) {
        while !matches!(self.peek(), "{" | "}") && !self.at_end() {
            self.next();
        }
    }

    fn box_declaration(&mut self, first: Token<'s>, bodies: &mut Vec<Body<'s>>) -> Parsed<()> {
        let (form, name) = self.box_header()?;
        let id = self.program.add_box(name.text, form);
        // Static boxes of one name pool their methods, except that a later `Main` hides an earlier.
        if let Some(earlier) = self.names.boxes.insert(name.text, id)
            && (name.text == "Main" || form != BoxForm::Static || self.program[earlier].form != BoxForm::Static)
        {
            if self.names.files_of_boxes.get(name.text) == Some(&name.span.file()) {
                self.unsupported(name, Construct::SecondBox);
            } else {
                self.hide(earlier, name.text);
            }
        }
        self.names.files_of_boxes.insert(name.text, name.span.file());
        if form == BoxForm::Static {
            self.names.exports.entry(name.span.file()).or_default().push(name.text);
        }
        self.expect("{")?;
        self.members(name.text, id, bodies)?;
        if let Some(cause) = self.context.cause {
            let text = self.text_without_aliases(self.since(first.span));
            self.program[id].verbatim = Some(self.keep_verbatim(&text, cause));
            if name.text == "Main" || is_operator_box(name.text) {
                self.obstruct(cause);
            }
        }
        Ok(())
    }

    /// Takes the name of an imported box away, since a later file has one of that name, and Hakorune keeps the last.
    fn hide(&mut self, earlier: BoxId, name: &str) {
        let program = &mut self.program;
        program[earlier].name = program.texts.add_fmt(format_args!("{name}_hidden{}", earlier.as_u32()));
        self.names.methods.retain(|&(owner, _), _| owner != name);
        self.names.bare_methods.retain(|_, only| only.is_none_or(|method| program[method].owner != earlier));
        program.entry = program.entry.filter(|&entry| program[entry].owner != earlier);
    }

    /// Parses a box up to its brace.
    fn box_header(&mut self) -> Parsed<(BoxForm, Token<'s>)> {
        let keyword = self.next();
        let form = match keyword.text {
            "static" => BoxForm::Static,
            "flow" => BoxForm::Flow,
            _ => BoxForm::Plain,
        };
        if keyword.text == "sync" {
            self.unsupported(keyword, Construct::Concurrency);
        }
        self.at += usize::from(matches!(keyword.text, "static" | "sync"));
        let name = self.name()?;
        if is_reserved_box(name.text) {
            self.unsupported(name, Construct::ReservedBox);
        }
        if matches!(self.peek(), "<" | "from" | "implements" | "interface") {
            self.unsupported(self.ahead(0), Construct::DerivedBox);
            self.skip_to_brace();
        }
        Ok((form, name))
    }
}

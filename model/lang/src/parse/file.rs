//! Whole files. The heads of all methods are read first, since a call may come before its method.

use super::body::Body;
use super::imports::{Files, Using, hidden_using};
use super::parser::{Parsed, Parser, braces_opened};
use super::token::{Kind, Token, lone_carriage_return, tokenize};
use super::{directive, reach};
use crate::{Construct, Program, Span};

impl<'s> Parser<'s> {
    pub(super) fn read(files: &'s Files) -> Parsed<Program> {
        let mut parser = Self::default();
        parser.program.files.clone_from(&files.files);
        parser.braces_balance = true;
        parser.header_directive(&files.files[0].text);
        let (mut bodies, mut script) = (Vec::new(), Vec::new());
        for file in files.in_use() {
            parser.append_tokens(file, &files.files[file].text)?;
            parser.heads(&mut bodies, &mut script)?;
        }
        for using in parser.usings.clone() {
            parser.bind_import(using, files.imports.get(&using.span));
        }
        parser.script(&script)?;
        bodies.into_iter().try_for_each(|body| parser.body(body))?;
        let reach = reach::first_outside(&parser.tokens, &parser.names);
        parser.program.outside_reach = parser.program.outside_reach.or(reach);
        Ok(parser.program)
    }

    fn header_directive(&mut self, source: &str) {
        let Some(range) = directive::find(source) else { return };
        let cause = self.cause(Construct::Directive, Span::new(0, range.clone()), &source[range.clone()]);
        let verbatim = self.keep_verbatim(&format!("// {}", &source[range]), cause);
        self.program.declarations.push(verbatim);
        self.program.outside_reach = Some(cause.span);
        self.obstruct(cause);
    }

    /// Goes to the start of another file, and sets its `using` lines aside.
    fn append_tokens(&mut self, file: usize, source: &'s str) -> Parsed<()> {
        let mut tokens = tokenize(file, source)?;
        if let Some(at) = lone_carriage_return(source, &tokens) {
            let cause = self.cause(Construct::CarriageReturn, Span::new(file, at..at + 1), "");
            self.obstruct(cause);
        }
        if let Some(line) = hidden_using(file, source, &tokens) {
            let cause = self.cause(Construct::HiddenUsing, line, "");
            self.program.outside_reach.get_or_insert(line);
            self.obstruct(cause);
        }
        let place = self.usings.partition_point(|using| using.span.file() < file);
        self.usings.splice(place..place, tokens.extract_if(.., |token| token.kind == Kind::Using));
        self.braces_balance &= tokens.iter().copied().map(braces_opened).sum::<i32>() == 0;
        self.at = self.tokens.len();
        self.tokens.append(&mut tokens);
        Ok(())
    }

    fn bind_import(&mut self, line: Token<'s>, import: Option<&Result<usize, String>>) {
        let imported = import.and_then(|import| import.as_ref().ok().copied());
        self.names.bind_alias(line.span.file(), Using::of(line).alias, imported);
        let reason = match import {
            Some(Ok(_)) => return,
            Some(Err(reason)) => reason,
            None => "the text is read by itself",
        };
        let cause = self.cause(Construct::Using, line.span, reason);
        let verbatim = self.keep_verbatim(line.text, cause);
        self.program.declarations.push(verbatim);
        self.program.outside_reach.get_or_insert(line.span);
    }

    /// Reads the declarations of one file, and notes where each run of its top-level statements starts.
    fn heads(&mut self, bodies: &mut Vec<Body<'s>>, script: &mut Vec<usize>) -> Parsed<()> {
        while !self.at_end() {
            if self.at_declaration() {
                self.declaration(bodies)?;
            } else if !self.eat(";") {
                script.push(self.at);
                while !self.at_declaration() && !self.at_end() {
                    self.skip_tree();
                }
            }
        }
        Ok(())
    }
}

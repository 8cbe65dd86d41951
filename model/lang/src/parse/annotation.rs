//! Type annotations and runes.

use hakofuzz_core::Text;

use super::parser::{Parsed, Parser};
use super::token::Kind;

impl Parser<'_> {
    /// Parses `: Type`, if it is there.
    pub(super) fn annotation(&mut self) -> Parsed<Option<Text>> {
        if !self.eat(":") {
            return Ok(None);
        }
        let text = self.type_name()?;
        Ok(Some(self.program.texts.add(&text)))
    }

    /// Parses a type such as `i64`, `a.B[]` or `Map<K, Array<V>>`.
    pub(super) fn type_name(&mut self) -> Parsed<String> {
        let (mut text, mut open) = (self.name()?.text.to_owned(), 0);
        loop {
            match (self.peek(), self.ahead(1).text) {
                ("." | "<", _) | (",", _) if open > 0 || self.peek() != "," => {
                    let symbol = self.next().text;
                    open += usize::from(symbol == "<");
                    text.extend([symbol, if symbol == "," { " " } else { "" }, self.name()?.text]);
                }
                (close @ (">" | ">>"), _) if open >= close.len() => {
                    open -= close.len();
                    text += self.next().text;
                }
                ("[", "]") => text.extend([self.next().text, self.next().text]),
                _ if open > 0 => return Err(self.unexpected("`>`")),
                _ => return Ok(text),
            }
        }
    }

    /// Whether a rune such as `@rune Hint(inline)` or `@hint(hot)` is ahead, and not `@x = 1`.
    pub(super) fn at_rune(&self) -> bool {
        self.peek() == "@" && !matches!(self.ahead(2).text, "=" | ":")
    }

    pub(super) fn skip_runes(&mut self) -> Parsed<()> {
        while self.at_rune() {
            self.next();
            if self.name()?.text == "rune" {
                self.next();
            }
            if self.eat("(") {
                self.list(")", |parser| Ok(parser.next()))?;
            } else if matches!(self.ahead(0).kind, Kind::Name | Kind::Str) && !self.ahead(0).starts_line {
                // An argument without parentheses, unless it is the name of the method.
                self.at += usize::from(self.ahead(1).text != "(");
            }
            self.eat(";");
        }
        Ok(())
    }
}

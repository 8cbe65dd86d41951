//! The printer's state, and the pieces that declarations, statements and expressions share.

use std::fmt::{self, Write};

use hakofuzz_core::Text;

use crate::{Program, VarId};

pub(super) struct Printer<'a> {
    pub program: &'a Program,
    pub out: &'a mut dyn Write,
    /// How far the current line is indented.
    pub depth: usize,
}

impl<'a> Printer<'a> {
    pub fn new(program: &'a Program, out: &'a mut dyn Write) -> Self {
        Self { program, out, depth: 1 }
    }

    pub fn indent(&mut self) -> fmt::Result {
        (0..self.depth).try_for_each(|_| self.out.write_str("  "))
    }

    /// Writes a pair of braces around the lines that `lines` writes.
    pub fn indented(&mut self, lines: impl FnOnce(&mut Self) -> fmt::Result) -> fmt::Result {
        self.out.write_str("{\n")?;
        self.depth += 1;
        lines(self)?;
        self.depth -= 1;
        self.indent()?;
        self.out.write_char('}')
    }

    pub fn separated<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        separator: &str,
        mut write: impl FnMut(&mut Self, T) -> fmt::Result,
    ) -> fmt::Result {
        for (index, item) in items.into_iter().enumerate() {
            self.out.write_str(if index > 0 { separator } else { "" })?;
            write(self, item)?;
        }
        Ok(())
    }

    /// A variable as it is declared.
    pub fn variable(&mut self, var: VarId) -> fmt::Result {
        self.out.write_str(self.program.name(var))?;
        self.annotation(self.program[var].annotation)
    }

    pub fn annotation(&mut self, annotation: Option<Text>) -> fmt::Result {
        annotation.map_or(Ok(()), |text| write!(self.out, ": {}", &self.program[text]))
    }
}

/// The first character that `write` writes, without the cost of the rest.
pub(super) fn first_char(program: &Program, write: impl FnOnce(&mut Printer) -> fmt::Result) -> Option<char> {
    struct First(Option<char>);
    impl Write for First {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            self.0 = text.chars().next();
            self.0.map_or(Ok(()), |_| Err(fmt::Error))
        }
    }
    let mut first = First(None);
    // The error only says that a character has been seen.
    _ = write(&mut Printer::new(program, &mut first));
    first.0
}

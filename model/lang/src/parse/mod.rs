//! The parser: recursive descent over tokens, resolving names as it goes.
//!
//! It takes all that Hakorune's parser takes. A method or declaration that holds something not modelled is read to its
//! end, and kept as text.
//!
//! Where the language reference and the binary differ, it follows the reference: a line break ends a `return`,
//! and a line that starts with `(`, `[` or `-` starts a statement. Only `(` after a bare `return` continues it.

mod annotation;
mod body;
mod call;
mod control;
mod declaration;
mod directive;
mod expr;
mod file;
mod imports;
mod matching;
mod member;
mod names;
mod parser;
mod primary;
mod reach;
mod scope;
mod stmt;
mod token;

use imports::Files;
pub use imports::imports_of;
pub use parser::MAX_NESTING;
use parser::Parser;
pub(crate) use token::ESCAPES;

use crate::{Importer, ParseError, Program, SourceFile};

/// Parses a text by itself. Syntax errors, name errors and too deep nesting reject it.
pub fn parse(source: &str) -> Result<Program, ParseError> {
    let program = parse_alone(source)?;
    let mistake = program
        .unsupported()
        .map(|(_, cause)| cause)
        .chain(program.obstacle)
        .find(|cause| cause.construct.is_mistake());
    match mistake {
        Some(mistake) => Err(program.explain(mistake)),
        None => Ok(program),
    }
}

/// Parses a text by itself, and like [`parse_with_imports`] lets a mistake cost only its method.
pub fn parse_alone(source: &str) -> Result<Program, ParseError> {
    Parser::read(&Files::alone(SourceFile { text: source.to_owned(), ..SourceFile::default() }))
}

/// Parses a file and all that it imports into one program. It is rejected only for too deep nesting, or for a syntax
/// error outside its methods. A mistake inside a method makes that unsupported, and in the file itself it is also the
/// program's [obstacle](Program::obstacle). An import that cannot be read stays unresolved.
pub fn parse_with_imports(file: &SourceFile, importer: &mut dyn Importer) -> Result<Program, ParseError> {
    let mut files = Files::load(file.clone(), importer);
    loop {
        match Parser::read(&files) {
            Err(error) if error.place().file() > 0 => {
                let file = error.place().file();
                files.reject(file, &format!("{}: {error}", files.files[file].show_place(error.place())));
            }
            result => return result,
        }
    }
}

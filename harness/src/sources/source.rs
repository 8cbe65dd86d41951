//! One source text, parsed with its imports.

use std::path::{Path, PathBuf};

use hakofuzz_core::Limits;
use hakofuzz_lang::{
    Case, Construct, Evaluator, Home, ImportTarget, Importer, ParseError, Program, SourceFile, Span, Unsupported,
    parse, parse_with_imports,
};

use super::resolver::Resolver;
use crate::input::{self, BadInput, MAX_SOURCE, Named};

/// A text and what the parser makes of it.
#[derive(Debug)]
pub struct Source {
    /// What reports call it.
    pub name: String,
    /// Its text.
    pub text: String,
    /// The program, with all that it imports.
    pub parsed: Result<Program, ParseError>,
    /// Its path as the user gave it, if it is a file.
    pub(super) path: Option<PathBuf>,
    /// What it should print, if it is in no file and someone has said.
    pub(super) expected: Option<String>,
    /// Its path, resolved.
    file: Option<PathBuf>,
    root: Option<PathBuf>,
}

/// Hakorune finds imports line by line, before it parses.
fn has_imports(text: &str) -> bool {
    text.lines().any(|line| line.trim_start().starts_with("using "))
}

/// The first `using` of a program that leads to no file.
pub(super) fn unresolved_import(program: &Program) -> Option<Unsupported> {
    program.unsupported().map(|(_, cause)| cause).find(|cause| cause.construct == Construct::Using)
}

/// A resolver at work for one file.
struct InRoot<'a> {
    resolver: &'a Resolver,
    root: &'a Path,
}

impl Importer for InRoot<'_> {
    fn import(&mut self, from: &Path, target: ImportTarget<'_>) -> Result<SourceFile, String> {
        let (ImportTarget::Name(target) | ImportTarget::Path(target)) = target;
        self.resolver.import(self.root, from, target).map_err(|error| error.0)
    }
}

impl Source {
    /// A text that is in no file, and so can import nothing.
    pub fn of_text(name: &str, text: String) -> Self {
        Self { name: name.to_owned(), parsed: parse(&text), text, path: None, expected: None, file: None, root: None }
    }

    /// A named text that is in no file.
    pub fn of_named(named: &Named) -> Self {
        Self { expected: named.expected.clone(), ..Self::of_text(&named.name, named.source.clone()) }
    }

    /// Reads a file.
    pub fn read(path: &Path, resolver: &Resolver) -> Result<Self, BadInput> {
        Self::of_file(path, input::read_text(path, MAX_SOURCE)?, resolver)
    }

    /// The text that was read from a file.
    pub fn of_file(path: &Path, text: String, resolver: &Resolver) -> Result<Self, BadInput> {
        let file =
            path.canonicalize().or_else(|_| std::path::absolute(path)).map_err(|error| BadInput::at(path, error))?;
        let root = has_imports(&text).then(|| resolver.root_of(&file));
        // An import that leads back to the file must find it under the same path.
        let read = SourceFile { path: if root.is_some() { file.clone() } else { path.to_owned() }, text };
        let parsed = parse_with_imports(&read, &mut InRoot { resolver, root: root.as_deref().unwrap_or(&file) });
        let name = path.to_string_lossy().into_owned();
        Ok(Self { name, text: read.text, parsed, path: Some(path.to_owned()), expected: None, file: Some(file), root })
    }

    /// Where it must be compiled, if it has imports.
    pub fn home(&self) -> Option<Home<'_>> {
        Some(Home { file: self.file.as_deref()?, root: self.root.as_deref()? })
    }

    /// Whether it is a file with a `using`.
    pub fn has_imports(&self) -> bool {
        self.root.is_some()
    }

    /// The program, unless a mistake, a directive or a lost import keeps it from being used as a whole.
    pub fn program(&self) -> Result<&Program, BadInput> {
        let program = self.parsed.as_ref().map_err(|error| self.show(error))?;
        match program.obstacle.or_else(|| unresolved_import(program)) {
            Some(cause) => Err(self.show(&program.explain(cause))),
            None => Ok(program),
        }
    }

    /// An error in it or in one of its imports, with the place.
    pub fn show(&self, error: &ParseError) -> BadInput {
        BadInput(error.render(&self.name, &self.text))
    }

    /// Where a span of its program starts, as `name:line`.
    pub(crate) fn place(&self, span: Span) -> String {
        match self.parsed.as_ref().ok().and_then(|program| program.files.get(span.file())) {
            Some(file) if span.file() == 0 => format!("{}:{}", self.name, file.line_of(span)),
            Some(file) => format!("{}:{}", file.path.display(), file.line_of(span)),
            None => self.name.clone(),
        }
    }

    /// The program after a run of the reference. A text that cannot be parsed gives an empty one.
    pub fn to_case(&self, limits: Limits) -> Case {
        let mut case = Case {
            program: self.parsed.clone().unwrap_or_default(),
            written: Some(self.text.clone()),
            file: self.file.clone(),
            root: self.root.clone(),
            ..Case::default()
        };
        case.evaluate(&mut Evaluator::default(), limits);
        case
    }
}

/// The case of a stored text, if that can be judged and run with nothing else: no other file, and no permission.
pub(crate) fn stands_alone(text: &str) -> Option<Case> {
    let case = Case::parse(text.to_owned(), Limits::DEFAULT).ok()?;
    (case.incomparable().is_none() && case.program.outside_reach().is_none()).then_some(case)
}

//! `using` lines, and the files that they lead to.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::token::{Kind, Token, tokenize};
use crate::{ImportTarget, Importer, SourceFile, Span};

/// What a `using` line says.
pub(super) struct Using<'s> {
    pub target: ImportTarget<'s>,
    /// The name under which the importing file knows the static box of the other.
    pub alias: &'s str,
}

impl<'s> Using<'s> {
    pub fn of(token: Token<'s>) -> Self {
        let line = token.text["using".len()..].split('#').next().unwrap_or_default();
        let line = line.split_once(" //").map_or(line, |(code, _)| code).trim().trim_end_matches(';');
        let (written, alias) = line.split_once(" as ").map_or((line, None), |(target, alias)| (target, Some(alias)));
        let name = written.trim().trim_matches('"');
        let target = if written.starts_with('"') { ImportTarget::Path(name) } else { ImportTarget::Name(name) };
        let last_part = name.rsplit_once('.').or(name.rsplit_once('/')).map_or(name, |(_, last)| last);
        Self { target, alias: alias.map_or(last_part, str::trim) }
    }
}

/// None for a file that cannot be split into tokens, which the parser reports.
fn using_lines(file: usize, text: &str) -> impl Iterator<Item = Token<'_>> {
    let tokens = if text.contains("using") { tokenize(file, text).unwrap_or_default() } else { Vec::new() };
    tokens.into_iter().filter(|token| token.kind == Kind::Using)
}

/// The first line that Hakorune takes for an import although it is no token of that kind. It looks for them before it parses.
pub(super) fn hidden_using(file: usize, text: &str, tokens: &[Token]) -> Option<Span> {
    let usings = tokens.iter().filter(|token| token.kind == Kind::Using);
    let starts: FxHashSet<_> = usings.map(|token| token.span.range().start).collect();
    let starts_its_line =
        |at: usize| text[..at].trim_end_matches([' ', '\t']).bytes().last().is_none_or(|byte| byte == b'\n');
    let mut places = text.match_indices("using ").map(|(at, _)| at);
    places.find(|&at| starts_its_line(at) && !starts.contains(&at)).map(|at| Span::new(file, at..at + "using".len()))
}

/// What the `using` lines of a text ask for.
pub fn imports_of(text: &str) -> Vec<ImportTarget<'_>> {
    using_lines(0, text).map(|line| Using::of(line).target).collect()
}

/// A file and all that it imports.
pub(super) struct Files {
    /// The file that was asked for comes first.
    pub files: Vec<Arc<SourceFile>>,
    /// For each `using` line, the index of its file, or why it has none.
    pub imports: FxHashMap<Span, Result<usize, String>>,
}

impl Files {
    /// One file, whose imports are left unresolved.
    pub fn alone(file: SourceFile) -> Self {
        Self { files: vec![Arc::new(file)], imports: FxHashMap::default() }
    }

    /// Follows imports from `file`, and reads each path once.
    pub fn load(file: SourceFile, importer: &mut dyn Importer) -> Self {
        let mut indices = FxHashMap::from_iter([(file.path.clone(), 0)]);
        let (mut loaded, mut next) = (Self::alone(file), 0);
        while let Some(file) = loaded.files.get(next).cloned() {
            for token in using_lines(next, &file.text) {
                let index = importer.import(&file.path, Using::of(token).target).map(|imported| {
                    *indices.entry(imported.path.clone()).or_insert_with(|| {
                        loaded.files.push(Arc::new(imported));
                        loaded.files.len() - 1
                    })
                });
                loaded.imports.insert(token.span, index);
            }
            next += 1;
        }
        loaded
    }

    /// Treats every import of one file as unresolved.
    pub fn reject(&mut self, file: usize, reason: &str) {
        for import in self.imports.values_mut().filter(|import| **import == Ok(file)) {
            *import = Err(reason.to_owned());
        }
    }

    /// The indices of the files that the first one leads to, in the order in which Hakorune joins them: each after those
    /// that it imports, and those in the order of its `using` lines.
    pub fn in_use(&self) -> Vec<usize> {
        let mut lines: Vec<_> = self.imports.iter().collect();
        lines.sort_by_key(|&(span, _)| std::cmp::Reverse(span));
        let mut unvisited = vec![Vec::<usize>::new(); self.files.len()];
        for (span, import) in lines {
            unvisited[span.file()].extend(import.as_ref().ok());
        }
        let (mut order, mut path, mut seen) = (Vec::new(), vec![0], FxHashSet::from_iter([0]));
        while let Some(&file) = path.last() {
            match unvisited[file].pop() {
                Some(imported) => path.extend(seen.insert(imported).then_some(imported)),
                None => order.extend(path.pop()),
            }
        }
        order
    }
}

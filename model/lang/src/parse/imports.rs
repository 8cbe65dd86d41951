//! `using` lines, and the files that they lead to.

use std::sync::Arc;

use rustc_hash::FxHashMap;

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
            // The parser reports a file that cannot be split into tokens.
            let tokens = tokenize(next, &file.text).unwrap_or_default();
            for token in tokens.into_iter().filter(|token| token.kind == Kind::Using) {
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

    /// The indices of the files that the first one leads to, itself included, the last to be found first.
    pub fn in_use(&self) -> Vec<usize> {
        let mut imported = vec![Vec::new(); self.files.len()];
        for (span, import) in &self.imports {
            imported[span.file()].extend(import.as_ref().ok());
        }
        let (mut is_used, mut pending) = (vec![false; self.files.len()], vec![0]);
        while let Some(file) = pending.pop() {
            if !std::mem::replace(&mut is_used[file], true) {
                pending.append(&mut imported[file]);
            }
        }
        (0..self.files.len()).rev().filter(|&file| is_used[file]).collect()
    }
}

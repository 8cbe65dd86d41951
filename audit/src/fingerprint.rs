//! Hashes of what the audit of a method depends on.

use std::fmt::Write;

use hakofuzz_lang::MethodId;
use xxhash_rust::xxh3::xxh3_128;

use crate::excerpt::Excerpt;
use crate::{Audited, Library, Standing, Subject};

/// The hashes of one method. They do not change when it only moves within its box.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Fingerprints {
    /// Of the text that is compiled for it.
    pub alone: u128,
    /// Of that and all that it can call.
    pub with_callees: u128,
}

impl Fingerprints {
    /// Those of one of the library's subjects.
    pub fn of(library: &Library, subject: &Subject) -> Self {
        let closure = library.references.closure(&library.program, subject.id);
        Self { alone: hash(library, subject, &[subject.id]), with_callees: hash(library, subject, &closure) }
    }

    /// The one that this audit rests on. Callees do not matter to a method that did not compile.
    pub fn behind(self, audited: &Audited) -> u128 {
        if audited.standings.iter().any(Standing::is_compiled) { self.with_callees } else { self.alone }
    }
}

fn hash(library: &Library, subject: &Subject, methods: &[MethodId]) -> u128 {
    let (program, mut excerpt) = (&library.program, Excerpt::to_run(library));
    let mut text = format!("{} {:?} {}", subject.name, subject.unsupported, methods.len());
    for &method in methods {
        excerpt.add(method);
        // A stub is written without the type that its results have.
        _ = write!(text, " {:?}", program[method].annotation.map(|name| &program[name]));
    }
    xxh3_128(format!("{text}\n{excerpt}").as_bytes())
}

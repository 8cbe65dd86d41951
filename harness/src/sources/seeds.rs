//! Seeds for mutation from the user's files: whole programs, and the methods of the other files.

use std::path::{Path, PathBuf};

use hakofuzz_audit::{Demo, Examples, Library};
use hakofuzz_generate::Seed;
use rayon::ThreadPool;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::examples::examples_in;
use super::resolver::Resolver;
use super::source::Source;

/// The seeds of some files. They do not depend on the number of threads that made them.
#[derive(Debug, Default)]
pub struct Seeds {
    /// The files that are seeds as they stand.
    pub programs: Vec<Seed>,
    /// A small closed program for each method of the other files that gives one. Copies of a method count once.
    pub methods: Vec<Seed>,
    /// How many files give neither.
    pub unused_files: usize,
}

impl Seeds {
    /// Reads the files. No compiler is run.
    pub fn read(files: &[PathBuf], resolver: &Resolver, pool: &ThreadPool) -> Self {
        let examples = examples_in(files, pool);
        let offers: Vec<_> = pool
            .install(|| files.par_iter().with_max_len(1).map(|path| Offer::of(path, resolver, &examples)).collect());
        let (mut seeds, mut bodies) = (Self::default(), FxHashSet::default());
        for offer in offers {
            match offer {
                Offer::Program(seed) => seeds.programs.push(*seed),
                Offer::Methods(methods) if methods.is_empty() => seeds.unused_files += 1,
                Offer::Methods(methods) => {
                    let new = methods.into_iter().filter(|&(body_hash, _)| bodies.insert(body_hash));
                    seeds.methods.extend(new.map(|(_, seed)| seed));
                }
            }
        }
        seeds
    }
}

/// The seeds of one file.
enum Offer {
    Program(Box<Seed>),
    /// Each with its [`Demo::body_hash`].
    Methods(Vec<(u128, Seed)>),
}

impl Offer {
    fn of(path: &Path, resolver: &Resolver, examples: &Examples) -> Self {
        let Ok(Source { parsed: Ok(program), .. }) = Source::read(path, resolver) else {
            return Self::Methods(Vec::new());
        };
        if program.entry.is_some()
            && program.outside_reach().is_none()
            && let Some(seed) = Seed::new(program.clone())
        {
            return Self::Program(Box::new(seed));
        }
        let demos = Demo::all_of(&Library::new(program), examples).into_iter();
        Self::Methods(demos.filter_map(|demo| Some((demo.body_hash, Seed::new(demo.program)?))).collect())
    }
}

//! The literals of a code base, from which inputs for its methods are made.

use std::path::PathBuf;

use hakofuzz_audit::Examples;
use hakofuzz_lang::parse_alone;
use rayon::ThreadPool;
use rayon::prelude::*;

use crate::input::{self, MAX_SOURCE};

/// How many parsed files are held at once.
const CHUNK: usize = 256;

/// The examples in those of the files that can be parsed. They do not depend on the size of the pool.
pub fn examples_in(files: &[PathBuf], pool: &ThreadPool) -> Examples {
    let parse = |path: &PathBuf| parse_alone(&input::read_text(path, MAX_SOURCE).ok()?).ok();
    let mut examples = Examples::default();
    for chunk in files.chunks(CHUNK) {
        let programs: Vec<_> = pool.install(|| chunk.par_iter().filter_map(parse).collect());
        programs.iter().for_each(|program| examples.add(program));
    }
    examples
}

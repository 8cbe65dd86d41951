//! A compiler that is built to count what runs inside it.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;
use hakofuzz_engines::{Engine, Hakorune, Mode, Settings, SourceMap};

use super::touched;
use crate::input::BadInput;
use crate::results::CompilerFile;

/// The instrumented build of the compiler under test.
#[derive(Debug)]
pub struct Coverage {
    engines: Vec<Hakorune>,
    pub(crate) map: SourceMap,
    /// The files that the change under test has touched, if git can tell.
    pub(crate) touched: Option<BTreeSet<String>>,
}

impl Coverage {
    /// Checks that a binary runs and counts in each of these modes, and reads what its counters stand for.
    pub fn start(binary: &Path, modes: &[Mode], settings: &Settings) -> Result<Self> {
        let engines = Hakorune::probe(binary, modes, settings)?;
        let Some(map) = engines[0].session()?.source_map()? else {
            let cause = "it leaves no profile that hakofuzz can read, or is stripped of its tables; \
                         build it with RUSTFLAGS='-C instrument-coverage'";
            return Err(BadInput::at(binary, cause).into());
        };
        Ok(Self { engines, map, touched: None })
    }

    /// The build in the configuration of another engine, if it was started in that.
    pub fn like(&self, engine: &dyn Engine) -> Option<&dyn Engine> {
        self.engines.iter().find(|own| own.configuration() == engine.configuration()).map(|own| own as _)
    }

    /// What tells this build from others.
    pub fn describe(&self) -> String {
        self.engines[0].describe()
    }

    /// Its source files.
    pub fn files(&self) -> Vec<CompilerFile> {
        CompilerFile::all_of(&self.map)
    }

    /// Asks git what has changed, in the tree that it was built in, since `revision` or else since `base` was built.
    pub fn compare_with(&mut self, base: &Path, revision: Option<&str>) -> Result<(), BadInput> {
        let root = &self.map.root;
        self.touched = match revision {
            Some(revision) => Some(touched::since(root, revision).ok_or_else(|| {
                BadInput::at(root, format_args!("git cannot compare the instrumented build's tree with {revision:?}"))
            })?),
            None => touched::since_the_build_of(root, base),
        };
        Ok(())
    }
}

//! The programs that a worker has in hand.

use std::ops::Range;

use hakofuzz_core::Limits;
use hakofuzz_generate::{Feedback, Generator, Origin};
use hakofuzz_lang::{Case, Incomparable};

use super::programs::Programs;
use crate::input::{self, MAX_SOURCE};
use crate::results::{Results, Skip};

/// One program and its place in the run.
#[derive(Default)]
pub(super) struct Slot {
    pub case: Case,
    pub index: u64,
    pub name: Option<String>,
    pub origin: Option<Origin>,
}

/// Room for a few programs, which is reused.
pub(super) struct Slots {
    slots: Vec<Slot>,
    generator: Generator,
}

impl Slots {
    pub fn new(count: usize, generator: Generator) -> Self {
        Self { slots: std::iter::repeat_with(Slot::default).take(count).collect(), generator }
    }

    /// Takes the next programs off `range`. Files that hold no program are counted in `results`.
    pub fn fill(
        &mut self,
        programs: Programs,
        range: &mut Range<u64>,
        feedback: Option<&Feedback>,
        results: &mut Results,
    ) -> &[Slot] {
        let mut filled = 0;
        while let Some(slot) = self.slots.get_mut(filled)
            && let Some(index) = range.next()
        {
            let loaded = match programs {
                Programs::Generated { seed, corpus, .. } => {
                    slot.origin = Some(match feedback {
                        Some(feedback) => feedback.draw(&mut self.generator, seed, index, corpus, &mut slot.case),
                        None => {
                            self.generator.seeded(seed, index, 0, &corpus.iter().collect::<Vec<_>>(), &mut slot.case)
                        }
                    });
                    Ok(())
                }
                Programs::Files(files) => {
                    let (path, name) = (&files[index as usize], files[index as usize].to_string_lossy());
                    let source = input::read_text(path, MAX_SOURCE).map_err(|error| Skip::unusable(&name, error));
                    source.and_then(|source| slot.load(&name, &source, results))
                }
                Programs::Listed(texts) => {
                    slot.load(&texts[index as usize].name, &texts[index as usize].source, results)
                }
            };
            slot.index = index;
            match loaded {
                Ok(()) => filled += 1,
                Err(skip) => results.skip(skip),
            }
        }
        &self.slots[..filled]
    }
}

impl Slot {
    /// Its name, if it is one of the user's files.
    pub fn file_name(&self) -> Option<String> {
        self.name.clone().filter(|_| self.case.file.is_some())
    }

    fn load(&mut self, name: &str, source: &str, results: &mut Results) -> Result<(), Skip> {
        let seed = xxhash_rust::xxh3::xxh3_64(name.trim_start_matches("./").as_bytes());
        let hash = xxhash_rust::xxh3::xxh3_64_with_seed(source.as_bytes(), seed);
        results.sources = results.sources.wrapping_add(hash as u32);
        self.case =
            Case::parse(source.to_owned(), Limits::DEFAULT).map_err(|error| Skip::rejected(name, source, &error))?;
        self.name = Some(name.to_owned());
        match self.case.incomparable() {
            Some(Incomparable::NoEntry) => Err(Skip::nothing_to_run(name)),
            _ => Ok(()),
        }
    }
}

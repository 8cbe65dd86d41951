//! The programs that a worker has in hand.

use std::ops::Range;
use std::path::Path;

use hakofuzz_generate::{Generator, Ingredients, Profile, Seed};
use hakofuzz_judge::Depth;
use hakofuzz_lang::{Case, Incomparable};

use super::baseline::Baseline;
use super::programs::Programs;
use super::schedule::Schedule;
use super::setup::Campaign;
use crate::input::{BadInput, Checks, Named};
use crate::results::{Knowledge, Merit, Results, Skip};
use crate::sources::{Admission, Source};

/// One generated program in this many goes before every oracle.
const FULL_DEPTH_EVERY: u64 = 64;

/// One program and its place in the run.
#[derive(Default)]
pub(super) struct Slot {
    pub case: Case,
    pub depth: Depth,
    pub index: u64,
    pub name: Option<String>,
    pub provenance: Provenance,
}

/// What a program owes to the learning of a run.
#[derive(Default)]
pub(super) enum Provenance {
    /// Nothing: it was read, or generated for the built-in lowerings.
    #[default]
    Fixed,
    /// An earlier run left it.
    Inherited(Merit),
    /// It was drawn with feedback, which goes by these.
    Steered(Ingredients),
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
        campaign: &Campaign,
        range: &mut Range<u64>,
        known: &Knowledge,
        results: &mut Results,
    ) -> &[Slot] {
        let mut filled = 0;
        while let Some(slot) = self.slots.get_mut(filled)
            && let Some(index) = range.next()
        {
            slot.index = index;
            let loaded = match campaign.programs {
                Programs::Generated { inherited, .. } if let Some(left) = inherited.get(Schedule::place_of(index)) => {
                    slot.case = left.case.clone();
                    (slot.depth, slot.provenance) = (Depth::Full, Provenance::Inherited(left.merit));
                    Ok(())
                }
                Programs::Generated { seed, corpus, .. } => {
                    slot.generate(&mut self.generator, seed, corpus, known);
                    Ok(())
                }
                Programs::Files(files) => {
                    let source = read_file(&files[index as usize], campaign);
                    source.and_then(|source| slot.load(source, campaign.admission(), campaign, results))
                }
                Programs::Listed(texts) => slot.load_listed(&texts[index as usize], campaign, results),
            };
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

    fn generate(&mut self, generator: &mut Generator, seed: u64, corpus: &[Seed], known: &Knowledge) {
        let (index, profile, case) = (self.index, generator.profile(), &mut self.case);
        let risks = |case: &Case| if profile == Profile::Native { known.bugs.risks_of(case) } else { Vec::new() };
        self.provenance = if profile == Profile::Broad {
            generator.seeded(seed, index, 0, &corpus.iter().collect::<Vec<_>>(), case);
            Provenance::Fixed
        } else {
            Provenance::Steered(known.feedback.draw(generator, (seed, index), corpus, &risks, case))
        };
        self.depth = if index.is_multiple_of(FULL_DEPTH_EVERY) { Depth::Full } else { Depth::Quick };
    }

    fn load_listed(&mut self, named: &Named, campaign: &Campaign, results: &mut Results) -> Result<(), Skip> {
        let source = match &named.path {
            Some(path) => Source::of_file(path, named.source.clone(), &campaign.resolver)
                .map_err(|error| Skip::unusable(&named.name, error))?,
            None => Source::of_named(named),
        };
        let mut admission = campaign.admission();
        admission.allows_outside |= named.is_harmless;
        // Any file of a folder may turn out to be no test. A program of a list was put there to be judged.
        admission.has_base &= named.path.is_some();
        self.load(source, admission, campaign, results)?;
        self.depth = if named.checks == Checks::Run { Depth::Quick } else { Depth::Full };
        // What goes on record is what a program does alone.
        let may_share = named.checks != Checks::Alone && !matches!(campaign.baseline, Baseline::Recording);
        if may_share && admission.is_external && self.case.is_editable() && self.case.is_as_printed() {
            self.case.written = None;
        }
        Ok(())
    }

    fn load(
        &mut self,
        source: Source,
        admission: Admission,
        campaign: &Campaign,
        results: &mut Results,
    ) -> Result<(), Skip> {
        let seed = xxhash_rust::xxh3::xxh3_64(source.name.trim_start_matches("./").as_bytes());
        let hash = xxhash_rust::xxh3::xxh3_64_with_seed(source.text.as_bytes(), seed);
        results.sources = results.sources.wrapping_add(hash as u32);
        if let (Programs::Files(_), Ok(program)) = (campaign.programs, &source.parsed) {
            results.methods.count(program);
        }
        self.case = admission.admit(&source)?;
        // A gate would excuse this in BASE and HEAD alike, and so never test the file.
        if let (Programs::Listed(_), Some(_), Some(unfinished @ Incomparable::Unfinished(_))) =
            (campaign.programs, &self.case.file, self.case.incomparable())
        {
            return Err(Skip::unusable(&source.name, BadInput::at(source.name.as_ref(), unfinished)));
        }
        self.name = Some(source.name);
        Ok(())
    }
}

fn read_file(path: &Path, campaign: &Campaign) -> Result<Source, Skip> {
    Source::read(path, &campaign.resolver).map_err(|error| Skip::unusable(&path.to_string_lossy(), error))
}

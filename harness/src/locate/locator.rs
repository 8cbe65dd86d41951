//! Traces the variants of a run's findings, and names the suspects of each finding.

use std::collections::BTreeMap;

use hakofuzz_engines::{Configuration, Engine, Halt, Native};
use hakofuzz_lang::Case;
use hakofuzz_triage::{Finding, Pool, Spectrum, Suspect, Trace};
use rayon::prelude::*;

use super::coverage::Coverage;
use super::sampler::Sampler;
use crate::sources::stands_alone;

/// How many generated programs stand for the run at large: so many for each finding, up to a number.
const AT_LARGE_FOR_EACH: usize = 100;
const MAX_AT_LARGE: usize = 800;
/// How many of them are judged together.
const CHUNK: usize = 50;
/// How many files are named, besides those that the change has touched.
const SUSPECTS: usize = 5;

/// Why a finding has no suspects.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
pub enum Unlocated {
    /// Its program is flaky, has imports, or cannot be run by the reference.
    #[strum(to_string = "its program is flaky, or cannot be varied")]
    Unsuited,
    /// It was found by `--native`.
    #[strum(to_string = "it was found in an executable, and the instrumented build makes none")]
    Native,
    /// The two builds differ on its program.
    #[strum(to_string = "the instrumented build does not fail its program alike, and may be another compiler")]
    OtherCompiler,
    /// Its program kills the compiler.
    #[strum(to_string = "the compiler dies before it writes its profile")]
    NoProfile,
    /// The run had to end first.
    #[strum(to_string = "time ran out")]
    Late,
}

/// One compiler in one mode, with what its passing programs run, and what its reports of errors do.
struct Bench<'a> {
    plain: &'a dyn Engine,
    counting: &'a dyn Engine,
    at_large: Pool,
    in_reporting: Spectrum,
}

/// Locates findings in the source of their compiler. Its work is shared out on the current thread pool.
pub struct Locator<'a> {
    coverage: &'a Coverage,
    benches: BTreeMap<Configuration, Bench<'a>>,
}

impl<'a> Locator<'a> {
    /// Runs passing programs on each of the engines that showed one of these findings.
    pub fn new(coverage: &'a Coverage, engines: &[&'a dyn Engine], findings: &[&Finding]) -> Result<Self, Halt> {
        let mut benches = BTreeMap::new();
        if findings.is_empty() {
            return Ok(Self { coverage, benches });
        }
        for &plain in engines {
            let configuration = Some(plain.configuration());
            let own = findings.iter().filter(|finding| finding.exemplar.configuration == configuration).count();
            let Some(counting) = coverage.like(plain) else { continue };
            let chunks = (0..MAX_AT_LARGE.min(own * AT_LARGE_FOR_EACH) / CHUNK).into_par_iter().map(|chunk| {
                let numbers = (chunk * CHUNK..(chunk + 1) * CHUNK).map(|number| number as u64);
                Sampler::new(plain, counting, &coverage.map)?.at_large(numbers)
            });
            let at_large = chunks.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect();
            let in_reporting = Sampler::new(plain, counting, &coverage.map)?.in_reporting()?;
            benches.insert(plain.configuration(), Bench { plain, counting, at_large, in_reporting });
        }
        Ok(Self { coverage, benches })
    }

    fn bench_for(&self, finding: &Finding) -> Option<(&Bench<'a>, Case)> {
        let bench = self.benches.get(finding.exemplar.configuration.as_ref()?)?;
        Some((bench, stands_alone(&finding.exemplar.source).filter(|_| !finding.signature.flaky)?))
    }

    /// The rare code that a variant's smallest program runs.
    pub fn trace(&self, variant: &Finding) -> Result<Option<Trace>, Halt> {
        let Some((bench, smallest)) = self.bench_for(variant) else { return Ok(None) };
        let map = &self.coverage.map;
        let in_stage =
            Sampler::new(bench.plain, bench.counting, map)?.in_stage(&smallest, variant.signature.traits.blame)?;
        Ok(in_stage.map(|in_stage| Trace::of(&in_stage, map, &bench.at_large)))
    }

    /// The suspects of the finding that has these variants, of which the first stands for it.
    pub fn suspects(&self, variants: &[&Finding]) -> Result<Result<Vec<Suspect>, Unlocated>, Halt> {
        let Coverage { map, touched, .. } = self.coverage;
        if variants[0].exemplar.configuration == Some(Native::configuration()) {
            return Ok(Err(Unlocated::Native));
        }
        let Some((bench, smallest)) = self.bench_for(variants[0]) else { return Ok(Err(Unlocated::Unsuited)) };
        let mut sampler = Sampler::new(bench.plain, bench.counting, map)?;
        if !sampler.is_faithful_on(&smallest)? {
            return Ok(Err(Unlocated::OtherCompiler));
        }
        let mut suspects = if let Some(place) = sampler.place_of_panic(&smallest)? {
            vec![place]
        } else if let Some(samples) = sampler.samples(&smallest, variants, &bench.in_reporting)? {
            samples.suspects(map, &bench.at_large)
        } else {
            return Ok(Err(Unlocated::NoProfile));
        };
        for suspect in &mut suspects {
            suspect.touched = touched.as_ref().map(|files| files.contains(&suspect.file));
        }
        let further = suspects.split_off(SUSPECTS.min(suspects.len())).into_iter();
        suspects.extend(further.filter(|suspect| suspect.touched == Some(true)).take(SUSPECTS));
        Ok(Ok(suspects))
    }
}

//! Runs programs in and around a finding on the instrumented build, and notes what runs inside it.

use hakofuzz_core::Value;
use hakofuzz_engines::{Breakage, Engine, Halt, SourceMap, Stage};
use hakofuzz_generate::{Generator, Profile, Seed, variant};
use hakofuzz_judge::{Depth, Judge, Verdict};
use hakofuzz_lang::{Case, Expr, Stmt, shape};
use hakofuzz_oracles::Violation;
use hakofuzz_oracles::blame::Blame;
use hakofuzz_triage::{Finding, Fit, Likeness, Pool, Samples, Spectrum, Suspect, running_neighbours};
use rustc_hash::FxHashSet;

use crate::sources::stands_alone;

/// The seed of the programs at large. `run` never picks it by itself.
const SEED: u64 = 0x7370_6563;
/// How many reduced and unreduced programs of a finding are run, and how many larger and smaller neighbours are judged.
const PROGRAMS: usize = 8;
const LARGER: u64 = 64;
const SMALLER: usize = 16;
/// Programs that stop in the parser, in the lowering and in the VM. What reports an error has not caused it.
const ERRORS: [&str; 3] = [")", "print(undeclared)", "local zero = 0 print(1 / zero)"];

/// One worker's sessions of a compiler and of its instrumented build.
pub(crate) struct Sampler<'e> {
    plain: Judge<'e>,
    counting: Judge<'e>,
    map: &'e SourceMap,
}

/// The same program with another text, which need not be valid.
fn rewritten(case: &Case, text: String) -> Case {
    Case { written: Some(text), ..case.clone() }
}

impl<'e> Sampler<'e> {
    pub fn new(plain: &'e dyn Engine, counting: &'e dyn Engine, map: &'e SourceMap) -> Result<Self, Halt> {
        Ok(Self { plain: Judge::new(plain)?, counting: Judge::new(counting)?, map })
    }

    /// How often each site runs. None if the compiler dies, and so leaves no profile.
    fn counts(&mut self, stage: Stage, case: &Case) -> Result<Option<Vec<u64>>, Halt> {
        Ok(self.counting.counters(stage, case)?.map(|counters| self.map.counts(&counters)))
    }

    fn spectrum(&mut self, case: &Case) -> Result<Option<Spectrum>, Halt> {
        Ok(self.counts(Stage::Run, case)?.map(|counts| (0..counts.len()).filter(|&site| counts[site] > 0).collect()))
    }

    fn spectra(&mut self, cases: &[Case]) -> Result<Vec<Spectrum>, Halt> {
        cases.iter().filter_map(|case| self.spectrum(case).transpose()).collect()
    }

    /// The spectra of those generated programs with these numbers that pass.
    pub fn at_large(&mut self, numbers: impl Iterator<Item = u64>) -> Result<Vec<Spectrum>, Halt> {
        let mut generator = Generator::new(Profile::Hakorune);
        let generate = |number| {
            let mut case = Case::default();
            generator.seeded(SEED, number, 0, &[], &mut case);
            case
        };
        let right = self.plain.right_ones(numbers.map(generate).collect())?;
        self.spectra(&right)
    }

    /// Whether the instrumented build does with a program what the compiler under test does.
    pub fn is_faithful_on(&mut self, case: &Case) -> Result<bool, Halt> {
        let standing = |judge: &mut Judge| judge.judge(case, Depth::Full).map(|judgement| judgement.side().standing);
        Ok(standing(&mut self.plain)? == standing(&mut self.counting)?)
    }

    /// Where a program makes the compiler panic, if it does so in its own source. Such a run leaves no profile.
    pub fn place_of_panic(&mut self, case: &Case) -> Result<Option<Suspect>, Halt> {
        let lead = self.counting.judge(case, Depth::Run)?.verdict.failure().map(|failure| failure.lead);
        let Some(Violation::Broke(Breakage::Panic { file: Some(file), line: Some(line), .. })) = lead else {
            return Ok(None);
        };
        let function = self.map.function_at(&file, line).map(str::to_owned);
        Ok(function.map(|function| Suspect { file, function, line, touched: None }))
    }

    /// The sites that a program runs in one stage. No file is known to belong to a stage: a site belongs to it if
    /// it runs more often when the compiler goes that far than when it stops before.
    pub fn in_stage(&mut self, case: &Case, blame: Blame) -> Result<Option<Spectrum>, Halt> {
        let (before, after) = match blame {
            Blame::Lowering => (None, Stage::Lowered),
            Blame::Optimizer => (Some(Stage::Lowered), Stage::Optimised),
            Blame::Vm => (Some(Stage::Optimised), Stage::Run),
            Blame::Unknown => (None, Stage::Run),
            // The back end is not in the instrumented binary.
            Blame::Backend => return Ok(None),
        };
        let stages = self.counting.engine().capabilities().stages;
        let before = match before {
            Some(stage) if stages.contains(stage) => self.counts(stage, case)?,
            _ => None,
        };
        let Some(after) = self.counts(if stages.contains(after) { after } else { Stage::Run }, case)? else {
            return Ok(None);
        };
        // What only writes the MIR is in no stage.
        let run = self.spectrum(case)?;
        let is_in_it = |&site: &usize| {
            after[site] > before.as_ref().map_or(0, |before| before[site])
                && run.as_ref().is_none_or(|run| run.has(site))
        };
        Ok(Some((0..after.len()).filter(is_in_it).collect()))
    }

    /// The sites that run between a program's first variable and the end of its `main`, found by making the compiler
    /// stop at each. None if that tells nothing.
    fn in_lowering(&mut self, case: &Case, finding: &Finding) -> Result<Option<Spectrum>, Halt> {
        let Some(main) = case.program.entry.filter(|_| finding.signature.traits.blame == Blame::Lowering) else {
            return Ok(None);
        };
        let (mut ending, mut undeclared) = (case.program.clone(), case.program.clone());
        let body = ending[main].body;
        let mark = ending.exprs.push(Expr::Literal(Value::Int(i64::MAX)));
        let mark = ending.stmts.push(Stmt::Print(mark));
        let end = ending.block(body).iter().take_while(|&&stmt| !shape::always_leaves(&ending, stmt)).count();
        shape::splice(&mut ending, body, end, 0, &[mark]);
        let ending = rewritten(case, ending.to_string().replace(&i64::MAX.to_string(), "undeclared"));
        let Some(to_the_end) = self.spectrum(&ending)? else { return Ok(None) };
        // Before a loop is lowered, every route looks at it. But one that rebuilds the loop can go wrong just there.
        if !finding.signature.is_of_a_loop_as_written() {
            return Ok(Some(to_the_end));
        }
        for method in case.program.methods.values() {
            let stmts = case.program.block(method.body).iter().copied();
            undeclared.set_block(method.body, stmts.filter(|&stmt| !matches!(case.program[stmt], Stmt::Local(..))));
        }
        let before = self.spectrum(&rewritten(case, undeclared.to_string()))?.unwrap_or_default();
        Ok(Some(to_the_end.sites().filter(|&site| !before.has(site)).collect()))
    }

    /// The sites that run when the compiler reports an error.
    pub fn in_reporting(&mut self) -> Result<Spectrum, Halt> {
        let errors =
            ERRORS.map(|body| rewritten(&Case::default(), format!("static box Main {{ main() {{ {body} }} }}")));
        Ok(self.spectra(&errors)?.iter().flat_map(Spectrum::sites).collect())
    }

    /// The samples of a finding with this `smallest` program, whose first variant stands for it. The sites
    /// `in_reporting` are not ranked.
    pub fn samples(
        &mut self,
        smallest: &Case,
        variants: &[&Finding],
        in_reporting: &Spectrum,
    ) -> Result<Option<Samples>, Halt> {
        let finding = variants[0];
        let Some(in_stage) = self.in_stage(smallest, finding.signature.traits.blame)? else { return Ok(None) };
        let mut samples = Samples { in_lowering: self.in_lowering(smallest, finding)?, ..Samples::default() };
        samples.in_stage = in_stage.sites().filter(|&site| !in_reporting.has(site)).collect();

        let reduced = variants.iter().map(|variant| &variant.exemplar.source);
        let unreduced = variants.iter().flat_map(|it| it.examples.values().chain([&it.exemplar.original]));
        samples.reduced = self.pool_of(reduced)?;
        samples.unreduced = self.pool_of(unreduced)?;
        self.add_neighbours(&mut samples, smallest, finding)?;
        Ok(Some(samples))
    }

    /// The pool of the first few different programs.
    fn pool_of<'t>(&mut self, texts: impl Iterator<Item = &'t String>) -> Result<Pool, Halt> {
        let mut seen = FxHashSet::default();
        let cases: Vec<_> =
            texts.filter(|text| seen.insert(*text)).filter_map(|text| stands_alone(text)).take(PROGRAMS).collect();
        Ok(self.spectra(&cases)?.into_iter().collect())
    }

    fn add_neighbours(&mut self, samples: &mut Samples, smallest: &Case, finding: &Finding) -> Result<(), Halt> {
        let (likeness, seed) = (Likeness::new(&finding.signature, smallest), Seed::of_a_bug(smallest));
        let larger = (0..LARGER).filter_map(|index| variant(seed.as_ref()?, index));
        let neighbours: Vec<_> = larger.chain(running_neighbours(smallest).into_iter().take(SMALLER)).collect();
        let depth = if finding.exemplar.hidden { Depth::Full } else { Depth::Quick };
        let verdicts = self.plain.verdicts(&neighbours, depth)?;
        for (case, verdict) in neighbours.iter().zip(verdicts) {
            let pool = match verdict {
                Verdict::Agreed { .. } if likeness.could_show_in(case) => &mut samples.immune,
                Verdict::Agreed { .. } => &mut samples.passing,
                Verdict::Refused(reason) if likeness.is_refused_for(&reason) => &mut samples.failing,
                Verdict::Failed(failure) => match likeness.candidate(&mut self.plain, case.clone(), *failure)? {
                    Some(candidate) if candidate.kind.fit == Fit::Telling => &mut samples.failing,
                    _ => continue,
                },
                Verdict::Refused(_) | Verdict::Inconclusive(_) => continue,
            };
            if let Some(spectrum) = self.spectrum(case)? {
                pool.add(&spectrum);
            }
        }
        Ok(())
    }
}

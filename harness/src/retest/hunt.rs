//! The search near a finding whose own program is right, for another program with its bug.

use hakofuzz_engines::{Configuration, Engine, Halt};
use hakofuzz_generate::{Generator, Seed, variant};
use hakofuzz_judge::{Depth, Judge, Subject, Verdict};
use hakofuzz_lang::Case;
use hakofuzz_triage::{Candidate, Effort, Fit, Kind, Likeness};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::answer::{Answer, Status};
use crate::campaign::profile_for;
use crate::results::Earlier;
use crate::sources::stands_alone;

/// How many variants are tried. If only MIR showed the bug, each costs five times as much.
const VARIANTS: usize = 768;
const VARIANTS_OF_HIDDEN: usize = 224;
/// One in so many of them is also tried in each other configuration.
const ALSO_ELSEWHERE: usize = 16;
/// How many are made for each that is tried, so that there is a choice.
const DRAWS: usize = 4;
/// How many fresh programs are searched for the finding's constructs, and how large they may be.
const FRESH: u64 = 3_000;
const MAX_FRESH_EXPRESSIONS: usize = 90;
/// How many variants are judged together.
const CHUNK: usize = 32;
/// How many candidates of one kind are reduced, and how many that do not fit well in all.
const OF_A_TELLING_KIND: usize = 2;
const POSSIBLE: usize = 4;
/// How many variants of a candidate's smallest program are run, to see which mechanism it has.
const NEAR_A_CANDIDATE: u64 = 48;
/// With more candidates that fit well than this, the answer is that it cannot be told.
const MAX_TELLING: usize = 40;

pub(super) struct Hunt<'a> {
    effort: Effort<'a>,
    finding: &'a Earlier,
    smallest: &'a Case,
    /// None if nothing is known of how the finding failed.
    likeness: Option<Likeness>,
}

/// What became of some variants.
#[derive(Default)]
struct Tally<'a> {
    tried: usize,
    compared: usize,
    failing: usize,
    undecided: usize,
    /// For a finding that is a refusal, those that are refused for its reason.
    refused_alike: Vec<(String, Configuration)>,
    candidates: Vec<(Candidate, &'a dyn Engine)>,
}

impl Tally<'_> {
    fn and(mut self, other: Self) -> Self {
        self.tried += other.tried;
        self.compared += other.compared;
        self.failing += other.failing;
        self.undecided += other.undecided;
        self.refused_alike.extend(other.refused_alike);
        self.candidates.extend(other.candidates);
        self
    }
}

impl<'a> Hunt<'a> {
    pub fn new(finding: &'a Earlier, smallest: &'a Case, effort: Effort<'a>) -> Self {
        let likeness = finding.signature.as_ref().map(|signature| Likeness::new(signature, smallest));
        Self { effort, finding, smallest, likeness }
    }

    /// Hunts in the configurations that showed the finding, and a little in the `others`.
    pub fn on(&self, own: &[&'a dyn Engine], others: &[&'a dyn Engine]) -> Result<Answer, Halt> {
        let Some(seed) = Seed::of_a_bug(self.smallest) else {
            return unknown("it is too large, or does not end soon and normally, so no variant can be made".to_owned());
        };
        let variants = self.variants(&seed, own[0]);
        let few: Vec<_> = variants.iter().step_by(ALSO_ELSEWHERE).cloned().collect();
        let here = own.iter().flat_map(|&engine| variants.chunks(CHUNK).map(move |chunk| (engine, chunk)));
        let elsewhere = others.iter().flat_map(|&engine| few.chunks(CHUNK).map(move |chunk| (engine, chunk)));
        let work: Vec<_> = here.chain(elsewhere).collect();
        let tallies = work.into_par_iter().map(|(engine, chunk)| self.screen(engine, chunk));
        let Tally { tried, compared, failing, undecided, refused_alike, candidates } =
            tallies.try_reduce(Tally::default, |a, b| Ok(a.and(b)))?;

        let mut chosen = choose(candidates);
        let has_too_many = chosen.len() > MAX_TELLING + POSSIBLE;
        chosen.truncate(MAX_TELLING + POSSIBLE);
        // Only of the programs that the finding was met in is it known that they were once accepted.
        let was_accepted = refused_alike.iter().find(|(source, _)| self.finding.examples.contains(source));
        let remaining = match was_accepted {
            Some(refused) => Some(refused.clone()),
            None => self.first_with_the_bug(&chosen)?,
        };
        if let Some(remaining) = remaining {
            let reason = format!("its program is right, but this one has the same bug on {}", remaining.1);
            Ok(Answer { remaining: Some(remaining), ..Answer::new(Status::PartlyFixed, reason) })
        } else if !refused_alike.is_empty() {
            let count = refused_alike.len();
            unknown(format!("{count} variants are refused for its reason; `gate --base` says whether that is new"))
        } else if self.likeness.is_none() && failing > 0 {
            unknown(format!(
                "{failing} variants fail, and without the finding's evidence they cannot be told from other bugs"
            ))
        } else if has_too_many {
            unknown(format!("{failing} variants fail, in more ways than can be looked into"))
        } else if undecided > 0 {
            unknown(format!("{undecided} variants could not be judged in time"))
        } else if compared * 10 <= tried {
            unknown(format!("only {compared} of {tried} variants could be compared"))
        } else {
            let right = compared - failing;
            let others = if failing > 0 { format!("; {failing} more have other bugs") } else { String::new() };
            Ok(Answer::new(Status::Fixed, format_args!("its program is right, and so are {right} variants{others}")))
        }
    }

    /// The programs that the finding was met in, edits of them and of its smallest, and fresh ones with its constructs.
    /// Those in which its mechanism would show are preferred.
    fn variants(&self, smallest: &Seed, engine: &dyn Engine) -> Vec<Case> {
        let wanted = if self.finding.is_hidden { VARIANTS_OF_HIDDEN } else { VARIANTS };
        let examples: Vec<_> = self.finding.examples.iter().filter_map(|text| stands_alone(text)).collect();
        let larger: Vec<_> = examples.iter().filter_map(Seed::of_a_bug).collect();
        let edited = (0..DRAWS * wanted).into_par_iter().filter_map(|index| {
            let from = if index % 10 == 9 { larger.get(index / 10 % larger.len().max(1)) } else { None };
            variant(from.unwrap_or(smallest), index as u64)
        });
        let mut edited: Vec<_> = edited.collect();
        let mut texts = FxHashSet::default();
        edited.retain(|case| texts.insert(case.source().into_owned()));
        // A mechanism is a guess at the bug, so every fourth is taken whatever it says.
        let is_promising = |(index, case): &(usize, Case)| index % 4 == 0 || self.could_show_in(case);
        let edited: Vec<_> = edited.into_par_iter().enumerate().filter(is_promising).map(|(_, case)| case).collect();

        let fresh = self.fresh(engine).into_iter().take(wanted / 8);
        let subset = engine.capabilities().subset;
        let all = [self.smallest.clone()].into_iter().chain(examples).chain(fresh).chain(edited);
        all.filter(|case| subset.lacks(&case.program).is_none()).take(wanted).collect()
    }

    fn could_show_in(&self, case: &Case) -> bool {
        self.likeness.as_ref().is_none_or(|likeness| likeness.could_show_in(case))
    }

    fn fresh(&self, engine: &dyn Engine) -> Vec<Case> {
        let Some(likeness) = &self.likeness else { return Vec::new() };
        let new_generator = || Generator::new(profile_for(engine));
        let cases = (0..FRESH).into_par_iter().map_init(new_generator, |generator, index| {
            let mut case = Case::default();
            generator.seeded(0, index, 0, &[], &mut case);
            let is_small = case.program.exprs.len() <= MAX_FRESH_EXPRESSIONS;
            (is_small && likeness.has_the_constructs(&case) && likeness.could_show_in(&case)).then_some(case)
        });
        cases.flatten().collect()
    }

    fn screen(&self, engine: &'a dyn Engine, variants: &[Case]) -> Result<Tally<'a>, Halt> {
        self.effort.stop.check()?;
        let depth =
            if self.finding.is_hidden || !engine.capabilities().is_external() { Depth::Full } else { Depth::Quick };
        let mut judge = Judge::new(engine)?;
        let mut tally = Tally { tried: variants.len(), ..Tally::default() };
        for (case, verdict) in variants.iter().zip(judge.verdicts(variants, depth)?) {
            match verdict {
                Verdict::Agreed { .. } => tally.compared += 1,
                Verdict::Refused(reason) if self.likeness.as_ref().is_some_and(|own| own.is_refused_for(&reason)) => {
                    tally.refused_alike.push((case.source().into_owned(), engine.configuration()));
                }
                Verdict::Refused(_) => {}
                Verdict::Inconclusive(doubt) => tally.undecided += usize::from(doubt.kind().is_of_the_moment()),
                Verdict::Failed(failure) => {
                    tally.compared += 1;
                    tally.failing += 1;
                    if let Some(likeness) = &self.likeness {
                        let candidate = likeness.candidate(&mut judge, case.clone(), *failure)?;
                        tally.candidates.extend(candidate.map(|candidate| (candidate, engine)));
                    }
                }
            }
        }
        Ok(tally)
    }

    /// Reduces candidates, as many at once as there are threads, until one has the finding's bug. Gives its text.
    fn first_with_the_bug(
        &self,
        candidates: &[(Candidate, &dyn Engine)],
    ) -> Result<Option<(String, Configuration)>, Halt> {
        let Some(likeness) = &self.likeness else { return Ok(None) };
        let confirm = |(candidate, engine): &(Candidate, &dyn Engine)| {
            let mut subject = Subject::new(*engine)?;
            let Some(found) = likeness.confirm(&mut subject, candidate, self.effort)? else { return Ok(None) };
            let (seed, subset) = (Seed::of_a_bug(&found), engine.capabilities().subset);
            let nearby = (0..NEAR_A_CANDIDATE).filter_map(|index| variant(seed.as_ref()?, index));
            let nearby: Vec<_> = nearby.filter(|case| subset.lacks(&case.program).is_none()).collect();
            let is_borne_out = likeness.is_borne_out_by(&mut subject.head, &nearby)?;
            Ok(is_borne_out.then(|| (found.source().into_owned(), engine.configuration())))
        };
        for wave in candidates.chunks(rayon::current_num_threads()) {
            let found: Vec<_> = wave.par_iter().map(confirm).collect::<Result<_, Halt>>()?;
            if let Some(remaining) = found.into_iter().flatten().next() {
                return Ok(Some(remaining));
            }
        }
        Ok(None)
    }
}

fn unknown(reason: String) -> Result<Answer, Halt> {
    Ok(Answer::new(Status::Unknown, format_args!("its program is right, but {reason}")))
}

/// The candidates that are worth a reduction, the likeliest first.
fn choose(mut candidates: Vec<(Candidate, &dyn Engine)>) -> Vec<(Candidate, &dyn Engine)> {
    candidates.sort_by_key(|(candidate, _)| candidate.order());
    let (mut taken, mut possible) = (FxHashMap::<Kind, usize>::default(), 0);
    candidates.retain(|(candidate, _)| {
        let of_its_kind = taken.entry(candidate.kind.clone()).or_default();
        *of_its_kind += 1;
        match candidate.kind.fit {
            Fit::Telling => *of_its_kind <= OF_A_TELLING_KIND,
            Fit::Possible => {
                possible += usize::from(*of_its_kind == 1);
                *of_its_kind == 1 && possible <= POSSIBLE
            }
        }
    });
    candidates
}

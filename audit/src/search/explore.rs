//! The search for one method's inputs.

use std::collections::VecDeque;
use std::hash::BuildHasher;
use std::rc::Rc;

use fixedbitset::FixedBitSet;
use hakofuzz_core::Limits;
use hakofuzz_lang::MethodId;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::coverage::{Coverage, Novelty};
use super::effort::Effort;
use super::examples::Examples;
use super::hints::{Hint, Tracer};
use super::kinds::Kinds;
use super::mutate::Mutator;
use super::watch::Watch;
use crate::run::{Bench, Call, Calls, Effects, Input};
use crate::{Branches, Subject};

/// What a run, and each part of its input, count for in [`Effort::work`].
const WORK_FOR_A_RUN: u64 = 150;
const WORK_FOR_A_PART: u64 = 20;
const MAX_SAMPLES: usize = 1_000;
/// For a method that does much on any input.
const WIDE_LIMITS: Limits = Limits { fuel: 50_000, memory: 4 << 20 };

/// An input on which the source ends normally, and what it did.
pub(crate) struct Sample {
    pub input: Input,
    pub effects: Effects,
    pub fuel: u64,
    /// The branches of the method that it takes.
    pub branches: FixedBitSet,
}

/// An input that showed something new, and what a closer look at its run gave.
struct Seed {
    input: Input,
    hints: Vec<Hint>,
    calls: Vec<Call>,
}

struct Search<'a, 'l> {
    bench: &'a mut Bench<'l>,
    kinds: &'a Kinds<'l>,
    mutator: Mutator<'a>,
    coverage: Coverage,
    effort: Effort,
    /// Those that were new in the method itself, and those that were only in its callees.
    seeds: Vec<Rc<Seed>>,
    lesser_seeds: Vec<Rc<Seed>>,
    /// Hints that have not been followed yet.
    pending: VecDeque<(Rc<Seed>, usize)>,
    tried: FxHashSet<u64>,
    samples: Vec<Sample>,
    plain_samples: usize,
    work: u64,
}

/// Finds inputs for a method: first with its callees as they are, and then perhaps, for the branches that are left,
/// with made-up results of them. The same method always gets the same inputs.
pub(crate) fn explore<'l>(
    bench: &mut Bench<'l>,
    subject: &Subject,
    kinds: &Kinds<'l>,
    examples: &Examples,
    effort: Effort,
) -> (Vec<Sample>, Branches) {
    let library = bench.library;
    let closure = library.references.closure(&library.program, subject.id);
    let mut search = Search {
        mutator: Mutator::new(library, &closure, kinds, examples),
        coverage: Coverage::of(&library.program, subject.id),
        bench,
        kinds,
        effort,
        seeds: Vec::new(),
        lesser_seeds: Vec::new(),
        pending: VecDeque::new(),
        tried: FxHashSet::default(),
        samples: Vec::new(),
        plain_samples: 0,
        work: 0,
    };
    search.start(subject.id);
    search.phase();
    let reached_with_real_callees = search.coverage.reached_count();
    if effort.makes_up_results && closure.len() > 1 && (!search.coverage.is_complete() || search.samples.is_empty()) {
        search.mutator.may_make_up_results = true;
        search.pending.clear();
        search.seeds.clone().iter().for_each(|seed| search.follow_later(seed));
        search.phase();
    }
    if search.samples.is_empty()
        && let Some(seed) = search.seeds.last()
    {
        tracing::debug!("{} ends normally on no input, such as {:?}", subject.name, seed.input);
    }
    let (total, reached) = (search.coverage.reached.len(), search.coverage.reached_count());
    (search.samples, Branches { total, reached, reached_with_real_callees })
}

impl Search<'_, '_> {
    /// Tries the first inputs, and again with wider limits if those were in the way.
    fn start(&mut self, method: MethodId) {
        let (inputs, mut has_run_out) = (self.mutator.first_inputs(method), false);
        for input in &inputs {
            self.attempt(input.clone());
            has_run_out |= self.bench.has_run_out;
        }
        if has_run_out && self.samples.is_empty() {
            self.bench.limits = WIDE_LIMITS;
            self.tried.clear();
            inputs.into_iter().for_each(|input| _ = self.attempt(input));
        }
    }

    fn phase(&mut self) {
        let (mut runs, mut idle, mut reached) = (0, 0, self.coverage.reached_count());
        self.work = 0;
        while idle < self.effort.patience && self.work < self.effort.work {
            if runs >= self.effort.least_runs && reached == self.coverage.reached.len() && !self.samples.is_empty() {
                return;
            }
            let input = self.next_input();
            let novelty = self.attempt(input);
            (runs, idle) = (runs + 1, idle + 1);
            if novelty == Novelty::Comparison {
                (idle, reached) = (0, self.coverage.reached_count());
            }
        }
    }

    fn next_input(&mut self) -> Input {
        if self.mutator.rng.bool()
            && let Some((seed, hint)) = self.pending.pop_front()
        {
            let mut input = seed.input.clone();
            self.mutator.as_hinted(&mut input, &seed.hints[hint], &seed.calls);
            return input;
        }
        let rng = &mut self.mutator.rng;
        let seeds = if self.lesser_seeds.is_empty() || rng.u8(..4) > 0 { &self.seeds } else { &self.lesser_seeds };
        // Later seeds have got further.
        let seed = Rc::clone(&seeds[rng.usize(..seeds.len()).max(rng.usize(..seeds.len()))]);
        let mut input = seed.input.clone();
        for _ in 0..[1, 1, 2, 3][rng.usize(..4)] {
            let rng = &mut self.mutator.rng;
            match rng.choice(&seed.hints).filter(|_| rng.bool()) {
                Some(hint) => self.mutator.as_hinted(&mut input, hint, &seed.calls),
                None => self.mutator.at_random(&mut input, &seed.calls),
            }
        }
        input
    }

    fn attempt(&mut self, input: Input) -> Novelty {
        self.work += WORK_FOR_A_RUN;
        if !self.tried.insert(FxBuildHasher.hash_one(&input)) {
            return Novelty::None;
        }
        let calls = Calls::new(self.bench.library, &input);
        let mut watch = Watch { calls, coverage: &mut self.coverage, tracer: None, work: 0 };
        let result = self.bench.run_source(&mut watch);
        self.work += watch.work + WORK_FOR_A_PART * input.parts().len() as u64;
        let branches = watch.coverage.taken.clone();
        let novelty = watch.coverage.finish_run(result.is_some());
        let is_plain = novelty < Novelty::Path;
        let has_room = self.plain_samples < self.effort.plain_samples;
        if let Some(result) = result
            && (novelty == Novelty::Comparison || (self.samples.len() < MAX_SAMPLES && (!is_plain || has_room)))
        {
            let effects = self.bench.effects(result, &watch.calls);
            self.samples.push(Sample { input: input.clone(), effects, fuel: self.bench.fuel_used, branches });
            self.plain_samples += usize::from(is_plain);
        }
        if novelty != Novelty::None || self.seeds.is_empty() {
            self.keep(input, novelty);
        }
        novelty
    }

    /// Runs an input again to gather hints, and keeps it as a seed.
    fn keep(&mut self, input: Input, novelty: Novelty) {
        let library = self.bench.library;
        let tracer = Some(Tracer::new(&library.program, self.kinds));
        let mut watch =
            Watch { calls: Calls::recording(library, &input), coverage: &mut self.coverage, tracer, work: 0 };
        self.bench.run_source(&mut watch);
        self.work += 4 * watch.work;
        let (mut hints, calls) = (watch.tracer.map_or_default(|tracer| tracer.hints), watch.calls.log);
        let mut known = FxHashSet::default();
        hints.retain(|hint| known.insert((hint.seen.clone(), hint.change.clone())));
        let seed = Rc::new(Seed { input, hints, calls });
        if novelty != Novelty::Path {
            self.follow_later(&seed);
        }
        if novelty == Novelty::InCallee && !self.seeds.is_empty() {
            self.lesser_seeds.push(seed);
        } else {
            self.seeds.push(seed);
        }
    }

    /// The last hints of a run are nearest to where it turned back, so those of a new seed come first.
    fn follow_later(&mut self, seed: &Rc<Seed>) {
        const FIRST: usize = 24;
        let count = seed.hints.len();
        for index in 0..count {
            if count - index <= FIRST {
                self.pending.push_front((Rc::clone(seed), index));
            } else if self.coverage.is_own(seed.hints[index].at) {
                self.pending.push_back((Rc::clone(seed), index));
            }
        }
    }
}

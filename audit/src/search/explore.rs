//! The search for one method's inputs.

use std::collections::VecDeque;
use std::hash::BuildHasher;
use std::rc::Rc;

use hakofuzz_core::Limits;
use hakofuzz_lang::MethodId;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::coverage::{Coverage, Novelty};
use super::examples::Examples;
use super::hints::{Hint, Tracer};
use super::kinds::Kinds;
use super::mutate::Mutator;
use super::watch::Watch;
use crate::run::{Bench, Call, Calls, Effects, Input};
use crate::{Branches, Subject};

/// How many runs in a row may reach no new branch: with a loop, whose bugs need certain paths, and without.
const PATIENCE_WITH_LOOP: usize = 2_500;
const PATIENCE: usize = 1_200;
/// How many runs a method gets although all its branches have been reached.
const LEAST_RUNS_WITH_LOOP: usize = 800;
const LEAST_RUNS: usize = 24;
/// How many expressions one phase of the search may evaluate. Each run, and each part of its input, counts for some as well.
const WORK: u64 = 8_000_000;
const WORK_FOR_A_RUN: u64 = 150;
const WORK_FOR_A_PART: u64 = 20;
/// How many inputs are compared that took no new path.
const PLAIN_SAMPLES_WITH_LOOP: usize = 200;
const PLAIN_SAMPLES: usize = 16;
const MAX_SAMPLES: usize = 1_000;
/// For a method that does much on any input.
const WIDE_LIMITS: Limits = Limits { fuel: 50_000, memory: 4 << 20 };

/// An input on which the source ends normally, and what it did.
pub(crate) struct Sample {
    pub input: Input,
    pub effects: Effects,
    pub fuel: u64,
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
    has_loop: bool,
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

/// Finds inputs for a method: first with its callees as they are, and then, for the branches that are left, with
/// made-up results of them. The same method always gets the same inputs.
pub(crate) fn explore<'l>(
    bench: &mut Bench<'l>,
    subject: &Subject,
    kinds: &Kinds<'l>,
    examples: &Examples,
) -> (Vec<Sample>, Branches) {
    let library = bench.library;
    let closure = library.references.closure(&library.program, subject.id);
    let mut search = Search {
        mutator: Mutator::new(library, &closure, kinds, examples),
        coverage: Coverage::of(&library.program, subject.id),
        bench,
        kinds,
        has_loop: subject.has_loop,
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
    if closure.len() > 1 && (!search.coverage.is_complete() || search.samples.is_empty()) {
        search.mutator.may_make_up_results = true;
        search.pending.clear();
        search.seeds.clone().iter().for_each(|seed| search.follow_later(seed));
        search.phase();
    }
    if let ([], Some(seed)) = (&search.samples[..], search.seeds.last()) {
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
        let (patience, least) =
            if self.has_loop { (PATIENCE_WITH_LOOP, LEAST_RUNS_WITH_LOOP) } else { (PATIENCE, LEAST_RUNS) };
        let (mut runs, mut idle, mut reached) = (0, 0, self.coverage.reached_count());
        self.work = 0;
        while idle < patience && self.work < WORK {
            if runs >= least && reached == self.coverage.reached.len() && !self.samples.is_empty() {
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
        let novelty = watch.coverage.finish_run(result.is_some());
        let is_plain = novelty < Novelty::Path;
        let has_room = self.plain_samples < if self.has_loop { PLAIN_SAMPLES_WITH_LOOP } else { PLAIN_SAMPLES };
        if let Some(result) = result
            && (novelty == Novelty::Comparison || (self.samples.len() < MAX_SAMPLES && (!is_plain || has_room)))
        {
            let effects = self.bench.effects(result, &watch.calls);
            self.samples.push(Sample { input: input.clone(), effects, fuel: self.bench.fuel_used });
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
        let (mut hints, calls) = (watch.tracer.map(|tracer| tracer.hints).unwrap_or_default(), watch.calls.log);
        let mut known = FxHashSet::default();
        hints.retain(|hint| known.insert((hint.seen.clone(), hint.change.clone())));
        let seed = Rc::new(Seed { input, hints, calls });
        if novelty != Novelty::Path {
            self.follow_later(&seed);
        }
        if novelty == Novelty::InCallee && !self.seeds.is_empty() { &mut self.lesser_seeds } else { &mut self.seeds }
            .push(seed);
    }

    /// The last hints of a run are nearest to where it turned back, so those of a new seed come first.
    fn follow_later(&mut self, seed: &Rc<Seed>) {
        const FIRST: usize = 24;
        let count = seed.hints.len();
        for index in 0..count {
            match (count - index <= FIRST, self.coverage.is_own(seed.hints[index].at)) {
                (true, _) => self.pending.push_front((Rc::clone(seed), index)),
                (false, true) => self.pending.push_back((Rc::clone(seed), index)),
                (false, false) => {}
            }
        }
    }
}

//! From bytes to a sound program.

use arbitrary::Unstructured;
use hakofuzz_lang::{Case, Evaluator, parse};

use crate::builder::{Builder, Tables};
use crate::dice::{self, Dice};
use crate::methods::package;
use crate::plain_prints::print_plainly;
use crate::seeds::{IDIOMS, LIMITS, WIDER_IDIOMS};
use crate::small_loop::small_loop;
use crate::swarm::{Swarm, Wider};
use crate::wider::{declare_classes_first, is_unambiguous, write_as_a_script, write_flows};
use crate::{Origin, Profile, Seed};

/// Makes programs, reusing its tables from one to the next.
#[derive(Debug, Default)]
pub struct Generator {
    profile: Profile,
    /// The most that its programs use.
    language: Language,
    tables: Tables,
    evaluator: Evaluator,
}

/// How much of the language a program may use.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Language {
    #[default]
    Core,
    Wider,
}

/// More than nearly any program of the core subset uses.
const CORE_BYTES: usize = 1024;
/// The same for a wider one.
const WIDER_BYTES: usize = 4096;
/// Attempts before the bytes are given up on. Few programs need a second.
const ATTEMPTS: usize = 6;

impl Generator {
    /// A generator for one profile.
    pub fn new(profile: Profile) -> Self {
        let language = if profile == Profile::Broad { Language::Core } else { Language::Wider };
        Self { profile, language, ..Self::default() }
    }

    /// A generator for one profile that keeps to the core subset. Its programs are those of release 0.1.0.
    pub fn core_only(profile: Profile) -> Self {
        Self { profile, ..Self::default() }
    }

    /// The mix that it makes.
    pub fn profile(&self) -> Profile {
        self.profile
    }

    /// The language of program number `index`, in all of its variants.
    pub(crate) fn language_of(&self, index: u64) -> Language {
        if index % 3 == 1 || self.profile == Profile::Native { self.language } else { Language::Core }
    }

    /// Makes program number `index` of a seed, in `case`. Each `variant` is an independent draw.
    pub fn seeded(&mut self, seed: u64, index: u64, variant: u64, given: &[&Seed], case: &mut Case) -> Origin {
        let language = self.language_of(index);
        let bytes: &mut [u8] = match language {
            Language::Core => &mut [0; CORE_BYTES],
            Language::Wider => &mut [0; WIDER_BYTES],
        };
        dice::fill(bytes, [seed, index, variant]);
        self.generate_in(language, &mut Unstructured::new(bytes), given, case)
    }

    /// Makes a program from any bytes, in `case`. Some programs are mutants of the `given` seeds.
    pub fn generate(&mut self, bytes: &mut Unstructured, given: &[&Seed], case: &mut Case) -> Origin {
        let is_wider = self.language == Language::Wider && Dice(bytes).chance(50);
        self.generate_in(if is_wider { Language::Wider } else { Language::Core }, bytes, given, case)
    }

    fn generate_in(
        &mut self,
        language: Language,
        bytes: &mut Unstructured,
        given: &[&Seed],
        case: &mut Case,
    ) -> Origin {
        case.written = None;
        let fits = |&index: &usize| language == Language::Wider || given[index].is_core();
        let usable: Vec<_> = (0..given.len()).filter(fits).collect();
        let origin = self.origin(language, &mut Dice(bytes), &usable);
        let draw = Draw { language, origin, given, usable: &usable };
        if (0..ATTEMPTS).any(|_| self.attempt(bytes, draw, case)) {
            return origin;
        }
        let simplest = Draw { language: Language::Core, origin: Origin::Grammar, ..draw };
        assert!(self.attempt(&mut Unstructured::new(&[]), simplest, case), "the simplest program is sound");
        Origin::Grammar
    }

    fn origin(&self, language: Language, dice: &mut Dice, usable: &[usize]) -> Origin {
        let idioms = match (self.profile, language) {
            (Profile::Broad, _) => 3,
            (Profile::Hakorune, Language::Core) => 45,
            (Profile::Hakorune, Language::Wider) => 14,
            (Profile::Native, _) => 1,
        };
        // A generator that keeps to the core subset makes the programs of release 0.1.0.
        let has_small_programs =
            (self.profile, self.language, language) == (Profile::Hakorune, Language::Wider, Language::Core);
        if dice.chance(usable.len().min(40) as u8 + if usable.is_empty() { 0 } else { 10 }) {
            Origin::Given(usable[dice.below(usable.len())])
        } else if has_small_programs && dice.chance(35) {
            Origin::SmallLoop
        } else if has_small_programs && dice.chance(45) {
            Origin::ProbedIdiom(dice.below(IDIOMS.len()))
        } else if dice.chance(idioms) {
            Origin::Idiom(dice.below(IDIOMS.len()))
        } else if language == Language::Wider && dice.chance(self.profile.choose([22, 22, 3])) {
            Origin::WiderIdiom(dice.below(WIDER_IDIOMS.len()))
        } else {
            Origin::Grammar
        }
    }

    fn attempt(&mut self, bytes: &mut Unstructured, draw: Draw, case: &mut Case) -> bool {
        let mut dice = Dice(bytes);
        let (mut swarm, mut wider) = (Swarm::roll(&mut dice, self.profile), Wider::default());
        if draw.language == Language::Wider {
            // The wider grammar has arrays of its own.
            (swarm.arrays, wider) = (false, Wider::roll(&mut dice, self.profile));
        }
        let in_main = !dice.chance(self.profile.choose([10, 94, 45]));
        let prints_plainly = self.profile == Profile::Native && !dice.chance(8);
        let seed = draw.seed();
        if draw.origin == Origin::SmallLoop {
            let Ok(program) = parse(&small_loop(dice)) else { return false };
            case.program = program;
            if !in_main {
                package(&mut case.program);
            }
        } else if let (Origin::ProbedIdiom(_), Some(seed)) = (draw.origin, seed) {
            case.program.clone_from(&seed.program);
            Builder::new(dice, swarm.plain(), wider, &mut case.program, &mut self.tables).probe(seed, in_main);
        } else if let Some(seed) = seed {
            let donor = draw.donor(&mut dice);
            case.program.clone_from(&seed.program);
            Builder::new(dice, swarm, wider, &mut case.program, &mut self.tables).mutate(seed, donor, in_main);
        } else {
            case.program.clear();
            let mut builder = Builder::new(dice, swarm, wider, &mut case.program, &mut self.tables);
            if wider.on { builder.wider_program(in_main) } else { builder.whole_program(self.profile, in_main) }
        }
        if wider.on && !wider.hazards {
            declare_classes_first(&mut case.program);
        }
        if wider.flows {
            write_flows(&mut case.program);
        } else if wider.script {
            write_as_a_script(&mut case.program);
        }
        // Mutation and the wider grammar use one node in several places, and may hide a name.
        if draw.origin != Origin::Grammar || wider.on {
            let Ok(program) = parse(&case.program.to_string()) else { return false };
            case.program = program;
        }
        if prints_plainly {
            let printed = print_plainly(&mut case.program).and_then(|()| parse(&case.program.to_string()).ok());
            let Some(program) = printed else { return false };
            case.program = program;
        }
        if wider.on && (case.program.unsupported().next().is_some() || !is_unambiguous(&case.program)) {
            return false;
        }
        case.evaluate(&mut self.evaluator, LIMITS);
        case.is_sound() && (case.usage.returned || !wider.on) && !case.output.is_empty()
    }
}

/// What all attempts at one program have in common.
#[derive(Clone, Copy)]
struct Draw<'a> {
    language: Language,
    origin: Origin,
    given: &'a [&'a Seed],
    /// The positions of the given seeds that are within the language.
    usable: &'a [usize],
}

impl<'a> Draw<'a> {
    fn seed(self) -> Option<&'a Seed> {
        match self.origin {
            Origin::Grammar | Origin::SmallLoop => None,
            Origin::Idiom(index) | Origin::ProbedIdiom(index) => Some(&IDIOMS[index]),
            Origin::WiderIdiom(index) => Some(&WIDER_IDIOMS[index]),
            Origin::Given(index) => Some(self.given[index]),
        }
    }

    /// A seed to splice from.
    fn donor(self, dice: &mut Dice) -> &'a Seed {
        if let Some(index) = dice.pick_any(self.usable).filter(|_| dice.chance(50)) {
            return self.given[index];
        }
        let idioms = if self.language == Language::Wider && dice.chance(70) { &WIDER_IDIOMS } else { &IDIOMS };
        &idioms[dice.below(idioms.len())]
    }
}

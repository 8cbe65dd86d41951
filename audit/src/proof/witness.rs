//! Inputs on which a method's MIR and its source differ, made as simple as can be.

use hakofuzz_core::Trap;
use hakofuzz_ir::mir::PhiOrder;

use crate::datum::{Datum, Instance};
use crate::run::{Bench, Bound, Calls, Effects, Input, Observation};
use crate::search::Sample;

/// How many inputs that differ are shrunk and offered as proof.
const WITNESSES: usize = 3;
/// How many simpler inputs are tried for one.
const SHRINK_TRIES: usize = 1_500;

/// An input, and what each side does on it.
pub(crate) struct Witness {
    pub input: Input,
    pub right: Effects,
    pub got: Observation,
    pub fuel: u64,
}

impl Witness {
    /// The first of [`Effects::values`] in which the sides differ: its position, what it should be, and what it is.
    pub fn first_wrong_value(&self) -> Option<(usize, &Datum, &Datum)> {
        let (right, got) = (&self.right.values, &self.got.as_ref().ok()?.values);
        let position = right.iter().zip(got).position(|(right, got)| right != got)?;
        Some((position, &right[position], &got[position]))
    }

    /// Whether nothing but their calls of stubs tells the sides apart.
    pub fn differs_only_outside(&self) -> bool {
        let (right, Ok(got)) = (&self.right, &self.got) else { return false };
        got.outside != right.outside
            && (&got.result, &got.values, &got.output) == (&right.result, &right.values, &right.output)
    }
}

/// What running the MIR on all samples showed.
pub(crate) enum Comparison {
    Agreed,
    /// The simplest first.
    Differs(Vec<Witness>),
    /// It differs only with made-up results of callees.
    DiffersIfMadeUp,
    /// No run got past an operation that is not modelled.
    UnknownOp,
}

/// Runs MIR in one order of assigning PHIs, beside its source.
pub(crate) struct Comparer<'a, 'l> {
    pub bench: &'a mut Bench<'l>,
    pub mir: &'a Bound,
    pub phi_order: PhiOrder,
}

impl Comparer<'_, '_> {
    /// `favourite` is offered first, and as it is, if it differs too.
    pub fn compare(&mut self, samples: &[Sample], favourite: Option<Input>) -> Comparison {
        let (mut differing, mut compared) = (Vec::new(), 0);
        for Sample { input, effects, fuel, .. } in samples {
            let Some(got) = self.observe(input, *fuel) else { continue };
            compared += 1;
            if got.as_ref() != Ok(effects) {
                differing.push(Witness { input: input.clone(), right: effects.clone(), got, fuel: *fuel });
            }
        }
        if differing.is_empty() {
            return if compared == 0 { Comparison::UnknownOp } else { Comparison::Agreed };
        }
        let library = self.bench.library;
        // A wrong value says more than an error, which the same slip often gives as well.
        differing.sort_by_key(|it| (it.input.has_made_up_results(library), it.got.is_err(), it.input.size()));
        let stride = differing.len().div_ceil(WITNESSES);
        let mut witnesses: Vec<_> = differing.into_iter().step_by(stride).map(|witness| self.shrink(witness)).collect();
        witnesses.retain(|witness| !witness.input.has_made_up_results(library));
        witnesses.splice(..0, favourite.and_then(|input| self.witness(input)));
        witnesses.dedup_by(|a, b| a.input == b.input);
        if witnesses.is_empty() { Comparison::DiffersIfMadeUp } else { Comparison::Differs(witnesses) }
    }

    /// What the MIR does, unless it comes upon what is not modelled.
    pub fn observe(&mut self, input: &Input, fuel: u64) -> Option<Observation> {
        let got = self.bench.observe_mir(self.mir, self.phi_order, fuel, &mut Calls::new(self.bench.library, input));
        Some(got).filter(|got| *got != Err(Trap::UnknownOp))
    }

    fn witness(&mut self, input: Input) -> Option<Witness> {
        let right = self.bench.observe_source(&mut Calls::new(self.bench.library, &input))?;
        let fuel = self.bench.fuel_used;
        let got = self.observe(&input, fuel).filter(|got| got.as_ref() != Ok(&right))?;
        Some(Witness { input, right, got, fuel })
    }

    fn shrink(&mut self, mut best: Witness) -> Witness {
        let mut tries = 0;
        loop {
            let (size, is_error) = (best.input.size(), best.got.is_err());
            let mut candidates =
                simpler_inputs(&best.input).filter(|input| input.size() < size).take(SHRINK_TRIES - tries);
            let simpler = candidates.find_map(|input| {
                tries += 1;
                self.witness(input).filter(|witness| is_error || witness.got.is_ok())
            });
            drop(candidates);
            match simpler {
                Some(simpler) => best = simpler,
                None => return best,
            }
        }
    }
}

fn simpler_inputs(input: &Input) -> impl Iterator<Item = Input> {
    let fewer_results = input.results.keys().map(|key| {
        let mut simpler = input.clone();
        simpler.results.remove(key);
        simpler
    });
    let simpler_parts = input.parts().into_iter().enumerate().flat_map(move |(index, part)| {
        simpler_values(part).into_iter().map(move |value| {
            let mut simpler = input.clone();
            if let Some(part) = simpler.part_mut(index) {
                *part = value;
            }
            simpler
        })
    });
    fewer_results.chain(simpler_parts)
}

fn simpler_values(datum: &Datum) -> Vec<Datum> {
    let without = |members: &std::collections::BTreeMap<String, Datum>, name: &String| {
        members.iter().filter(|(other, _)| *other != name).map(|(name, item)| (name.clone(), item.clone())).collect()
    };
    match datum {
        &Datum::Int(value) => [0, 1, value / 2, value - value.signum()].map(Datum::Int).to_vec(),
        Datum::Str(text) => {
            let chars: Vec<_> = text.chars().collect();
            shorter(&chars).map(|chars| Datum::Str(chars.into_iter().collect())).collect()
        }
        Datum::Array(items) => shorter(items).map(Datum::Array).collect(),
        Datum::Map(entries) => entries.keys().map(|key| Datum::Map(without(entries, key))).collect(),
        Datum::Instance(it) => it
            .fields
            .keys()
            .map(|name| Datum::Instance(Instance { fields: without(&it.fields, name), ..it.clone() }))
            .collect(),
        _ => Vec::new(),
    }
}

/// A sequence without one of its halves, then without one of its quarters, and so on.
fn shorter<T: Clone>(items: &[T]) -> impl Iterator<Item = Vec<T>> {
    let lengths = std::iter::successors(Some(items.len()), |length| Some(length / 2)).take_while(|&length| length > 0);
    let cuts = lengths.flat_map(|length| (0..items.len()).step_by(length).map(move |start| start..start + length));
    cuts.take(300).map(|cut| [&items[..cut.start], &items[cut.end.min(items.len())..]].concat())
}

//! Makes values, and changes inputs: at random, or as a hint says.

use std::collections::BTreeMap;

use fastrand::Rng;
use hakofuzz_core::{Float, Type, Value};
use hakofuzz_lang::{BoxId, Expr, MethodId, MethodKind};
use rustc_hash::FxHashMap;

use super::examples::Examples;
use super::hints::{Change, Hint};
use super::kinds::Kinds;
use crate::Library;
use crate::datum::{Datum, Instance};
use crate::kind::Kind;
use crate::library::strings_in;
use crate::run::{Call, Input, takes_receiver};

const MAX_STRING_BYTES: usize = 4_000;
const MAX_PARTS: usize = 150;
/// How many methods of the closure lend their literals.
const NEAREST_METHODS: usize = 12;
const PLAIN_STRINGS: [&str; 12] = ["", "a", "ab", "x y", "1", "0", "42", "-7", " ", "\n", "\"", "\\"];
const TYPES: [Type; 8] = [Type::Int, Type::Int, Type::Str, Type::Str, Type::Null, Type::Bool, Type::Array, Type::Map];

/// The values that suit one method.
pub(super) struct Mutator<'a> {
    pub rng: Rng,
    library: &'a Library,
    kinds: &'a Kinds<'a>,
    examples: &'a Examples,
    own_strings: Vec<&'a str>,
    nearby_strings: Vec<&'a str>,
    integers: Vec<i64>,
    documents: FxHashMap<String, Vec<&'a str>>,
    /// Whether the results of real callees may be made up.
    pub may_make_up_results: bool,
}

impl<'a> Mutator<'a> {
    /// `closure` starts with the method.
    pub fn new(library: &'a Library, closure: &[MethodId], kinds: &'a Kinds, examples: &'a Examples) -> Self {
        let (program, method) = (&library.program, &library.program[closure[0]]);
        let callees = closure.iter().take(NEAREST_METHODS).flat_map(|&callee| strings_in(program, callee));
        let callers = examples.callers_of(&program[method.name], method.params.len());
        let mut integers = vec![0, 0, 1, 1, 2, 3, -1];
        program.walk_exprs_in(method.body, &mut |expr| {
            if let Expr::Literal(Value::Int(value)) | Expr::Suffixed(value, _) = program[expr] {
                integers.push(value);
            }
        });
        Self {
            rng: Rng::with_seed(0),
            library,
            kinds,
            examples,
            own_strings: strings_in(program, closure[0]),
            nearby_strings: callees
                .chain(callers.into_iter().flat_map(|it| it.strings.iter().map(String::as_str)))
                .collect(),
            integers,
            documents: FxHashMap::default(),
            may_make_up_results: false,
        }
    }

    /// The inputs that a search starts from: calls that the code base makes, and some that fit the parameters.
    pub fn first_inputs(&mut self, id: MethodId) -> Vec<Input> {
        let (program, method) = (&self.library.program, &self.library.program[id]);
        let callers = self.examples.callers_of(&program[method.name], method.params.len());
        // Among many parameters, a value at random is nearly always wrong for one.
        let plain = [(0, Type::Int), (1, Type::Int), (1, Type::Str)].map(|(number, usual)| {
            let value = |&param| match self.kinds.of_var(param).unwrap_or(Kind::Core(usual)) {
                Kind::Core(Type::Int) => Some(Datum::Int(number)),
                Kind::Core(Type::Str) => Some(Datum::Str("a".repeat(number as usize))),
                _ => None,
            };
            program[method.params].iter().map(value).collect::<Vec<_>>()
        });
        let unknown = vec![vec![None; method.params.len()]; 6];
        let calls = callers.into_iter().flat_map(|callers| &callers.calls).chain(&plain).chain(&unknown);
        let inputs = calls.map(|call| {
            let mut values = Vec::new();
            if takes_receiver(program, id) {
                values.push(self.instance(method.owner, 0));
            }
            for (&param, given) in program[method.params].iter().zip(call) {
                values.push(given.clone().unwrap_or_else(|| self.fresh(self.kinds.of_var(param), 0)));
            }
            Input { values, ..Input::default() }
        });
        inputs.collect()
    }

    fn chance(&mut self, percent: u8) -> bool {
        self.rng.u8(..100) < percent
    }

    fn word(&mut self) -> &'a str {
        let words: &[&str] = match self.rng.u8(..10) {
            0..5 if !self.own_strings.is_empty() => &self.own_strings,
            0..7 if !self.nearby_strings.is_empty() => &self.nearby_strings,
            _ => &PLAIN_STRINGS,
        };
        words[self.rng.usize(..words.len())]
    }

    fn fresh(&mut self, kind: Option<Kind>, depth: usize) -> Datum {
        let ty = match kind {
            Some(Kind::Instance(class)) if depth < 3 => return self.instance(class, depth),
            Some(Kind::Instance(_)) => Type::Null,
            Some(Kind::Core(ty)) => ty,
            None => TYPES[self.rng.usize(..if depth < 2 { TYPES.len() } else { 4 })],
        };
        match ty {
            Type::Null | Type::Object => Datum::Null,
            Type::Bool => Datum::Bool(self.rng.bool()),
            Type::Int => Datum::Int(self.integers[self.rng.usize(..self.integers.len())]),
            Type::Float => Datum::Float(Float::new(f64::from(self.rng.u8(..8)) / 2.0)),
            Type::Str => Datum::Str((0..self.rng.usize(1..3)).map(|_| self.word()).collect()),
            Type::Array => Datum::Array((0..self.rng.usize(..3)).map(|_| self.fresh(None, depth + 2)).collect()),
            Type::Map => Datum::Map(BTreeMap::new()),
        }
    }

    fn instance(&mut self, class: BoxId, depth: usize) -> Datum {
        let program = &self.library.program;
        let constructors = self.library.references.constructors(class).iter();
        let birth = constructors.rev().find(|&&method| program[method].kind == MethodKind::Birth);
        let params = birth.map_or(&[][..], |&birth| &program[program[birth].params]);
        let birth = params.iter().map(|&param| self.fresh(self.kinds.of_var(param), depth + 1)).collect();
        Datum::Instance(Instance { birth, ..Instance::of_class(&program[program[class].name]) })
    }

    /// Changes one part of an input at random. `calls` are those that a run on it made.
    pub fn at_random(&mut self, input: &mut Input, calls: &[Call]) {
        if self.chance(if self.may_make_up_results { 35 } else { 10 }) {
            let index = self.rng.usize(..calls.len().max(1));
            if let Some(call) = calls.get(index) {
                self.take_over(input, call);
            }
        }
        let parts = input.parts();
        let (count, other) = (parts.len(), self.rng.choice(&parts).map(|&part| part.clone()));
        let (Some(other), Some(part)) = (other, input.part_mut(self.rng.usize(..count.max(1)))) else { return };
        match part {
            Datum::Instance(_) => {}
            _ if self.chance(8) => *part = self.fresh(None, 0),
            Datum::Null => *part = self.fresh(None, 0),
            Datum::Bool(value) => *value = !*value,
            Datum::Int(value) => *value = self.integer_near(*value, &other),
            Datum::Float(_) => *part = self.fresh(Some(Kind::Core(Type::Float)), 0),
            Datum::Str(text) => self.edit(text, &other),
            Datum::Array(items) if count < MAX_PARTS && (items.is_empty() || self.chance(65)) => {
                let item = self.rng.choice(&*items).cloned().unwrap_or_else(|| self.fresh(None, 1));
                items.push(item);
            }
            Datum::Array(items) => _ = items.pop(),
            Datum::Map(entries) if count < MAX_PARTS && (entries.is_empty() || self.chance(65)) => {
                entries.insert(self.word().to_owned(), self.fresh(None, 1));
            }
            Datum::Map(entries) => {
                if let Some(key) = self.rng.choice(entries.keys()).cloned() {
                    entries.remove(&key);
                }
            }
        }
    }

    fn integer_near(&mut self, value: i64, other: &Datum) -> i64 {
        match (self.rng.u8(..6), other) {
            (0 | 1, Datum::Str(text)) => text.find(self.word()).unwrap_or_else(|| self.rng.usize(..=text.len())) as i64,
            (2, Datum::Str(text)) => text.len() as i64,
            (0..3, Datum::Array(items)) => self.rng.usize(..=items.len()) as i64,
            (3, _) => self.integers[self.rng.usize(..self.integers.len())],
            _ => value.saturating_add(self.rng.i64(-2..=3)).max(-i64::MAX),
        }
    }

    fn place_in(&mut self, text: &str, from: usize) -> usize {
        text.floor_char_boundary(self.rng.usize(from.min(text.len())..=text.len()))
    }

    fn edit(&mut self, text: &mut String, other: &Datum) {
        let start = self.place_in(text, 0);
        let end = if self.chance(50) { text.ceil_char_boundary(start + 1) } else { self.place_in(text, start) };
        match (self.rng.u8(..12), other) {
            _ if text.len() > MAX_STRING_BYTES => text.truncate(start),
            (0..3, _) => text.push_str(self.word()),
            (3..5, _) => text.insert_str(start, self.word()),
            (5, _) => text.replace_range(start..end, self.word()),
            (6, _) => text.replace_range(start..end, ""),
            (7, _) => text.truncate(start),
            (8, _) => *text = [&text[..end], &text[start..]].concat(),
            (9, Datum::Str(other)) => text.insert_str(start, other),
            (10, _) => text.extend_from_within(..),
            _ => *text = self.word().to_owned(),
        }
    }

    /// Makes the result of a call a part of the input, where that is allowed.
    fn take_over(&mut self, input: &mut Input, call: &Call) {
        if self.can_take_over(call) {
            input.results.entry(call.key).or_insert_with(|| call.result.clone().unwrap_or(Datum::Null));
        }
    }

    fn can_take_over(&self, call: &Call) -> bool {
        self.may_make_up_results || self.library.stubs.contains_key(&call.key.callee)
    }

    /// Makes a hint's change, to the part of the input that its value most likely came from.
    pub fn as_hinted(&mut self, input: &mut Input, hint: &Hint, calls: &[Call]) {
        let gave_it = |call: &&Call| call.result.as_ref().is_some_and(|result| likeness(result, &hint.seen) == SAME);
        let sources: Vec<_> = calls.iter().filter(gave_it).filter(|call| self.can_take_over(call)).collect();
        let is_in_input = input.parts().into_iter().any(|part| likeness(part, &hint.seen) == SAME);
        if !sources.is_empty() && (!is_in_input || self.chance(50)) {
            // The last call is the likeliest, since a method often returns at the first result that it dislikes.
            let call = sources[if self.chance(50) { sources.len() - 1 } else { self.rng.usize(..sources.len()) }];
            self.take_over(input, call);
            if let Some(result) = input.results.get_mut(&call.key) {
                self.change(result, hint);
            }
            return;
        }
        let scores: Vec<_> = input.parts().into_iter().map(|part| likeness(part, &hint.seen)).collect();
        let best = scores.iter().copied().max().filter(|&best| best > 0);
        let candidates: Vec<_> = (0..scores.len()).filter(|&index| Some(scores[index]) == best).collect();
        if let Some(part) = self.rng.choice(candidates).and_then(|index| input.part_mut(index)) {
            self.change(part, hint);
        }
    }

    fn change(&mut self, part: &mut Datum, Hint { seen, change, .. }: &Hint) {
        // Where the value that was seen lies inside this part, if it is only a piece of it.
        let piece = match (&*part, seen) {
            (Datum::Str(text), Datum::Str(seen)) if !seen.is_empty() && text != seen => {
                let places: Vec<_> = text.match_indices(seen.as_str()).map(|(at, _)| at..at + seen.len()).collect();
                self.rng.choice(places)
            }
            _ => None,
        };
        match (change, part, piece) {
            (Change::To(Datum::Str(with)), Datum::Str(text), Some(piece)) => text.replace_range(piece, with),
            (Change::To(datum), part, _) => *part = datum.clone(),
            (&Change::ToKind(kind), part, _) => *part = self.fresh(Some(kind), 0),
            (Change::Holding(needle, from), Datum::Str(text), piece) => {
                let piece = piece.unwrap_or(0..text.len());
                self.put_in(text, needle, (piece.start + from).min(piece.end)..piece.end);
            }
            (Change::Without(needle), Datum::Str(text), _) => *text = text.replace(needle.as_str(), ""),
            (Change::Overwritten { at, bytes, with }, Datum::Str(text), piece) => {
                let start = text.floor_char_boundary(at + piece.map_or(0, |piece| piece.start));
                let end = if self.chance(50) { start } else { text.floor_char_boundary(start + bytes) };
                text.replace_range(start..end, with);
            }
            (&Change::Length(length), Datum::Str(text), _) => {
                *text = text.chars().chain(['a'; 200]).take(length).collect()
            }
            (&Change::Length(length), Datum::Array(items), _) => {
                let filler = items.last().cloned().unwrap_or_else(|| self.fresh(None, 2));
                items.resize(length.min(12), filler);
            }
            (
                Change::Member(name, kind),
                Datum::Map(members) | Datum::Instance(Instance { fields: members, .. }),
                _,
            ) => {
                members.insert(name.clone(), self.fresh(*kind, 1));
            }
            (&Change::Element(kind), Datum::Array(items), _) => {
                let item = self.fresh(kind, 1);
                if kind.is_some() && self.chance(50) { *items = vec![item] } else { items.push(item) }
            }
            _ => {}
        }
    }

    /// Makes a string hold `needle` somewhere in `range`, or replaces it by a document that does.
    fn put_in(&mut self, text: &mut String, needle: &str, range: std::ops::Range<usize>) {
        if needle.len() > 2 && self.chance(15) {
            let examples = self.examples;
            let find = || examples.documents_with(needle).take(30).collect();
            if let Some(document) = self.rng.choice(&*self.documents.entry(needle.to_owned()).or_insert_with(find)) {
                return (*document).clone_into(text);
            }
        }
        let at = match self.rng.u8(..10) {
            0..6 => range.end,
            6..8 => range.start,
            _ => self.rng.usize(range.start..=range.end),
        };
        // What follows a key is most often its value.
        let filler = if self.chance(40) { self.word() } else { "" };
        text.insert_str(text.floor_char_boundary(at), &format!("{needle}{filler}"));
    }
}

const SAME: u8 = 3;

/// How likely it is that a value which a run met is this part of its input, or came from it.
fn likeness(part: &Datum, seen: &Datum) -> u8 {
    match (part, seen) {
        _ if part == seen => SAME,
        (Datum::Instance(part), Datum::Instance(seen)) if part.class == seen.class => SAME,
        (Datum::Str(part), Datum::Str(seen)) if part.contains(seen.as_str()) => 2,
        _ => u8::from(part.ty() == seen.ty()),
    }
}

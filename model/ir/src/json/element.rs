//! Typed access to JSON, with the path of whatever is wrong.

use hakofuzz_core::List;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::Value as Json;

use crate::{Op, Unmodelled, ValueId};

/// A JSON document that is malformed or does not fit its schema.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("at {}: {cause}", if path.is_empty() || path == "." { "the top level" } else { path })]
pub struct JsonError {
    /// The bad element, such as `functions[0].blocks[2].instructions[1].lhs`.
    pub path: String,
    /// What is wrong with it.
    pub cause: String,
}

pub(super) type Read<T> = Result<T, JsonError>;

impl JsonError {
    pub(super) fn new(path: impl Into<String>, cause: impl ToString) -> Self {
        Self { path: path.into(), cause: cause.to_string() }
    }

    /// The same error, seen from the parent of `step`.
    pub(super) fn under(self, step: impl std::fmt::Display) -> Self {
        let dot = if self.path.is_empty() || self.path.starts_with('[') { "" } else { "." };
        Self { path: format!("{step}{dot}{}", self.path), cause: self.cause }
    }
}

fn located<'de, T: Deserialize<'de>>(from: impl serde::Deserializer<'de>) -> Read<T> {
    serde_path_to_error::deserialize(from)
        .map_err(|error| JsonError::new(error.path().to_string().trim_end_matches(['?', '.']), error.inner()))
}

/// Tracking the path is slow, so a document is read a second time when it turns out to be bad.
pub(super) fn parse<'de, T: Deserialize<'de>>(text: &'de str) -> Read<T> {
    serde_json::from_str(text).map_err(|error| {
        located::<T>(&mut serde_json::Deserializer::from_str(text)).err().unwrap_or_else(|| JsonError::new("", error))
    })
}

/// The value under `key`. An absent key reads as null.
pub(super) fn field<'de, T: Deserialize<'de>>(object: &'de Json, key: &str) -> Read<T> {
    if !object.is_object() {
        return Err(JsonError::new("", "expected an object"));
    }
    T::deserialize(&object[key]).or_else(|_| match object.get(key) {
        Some(value) => located(value).map_err(|error| error.under(key)),
        None => Err(JsonError::new(key, "missing")),
    })
}

/// Turns the ids of a file, which may be sparse and huge, into dense ones.
#[derive(Default)]
pub(super) struct Numbering {
    dense: FxHashMap<u32, u32>,
    pub numbers: Vec<u32>,
}

impl Numbering {
    pub fn id(&mut self, number: u32) -> u32 {
        *self.dense.entry(number).or_insert_with(|| {
            self.numbers.push(number);
            self.numbers.len() as u32 - 1
        })
    }

    pub fn known(&self, number: u32) -> Option<u32> {
        self.dense.get(&number).copied()
    }

    /// An id that no number of the file leads to, shown as `number`.
    pub fn extra(&mut self, number: u32) -> u32 {
        self.numbers.push(number);
        self.numbers.len() as u32 - 1
    }
}

/// The names of operations that are not modelled, each once.
#[derive(Default)]
pub(super) struct Unknown {
    indices: FxHashMap<Unmodelled, u32>,
    pub names: Vec<Unmodelled>,
}

impl Unknown {
    /// An operation whose operands are not known.
    pub fn op(&mut self, name: String) -> Op {
        self.add(Unmodelled::Op(name), List::EMPTY)
    }

    pub fn add(&mut self, name: Unmodelled, operands: List<ValueId>) -> Op {
        let index = *self.indices.entry(name).or_insert_with_key(|name| {
            self.names.push(name.clone());
            self.names.len() as u32 - 1
        });
        Op::Unknown(index, operands)
    }
}

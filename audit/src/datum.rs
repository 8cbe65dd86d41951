//! Values apart from any heap: the inputs of a call, and what became of them.

use std::collections::BTreeMap;

use hakofuzz_core::{Float, Heap, Type, Value};

/// How much of a value is looked at. References can form cycles, and share their parts.
const MAX_DEPTH: usize = 6;
const MAX_PARTS: usize = 2_000;

/// A value with all that it refers to, as a tree.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Datum {
    Null,
    Bool(bool),
    Int(i64),
    Float(Float),
    Str(String),
    Array(Vec<Datum>),
    Map(BTreeMap<String, Datum>),
    Instance(Instance),
}

/// An instance of a user box.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Instance {
    pub class: String,
    /// For an input, the arguments of `new`.
    pub birth: Vec<Datum>,
    /// For an input, what is written after that.
    pub fields: BTreeMap<String, Datum>,
}

impl Instance {
    /// One without arguments or fields.
    pub fn of_class(class: &str) -> Self {
        Self { class: class.to_owned(), birth: Vec::new(), fields: BTreeMap::new() }
    }
}

impl Datum {
    /// A value as it is now.
    pub fn of(value: Value, heap: &Heap) -> Self {
        Self::of_part(value, heap, MAX_DEPTH, &mut { MAX_PARTS })
    }

    fn of_part(value: Value, heap: &Heap, depth: usize, parts: &mut usize) -> Self {
        *parts = parts.saturating_sub(1);
        let taken = if depth == 0 { 0 } else { *parts };
        let mut part = |value| Self::of_part(value, heap, depth - 1, parts);
        match value {
            Value::Null => Self::Null,
            Value::Bool(value) => Self::Bool(value),
            Value::Int(value) => Self::Int(value),
            Value::Float(value) => Self::Float(value),
            Value::Str(text) => Self::Str(heap.str(text).to_owned()),
            Value::Array(array) => Self::Array(heap.array(array).iter().take(taken).map(|&item| part(item)).collect()),
            Value::Map(map) => Self::Map(
                heap.entries(map).take(taken).map(|(key, item)| (heap.str(key).to_owned(), part(item))).collect(),
            ),
            Value::Object(object) => {
                // A field that holds null reads like one that was never written.
                let written = heap.fields(object).iter().filter(|(_, item)| *item != Value::Null).take(taken);
                let fields = written.map(|&(name, item)| (heap.str(name).to_owned(), part(item))).collect();
                Self::Instance(Instance { fields, ..Instance::of_class(heap.str(heap.class_of(object))) })
            }
        }
    }

    pub fn ty(&self) -> Type {
        match self {
            Self::Null => Type::Null,
            Self::Bool(_) => Type::Bool,
            Self::Int(_) => Type::Int,
            Self::Float(_) => Type::Float,
            Self::Str(_) => Type::Str,
            Self::Array(_) => Type::Array,
            Self::Map(_) => Type::Map,
            Self::Instance(_) => Type::Object,
        }
    }

    pub fn is_scalar(&self) -> bool {
        !matches!(self, Self::Array(_) | Self::Map(_) | Self::Instance(_))
    }

    /// Whether the language says what `print` shows of it.
    pub fn is_printable(&self) -> bool {
        match self {
            Self::Array(items) => items.iter().all(Self::is_printable),
            other => other.is_scalar(),
        }
    }

    /// Calls `visit` on the value and then on everything inside it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        match self {
            Self::Array(items) => items.iter().for_each(|item| item.walk(visit)),
            Self::Map(entries) => entries.values().for_each(|item| item.walk(visit)),
            Self::Instance(it) => it.birth.iter().chain(it.fields.values()).for_each(|item| item.walk(visit)),
            _ => {}
        }
    }

    /// The part that [`Self::walk`] visits after `skipped` others. That is lowered by the number that were passed.
    pub fn part_mut(&mut self, skipped: &mut usize) -> Option<&mut Self> {
        if *skipped == 0 {
            return Some(self);
        }
        *skipped -= 1;
        match self {
            Self::Array(items) => items.iter_mut().find_map(|item| item.part_mut(skipped)),
            Self::Map(entries) => entries.values_mut().find_map(|item| item.part_mut(skipped)),
            Self::Instance(it) => {
                it.birth.iter_mut().chain(it.fields.values_mut()).find_map(|item| item.part_mut(skipped))
            }
            _ => None,
        }
    }
}

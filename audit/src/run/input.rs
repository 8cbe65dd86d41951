//! All that a call of a method depends on.

use std::collections::BTreeMap;

use hakofuzz_core::{Builtin, Heap, Trap, Value};
use hakofuzz_lang::shape::has_receiver;
use hakofuzz_lang::{MethodId, MethodKind, Program};

use crate::Library;
use crate::datum::Datum;

/// The calls of one callee with one list of arguments. It does not change when the arguments do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct CallKey {
    pub callee: MethodId,
    /// How many other lists of arguments the callee was given before.
    pub nth: usize,
}

/// The input of one call.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Input {
    /// The receiver, unless the method is static or a `birth`, and then the arguments.
    pub values: Vec<Datum>,
    /// The results of stubs. A real callee that the method calls itself can be given a made-up result in the same way.
    pub results: BTreeMap<CallKey, Datum>,
}

impl Input {
    /// Every part of every value, in an order that only depends on their structure.
    pub fn parts(&self) -> Vec<&Datum> {
        let mut parts = Vec::new();
        self.values.iter().chain(self.results.values()).for_each(|root| root.walk(&mut |part| parts.push(part)));
        parts
    }

    /// One of [`Self::parts`].
    pub fn part_mut(&mut self, mut index: usize) -> Option<&mut Datum> {
        self.values.iter_mut().chain(self.results.values_mut()).find_map(|root| root.part_mut(&mut index))
    }

    pub fn has_made_up_results(&self, library: &Library) -> bool {
        self.results.keys().any(|key| !library.stubs.contains_key(&key.callee))
    }

    /// A measure that is lowest for what a person reads most easily.
    pub fn size(&self) -> usize {
        let weight = |part: &Datum| match part {
            Datum::Str(text) => 4 + 2 * text.len(),
            Datum::Int(value) => 2 + (2 * value.unsigned_abs().min(500) as usize) + usize::from(*value < 0),
            Datum::Null | Datum::Bool(_) => 2,
            _ => 8,
        };
        self.parts().into_iter().map(weight).sum::<usize>() + 20 * self.results.len()
    }
}

/// Whether the values of a method's input start with a receiver. A `birth` is given a new one.
pub(crate) fn takes_receiver(program: &Program, method: MethodId) -> bool {
    has_receiver(program, method) && program[method].kind != MethodKind::Birth
}

/// Runs the `birth` of a new instance of a box, given by its name.
pub(super) type Construct<'a> = dyn FnMut(&str, Value, &[Value], &mut Heap) -> Result<(), Trap> + 'a;

/// Puts a value on the heap.
pub(super) fn build(datum: &Datum, heap: &mut Heap, construct: &mut Construct) -> Result<Value, Trap> {
    let mut all = |items: &[Datum], heap: &mut Heap| -> Result<Vec<_>, Trap> {
        items.iter().map(|item| build(item, heap, construct)).collect()
    };
    Ok(match datum {
        Datum::Null => Value::Null,
        &Datum::Bool(value) => Value::Bool(value),
        &Datum::Int(value) => Value::Int(value),
        &Datum::Float(value) => Value::Float(value),
        Datum::Str(text) => heap.new_string(text)?,
        Datum::Array(items) => {
            let items = all(items, heap)?;
            heap.new_array(&items)?
        }
        Datum::Map(entries) => {
            let map = heap.new_map()?;
            for (key, item) in entries {
                let args = [map, heap.new_string(key)?, build(item, heap, construct)?];
                heap.builtin(Builtin::Set, &args)?;
            }
            map
        }
        Datum::Instance(it) => {
            let (args, class) = (all(&it.birth, heap)?, heap.add_text(&it.class)?);
            let instance = heap.new_object(class)?;
            construct(&it.class, instance, &args, heap)?;
            for (name, item) in &it.fields {
                let (name, item) = (heap.add_text(name)?, build(item, heap, construct)?);
                heap.set_field(instance, name, item)?;
            }
            instance
        }
    })
}

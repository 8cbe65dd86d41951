//! How maps and instances lie on the heap.

use std::collections::BTreeMap;

use crate::{Reset, Text, Texts, Value};

/// The entries of a map, in the order of their keys.
#[derive(Debug, Clone, Default)]
pub(crate) struct Map(pub BTreeMap<Box<str>, Entry>);

#[derive(Debug, Clone, Copy)]
pub(crate) struct Entry {
    /// What `set` answers, which ends in the key. It is kept so that overwriting takes no memory.
    pub answer: Text,
    pub value: Value,
}

impl Reset for Map {
    fn reset(&mut self) {
        self.0.clear();
    }
}

/// An instance. It has only the fields that were written, in the order of their names.
#[derive(Debug, Clone, Default)]
pub(crate) struct Object {
    pub class: Text,
    pub fields: Vec<(Text, Value)>,
}

impl Object {
    /// Where the field is, or else where it belongs.
    pub fn find(&self, texts: &Texts, name: Text) -> Result<usize, usize> {
        self.fields.binary_search_by(|&(field, _)| texts[field].cmp(&texts[name]))
    }
}

impl Reset for Object {
    fn reset(&mut self) {
        self.class = Text::default();
        self.fields.clear();
    }
}

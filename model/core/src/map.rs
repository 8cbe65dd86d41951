//! Maps, and their methods.

use std::collections::BTreeMap;

use crate::{Heap, MapId, Reset, Text, Trap, Value};

/// The entries of a map, in the order of their keys. Each holds its key once more, as a string value.
#[derive(Debug, Clone, Default)]
pub(crate) struct Map(BTreeMap<Box<str>, (Text, Value)>);

impl Reset for Map {
    fn reset(&mut self) {
        self.0.clear();
    }
}

impl Heap {
    /// Makes an empty map.
    pub fn new_map(&mut self) -> Result<Value, Trap> {
        self.charge(16 * size_of::<(Box<str>, Text, Value)>())?;
        self.maps.add();
        Ok(Value::Map(MapId(self.maps.len() as u32 - 1)))
    }

    /// The keys and values of a map, in the order of the keys.
    pub fn entries(&self, map: MapId) -> impl ExactSizeIterator<Item = (Text, Value)> {
        self.maps[map.0 as usize].0.values().copied()
    }

    pub(crate) fn map_get(&mut self, map: MapId, key: Value) -> Result<Value, Trap> {
        let key = self.text_of(key)?;
        match self.maps[map.0 as usize].0.get(self.str(key)) {
            Some(&(_, value)) => Ok(value),
            None => self.message("[map/missing] Key not found: ", key),
        }
    }

    pub(crate) fn map_set(&mut self, map: MapId, key: Value, value: Value) -> Result<Value, Trap> {
        let key = self.text_of(key)?;
        if self.maps[map.0 as usize].0.insert(self.texts[key].into(), (key, value)).is_none() {
            self.charge(2 * size_of::<(Box<str>, Text, Value)>() + key.len())?;
        }
        self.message("Set key: ", key)
    }

    fn message(&mut self, prefix: &str, key: Text) -> Result<Value, Trap> {
        self.charge(prefix.len())?;
        let prefix = self.texts.add(prefix);
        self.concat(Value::Str(prefix), Value::Str(key))
    }
}

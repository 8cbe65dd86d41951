//! Maps, and their methods. A key is the text of a value, so `1` and `"1"` are one key.

use crate::stored::Entry;
use crate::{Builtin, Heap, MapId, Text, Trap, Value};

/// What `set` answers, before the key.
const SET: &str = "Set key: ";

const MISSING: &str = "[map/missing] Key not found: ";

impl Heap {
    /// Makes an empty map.
    pub fn new_map(&mut self) -> Result<Value, Trap> {
        // The first node of the tree has room for about this many entries.
        self.charge(12 * size_of::<(Box<str>, Entry)>())?;
        self.maps.add();
        Ok(Value::Map(MapId(self.maps.len() as u32 - 1)))
    }

    /// The keys and values of a map, in the order of the keys.
    pub fn entries(&self, map: MapId) -> impl ExactSizeIterator<Item = (Text, Value)> {
        let entries = self.maps[map.0 as usize].0.values();
        entries.map(|&Entry { answer, value }| (answer.part(SET.len()..answer.len()), value))
    }

    /// Whether a value is the text that `get` gives for a key that a map lacks.
    pub fn is_missing_entry(&self, value: Value) -> bool {
        matches!(value, Value::Str(text) if self.str(text).starts_with(MISSING))
    }

    pub(crate) fn map_method(&mut self, builtin: Builtin, map: MapId, args: &[Value]) -> Result<Value, Trap> {
        use Builtin::*;
        let index = map.0 as usize;
        // From here on the key is in `scratch`.
        if let Some(&key) = args.first() {
            self.render(key)?;
        }
        match (builtin, args) {
            (Length | Size | Len, []) => Ok(Value::Int(self.entries(map).len() as i64)),
            (Has, [_]) => Ok(Value::Bool(self.maps[index].0.contains_key(&*self.scratch))),
            (Get | Index, [_]) => match self.maps[index].0.get(&*self.scratch) {
                Some(entry) => Ok(entry.value),
                None => self.answer(MISSING).map(Value::Str),
            },
            (Set | SetIndex, &[_, value]) => self.set_entry(index, value).map(Value::Str),
            (Delete | Remove, [_]) => {
                let found = self.maps[index].0.remove(&*self.scratch).is_some();
                self.answer(if found { "Deleted key: " } else { "Key not found: " }).map(Value::Str)
            }
            (Keys, []) => self.new_array(&self.entries(map).map(|(key, _)| Value::Str(key)).collect::<Vec<_>>()),
            (Values, []) => self.new_array(&self.entries(map).map(|(_, value)| value).collect::<Vec<_>>()),
            (Clear, []) => {
                self.maps[index].0.clear();
                self.new_string("Map cleared")
            }
            _ => self.unmodelled(),
        }
    }

    fn set_entry(&mut self, map: usize, value: Value) -> Result<Text, Trap> {
        if let Some(entry) = self.maps[map].0.get_mut(&*self.scratch) {
            entry.value = value;
            return Ok(entry.answer);
        }
        self.charge(2 * size_of::<(Box<str>, Entry)>() + self.scratch.len())?;
        let answer = self.answer(SET)?;
        self.maps[map].0.insert(self.scratch.as_str().into(), Entry { answer, value });
        Ok(answer)
    }

    /// A message that ends in the key.
    fn answer(&mut self, prefix: &str) -> Result<Text, Trap> {
        self.charge(prefix.len() + self.scratch.len())?;
        Ok(self.texts.add_fmt(format_args!("{prefix}{}", self.scratch)))
    }
}

//! The methods of strings and arrays.

use std::ops::RangeInclusive;

use crate::{ArrayId, Caveat, Heap, Text, Trap, Type, Value};

/// A built-in method. Spellings of one operation stay apart, because Hakorune's routes tell them apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Builtin {
    /// `length()`: bytes of a string, or elements of an array.
    Length,
    /// `size()`, the same.
    Size,
    /// `len()`, the same.
    Len,
    /// `substring(from[, to])`, clamped to the string.
    Substring,
    /// `indexOf(text[, from])`, or -1.
    IndexOf,
    /// `lastIndexOf(text[, from])`, or -1.
    LastIndexOf,
    /// `contains(text)`.
    Contains,
    /// `startsWith(text)`.
    StartsWith,
    /// `toString()`.
    ToString,
    /// `push(value)`.
    Push,
    /// `get(index)`, or null.
    Get,
    /// `set(index, value)`: appends at the length, and does nothing further out.
    Set,
    /// `array[index]`, the same as `get`.
    Index,
    /// `array[index] = value`, the same as `set`.
    SetIndex,
}

impl Builtin {
    /// The builtin that is called as `receiver.name(...)`.
    pub fn named(name: &str) -> Option<Self> {
        use Builtin::*;
        [Length, Size, Len, Substring, IndexOf, LastIndexOf, Contains, StartsWith, ToString, Push, Get, Set]
            .into_iter()
            .find(|builtin| builtin.name() == name)
    }

    /// The method name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Length => "length",
            Self::Size => "size",
            Self::Len => "len",
            Self::Substring => "substring",
            Self::IndexOf => "indexOf",
            Self::LastIndexOf => "lastIndexOf",
            Self::Contains => "contains",
            Self::StartsWith => "startsWith",
            Self::ToString => "toString",
            Self::Push => "push",
            Self::Get | Self::Index => "get",
            Self::Set | Self::SetIndex => "set",
        }
    }

    /// How many arguments it takes, not counting the receiver.
    pub fn arity(self) -> RangeInclusive<usize> {
        match self {
            Self::Length | Self::Size | Self::Len | Self::ToString => 0..=0,
            Self::Substring | Self::IndexOf | Self::LastIndexOf => 1..=2,
            Self::Contains | Self::StartsWith | Self::Push | Self::Get | Self::Index => 1..=1,
            Self::Set | Self::SetIndex => 2..=2,
        }
    }

    /// The type of its result, which is not known for an element of an array.
    pub fn result(self) -> Option<Type> {
        match self {
            Self::Length | Self::Size | Self::Len | Self::IndexOf | Self::LastIndexOf => Some(Type::Int),
            Self::Substring | Self::ToString => Some(Type::Str),
            Self::Contains | Self::StartsWith => Some(Type::Bool),
            Self::Push | Self::Set | Self::SetIndex => Some(Type::Null),
            Self::Get | Self::Index => None,
        }
    }

    /// Whether it changes its receiver.
    pub fn mutates(self) -> bool {
        matches!(self, Self::Push | Self::Set | Self::SetIndex)
    }
}

impl Heap {
    /// Calls a builtin. `args[0]` is the receiver; if that is null, the call is a type error.
    pub fn builtin(&mut self, builtin: Builtin, args: &[Value]) -> Result<Value, Trap> {
        use Builtin::*;
        use Value::{Array, Bool, Int, Map, Null, Str};
        Ok(match (builtin, args) {
            (Length | Size | Len, &[Str(text)]) => Int(text.len() as i64),
            (Length | Size | Len, &[Array(array)]) => Int(self.array(array).len() as i64),
            (Substring, &[Str(text), Int(from)]) => self.substring(text, from, i64::MAX),
            (Substring, &[Str(text), Int(from), Int(to)]) => self.substring(text, from, to),
            (IndexOf, &[Str(text), Str(part)]) => self.index_of(text, part, 0),
            (IndexOf, &[Str(text), Str(part), Int(from)]) => self.index_of(text, part, from),
            (LastIndexOf, &[Str(text), Str(part)]) => self.last_index_of(text, part, i64::MAX),
            (LastIndexOf, &[Str(text), Str(part), Int(from)]) => self.last_index_of(text, part, from),
            (Contains, &[Str(text), Str(part)]) => Bool(self.str(text).contains(self.str(part))),
            (StartsWith, &[Str(text), Str(part)]) => Bool(self.str(text).starts_with(self.str(part))),
            (_, &[Null, ..]) => return Err(Trap::Type),
            (ToString, &[value]) => Str(self.text_of(value)?),
            (Get | Index, &[Array(array), Int(index)]) => {
                usize::try_from(index).ok().and_then(|index| self.array(array).get(index).copied()).unwrap_or(Null)
            }
            (Push, &[Array(array), value]) => self.set(array, self.array(array).len() as i64, value)?,
            (Set | SetIndex, &[Array(array), Int(index), value]) => self.set(array, index, value)?,
            (Length | Size | Len, &[Map(map)]) => Int(self.entries(map).len() as i64),
            (Get | Index, &[Map(map), key]) => self.map_get(map, key)?,
            (Set | SetIndex, &[Map(map), key, value]) => self.map_set(map, key, value)?,
            _ => {
                self.flag(Caveat::UnmodelledMethod);
                return Err(Trap::Type);
            }
        })
    }

    fn set(&mut self, array: ArrayId, index: i64, value: Value) -> Result<Value, Trap> {
        let len = self.array(array).len() as i64;
        if index == len {
            self.charge(2 * size_of::<Value>())?;
            self.arrays[array.0 as usize].push(value);
        } else if (0..len).contains(&index) {
            self.arrays[array.0 as usize][index as usize] = value;
        }
        Ok(Value::Null)
    }

    /// Clamps an index to the string, and says whether it lies between characters.
    fn clamp(&mut self, text: Text, index: i64) -> (usize, bool) {
        let index = index.clamp(0, text.len() as i64) as usize;
        let whole = self.texts.0.is_char_boundary(text.range().start + index);
        if !whole {
            self.flag(Caveat::InsideCharacter);
        }
        (index, whole)
    }

    fn substring(&mut self, text: Text, from: i64, to: i64) -> Value {
        Value::Str(match (self.clamp(text, from), self.clamp(text, to)) {
            ((from, true), (to, true)) if from < to => {
                Text { start: text.start + from as u32, len: (to - from) as u32 }
            }
            _ => Text::default(),
        })
    }

    fn index_of(&mut self, text: Text, part: Text, from: i64) -> Value {
        if from > text.len() as i64 {
            return Value::Int(-1);
        }
        let (from, _) = self.clamp(text, from);
        let text = self.str(text);
        let from = text.ceil_char_boundary(from);
        Value::Int(text[from..].find(self.str(part)).map_or(-1, |at| (from + at) as i64))
    }

    fn last_index_of(&mut self, text: Text, part: Text, from: i64) -> Value {
        let (from, _) = self.clamp(text, from);
        let text = self.str(text);
        let end = text.floor_char_boundary(from + part.len());
        Value::Int(text[..end].rfind(self.str(part)).map_or(-1, |at| at as i64))
    }
}

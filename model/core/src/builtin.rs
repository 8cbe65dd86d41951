//! The names and signatures of the methods of strings, arrays and maps.

use std::ops::RangeInclusive;

use strum::{EnumIter, EnumString, IntoEnumIterator, IntoStaticStr};

use crate::{Caveat, Heap, Trap, Type, Value};

/// A built-in method. Spellings of one operation stay apart, because Hakorune's routes tell them apart.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Hash,
    PartialOrd,
    Ord,
    EnumIter,
    EnumString,
    IntoStaticStr,
    serde::Serialize,
    serde::Deserialize,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "camelCase")]
pub enum Builtin {
    /// `length()`: bytes of a string, elements of an array, or entries of a map.
    Length,
    /// `size()`, the same.
    Size,
    /// `len()`, the same.
    Len,
    /// `substring(from[, to])`, clamped to the string.
    Substring,
    /// `indexOf(text[, from])` on a string, `indexOf(value)` on an array; or -1.
    IndexOf,
    /// `lastIndexOf(text[, from])`, or -1.
    LastIndexOf,
    /// `contains(text)` on a string, `contains(value)` on an array.
    Contains,
    /// `startsWith(text)`.
    StartsWith,
    /// `toString()`.
    ToString,
    /// `push(value)`.
    Push,
    /// `get(index)`, or null; `get(key)`, or a message.
    Get,
    /// `set(index, value)`: appends at the length, and does nothing further out. `set(key, value)` gives a message.
    Set,
    /// `receiver[index]`, the same as `get`.
    Index,
    /// `receiver[index] = value`, the same as `set`.
    SetIndex,
    /// `substr(from[, to])`, the same as `substring`.
    Substr,
    /// `find(text[, from])`, the same as a string's `indexOf`.
    Find,
    /// `concat(value)`.
    Concat,
    /// `replace(old, new)`, everywhere.
    Replace,
    /// `trim()`.
    Trim,
    /// `toUpper()`.
    ToUpper,
    /// `toUpperCase()`, the same.
    ToUpperCase,
    /// `toLower()`.
    ToLower,
    /// `toLowerCase()`, the same.
    ToLowerCase,
    /// `pop()`, or null.
    Pop,
    /// `insert(index, value)`, which does nothing out of range.
    Insert,
    /// `remove(index)`: the element, or null. On a map, the same as `delete`.
    Remove,
    /// `clear()` on an array or a map.
    Clear,
    /// `slice(from, to)`, a new array. A negative `to` is the length.
    Slice,
    /// `join(separator)`.
    Join,
    /// `sort()`, in place, of integers or of strings.
    Sort,
    /// `reverse()`, in place.
    Reverse,
    /// `has(key)`.
    Has,
    /// `delete(key)`, which gives a message.
    Delete,
    /// `keys()`, sorted.
    Keys,
    /// `values()`, in the order of the keys.
    Values,
    /// `getField(name)` on a map or an instance, the same as reading that field.
    GetField,
    /// `setField(name, value)`, the same as writing it.
    SetField,
}

impl Builtin {
    /// Every builtin.
    pub fn all() -> impl Iterator<Item = Self> {
        Self::iter()
    }

    /// The builtin that is called as `receiver.name(...)`.
    pub fn named(name: &str) -> Option<Self> {
        name.parse().ok().filter(|builtin| !matches!(builtin, Self::Index | Self::SetIndex))
    }

    /// The method name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Index => Self::Get.into(),
            Self::SetIndex => Self::Set.into(),
            _ => self.into(),
        }
    }

    /// How many arguments it takes, not counting the receiver.
    pub fn arity(self) -> RangeInclusive<usize> {
        use Builtin::*;
        match self {
            Length | Size | Len | ToString | Trim | ToUpper | ToUpperCase | ToLower | ToLowerCase => 0..=0,
            Pop | Clear | Sort | Reverse | Keys | Values => 0..=0,
            Contains | StartsWith | Concat | Push | Get | Index | Remove | Join | Has | Delete | GetField => 1..=1,
            Substring | Substr | IndexOf | Find | LastIndexOf => 1..=2,
            Replace | Set | SetIndex | Insert | Slice | SetField => 2..=2,
        }
    }

    /// The type of its result, unless that depends on the receiver or on what it holds.
    pub fn result(self) -> Option<Type> {
        use Builtin::*;
        match self {
            Length | Size | Len | IndexOf | Find | LastIndexOf => Some(Type::Int),
            Substring | Substr | Concat | Replace | Trim | ToUpper | ToUpperCase | ToLower | ToLowerCase => {
                Some(Type::Str)
            }
            ToString | Join | Sort | Reverse | Delete => Some(Type::Str),
            Contains | StartsWith | Has => Some(Type::Bool),
            Slice | Keys | Values => Some(Type::Array),
            Push | Insert | SetField => Some(Type::Null),
            Get | Index | Set | SetIndex | Pop | Remove | Clear | GetField => None,
        }
    }

    /// Whether it changes its receiver.
    pub fn mutates(self) -> bool {
        use Builtin::*;
        matches!(self, Push | Set | SetIndex | Pop | Insert | Remove | Clear | Sort | Reverse | Delete | SetField)
    }
}

impl Heap {
    /// Calls a builtin. `args[0]` is the receiver; if that is null, the call is a type error.
    ///
    /// An instance's own method of the same name comes first, and is the caller's to find.
    pub fn builtin(&mut self, builtin: Builtin, args: &[Value]) -> Result<Value, Trap> {
        use Value::{Array, Map, Null, Object, Str};
        match (builtin, args) {
            (_, [Null, ..]) => Err(Trap::Type),
            (Builtin::ToString, &[value]) => self.text_of(value).map(Str),
            (Builtin::GetField, &[receiver @ (Map(_) | Object(_)), Str(name)]) => self.field(receiver, name),
            (Builtin::SetField, &[receiver @ (Map(_) | Object(_)), Str(name), value]) => {
                self.set_field(receiver, name, value).map(|()| Null)
            }
            (_, &[Str(text), ref args @ ..]) => self.string_method(builtin, text, args),
            (_, &[Array(array), ref args @ ..]) => self.array_method(builtin, array, args),
            (_, &[Map(map), ref args @ ..]) => self.map_method(builtin, map, args),
            // The VM answers these on any instance, from how it happens to store the fields.
            (Builtin::Size | Builtin::Has | Builtin::GetField | Builtin::SetField, _) => self.unmodelled(),
            (_, [Object(_), ..]) => Err(Trap::NoSuchMethod),
            _ => self.unmodelled(),
        }
    }

    /// The end of a call whose meaning on these values is not modelled.
    pub fn unmodelled(&mut self) -> Result<Value, Trap> {
        self.flag(Caveat::UnmodelledMethod);
        Err(Trap::Type)
    }
}

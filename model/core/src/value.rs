//! Run-time values and their types.

use std::fmt;

use crate::{Float, Text, Trap};

/// An array in a [`Heap`](crate::Heap).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct ArrayId(pub(crate) u32);

/// A map in a [`Heap`](crate::Heap).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct MapId(pub(crate) u32);

/// An instance of a user box in a [`Heap`](crate::Heap).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct ObjectId(pub(crate) u32);

/// A constant or run-time value. Strings are handles and floats are bits, so `==` here is not the language's `==`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
// Two aligned words. With a one-byte tag, copies use overlapping moves, which stall the interpreters.
#[repr(u64)]
pub enum Value {
    /// `null`, also spelled `void`.
    Null,
    /// `true` or `false`.
    Bool(bool),
    /// A 64-bit integer.
    Int(i64),
    /// A string. A literal's handle is valid both in its program and in a heap that was reset for that program.
    Str(Text),
    /// A reference to an array.
    Array(ArrayId),
    /// A 64-bit float.
    Float(Float),
    /// A reference to a map.
    Map(MapId),
    /// A reference to an instance of a user box.
    Object(ObjectId),
}

/// The type of a [`Value`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Type {
    /// The type of `null`.
    Null,
    /// Booleans.
    Bool,
    /// Integers.
    Int,
    /// Strings.
    Str,
    /// Arrays.
    Array,
    /// Floats.
    Float,
    /// Maps.
    Map,
    /// Instances of any user box.
    Object,
}

impl Value {
    /// The value's type.
    #[inline]
    pub fn ty(self) -> Type {
        match self {
            Self::Null => Type::Null,
            Self::Bool(_) => Type::Bool,
            Self::Int(_) => Type::Int,
            Self::Str(_) => Type::Str,
            Self::Array(_) => Type::Array,
            Self::Float(_) => Type::Float,
            Self::Map(_) => Type::Map,
            Self::Object(_) => Type::Object,
        }
    }

    /// The value as a condition: `false`, zero and `""` are false; null and references are type errors.
    #[inline]
    pub fn truth(self) -> Result<bool, Trap> {
        match self {
            Self::Bool(value) => Ok(value),
            Self::Int(value) => Ok(value != 0),
            Self::Str(text) => Ok(!text.is_empty()),
            Self::Float(value) => Ok(value.get() != 0.0),
            Self::Null | Self::Array(_) | Self::Map(_) | Self::Object(_) => Err(Trap::Type),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Null => "null",
            Self::Bool => "bool",
            Self::Int => "integer",
            Self::Str => "string",
            Self::Array => "array",
            Self::Float => "float",
            Self::Map => "map",
            Self::Object => "box",
        })
    }
}

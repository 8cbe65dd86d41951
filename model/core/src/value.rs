//! Run-time values and their types.

use std::fmt;

use crate::{Text, Trap};

/// An array in a [`Heap`](crate::Heap).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct ArrayId(pub(crate) u32);

/// A constant or run-time value. Strings and arrays are handles, so `==` here is not the language's `==`.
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
}

/// The type of a [`Value`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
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
        }
    }

    /// The value as a condition: `false`, 0 and `""` are false; null and arrays are type errors.
    #[inline]
    pub fn truth(self) -> Result<bool, Trap> {
        match self {
            Self::Bool(value) => Ok(value),
            Self::Int(value) => Ok(value != 0),
            Self::Str(text) => Ok(!text.is_empty()),
            Self::Null | Self::Array(_) => Err(Trap::Type),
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
        })
    }
}

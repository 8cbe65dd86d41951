//! The boxes of the language itself, as `new`, `is` and `as` name them.

use crate::{Heap, Text, Trap, Value};

const INTEGER_NAMES: [&str; 14] =
    ["Integer", "Int", "I64", "IntegerBox", "i8", "i16", "i32", "i64", "isize", "u8", "u16", "u32", "u64", "usize"];

/// A box that `new` makes without a declaration.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, strum::EnumString, strum::IntoStaticStr)]
pub enum CoreBox {
    /// An empty array.
    ArrayBox,
    /// An empty map.
    MapBox,
    /// The string that it is given, or `""`.
    StringBox,
    /// The integer that it is given, or 0.
    IntegerBox,
    /// The boolean that it is given.
    BoolBox,
}

impl CoreBox {
    /// The box of this name.
    pub fn named(name: &str) -> Option<Self> {
        name.parse().ok()
    }

    /// Its name in source and in MIR.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl Heap {
    /// Does what `new` does for a core box.
    pub fn new_core(&mut self, class: CoreBox, args: &[Value]) -> Result<Value, Trap> {
        use CoreBox::*;
        match (class, args) {
            (ArrayBox, []) => self.new_array(&[]),
            (MapBox, []) => self.new_map(),
            (StringBox, []) => Ok(Value::Str(Text::default())),
            (IntegerBox, []) => Ok(Value::Int(0)),
            (StringBox, &[value @ Value::Str(_)])
            | (IntegerBox, &[value @ Value::Int(_)])
            | (BoolBox, &[value @ Value::Bool(_)]) => Ok(value),
            _ => self.unmodelled(),
        }
    }

    /// Does what `value.is(name)` does.
    pub fn is_type(&self, value: Value, name: Text) -> bool {
        let name = self.str(name);
        match value {
            Value::Null => matches!(name, "Void" | "Unit" | "VoidBox" | "NullBox"),
            Value::Bool(_) => matches!(name, "Bool" | "Boolean" | "BoolBox"),
            Value::Int(_) => INTEGER_NAMES.contains(&name),
            Value::Float(_) => matches!(name, "Float" | "F64" | "FloatBox"),
            Value::Str(_) => matches!(name, "String" | "StringBox"),
            Value::Array(_) => name == "ArrayBox",
            Value::Map(_) => name == "MapBox",
            Value::Object(object) => name == self.str(self.class_of(object)),
        }
    }

    /// Does what `value.as(name)` does: a value of another type is a type error.
    pub fn cast(&self, value: Value, name: Text) -> Result<Value, Trap> {
        if self.is_type(value, name) { Ok(value) } else { Err(Trap::Type) }
    }
}

//! The types that the values of an input can have.

use std::collections::BTreeMap;

use hakofuzz_core::{Float, Type};
use hakofuzz_lang::{BoxForm, BoxId, IntType, Program};

use crate::datum::{Datum, Instance};

/// The type of a value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    /// Anything but an instance.
    Core(Type),
    Instance(BoxId),
}

impl Kind {
    /// The one that a type annotation names.
    pub fn named(program: &Program, annotation: &str) -> Option<Self> {
        Some(Self::Core(match annotation.split('<').next()? {
            "String" | "StringBox" => Type::Str,
            "Bool" | "BoolBox" => Type::Bool,
            "Array" | "ArrayBox" => Type::Array,
            "Map" | "MapBox" => Type::Map,
            "Integer" | "IntegerBox" => Type::Int,
            name if name.parse::<IntType>().is_ok() => Type::Int,
            name => {
                let is_class = |id: &BoxId| program[*id].form == BoxForm::Plain && &program[program[*id].name] == name;
                return program.boxes.keys().find(is_class).map(Self::Instance);
            }
        }))
    }

    /// Its simplest value. An instance has such a value in each field that is declared with a core type.
    pub fn plain_value(self, program: &Program) -> Datum {
        match self {
            Self::Core(Type::Null | Type::Object) => Datum::Null,
            Self::Core(Type::Bool) => Datum::Bool(false),
            Self::Core(Type::Int) => Datum::Int(0),
            Self::Core(Type::Float) => Datum::Float(Float::new(0.0)),
            Self::Core(Type::Str) => Datum::Str(String::new()),
            Self::Core(Type::Array) => Datum::Array(Vec::new()),
            Self::Core(Type::Map) => Datum::Map(BTreeMap::new()),
            Self::Instance(class) => {
                let fields = program[program[class].fields].iter().filter_map(|field| {
                    let kind = Self::named(program, &program[field.annotation?])?;
                    matches!(kind, Self::Core(_)).then(|| (program[field.name].to_owned(), kind.plain_value(program)))
                });
                Datum::Instance(Instance {
                    fields: fields.collect(),
                    ..Instance::of_class(&program[program[class].name])
                })
            }
        }
    }
}

//! The types of the grammar. Unlike a run-time [`Type`], a kind says what a collection holds and which box is meant.

use hakofuzz_core::Type;
use hakofuzz_lang::{BoxId, MethodId};

/// A type in full, such as an array of maps of integers. `Null` stands for null or an integer.
///
/// An array of the grammar is never empty, and a map always has the key [`KEY`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Kind {
    /// The type, that of its items, and that of theirs. Levels that it lacks are `Null`.
    levels: [Type; 3],
    /// The box of the innermost level, if that is an instance.
    class: Option<BoxId>,
}

/// The key that every map has.
pub(crate) const KEY: &str = "k";

impl From<Type> for Kind {
    /// An array or a map holds integers.
    fn from(ty: Type) -> Self {
        let item = if matches!(ty, Type::Array | Type::Map) { Type::Int } else { Type::Null };
        Self { levels: [ty, item, Type::Null], class: None }
    }
}

impl Kind {
    pub const INT: Self = Self { levels: [Type::Int, Type::Null, Type::Null], class: None };

    pub fn instance(class: BoxId) -> Self {
        Self { class: Some(class), ..Type::Object.into() }
    }

    #[inline]
    pub fn ty(self) -> Type {
        self.levels[0]
    }

    /// The box, if this is an instance.
    pub fn class(self) -> Option<BoxId> {
        self.class.filter(|_| self.ty() == Type::Object)
    }

    /// What it holds, if this is an array or a map.
    pub fn item(self) -> Option<Self> {
        let [ty, item, inner] = self.levels;
        matches!(ty, Type::Array | Type::Map).then_some(Self { levels: [item, inner, Type::Null], ..self })
    }

    /// An array or a map of this kind, unless that would be nested too deeply.
    pub fn inside(self, collection: Type) -> Option<Self> {
        let [ty, item, inner] = self.levels;
        (inner == Type::Null).then_some(Self { levels: [collection, ty, item], ..self })
    }

    pub fn is_reference(self) -> bool {
        matches!(self.ty(), Type::Array | Type::Map | Type::Object)
    }

    /// Whether it is an instance, or a collection of them.
    pub fn has_instances(self) -> bool {
        self.class.is_some()
    }

    /// Whether the language says what its text is.
    pub fn is_printable(self) -> bool {
        !self.levels.iter().any(|ty| matches!(ty, Type::Map | Type::Object))
    }
}

/// A field of a box.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Member {
    pub class: BoxId,
    pub name: hakofuzz_core::Text,
    pub kind: Kind,
}

/// A method that the grammar can call.
#[derive(Debug, Clone)]
pub(crate) struct Signature {
    pub method: MethodId,
    pub params: Vec<Kind>,
    pub result: Option<Kind>,
}

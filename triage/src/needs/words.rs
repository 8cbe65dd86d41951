//! The words in which a title names a construct. No id depends on them.

use std::fmt::{Display, Formatter, Result};

use hakofuzz_core::Type;

use super::Need;
use super::construct::{Construct, Kind, Literal, Position};

fn one_of(ty: Type) -> &'static str {
    match ty {
        Type::Null => "`null`",
        Type::Bool => "a boolean",
        Type::Int => "an integer",
        Type::Str => "a string",
        Type::Array => "an array",
        Type::Float => "a float",
        Type::Map => "a map",
        Type::Object => "an instance",
    }
}

fn kind_of(kind: Kind) -> &'static str {
    match kind {
        Kind::Bool => one_of(Type::Bool),
        Kind::Float => one_of(Type::Float),
        Kind::Null => one_of(Type::Null),
        Kind::Reference => "a reference",
    }
}

impl Display for Construct {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        f.write_str(match *self {
            Self::Guard => "a guard in a `match`",
            Self::ArmAssignment => "an assignment in an arm of a `match`",
            Self::ArmBranch => "a branch in an arm of a `match`",
            Self::Match => "`match`",
            Self::BlockAssignment => "an assignment in a block expression",
            Self::Block => "a block expression",
            Self::ExitFromTry => "an exit from a `try` block",
            Self::Cleanup => "`cleanup`",
            Self::Try => "`try`",
            Self::Check => "a `check` block",
            Self::Namesake => "a call of a builtin whose name a box's method has",
            Self::OwnMethod(ref name) => return write!(f, "a box's own `{name}`"),
            Self::SharedName => "two methods of one name",
            Self::Birth => "`new` of a box with `birth`",
            Self::Initialiser => "`new` of a box with a field initialiser",
            Self::Method => "a method of an instance",
            Self::Alias => "an assignment to a variable that has an alias",
            Self::Identity => "a comparison of references",
            Self::Element(kind) => return write!(f, "{} read from an array or a map", kind_of(kind)),
            Self::FieldValue(kind) => return write!(f, "{} in a field", kind_of(kind)),
            Self::Update => "compound assignment to a field or element",
            Self::FieldWrite => "a write to a field",
            Self::Field => "a field",
            Self::WiderBuiltin(builtin) | Self::Builtin { builtin, receiver: None, .. } => {
                return write!(f, "`{}`", builtin.name());
            }
            Self::MapLiteral => "a map literal",
            Self::Map => one_of(Type::Map),
            Self::Instance => one_of(Type::Object),
            Self::Float => one_of(Type::Float),
            Self::Annotation(place) => return write!(f, "a type annotation on a {place}"),
            Self::Script => "top-level statements in place of `main`",
            Self::Flow => "a `flow` in place of a static box",
            Self::TypeTest => "`is` or `as`",
            Self::BodyShadow => "a local of a loop body that shadows another",
            Self::ArmShadow => "a local of an `if` arm or block that shadows another",
            Self::NegatedValue => "`!` as a value",
            Self::NegatedTest => "`!`",
            Self::CallOnMe => "a call of a static method on `me`",
            Self::Logic => "`&&` or `||`",
            Self::Mixed(carrier) => return write!(f, "values of two types {carrier}"),
            Self::Carried(carrier, ty) => return write!(f, "{} {carrier}", one_of(ty)),
            Self::Printed(ty) => return write!(f, "`print` of {}", one_of(ty)),
            Self::Builtin { builtin, receiver: Some(ty), arguments } => {
                return write!(f, "`{}/{arguments}` of {}", builtin.name(), one_of(ty));
            }
            Self::Binary(op, Type::Int, Type::Int) => return write!(f, "`{}`", op.symbol()),
            Self::Binary(op, a, b) => return write!(f, "{} `{}` {}", one_of(a), op.symbol(), one_of(b)),
            Self::Unary(op, ty) => return write!(f, "`{}` before {}", op.symbol(), one_of(ty)),
            Self::Literal(Literal::Huge) => "a number beyond 32 bits",
            Self::Literal(Literal::NonAscii) => "text beyond ASCII",
            Self::Literal(Literal::Escape) => "an escape in a string",
            Self::Literal(Literal::Large) => "a number of several digits",
            Self::Literal(Literal::Text) => one_of(Type::Str),
            Self::Literal(Literal::Bool) => one_of(Type::Bool),
            Self::Nested(outer, inner) => return write!(f, "`{}` under `{}`", inner.symbol(), outer.symbol()),
            Self::Truth(ty) => return write!(f, "{} as a condition", one_of(ty)),
            Self::Feature(feature) => feature.into(),
        })
    }
}

impl Display for Need {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let position = match (self.position, &self.construct) {
            (Position::Elsewhere, _) | (_, Construct::BodyShadow) => "",
            (Position::LoopCondition, _) => " in a loop condition",
            (Position::LoopBody, _) => " in a loop",
            (Position::StaticMethod, _) => " in a static method",
            (Position::CalledMethod, _) => " in a called method",
        };
        write!(f, "{}{position}", self.construct)
    }
}

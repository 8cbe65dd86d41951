//! The words in which a title names the wider constructs.

/// A construct, in the words of a title. The more telling come first.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord, strum::Display)]
pub(super) enum Construct {
    #[strum(to_string = "a guard in a `match`")]
    Guard,
    #[strum(to_string = "an assignment in an arm of a `match`")]
    ArmAssignment,
    #[strum(to_string = "a branch in an arm of a `match`")]
    ArmBranch,
    #[strum(to_string = "`match`")]
    Match,
    #[strum(to_string = "an assignment in a block expression")]
    BlockAssignment,
    #[strum(to_string = "a block expression")]
    Block,
    #[strum(to_string = "an exit from a `try` block")]
    ExitFromTry,
    #[strum(to_string = "`cleanup`")]
    Cleanup,
    #[strum(to_string = "`try`")]
    Try,
    #[strum(to_string = "a `check` block")]
    Check,
    #[strum(to_string = "a call of a builtin whose name a box's method has")]
    Namesake,
    #[strum(to_string = "a box's own `{0}`")]
    OwnMethod(String),
    #[strum(to_string = "two methods of one name")]
    SharedName,
    #[strum(to_string = "`new` of a box with `birth`")]
    Birth,
    #[strum(to_string = "`new` of a box with a field initialiser")]
    Initialiser,
    #[strum(to_string = "a method of an instance")]
    Method,
    #[strum(to_string = "an assignment to a variable that has an alias")]
    Alias,
    #[strum(to_string = "a comparison of references")]
    Identity,
    #[strum(to_string = "{0} read from an array or a map")]
    Element(Kind),
    #[strum(to_string = "{0} in a field")]
    FieldValue(Kind),
    #[strum(to_string = "compound assignment to a field or element")]
    Update,
    #[strum(to_string = "a write to a field")]
    FieldWrite,
    #[strum(to_string = "a field")]
    Field,
    #[strum(to_string = "`{0}`")]
    Builtin(&'static str),
    #[strum(to_string = "a map literal")]
    MapLiteral,
    #[strum(to_string = "a map")]
    Map,
    #[strum(to_string = "an instance")]
    Instance,
    #[strum(to_string = "a float")]
    Float,
    #[strum(to_string = "a type annotation on {0}")]
    Annotation(&'static str),
    #[strum(to_string = "a `flow` in place of a static box")]
    Flow,
    /// One that has no place in a statement, or nothing more to tell.
    #[strum(to_string = "{0}")]
    Other(&'static str),
}

/// A kind of value that a compiler may store in another form than it computes with.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, strum::Display)]
pub(super) enum Kind {
    #[strum(to_string = "a float")]
    Float,
    #[strum(to_string = "`null`")]
    Null,
    /// An array, a map or an instance.
    #[strum(to_string = "a reference")]
    Reference,
}

impl Construct {
    /// Whether `other` says nothing more beside this: it is a part of this, or the usual way to see its effect.
    pub fn covers(&self, other: &Self) -> bool {
        use Construct::*;
        let is_of_a_box = matches!(other, FieldValue(_) | FieldWrite | Field | Instance);
        match self {
            Guard => matches!(other, Match),
            ArmAssignment => matches!(other, Match | BlockAssignment | Block),
            ArmBranch => matches!(other, Match | Block),
            BlockAssignment => matches!(other, Block),
            ExitFromTry => matches!(other, Cleanup | Try),
            Cleanup => matches!(other, Try),
            Namesake => matches!(other, OwnMethod(_) | Method | Element(_) | Builtin(_) | MapLiteral | Map | Instance),
            OwnMethod(_) | SharedName => is_of_a_box || matches!(other, Method),
            Birth | Initialiser | Method => is_of_a_box,
            Element(kind) => {
                matches!(
                    (kind, other),
                    (_, MapLiteral | Map) | (Kind::Float, Float) | (Kind::Reference, Instance | Builtin(_))
                )
            }
            Identity => matches!(other, MapLiteral | Map | Instance),
            Alias => is_of_a_box || matches!(other, Builtin(_) | MapLiteral | Map),
            FieldValue(kind) => matches!((kind, other), (_, FieldWrite | Field | Instance) | (Kind::Float, Float)),
            Update => matches!(other, FieldWrite | Field | Instance),
            FieldWrite => matches!(other, Field | Instance),
            Field => matches!(other, Instance),
            Builtin(_) | MapLiteral => matches!(other, Map),
            _ => false,
        }
    }
}

/// Where a construct stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, strum::Display)]
pub(super) enum Position {
    #[strum(to_string = " in a loop condition")]
    LoopCondition,
    #[strum(to_string = " in a loop")]
    LoopBody,
    #[strum(to_string = " in a static method")]
    StaticMethod,
    #[strum(to_string = "")]
    Elsewhere,
}

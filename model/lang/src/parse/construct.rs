//! The constructs of Hakorune that the subset leaves out.

/// What an [`OutsideSubset`](super::ParseErrorKind::OutsideSubset) error is about. Its text holds no name of the user's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub(super) enum Construct {
    #[error("a header directive")]
    Directive,
    #[error("a carriage return as a line end")]
    CarriageReturn,
    #[error("`using`")]
    Using,
    #[error("`import` or `include`")]
    Import,
    #[error("a rune or `@` declaration")]
    Rune,

    #[error("a box that is not static")]
    InstanceBox,
    #[error("a generic, derived or delegating box")]
    DerivedBox,
    #[error("a box with a name that Hakorune reserves")]
    ReservedBox,
    #[error("a second `Main`")]
    SecondMain,
    #[error("top-level statements beside a `static box Main` without `main`")]
    MainWithoutEntry,
    #[error("parameters of `main` in a box that is not static")]
    InstanceMain,
    #[error("a record, enum, brand, interface or type alias")]
    TypeDeclaration,
    #[error("a `flow`")]
    Flow,
    #[error("a global, static table or static initialiser")]
    StaticData,
    #[error("a function outside a box")]
    Function,
    #[error("a declaration inside a method")]
    NestedDeclaration,
    #[error("a field")]
    Field,
    #[error("a constructor")]
    Constructor,
    #[error("two methods of one name in a box")]
    Overload,
    #[error("a type annotation")]
    TypeAnnotation,
    #[error("a `uses`, `requires` or `ensures` clause")]
    Contract,

    #[error("a range or range loop")]
    Range,
    #[error("exception or clean-up handling")]
    Exception,
    #[error("concurrency")]
    Concurrency,
    #[error("`weak` or `outbox`")]
    Ownership,
    #[error("compound assignment to an element")]
    CompoundElement,
    #[error("a variable named like a box")]
    VariableLikeBox,

    #[error("a float")]
    Float,
    #[error("an integer suffix")]
    IntegerSuffix,
    #[error("a map literal")]
    Map,
    #[error("a record literal or update")]
    Record,
    #[error("an enum variant")]
    Variant,
    #[error("`match`")]
    Match,
    #[error("a `check` block")]
    Check,
    #[error("a block as an expression")]
    BlockExpression,
    #[error("a function as a value")]
    FunctionValue,
    #[error("a box as a value")]
    BoxValue,
    #[error("`new` other than `new ArrayBox()`")]
    New,
    #[error("one of the operators `?.`, `??`, `|>` and postfix `?`")]
    Sugar,
    #[error("arguments or elements without commas")]
    NoCommas,

    #[error("a method that is not modelled")]
    Method,
    #[error("a built-in function")]
    BuiltinFunction,
    #[error("a host box")]
    HostBox,
    #[error("a box that this file does not declare")]
    UnknownBox,
    #[error("a call that needs an instance")]
    InstanceCall,
    #[error("a bare call that fits several boxes")]
    AmbiguousCall,
    #[error("a bare call in a file without `static box Main`")]
    BareCallWithoutMain,
}

impl Construct {
    /// The construct that a reserved word belongs to, if the subset has no use for the word.
    pub fn of_keyword(word: &str) -> Option<Self> {
        Some(match word {
            "using" => Self::Using,
            "import" => Self::Import,
            "match" => Self::Match,
            "for" | "in" => Self::Range,
            "function" => Self::Function,
            "fn" => Self::FunctionValue,
            "flow" => Self::Flow,
            "global" | "singleton" => Self::StaticData,
            "try" | "catch" | "cleanup" | "fini" | "throw" => Self::Exception,
            "nowait" | "await" => Self::Concurrency,
            "from" | "override" | "delegate" => Self::DerivedBox,
            "weak" | "outbox" => Self::Ownership,
            "init" | "pack" | "birth" => Self::Constructor,
            "record" | "enum" | "brand" | "interface" | "type" => Self::TypeDeclaration,
            "some" | "none" => Self::Variant,
            _ => return None,
        })
    }
}

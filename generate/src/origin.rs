//! What a generated program was made from.

/// Where a program came from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Origin {
    /// The grammar.
    Grammar,
    /// The built-in idiom with this number.
    Idiom(usize),
    /// The same idiom, with a change so slight that it may stay on its route.
    ProbedIdiom(usize),
    /// The grammar of small loops.
    SmallLoop,
    /// The built-in idiom with this number among those beyond the core subset.
    WiderIdiom(usize),
    /// The seed with this number among those that the caller gave.
    Given(usize),
}

//! The mixes of features.

/// How often each feature is used.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Profile {
    /// For compilers that take all of the core subset, and nothing else.
    #[default]
    Broad,
    /// For compilers that take loops by their shape: more idioms, and fewer of the shapes that get refused.
    /// A third of the programs may go beyond the core subset.
    Hakorune,
    /// For a native back end: small programs with few and plain loops, and many strings, booleans, collections, boxes
    /// and calls, in `main` as often as in other methods.
    Native,
}

impl Profile {
    /// Its own of three values, which are in the order of the variants.
    pub(crate) fn choose<T: Copy>(self, values: [T; 3]) -> T {
        values[self as usize]
    }
}

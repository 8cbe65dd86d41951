//! The mixes of features.

/// How often each feature is used. Both profiles can give any program.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Profile {
    /// For compilers that take the whole subset.
    #[default]
    Broad,
    /// For compilers that take loops by their shape: more idioms, and fewer of the shapes that get refused.
    Hakorune,
}

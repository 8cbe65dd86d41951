//! The mixes of features.

/// How often each feature is used.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Profile {
    /// For compilers that take all of the core subset, and nothing else.
    #[default]
    Broad,
    /// For compilers that take loops by their shape: more idioms, and fewer of the shapes that get refused.
    /// Half of the programs may go beyond the core subset.
    Hakorune,
}

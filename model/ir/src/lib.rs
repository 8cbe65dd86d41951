//! Hakorune's MIR and JoinIR: data, JSON, analyses and interpreters.

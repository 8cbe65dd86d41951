//! MIR JSON v1 and JoinIR JSON v0, read and written. `docs/formats.md` describes both.

mod element;
mod joinir_read;
mod joinir_write;
mod mir_call;
mod mir_read;
mod mir_write;

pub use element::JsonError;
pub use joinir_read::read_joinir;
pub use joinir_write::write_joinir;
pub use mir_read::read_mir;
pub use mir_write::write_mir;

use crate::mir;

/// Reads either format as MIR. JoinIR is the one with a top-level `version`.
pub fn read(text: &str) -> Result<mir::Module, JsonError> {
    #[derive(serde::Deserialize)]
    struct Head {
        version: Option<serde::de::IgnoredAny>,
    }
    match element::parse::<Head>(text)?.version {
        Some(_) => read_joinir(text),
        None => read_mir(text),
    }
}

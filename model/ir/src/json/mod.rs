//! MIR JSON v1 and JoinIR JSON v0, read and written. `docs/formats.md` describes both.

mod element;
mod joinir_read;
mod joinir_write;
mod mir_call;
mod mir_names;
mod mir_raw;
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
    // A broken document still goes to the reader that it looks meant for, which can say where it breaks.
    let head = serde_json::from_str::<Head>(text);
    let is_joinir = head
        .map_or_else(|_| text.contains("\"version\"") && !text.contains("\"blocks\""), |head| head.version.is_some());
    if is_joinir { read_joinir(text) } else { read_mir(text) }
}

//! The file in a finding's folder that lets it be retested without the rest of its run.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::changes::Earlier;
use crate::format::{self, FORMAT, Versioned};
use crate::input::{self, BadInput, MAX_JSON};

/// Its contents.
#[derive(Debug, Serialize, Deserialize)]
pub struct FindingFile {
    format: u32,
    id: String,
    finding: Earlier,
}

impl FindingFile {
    /// Its name.
    pub const NAME: &str = "finding.json";

    /// Its text for a finding.
    pub fn text(id: &str, finding: Earlier) -> String {
        let file = Self { format: FORMAT, id: id.to_owned(), finding };
        serde_json::to_string_pretty(&file).expect("a finding is plain data") + "\n"
    }

    /// The id and the finding in a file.
    pub fn read(path: &Path) -> Result<(String, Earlier), BadInput> {
        let text = input::read_text(path, MAX_JSON)?;
        let bad = |error| BadInput::at(path, format_args!("not a finding: {error}"));
        format::check(path, serde_json::from_str::<Versioned>(&text).map_err(bad)?.format, FORMAT)?;
        let Self { id, finding, .. } = serde_json::from_str(&text).map_err(bad)?;
        Ok((id, finding))
    }
}

//! The parts of a MIR JSON document that are read. Instructions stay JSON, since their keys depend on their op.

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value as Json;

#[derive(Deserialize)]
#[serde(expecting = "a MIR module")]
pub(super) struct RawModule {
    pub schema_version: Option<String>,
    pub functions: Vec<RawFunction>,
    #[serde(default)]
    pub cfg: RawCfg,
    #[serde(default)]
    pub user_box_decls: Vec<RawBox>,
}

#[derive(Deserialize)]
#[serde(expecting = "a box")]
pub(super) struct RawBox {
    pub name: String,
}

#[derive(Deserialize, Default)]
pub(super) struct RawCfg {
    #[serde(default)]
    pub functions: Vec<RawEntry>,
}

#[derive(Deserialize)]
pub(super) struct RawEntry {
    pub name: String,
    pub entry_block: u32,
}

#[derive(Deserialize)]
#[serde(expecting = "a function")]
pub(super) struct RawFunction {
    pub name: String,
    #[serde(default)]
    pub params: Vec<u32>,
    pub entry: Option<u32>,
    pub blocks: Vec<RawBlock>,
    #[serde(default)]
    pub metadata: RawMetadata,
    pub attrs: Option<IgnoredAny>,
}

#[derive(Deserialize, Default)]
pub(super) struct RawMetadata {
    #[serde(default)]
    pub value_types: FxHashMap<u32, Json>,
}

#[derive(Deserialize)]
#[serde(expecting = "a block")]
pub(super) struct RawBlock {
    pub id: u32,
    pub instructions: Vec<Json>,
}

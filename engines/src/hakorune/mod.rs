//! A real Hakorune binary. Its flags, variables and messages are known here and nowhere else.

mod batch;
mod batch_file;
mod batch_names;
mod binary;
mod engine;
pub(crate) mod home;
mod internal;
mod invoke;
mod messages;
mod mode;
mod native;
mod routes;
mod smoke;
mod trace;
mod wording;

pub use engine::Hakorune;
pub use home::DEFAULT_SEARCH_PATHS;
pub(crate) use invoke::STEP_BUDGET;
pub(crate) use messages::{Chatter, read_run};
pub use mode::Mode;
pub use native::Native;
pub use smoke::smoke_script;

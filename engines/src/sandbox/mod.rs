//! Running an untrusted compiler: in a clean environment, a private folder and a process group of its own, with
//! limits on time, memory and output. The whole group is killed when a run ends, however it ends.

mod executable;
mod folder;
mod limits;
mod process;
mod server;
mod spawn;

pub(crate) use executable::Executable;
pub use folder::Settings;
pub(crate) use folder::{PROGRAM, Sandbox, Workspace};
pub(crate) use limits::{MemoryLimit, has_a_small_stack, stack_limit};
pub(crate) use process::{Finished, Status};
pub(crate) use server::Server;

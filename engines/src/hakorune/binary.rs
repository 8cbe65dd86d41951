//! What is known of a binary before any program is tested.

use hakofuzz_lang::Home;

use super::messages::Chatter;
use super::mode::Mode;
use crate::Settings;
use crate::sandbox::{Executable, MemoryLimit};

/// A flag that writes MIR JSON.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::IntoStaticStr)]
pub(super) enum MirFlag {
    /// It writes whatever was lowered. Newer versions have it.
    #[strum(serialize = "--emit-mir-json-minimal")]
    Unverified,
    /// It writes nothing if the verifier objects.
    #[strum(serialize = "--emit-mir-json")]
    Verified,
}

#[derive(Debug, Clone)]
pub(super) struct Binary {
    pub executable: Executable,
    pub mode: Mode,
    pub settings: Settings,
    pub memory: MemoryLimit,
    pub chatter: Chatter,
    /// None if it knows neither flag.
    pub mir_flag: Option<MirFlag>,
}

impl Binary {
    /// The flag that writes the MIR of a file. The one that does not verify resolves no imports either.
    pub fn mir_flag_for(&self, home: Option<Home>) -> MirFlag {
        self.mir_flag.filter(|_| home.is_none()).unwrap_or(MirFlag::Verified)
    }
}

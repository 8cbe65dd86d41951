//! The three files of the back end, and how they are called.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::toolchain::{LLC, OPT, Toolchain};
use crate::Halt;
use crate::hakorune::invoke::NO_PLUGINS;
use crate::sandbox::Executable;

pub(super) const DRIVER: &str = "ny-llvmc";
const SHIM: &str = "libhako_llvmc_ffi.so";
const RUNTIME: &str = "libnyash_kernel.a";

/// The variables of an executable. Without the second, it prints its result, as upstream intends.
pub(super) const RUN_ENV: [(&str, &str); 2] = [NO_PLUGINS, ("NYASH_NYRT_SILENT_RESULT", "1")];

/// The back end of one build, pinned to its files.
#[derive(Debug)]
pub(super) struct Backend {
    /// Their folder, as an absolute path.
    pub folder: PathBuf,
    /// The same as the user gave it.
    pub given: PathBuf,
    pub driver: Executable,
    shim: Executable,
    pub runtime: Executable,
}

impl Backend {
    /// Whether a folder holds any of the files.
    pub fn is_begun_in(folder: &Path) -> bool {
        [DRIVER, SHIM, RUNTIME].iter().any(|name| folder.join(name).exists())
    }

    pub fn in_folder(given: &Path) -> Result<Self, Halt> {
        let given =
            if given.is_relative() && !given.starts_with(".") { Path::new(".").join(given) } else { given.into() };
        let pin = |name| {
            Executable::find(&given.join(name), None).map_err(|halt| match halt {
                Halt::CannotStart { program, cause } => Halt::NoTool {
                    problem: format!("{}: {cause}", program.display()),
                    advice: "Name the folder that holds ny-llvmc, libhako_llvmc_ffi.so and libnyash_kernel.a",
                },
                other => other,
            })
        };
        let mut driver = pin(DRIVER)?;
        // The shim leaves this behind when it refuses, whatever `TMPDIR` says.
        driver.litter = Some(|pid| format!("/tmp/hako_pure_gen_{pid}.ll").into());
        let folder = driver.path.with_file_name("");
        Ok(Self { folder, driver, shim: pin(SHIM)?, runtime: pin(RUNTIME)?, given })
    }

    /// What tells this build from others.
    pub fn hash(&self) -> u64 {
        let hashes = [&self.driver, &self.shim, &self.runtime].map(|file| file.hash.to_le_bytes());
        xxhash_rust::xxh3::xxh3_64(hashes.as_flattened())
    }

    /// Fails if one of the libraries has changed. The sandbox looks after the driver.
    pub fn check_unchanged(&self) -> Result<(), Halt> {
        self.shim.check_unchanged().and(self.runtime.check_unchanged())
    }

    /// The variables that the driver needs, when its files are in `folder`.
    pub fn variables(folder: &Path, toolchain: &Toolchain) -> [(&'static str, OsString); 3] {
        let Toolchain { opt, llc, .. } = toolchain;
        [("HAKO_AOT_FFI_LIB", folder.join(SHIM).into()), (OPT, opt.name.clone()), (LLC, llc.name.clone())]
    }
}

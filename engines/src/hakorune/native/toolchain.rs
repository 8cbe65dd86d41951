//! The programs that the back end calls: LLVM's `opt` and `llc`, and a C compiler to link with.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use crate::sandbox::{Executable, Finished, MemoryLimit, Sandbox, Status};
use crate::{Halt, Settings, probe};

/// The variables that name other tools than `opt` and `llc`.
pub(super) const OPT: &str = "NYASH_NY_LLVM_OPT_TOOL";
pub(super) const LLC: &str = "NYASH_NY_LLVM_LLC_TOOL";

/// The first version of LLVM that reads the back end's opaque pointers.
const OLDEST: u32 = 15;
/// The version that upstream uses, and the last that is looked for under a name such as `opt-19`.
const UPSTREAMS: u32 = 18;
const NEWEST: u32 = 40;

const GET_LLVM: &str = "Install LLVM 15 or newer: Debian's llvm-19, or conda-forge's llvm-tools";
pub(super) const GET_CC: &str = "Install a C compiler and its library: Debian's gcc and libc6-dev";
const GET_STDBUF: &str = "Install GNU coreutils";

/// A program of LLVM.
#[derive(Debug)]
pub(super) struct LlvmTool {
    /// The name under which the back end finds it.
    pub name: OsString,
    pub version: u32,
    /// The `libLLVM` that it loads, unless it has that built in.
    pub library: Option<PathBuf>,
}

/// The tools, each of which has been seen to start.
#[derive(Debug)]
pub(super) struct Toolchain {
    pub opt: LlvmTool,
    pub llc: LlvmTool,
    pub cc: Executable,
    pub stdbuf: Executable,
}

impl Toolchain {
    /// Finds them on the `PATH`. The back end itself would report one that is missing or too old as a refusal.
    pub fn find(settings: &Settings) -> Result<Self, Halt> {
        let working = |name: &str, advice| match Version::of(name.as_ref(), settings)? {
            Ok(version) => Ok::<_, Halt>(version.executable),
            Err(problem) => Err(Halt::NoTool { problem, advice }),
        };
        Ok(Self {
            opt: LlvmTool::find("opt", OPT, settings)?,
            llc: LlvmTool::find("llc", LLC, settings)?,
            cc: working("cc", GET_CC)?,
            stdbuf: working("stdbuf", GET_STDBUF)?,
        })
    }
}

impl LlvmTool {
    /// The tool that a variable names, or else the first that is new enough: the plain one, upstream's, the newest.
    fn find(name: &str, variable: &str, settings: &Settings) -> Result<Self, Halt> {
        let numbered = [UPSTREAMS].into_iter().chain((OLDEST..=NEWEST).rev()).map(|it| format!("{name}-{it}").into());
        let (first, others) = match std::env::var_os(variable).filter(|chosen| !chosen.is_empty()) {
            Some(chosen) => (chosen, Vec::new()),
            None => (name.into(), numbered.collect()),
        };
        let problem = match Self::named(first, settings)? {
            Ok(tool) => return Ok(tool),
            Err(problem) => problem,
        };
        for other in others {
            if let Ok(tool) = Self::named(other, settings)? {
                return Ok(tool);
            }
        }
        Err(Halt::NoTool { problem, advice: GET_LLVM })
    }

    /// The tool of this name, or what is wrong with it.
    fn named(name: OsString, settings: &Settings) -> Result<Result<Self, String>, Halt> {
        let Version { executable, said } = match Version::of(&name, settings)? {
            Ok(version) => version,
            Err(problem) => return Ok(Err(problem)),
        };
        Ok(match major_version(&said.stdout) {
            Some(version @ OLDEST..) => {
                // The back end runs in another folder.
                let name = if Path::new(&name).components().count() > 1 { executable.path.into() } else { name };
                // It puts the name into a shell command as it is.
                if name
                    .to_string_lossy()
                    .contains(|c: char| c.is_ascii() && !c.is_alphanumeric() && !"/._+-".contains(c))
                {
                    return Ok(Err(format!(
                        "the back end cannot call `{}`; put its folder on the PATH",
                        name.display()
                    )));
                }
                Ok(Self { name, version, library: loaded_library(&said.stderr) })
            }
            Some(version) => Err(format!("`{}` is of LLVM {version}, which is too old", name.display())),
            None => Err(format!("`{} --version` names no version of LLVM", name.display())),
        })
    }
}

/// What a program says to `--version`.
struct Version {
    executable: Executable,
    said: Finished,
}

impl Version {
    /// That of the program with this name, or why there is none.
    fn of(name: &OsStr, settings: &Settings) -> Result<Result<Self, String>, Halt> {
        let ask = || {
            let executable = Executable::find(Path::new(name), std::env::var_os("PATH").as_deref())?;
            let sandbox = Sandbox::new(&executable, settings, MemoryLimit::AddressSpace)?;
            let mut command = sandbox.command();
            // With this, the loader names each library, also behind a wrapper script.
            command.arg("--version").env("LD_DEBUG", "files");
            let said = sandbox.run(command, probe::unit().budget)?;
            drop(sandbox);
            Ok(Self { executable, said })
        };
        match ask() {
            Ok(version) if version.said.status == Status::Exited(0) => Ok(Ok(version)),
            Ok(version) => Ok(Err(format!("`{} --version` ends with {}", name.display(), version.said.status))),
            Err(missing @ Halt::CannotStart { .. }) => Ok(Err(missing.to_string())),
            Err(halt) => Err(halt),
        }
    }
}

fn major_version(text: &str) -> Option<u32> {
    text.split_once("LLVM version ")?.1.split('.').next()?.trim().parse().ok()
}

fn loaded_library(loader_log: &str) -> Option<PathBuf> {
    let libraries = loader_log.lines().filter_map(|line| Some(Path::new(line.split_once("calling init: ")?.1)));
    let is_whole = |name: &str| name.starts_with("libLLVM.") || name.starts_with("libLLVM-");
    libraries
        .into_iter()
        .find(|path| path.file_name().and_then(OsStr::to_str).is_some_and(is_whole))
        .map(Path::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_and_libraries_are_read_as_each_distribution_gives_them() {
        assert_eq!(major_version("Debian LLVM version 14.0.6\n  Optimized build."), Some(14));
        assert_eq!(major_version("LLVM (http://llvm.org/):\n  LLVM version 21.1.0git\n"), Some(21));
        assert_eq!(major_version("opt 1.0"), None);
        let log = |name| format!("  7:\tcalling init: /lib/libc.so.6\n  7:\tcalling init: /my lib/{name}\n");
        for name in ["libLLVM.so.19.1", "libLLVM-16.so.1"] {
            assert_eq!(loaded_library(&log(name)), Some(Path::new("/my lib").join(name)));
        }
        assert_eq!(loaded_library(&log("libLLVMCore.so.19")), None);
    }
}

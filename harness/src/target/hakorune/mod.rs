//! A real Hakorune binary as a target.

mod batch;
mod blame;
mod invoke;
mod mode;
pub(super) mod reply;
mod routes;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use hakofuzz_oracles::Oracle;

pub use blame::{LOGIC_ON_INTEGERS, OVERFLOW, SEQUENTIAL_PHIS};
use invoke::{Emitted, Invoker, Stage};
pub use mode::Mode;
use reply::{Ending, PROBE};
pub use routes::{GENERIC, is_shape_specific};

use super::process::Sandbox;
use super::{Depth, Observations, Session, Target};
use crate::generate::Profile;
use crate::{Blame, Case, Failure, Verdict};

/// The name of the target in findings.
const NAME: &str = "hakorune";

/// A binary in one mode.
#[derive(Debug, Clone)]
pub struct Hakorune {
    path: PathBuf,
    /// The path as the user gave it, for commands in reports.
    given: PathBuf,
    /// A hash of the binary.
    identity: u64,
    mode: Mode,
    timeout: Duration,
    /// Whether it can write MIR that its verifier rejects.
    writes_invalid_mir: bool,
}

impl Hakorune {
    /// Checks that a binary can run a trivial program, and finds out what it can do.
    pub fn probe(given: &Path, mode: Mode, timeout: Duration) -> Result<Self> {
        let on_path = std::env::var_os("PATH").filter(|_| given.components().count() == 1 && !given.exists());
        let found = on_path
            .and_then(|dirs| std::env::split_paths(&dirs).map(|dir| dir.join(given)).find(|path| path.is_file()));
        let path = std::path::absolute(found.as_deref().unwrap_or(given))?;
        let given = if found.is_none() && given.components().count() == 1 {
            Path::new(".").join(given)
        } else {
            given.to_owned()
        };
        let identity = identity(&path).with_context(|| format!("cannot start {}", given.display()))?;
        let mut binary = Self { path, given, identity, mode, timeout, writes_invalid_mir: true };

        let invoker = binary.invoker()?;
        let reply = invoker.run(&PROBE.source(), &[&PROBE], mode)?;
        if reply.violation(&PROBE).is_some() {
            bail!(
                "{} cannot run a trivial program in {mode} mode. Expected 42 and exit code 3; got {}",
                binary.given.display(),
                reply.summary()
            );
        }
        binary.writes_invalid_mir = matches!(invoker.emit(&PROBE.source(), Stage::Lowered)?, Emitted::Mir(..));
        Ok(binary)
    }

    fn invoker(&self) -> Result<Invoker<'_>> {
        Ok(Invoker { binary: self, sandbox: Sandbox::new()? })
    }

    /// The optimised MIR of a source text, if the binary writes it.
    pub fn mir_of(&self, source: &str) -> Result<Option<hakofuzz_ir::mir::Module>> {
        Ok(if let Emitted::Mir(mir, _) = self.invoker()?.emit(source, Stage::Optimised)? { Some(mir) } else { None })
    }
}

fn identity(path: &Path) -> std::io::Result<u64> {
    use std::io::BufRead;
    let mut file = std::io::BufReader::with_capacity(1 << 16, std::fs::File::open(path)?);
    let mut hash = xxhash_rust::xxh3::Xxh3::new();
    let mut left = file.get_ref().metadata()?.len();
    while let chunk @ [_, ..] = file.fill_buf()?
        && left > 0
    {
        let length = chunk.len();
        hash.update(chunk);
        file.consume(length);
        left = left.saturating_sub(length as u64);
    }
    Ok(hash.digest())
}

impl Target for Hakorune {
    fn describe(&self) -> String {
        format!("{NAME} (binary {:012x}, {} mode)", self.identity >> 16, self.mode)
    }

    fn profile(&self) -> Profile {
        Profile::Hakorune
    }

    fn session(&self) -> Result<Box<dyn Session + '_>> {
        Ok(Box::new(self.invoker()?))
    }
}

impl Session for Invoker<'_> {
    fn judge(&mut self, case: &Case, depth: Depth, seen: &mut Observations) -> Result<Verdict> {
        Ok(self.screen(&[(case, depth)], seen)?.remove(0))
    }

    fn screen(&mut self, cases: &[(&Case, Depth)], seen: &mut Observations) -> Result<Vec<Verdict>> {
        blame::judge_all(self, cases, seen)
    }

    fn retest(&mut self, case: &Case, like: &Failure) -> Result<Verdict> {
        match blame::shortcut(self, case, like)? {
            Some(verdict) => Ok(verdict),
            None => self.judge(
                case,
                if like.is_visible() { Depth::Quick } else { Depth::Full },
                &mut Observations::default(),
            ),
        }
    }

    fn repeats(&mut self, case: &Case, failure: &Failure) -> Result<bool> {
        let reply = self.run(&case.source(), &[case], self.binary.mode)?;
        let again = reply.without_comparison(case).is_none() && reply.violation(case).is_some();
        Ok(again || (failure.blame != Blame::Vm && matches!(self.examine(case)?, Verdict::Failed(_))))
    }

    fn command(&self, failure: &Failure) -> Vec<String> {
        let Hakorune { given, mode, .. } = self.binary;
        let env =
            [("NYASH_DISABLE_PLUGINS", "1")].iter().chain(mode.env()).map(|(name, value)| format!("{name}={value}"));
        let binary = given.to_string_lossy();
        // Hakorune's verifier lets a repeated PHI input pass, so that shows only in a listing.
        let look = if failure.lead.rule == "phi-input-repeated" { "--dump-mir" } else { "--verify" };
        let args: &[&str] = match (failure.wrong.is_none() && failure.lead.oracle == Oracle::Ssa, mode) {
            (true, _) if failure.blame == Blame::Lowering => &[&binary, "--no-optimize", look],
            (true, _) => &[&binary, look],
            (_, Mode::RoundTrip) => {
                &["sh", "-c", r#""$0" --emit-mir-json mir.json "$1" && "$0" --mir-json-file mir.json"#, &binary]
            }
            _ if failure.needs_no_optimize || *mode == Mode::NoOptimize => &[&binary, "--no-optimize"],
            _ => &[&binary],
        };
        ["env".to_owned()].into_iter().chain(env).chain(args.iter().map(|&arg| arg.to_owned())).collect()
    }

    fn routes(&mut self, case: &Case, _: &Failure) -> Result<Vec<String>> {
        routes::of_loops(self, case)
    }

    fn planner_rules(&mut self, case: &Case, _: &Failure) -> Result<Vec<String>> {
        let [plain, telling] =
            [self.binary.mode, Mode::PlannerRequired].map(|mode| self.run(&case.source(), &[case], mode));
        let (plain, telling) = (plain?, telling?);
        let same = match (&plain.ending, &telling.ending) {
            (Ending::Endless, Ending::Endless) => true,
            _ => plain.shown() == telling.shown() && plain.violation(case).is_some(),
        };
        Ok(if same { routes::planner_rules(&telling.stderr) } else { Vec::new() })
    }
}

//! Gets the MIR of methods, by compiling them apart from their file.

use std::sync::Arc;

use hakofuzz_engines::{Budget, Halt, Obstacle, Outcome, Session, Stage, Unit};
use hakofuzz_ir::FunctionId;
use hakofuzz_ir::mir::Module;
use hakofuzz_lang::{MethodId, Program};

use crate::excerpt::Excerpt;
use crate::{Library, Skip, Standing, Suspicion};

/// The MIR of one method.
#[derive(Clone)]
pub(crate) struct MethodMir {
    pub module: Arc<Module>,
    pub function: FunctionId,
}

impl MethodMir {
    pub fn named(module: &Arc<Module>, name: &str) -> Option<Self> {
        Some(Self { module: Arc::clone(module), function: module.function_named(name)? })
    }
}

/// An engine's session, and the stage whose MIR it runs.
pub(crate) struct Compiler<'e> {
    pub session: Box<dyn Session + 'e>,
    pub stage: Stage,
}

/// The MIR of a method, or else how it stands without any.
pub(crate) type Lifted = Result<MethodMir, Standing>;

impl Compiler<'_> {
    pub fn produce(&mut self, stage: Stage, unit: Unit) -> Result<Outcome<'static>, Halt> {
        let mut outcome = None;
        self.session.produce(stage, &[unit], &mut |reply| outcome = reply.outcome.into_owned())?;
        Ok(outcome.expect("an external engine answers for each unit"))
    }

    /// Compiles methods in one file if it can, and in halves if one of them is in the way.
    pub fn lift(&mut self, library: &Library, methods: &[MethodId]) -> Result<Vec<Lifted>, Halt> {
        let mut excerpt = Excerpt::to_compile(library);
        methods.iter().for_each(|&method| excerpt.add(method));
        let source = excerpt.with_main(&[]);
        let standing = match self.produce(self.stage, to_compile(&library.program, &source))? {
            Outcome::Mir(mir) => {
                let module = Arc::new(mir.module.into_owned());
                let lacking = Standing::Skipped(Skip::Refused("it gives the method no function".to_owned()));
                let mir = |&method| MethodMir::named(&module, &library.program.show_method(method).to_string());
                return Ok(methods.iter().map(|method| mir(method).ok_or_else(|| lacking.clone())).collect());
            }
            outcome if methods.len() > 1 => {
                // Halves of a file that was too slow would each take as long again.
                let size = if matches!(outcome, Outcome::Unable(_)) { 1 } else { methods.len().div_ceil(2) };
                let parts = methods.chunks(size).map(|part| self.lift(library, part));
                return Ok(parts.collect::<Result<Vec<_>, _>>()?.concat());
            }
            Outcome::InvalidMir { gist, .. } => Standing::Suspect(Suspicion::InvalidMir(gist)),
            Outcome::Refused(reason) => Standing::Skipped(Skip::Refused(reason)),
            Outcome::Broke(breakage) => Standing::Skipped(Skip::Broke(breakage.gist())),
            Outcome::Unable(Obstacle::NoMir(ending)) => Standing::Skipped(Skip::Refused(ending)),
            Outcome::Unable(Obstacle::TooSlow) => Standing::Skipped(Skip::TooSlow),
            Outcome::Unable(obstacle) => Standing::Skipped(Skip::Obstructed(obstacle.to_string())),
            Outcome::Ran(_) | Outcome::Lowerings(_) => {
                unreachable!("an engine answers for the stage that it is asked for")
            }
        };
        Ok(vec![Err(standing)])
    }
}

/// A text that is only to be compiled. Some of Hakorune's analyses take time exponential in the number of branches.
pub(crate) fn to_compile<'a>(program: &'a Program, source: &'a str) -> Unit<'a> {
    let budget = Budget { steps: 0, work: 0, output: 1 << 16, native_time: None, patience: 4, is_frugal: true };
    Unit { program, written: Some(source), home: None, invocation: None, takes_no_shortcut: false, budget }
}

//! Whether a method is also wrong in its own unchanged file. That file is compiled, and never run.

use std::sync::Arc;

use hakofuzz_engines::{Halt, Outcome, Unit};
use hakofuzz_ir::mir::Module;
use hakofuzz_lang::Home;

use super::witness::{Comparer, Witness};
use crate::lift::{Compiler, MethodMir, to_compile};
use crate::{InItsFile, Library, Subject};

/// What the compiler makes of a whole file.
pub(crate) enum OwnFile {
    Compiled(Arc<Module>),
    NotCompiled(InItsFile),
}

impl OwnFile {
    pub fn compile(compiler: &mut Compiler, library: &Library, home: Option<Home>) -> Result<Self, Halt> {
        let unit = Unit { home, ..to_compile(&library.program, &library.program.files[0].text) };
        Ok(match compiler.produce(compiler.stage, unit)? {
            Outcome::Mir(mir) => Self::Compiled(Arc::new(mir.module.into_owned())),
            Outcome::InvalidMir { message, .. } => {
                Self::NotCompiled(InItsFile::Unknown(format!("the compiler's verifier withholds its MIR: {message}")))
            }
            Outcome::Refused(reason) => Self::NotCompiled(InItsFile::Refused(reason)),
            Outcome::Broke(breakage) => {
                Self::NotCompiled(InItsFile::Refused(format!("the compiler {}", breakage.gist())))
            }
            Outcome::Unable(obstacle) => Self::NotCompiled(InItsFile::Unknown(obstacle.to_string())),
            Outcome::Ran(_) | Outcome::Lowerings(_) => {
                unreachable!("an engine answers for the stage that it is asked for")
            }
        })
    }

    pub fn check(&self, subject: &Subject, comparer: &mut Comparer, witness: &Witness) -> InItsFile {
        let unknown = |reason: &str| InItsFile::Unknown(reason.to_owned());
        let module = match self {
            Self::Compiled(module) => module,
            Self::NotCompiled(answer) => return answer.clone(),
        };
        let entry = module.entry.filter(|_| subject.name.starts_with("Main.main/"));
        let as_entry = entry.map(|function| MethodMir { module: Arc::clone(module), function });
        let Some(mir) = MethodMir::named(module, &subject.name).or(as_entry) else {
            return unknown("its MIR has no function for the method");
        };
        let mir = comparer.bench.bind(&mir);
        let mut comparer = Comparer { bench: comparer.bench, mir: &mir, phi_order: comparer.phi_order };
        match comparer.observe(&witness.input, witness.fuel) {
            Some(got) if got.as_ref() == Ok(&witness.right) => InItsFile::Right,
            Some(_) => InItsFile::Wrong,
            None => unknown("its MIR has an operation that is not modelled"),
        }
    }
}

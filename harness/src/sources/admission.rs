//! Whether a source is put to the compilers, and what its runs are held to.

use hakofuzz_core::Limits;
use hakofuzz_engines::{Engine, Subset};
use hakofuzz_lang::{Basis, Case, Incomparable, Program, Unsupported};

use super::expected::Expected;
use super::source::{Source, unresolved_import};
use crate::input::BadInput;
use crate::results::Skip;

/// What decides that, besides the source.
#[derive(Debug, Clone, Copy)]
pub struct Admission {
    /// The part of the language that the compilers take.
    pub subset: Subset,
    /// Whether they run programs themselves, and so can run those that the reference cannot.
    pub is_external: bool,
    /// Whether a BASE binary can say how a program should run.
    pub has_base: bool,
    /// Whether a program may reach files, the network, processes or plugins.
    pub allows_outside: bool,
}

impl Admission {
    /// For any external compiler.
    pub const EXTERNAL: Self =
        Self { subset: Subset::Whole, is_external: true, has_base: false, allows_outside: false };

    /// For the built-in lowerings.
    pub const BUILT_IN: Self = Self { subset: Subset::Core, is_external: false, ..Self::EXTERNAL };

    /// For these engines, without a BASE.
    pub fn of(engines: &[&dyn Engine], allows_outside: bool) -> Self {
        let capabilities = || engines.iter().map(|engine| engine.capabilities());
        Self {
            subset: capabilities().map(|able| able.subset).min().unwrap_or_default(),
            is_external: capabilities().any(|able| able.is_external()),
            has_base: false,
            allows_outside,
        }
    }

    /// The case to judge. It is held to the reference if that can run it, else to its `.expected`, else to BASE.
    pub fn admit(self, source: &Source) -> Result<Case, Skip> {
        let unusable = |error: BadInput| Skip::unusable(&source.name, error);
        let expected = match &source.path {
            Some(path) => Expected::beside(path).map_err(unusable)?,
            None => source.expected.as_ref().map(|text| Expected::of(source.name.as_ref(), text)),
        };
        let case = source.to_case(Limits::DEFAULT);
        let fallback = match &expected {
            Some(expected) if self.is_external => Some((Basis::ExpectedFile, expected.output.clone())),
            _ => self.has_base.then(|| (Basis::Nothing, String::new())),
        };
        if fallback.is_none() {
            self.check_evaluated(source, &case)?;
        }
        if self.is_external
            && !self.allows_outside
            && let Some(skip) = outside(source)
        {
            // Nobody has asked for this file in particular.
            return Err(if self.has_base && expected.is_none() { skip.excused() } else { skip });
        }
        Ok(match (case.incomparable(), fallback, expected) {
            (Some(_), Some((basis, output)), _) => case.held_to(basis, output, None),
            (None, _, Some(expected)) => expected.check(&case).map(|()| case).map_err(unusable)?,
            _ => case,
        })
    }

    /// Fails if the reference cannot run a source, or the compilers do not take it.
    fn check_evaluated(self, source: &Source, case: &Case) -> Result<(), Skip> {
        let program = source.parsed.as_ref().map_err(|error| Skip::rejected(&source.name, &source.text, error))?;
        if case.incomparable() == Some(Incomparable::NoEntry) {
            return Err(Skip::nothing_to_run(&source.name));
        }
        if let Some(cause) = program.obstacle.or_else(|| unresolved_import(program)).or(case.usage.unsupported) {
            return Err(unsupported(source, program, cause));
        }
        match self.subset.lacks(program) {
            Some(feature) => Err(Skip::beyond_engine(&source.name, feature)),
            None => Ok(()),
        }
    }
}

fn unsupported(source: &Source, program: &Program, cause: Unsupported) -> Skip {
    Skip::rejected(&source.name, &source.text, &program.explain(cause)).at(source.place(cause.span))
}

/// Why a source may reach outside itself.
fn outside(source: &Source) -> Option<Skip> {
    let program = match &source.parsed {
        Ok(program) => program,
        Err(error) => return Some(Skip::rejected(&source.name, &source.text, error).unless_allowed()),
    };
    let span = program.outside_reach()?;
    Some(match unresolved_import(program) {
        Some(cause) => unsupported(source, program, cause).unless_allowed(),
        None => Skip::reaching_outside(&source.name, source.place(span), program.text_at(span)).unless_allowed(),
    })
}

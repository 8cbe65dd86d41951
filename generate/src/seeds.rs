//! The programs that mutation starts from: the built-in idioms, and a user's own.

use std::sync::LazyLock;

use hakofuzz_core::{Caveat, Limits, Type};
use hakofuzz_lang::features::Features;
use hakofuzz_lang::{Case, ExprId, Program, VarId};
use include_dir::{Dir, include_dir};

use crate::kind::Kind;
use crate::survey::Survey;

/// What a generated program may take in the reference evaluator.
pub(crate) const LIMITS: Limits = Limits { fuel: 2_000, memory: 1 << 16 };

static IDIOM_FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/idioms");

/// The loops that Hakorune's routes are written for: scans, searches, splits, trims, accumulators and parsers.
pub(crate) static IDIOMS: LazyLock<Vec<Seed>> = LazyLock::new(|| seeds_in(&IDIOM_FILES));

/// The ways in which real code uses boxes, maps and the rest: lists, stacks, tables, builders and scanners.
pub(crate) static WIDER_IDIOMS: LazyLock<Vec<Seed>> =
    LazyLock::new(|| seeds_in(IDIOM_FILES.get_dir("wider").expect("the wider idioms are compiled in")));

fn seeds_in(dir: &Dir) -> Vec<Seed> {
    let mut files: Vec<_> = dir.files().collect();
    files.sort_by_key(|file| file.path());
    let seed = |text: &str| Seed::new(Case::parse(text.to_owned(), LIMITS).ok()?.program);
    let seeds = files.iter().map(|file| file.contents_utf8().and_then(seed).ok_or(file.path()));
    seeds.collect::<Result<_, _>>().expect("every idiom is a sound program")
}

/// An edited program as its text reads back, if that is sound. Edits use one node in several places, and may hide a name.
pub(crate) fn reprinted(program: &Program) -> Option<Case> {
    reprinted_with(program, None)
}

/// The same, if it rests on nothing doubtful but what is `tolerated`.
pub(crate) fn reprinted_with(program: &Program, tolerated: Option<Caveat>) -> Option<Case> {
    let case = Case::parse(program.to_string(), LIMITS).ok()?;
    let is_fit = case.end.is_ok() && case.usage.caveat.is_none_or(|caveat| Some(caveat) == tolerated);
    is_fit.then_some(Case { written: None, ..case })
}

/// A program to mutate.
#[derive(Debug, Clone)]
pub struct Seed {
    pub(crate) program: Program,
    pub(crate) survey: Survey,
    /// The doubtful behaviour that it and its variants may rest on.
    pub(crate) tolerated: Option<Caveat>,
    is_core: bool,
}

impl Seed {
    /// The most statements that a seed may have.
    pub const MAX_STATEMENTS: usize = 400;

    /// A seed, if the program is small, ends soon and normally, and rests on nothing doubtful.
    pub fn new(program: Program) -> Option<Self> {
        Self::tolerating(program, None)
    }

    /// The same for a program that shows a bug, and may need doubtful behaviour for that. It is for
    /// [`variant`](crate::variant) alone.
    pub fn of_a_bug(case: &Case) -> Option<Self> {
        Self::tolerating(case.program.clone(), case.usage.caveat)
    }

    pub(crate) fn tolerating(program: Program, tolerated: Option<Caveat>) -> Option<Self> {
        if program.entry.is_none() || !(1..=Self::MAX_STATEMENTS).contains(&program.statement_count()) {
            return None;
        }
        let (survey, is_core) = (Survey::of(&program, LIMITS, tolerated)?, Features::beyond_core(&program).is_none());
        Some(Self { program, survey, tolerated, is_core })
    }

    /// Whether it keeps to the core subset. [`Profile::Broad`](crate::Profile::Broad) uses no other seed.
    pub fn is_core(&self) -> bool {
        self.is_core
    }

    /// The program.
    pub fn program(&self) -> &Program {
        &self.program
    }

    pub(crate) fn type_of(&self, var: VarId) -> Option<Type> {
        self.survey.types[var]
    }

    pub(crate) fn kind_of(&self, var: VarId) -> Option<Kind> {
        self.survey.vars[var]
    }

    pub(crate) fn kind_of_expr(&self, expr: ExprId) -> Option<Kind> {
        self.survey.exprs[expr]
    }
}

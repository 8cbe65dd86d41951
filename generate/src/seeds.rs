//! The programs that mutation starts from: the built-in idioms, and a user's own.

use std::sync::LazyLock;

use hakofuzz_core::{Limits, Type, Value};
use hakofuzz_lang::{BlockId, Evaluator, Flow, Hooks, Program, Stmt, StmtId, VarId};
use include_dir::{Dir, include_dir};

use hakofuzz_lang::Case;

/// What a generated program may take in the reference evaluator.
pub(crate) const LIMITS: Limits = Limits { fuel: 2_000, memory: 1 << 16 };

static IDIOM_FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/idioms");

/// The loops that Hakorune's routes are written for: scans, searches, splits, trims, accumulators and parsers.
pub(crate) static IDIOMS: LazyLock<Vec<Seed>> = LazyLock::new(|| {
    let mut files: Vec<_> = IDIOM_FILES.files().collect();
    files.sort_by_key(|file| file.path());
    let seed = |text: &str| Seed::new(Case::parse(text.to_owned(), LIMITS).ok()?.program);
    let seeds = files.iter().map(|file| file.contents_utf8().and_then(seed).ok_or(file.path()));
    seeds.collect::<Result<_, _>>().expect("every idiom is a sound program")
});

/// A program to mutate.
#[derive(Debug, Clone)]
pub struct Seed {
    pub(crate) program: Program,
    /// The type that each variable was last seen to have.
    types: Vec<Option<Type>>,
}

impl Seed {
    /// The most statements that a seed may have.
    pub const MAX_STATEMENTS: usize = 400;

    /// A seed, if the program is small, ends soon and normally, and rests on nothing doubtful.
    pub fn new(program: Program) -> Option<Self> {
        let mut watcher = TypeWatcher { program: &program, types: vec![None; program.vars.len()] };
        let mut evaluator = Evaluator::default();
        let sound =
            evaluator.run(&program, &[], LIMITS, &mut watcher).end.is_ok() && evaluator.usage().caveat.is_none();
        let types = watcher.types;
        (sound && program.entry.is_some() && (1..=Self::MAX_STATEMENTS).contains(&program.statement_count()))
            .then_some(Self { program, types })
    }

    /// The program.
    pub fn program(&self) -> &Program {
        &self.program
    }

    pub(crate) fn type_of(&self, var: VarId) -> Option<Type> {
        self.types.get(var.as_u32() as usize).copied().flatten()
    }
}

struct TypeWatcher<'a> {
    program: &'a Program,
    types: Vec<Option<Type>>,
}

impl TypeWatcher<'_> {
    fn see(&mut self, var: VarId, frame: &[Value]) {
        self.types[var.as_u32() as usize] = Some(frame[self.program[var].slot as usize].ty());
    }
}

impl Hooks for TypeWatcher<'_> {
    fn block(&mut self, block: BlockId, frame: &mut [Value]) {
        let program = self.program;
        for method in program.methods.values().filter(|method| method.body == block) {
            program[method.params].iter().for_each(|&param| self.see(param, frame));
        }
    }

    fn leave(&mut self, stmt: StmtId, _: Result<Flow, hakofuzz_core::Trap>, frame: &mut [Value]) {
        if let Stmt::Local(var, _) | Stmt::Assign(var, _) = self.program[stmt] {
            self.see(var, frame);
        }
    }
}

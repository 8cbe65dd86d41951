//! What a program is made of, as far as that may decide whether a compiler refuses it or gets it wrong.
//!
//! A compiler that lowers loops by their shape goes by which exits a loop has, and by where its counter steps. So each
//! statement counts together with its neighbours and with the loop around it.

use std::hash::{BuildHasher, Hash};
use std::mem::discriminant;

use hakofuzz_lang::features::Features;
use hakofuzz_lang::shape::{self, Site};
use hakofuzz_lang::{Expr, Program, Stmt, StmtId, VarId};

use crate::pairs::{expr_kind, stmt_kind};

/// The ingredients of one program, each hashed to one of a fixed number of slots.
#[derive(Debug, Clone, Default)]
pub struct Ingredients(Vec<u16>);

impl Ingredients {
    const BITS: u32 = 15;
    pub(crate) const SLOTS: usize = 1 << Self::BITS;

    /// Those of a program's text, with numbers for its `origin` and for `further` ones.
    pub(crate) fn of(program: &Program, origin: u64, further: &[u64]) -> Self {
        let mut all = Self::default();
        all.add(("origin", origin));
        further.iter().for_each(|number| all.add(number));
        Features::of(program).iter().for_each(|feature| all.add(("feature", feature)));
        program.boxes.values().for_each(|decl| all.add(("box", discriminant(&decl.form))));
        let sites = shape::sites(program);
        for &site in &sites {
            all.add_statement(program, site);
            if let Stmt::Loop(..) = program[site.stmt] {
                all.add_loop(program, origin, &sites, site);
            }
        }
        all.0.sort_unstable();
        all.0.dedup();
        all
    }

    pub(crate) fn slots(&self) -> impl Iterator<Item = usize> {
        self.0.iter().map(|&slot| slot.into())
    }

    fn add(&mut self, ingredient: impl Hash) {
        let hash = xxhash_rust::xxh3::xxh3_64(&rustc_hash::FxBuildHasher.hash_one(ingredient).to_le_bytes());
        self.0.push((hash >> (u64::BITS - Self::BITS)) as u16);
    }

    /// A statement, and each of its expressions that is more than plain arithmetic, with what they stand in and hold.
    fn add_statement(&mut self, program: &Program, site: Site) {
        let (stmt, is_in_a_loop) = (program[site.stmt], site.in_loop.is_some());
        let around = site.parent.map(|parent| discriminant(&program[parent]));
        self.add(("statement", discriminant(&stmt), around, is_in_a_loop));
        for expr in shape::exprs_of(program, site.stmt) {
            if !matches!(program[expr], Expr::Literal(_) | Expr::Var(_) | Expr::Binary(..)) {
                self.add(("expression", expr_kind(program[expr]), discriminant(&stmt), is_in_a_loop));
                for operand in shape::operands(program, expr).into_iter().take(2) {
                    self.add(("operand", expr_kind(program[expr]), discriminant(&program[operand])));
                }
            }
        }
    }

    fn add_loop(&mut self, program: &Program, origin: u64, sites: &[Site], head: Site) {
        let inside: Vec<_> = sites.iter().filter(|site| site.in_loop == Some(head.stmt)).collect();
        let has = |is_it: fn(Stmt) -> bool| inside.iter().any(|site| is_it(program[site.stmt]));
        let counters = read_by(program, head.stmt);
        let outline = Outline {
            is_nested: head.in_loop.is_some(),
            has_a_counter: !counters.is_empty(),
            has_break: has(|stmt| stmt == Stmt::Break),
            has_continue: has(|stmt| stmt == Stmt::Continue),
            has_return: has(|stmt| matches!(stmt, Stmt::Return(_))),
            has_a_loop: has(|stmt| matches!(stmt, Stmt::Loop(..))),
        };
        let condition = shape::exprs_of(program, head.stmt).into_iter().map(|expr| expr_kind(program[expr]));
        let condition: Vec<_> = condition.take(3).collect();
        self.add(("condition", &condition));
        self.add(("loop", outline, condition.first()));

        let role_of = |stmt| Role::of(program, stmt, &counters);
        let mut steps = 0_usize;
        for site in inside {
            let (role, block) = (role_of(site.stmt), program.block(site.block));
            let before = site.index.checked_sub(1).map(|index| role_of(block[index]));
            let (around, is_last) = (site.parent.map(role_of), site.index + 1 == block.len());
            let reads_a_counter = read_by(program, site.stmt).iter().any(|var| counters.contains(var));
            self.add(("neighbours", role, before, around));
            self.add(("in a loop", role, around, outline));
            self.add(("after steps", role, steps.min(2), is_last, reads_a_counter));
            self.add(("after a step", steps > 0, role == Role::Step, reads_a_counter, outline));
            self.add(("in its origin", role, before, origin));
            if let Stmt::If(condition, then, otherwise, _) = program[site.stmt] {
                let ending = |arm| program.block(arm).last().map(|&last| role_of(last));
                let is_compound = matches!(program[condition], Expr::Logic(..) | Expr::Unary(..));
                let test = is_compound.then(|| expr_kind(program[condition]));
                self.add(("if", test, ending(then), otherwise.map(ending), steps > 0));
            }
            steps += usize::from(role == Role::Step);
        }
    }
}

/// What decides the family of routes that a loop can take.
#[derive(Clone, Copy, Hash)]
struct Outline {
    is_nested: bool,
    /// Whether its condition reads a variable.
    has_a_counter: bool,
    has_break: bool,
    has_continue: bool,
    has_return: bool,
    has_a_loop: bool,
}

/// What a statement is to the loop around it.
#[derive(Clone, Copy, PartialEq, Hash)]
enum Role {
    /// It assigns a variable of the loop's condition.
    Step,
    /// An `if` that may leave the loop or the iteration.
    ExitTest { has_else: bool },
    /// Any other, by its kind.
    Other(u64),
}

impl Role {
    fn of(program: &Program, stmt: StmtId, counters: &[VarId]) -> Self {
        let has_an_exit = || shape::stmts_in(program, stmt).into_iter().any(|inner| program[inner].is_exit());
        match program[stmt] {
            assignment if assignment.assigned().is_some_and(|var| counters.contains(&var)) => Self::Step,
            Stmt::If(_, _, otherwise, _) if has_an_exit() => Self::ExitTest { has_else: otherwise.is_some() },
            other => Self::Other(stmt_kind(other)),
        }
    }
}

/// The variables that a statement's own expression reads.
fn read_by(program: &Program, stmt: StmtId) -> Vec<VarId> {
    let exprs = shape::exprs_of(program, stmt).into_iter();
    exprs.filter_map(|expr| if let Expr::Var(var) = program[expr] { Some(var) } else { None }).collect()
}

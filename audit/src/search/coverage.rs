//! The branches of one method, and what runs have shown that no earlier run did.

use fixedbitset::FixedBitSet;
use hakofuzz_core::Value;
use hakofuzz_lang::{Expr, ExprId, MethodId, Program, Stmt};

/// The number of counters into which events are hashed.
const COUNTERS: usize = 1 << 14;

/// What the value of an expression says about the method under audit.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// It is a part of it, and no more.
    Part,
    /// It is a condition: false takes this branch, and true the next.
    Condition(usize),
    /// It is an arm of a `match`, which is this branch.
    Arm(usize),
}

/// What one run had that no earlier run of its kind did.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Novelty {
    None,
    /// A comparison in a callee went a new way.
    InCallee,
    /// The method's own branches came in a new order or number.
    Path,
    /// A comparison of its own went a new way.
    Comparison,
}

/// Counts the events of one run after another.
pub(super) struct Coverage {
    /// By the number of each expression, from that of the method's first.
    roles: Vec<Option<Role>>,
    first: usize,
    /// The branches that have been taken in a run that can be compared.
    pub reached: FixedBitSet,
    /// Those of the present run.
    pub taken: FixedBitSet,
    last_branch: usize,
    counts: Vec<u8>,
    touched: Vec<(usize, Novelty)>,
    /// The magnitudes that each counter has had, in runs that can be compared and in others.
    seen_in_sound: Vec<u8>,
    seen_in_others: Vec<u8>,
}

impl Coverage {
    pub fn of(program: &Program, method: MethodId) -> Self {
        let (body, mut roles, mut branches) = (program[method].body, Vec::new(), 0);
        program.walk_exprs_in(body, &mut |expr| roles.push((expr, Role::Part)));
        let mut conditions = Vec::new();
        program.walk_block(body, &mut |stmt| {
            if let Stmt::If(condition, ..) | Stmt::Loop(condition, ..) = program[stmt] {
                conditions.push(condition);
            }
        });
        program.walk_exprs_in(body, &mut |expr| match program[expr] {
            Expr::Ternary(condition, ..) => conditions.push(condition),
            Expr::Match(_, arms) => {
                roles.extend(program[arms].iter().zip(branches..).map(|(arm, branch)| (arm.body, Role::Arm(branch))));
                branches += arms.len();
            }
            _ => {}
        });
        // A constant has only one way to go.
        for condition in conditions.into_iter().filter(|&condition| !matches!(program[condition], Expr::Literal(_))) {
            roles.push((condition, Role::Condition(branches)));
            branches += 2;
        }
        let numbers = || roles.iter().map(|(expr, _)| expr.as_u32() as usize);
        let first = numbers().min().unwrap_or(0);
        let mut table = vec![None; numbers().max().map_or(0, |last| last + 1 - first)];
        roles.iter().for_each(|&(expr, role)| table[expr.as_u32() as usize - first] = Some(role));
        Self {
            roles: table,
            first,
            reached: FixedBitSet::with_capacity(branches),
            taken: FixedBitSet::with_capacity(branches),
            last_branch: 0,
            counts: vec![0; COUNTERS],
            touched: Vec::new(),
            seen_in_sound: vec![0; COUNTERS],
            seen_in_others: vec![0; COUNTERS],
        }
    }

    pub fn reached_count(&self) -> usize {
        self.reached.count_ones(..)
    }

    pub fn is_complete(&self) -> bool {
        self.reached.is_full()
    }

    fn role(&self, expr: ExprId) -> Option<Role> {
        *self.roles.get((expr.as_u32() as usize).checked_sub(self.first)?)?
    }

    /// Takes in the value of an expression. `is_outermost` says that no call of the method's has led there.
    #[inline]
    pub fn see(&mut self, expr: ExprId, value: Value, is_outermost: bool) {
        let role = if is_outermost { self.role(expr) } else { None };
        let truth = match (role, value) {
            (Some(Role::Arm(branch)), _) => return self.take(branch),
            (Some(Role::Condition(branch)), _) => {
                let Ok(truth) = value.truth() else { return };
                self.take(branch + usize::from(truth));
                truth
            }
            (_, Value::Bool(truth)) => truth,
            _ => return,
        };
        let event = 4 * expr.as_u32() as usize + 2 * usize::from(is_outermost) + usize::from(truth);
        self.count(event, if role.is_some() { Novelty::Comparison } else { Novelty::InCallee });
    }

    fn take(&mut self, branch: usize) {
        self.taken.insert(branch);
        let before = std::mem::replace(&mut self.last_branch, branch + 1);
        self.count(!(before << 16 | branch), Novelty::Path);
    }

    #[inline]
    fn count(&mut self, event: usize, novelty: Novelty) {
        let counter = ((event as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as usize % COUNTERS;
        if self.counts[counter] == 0 {
            self.touched.push((counter, novelty));
        }
        // Only paths are told apart by how often they are taken.
        self.counts[counter] = if novelty == Novelty::Path { self.counts[counter].saturating_add(1) } else { 1 };
    }

    /// Ends a run. Its branches count as reached only if it `is_sound`, and so can be compared.
    pub fn finish_run(&mut self, is_sound: bool) -> Novelty {
        let seen = if is_sound { &mut self.seen_in_sound } else { &mut self.seen_in_others };
        let mut best = Novelty::None;
        for (counter, novelty) in self.touched.drain(..) {
            let magnitude = 1 << std::mem::take(&mut self.counts[counter]).ilog2().min(2);
            if seen[counter] & magnitude == 0 && (is_sound || novelty != Novelty::Path) {
                seen[counter] |= magnitude;
                best = best.max(novelty);
            }
        }
        if is_sound && !self.taken.is_subset(&self.reached) {
            self.reached.union_with(&self.taken);
            best = Novelty::Comparison;
        }
        self.taken.clear();
        self.last_branch = 0;
        best
    }

    /// Whether an expression is the method's own.
    pub fn is_own(&self, expr: ExprId) -> bool {
        self.role(expr).is_some()
    }
}

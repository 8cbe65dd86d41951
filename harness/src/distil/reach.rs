//! What a program reaches: in its own text, and inside the compiler.

use std::hash::{Hash, Hasher};

use hakofuzz_engines::{Engine, Halt, Stage};
use hakofuzz_generate::construct_pairs;
use hakofuzz_judge::{Depth, Judge, Verdict};
use hakofuzz_lang::Case;
use hakofuzz_lang::features::{Feature, Features};
use xxhash_rust::xxh3::Xxh3;

/// Counts from this one on are not told apart.
const MANY: u64 = 4;
/// So many counts, or expressions, take the compiler about as long as starting does.
const COUNTS_OF_A_START: f64 = 750_000.0;
const EXPRESSIONS_OF_A_START: f64 = 50.0;

/// One thing that a program can reach.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Mark {
    /// Two constructs together.
    Pair(u64),
    /// A route, with one construct.
    Route(u64),
    /// A control flow of the MIR, with its merges.
    Shape(u64),
    /// A piece of the compiler.
    Counter(u32),
    /// The same, so many times.
    Count(u32, u8),
}

impl Mark {
    /// What it is worth to reach it at all.
    pub fn weight(self) -> f64 {
        match self {
            Self::Counter(_) => 8.0,
            Self::Route(_) => 2.0,
            Self::Pair(_) => 1.0,
            Self::Count(..) | Self::Shape(_) => 0.5,
        }
    }
}

/// One worker's means to find marks.
pub(super) struct Surveyor<'e> {
    pub judge: Judge<'e>,
    counting: Option<Judge<'e>>,
}

impl<'e> Surveyor<'e> {
    pub fn new(engine: &'e dyn Engine, coverage: Option<&'e dyn Engine>) -> Result<Self, Halt> {
        Ok(Self { judge: Judge::new(engine)?, counting: coverage.map(Judge::new).transpose()? })
    }

    /// The marks that say whether a program is worth keeping, and the compiler's work for it, of which its start is 1.
    pub fn marks(&mut self, case: &Case) -> Result<(Vec<Mark>, f64), Halt> {
        let mut marks: Vec<_> = construct_pairs(case).into_iter().map(Mark::Pair).collect();
        let counters = self.counting.as_mut().map(|judge| judge.counters(Stage::Run, case)).transpose()?.flatten();
        let work = match &counters {
            Some(counters) => counters.0.iter().map(|&(_, count)| count as f64).sum::<f64>() / COUNTS_OF_A_START,
            None => case.program.exprs.len() as f64 / EXPRESSIONS_OF_A_START,
        };
        for (counter, count) in counters.unwrap_or_default().0 {
            marks.extend([Mark::Counter(counter), Mark::Count(counter, count.min(MANY) as u8)]);
        }
        Ok((marks, work))
    }

    /// The marks that take further processes: its routes and its MIR.
    pub fn further_marks(&mut self, case: &Case) -> Result<Vec<Mark>, Halt> {
        let (features, mut marks) = (Features::of(&case.program), Vec::new());
        if let Verdict::Agreed { shape: Some(shape) } = self.judge.judge(case, Depth::Full)?.verdict {
            marks.push(Mark::Shape(shape));
        }
        let mut routes = if features.has(Feature::Loop) { self.judge.routes(case)? } else { Vec::new() };
        routes.sort();
        routes.dedup();
        for route in routes {
            marks.extend(features.iter().map(|feature| {
                let mut hasher = Xxh3::new();
                (&route, feature).hash(&mut hasher);
                Mark::Route(hasher.finish())
            }));
        }
        Ok(marks)
    }
}

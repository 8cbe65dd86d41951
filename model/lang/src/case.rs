//! A program together with what the reference evaluator makes of it.

use std::borrow::Cow;

use hakofuzz_core::{Caveat, End, Limit, Limits, Outcome, Returned, Trap};

use crate::{Evaluator, ParseError, Program, Usage, parse};

/// Why no compiler can be compared on a program.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Incomparable {
    /// The reference did not finish.
    #[error("the reference {0}")]
    Unfinished(Limit),
    /// Nothing is promised of what it does.
    #[error("it rests on {0}")]
    RestsOn(Caveat),
    /// It runs nothing.
    #[error("it has no Main.main")]
    NoEntry,
}

/// A program under test.
#[derive(Debug, Clone)]
pub struct Case {
    /// The program.
    pub program: Program,
    /// Its text as someone wrote it. Without one, targets get the printer's text.
    pub written: Option<String>,
    /// What the reference printed.
    pub output: String,
    /// How the reference ended.
    pub end: End,
    /// What the reference's run took.
    pub usage: Usage,
}

impl Default for Case {
    fn default() -> Self {
        Self {
            program: Program::default(),
            written: None,
            output: String::new(),
            end: Ok(Returned::Null),
            usage: Usage::default(),
        }
    }
}

impl Case {
    /// Parses a text and runs the reference on it.
    pub fn parse(source: String, limits: Limits) -> Result<Self, ParseError> {
        let mut case = Self { program: parse(&source)?, written: Some(source), ..Self::default() };
        case.evaluate(&mut Evaluator::default(), limits);
        Ok(case)
    }

    /// Runs the reference again, after the program has changed.
    pub fn evaluate(&mut self, evaluator: &mut Evaluator, limits: Limits) {
        let Outcome { output, end } = evaluator.run(&self.program, &[], limits, &mut ());
        self.output.clear();
        self.output.push_str(output);
        (self.end, self.usage) = (end, evaluator.usage());
    }

    /// The text that an external compiler is given.
    pub fn source(&self) -> Cow<'_, str> {
        self.written.as_deref().map_or_else(|| self.program.to_string().into(), Cow::from)
    }

    /// Whether that text is the printer's own.
    pub fn is_as_printed(&self) -> bool {
        self.written.as_ref().is_none_or(|written| *written == self.program.to_string())
    }

    /// The right outcome.
    pub fn expected(&self) -> Outcome<'_> {
        Outcome { output: &self.output, end: self.end.clone() }
    }

    /// The reason, if there is nothing to compare a compiler with.
    pub fn incomparable(&self) -> Option<Incomparable> {
        if let Err(Trap::Limit(limit)) = self.end {
            Some(Incomparable::Unfinished(limit))
        } else if self.program.entry.is_none() {
            Some(Incomparable::NoEntry)
        } else {
            self.usage.caveat.filter(|caveat| caveat.rules_out_comparison()).map(Incomparable::RestsOn)
        }
    }

    /// Whether the program returns normally and rests on nothing that the language leaves open.
    pub fn is_sound(&self) -> bool {
        self.end.is_ok() && self.usage.caveat.is_none()
    }

    /// Limits that no faithful lowering can reach, with fuel counted in blocks: between two loop iterations or
    /// calls of the reference, it cannot enter more blocks than the program has, and a node makes only a few.
    pub fn lowered_limits(&self) -> Limits {
        let blocks = 2 * self.program.stmts.len() + self.program.exprs.len() + 16;
        Limits { fuel: (self.usage.fuel + 1) * 2 * blocks as u64, memory: 4 * self.usage.memory + (1 << 14) }
    }

    /// Limits for a small variation of this program.
    pub fn nearby_limits(&self) -> Limits {
        Limits { fuel: 2 * self.usage.fuel + 100, memory: 2 * self.usage.memory + (1 << 12) }
    }
}

//! A program together with what the reference evaluator makes of it.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use hakofuzz_core::{Caveat, End, Limit, Limits, Outcome, Returned, Trap};

use crate::{Construct, Evaluator, ParseError, Program, Usage, parse};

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
    /// The reference came upon something that it does not model.
    #[error("{}", .0.reason())]
    Unsupported(Construct),
}

/// What says how a program should run.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Basis {
    /// The reference evaluator.
    #[default]
    Reference,
    /// Its `.expected` file, which gives the output and no exit code.
    ExpectedFile,
    /// What the BASE of a gate does with it.
    Base,
    /// Nothing. Any output and exit code will do, as long as it ends normally.
    Nothing,
}

/// Where a file with imports must be compiled for them to resolve.
#[derive(Debug, Clone, Copy)]
pub struct Home<'a> {
    /// The file, as an absolute path.
    pub file: &'a Path,
    /// The folder of its `hako.toml`, as an absolute path.
    pub root: &'a Path,
}

/// A program under test.
#[derive(Debug, Clone)]
pub struct Case {
    /// The program, with all that it imports. It is empty if the text cannot be parsed.
    pub program: Program,
    /// Its text as someone wrote it. Without one, targets get the printer's text.
    pub written: Option<String>,
    /// The file that the text was read from, as an absolute path.
    pub file: Option<PathBuf>,
    /// The folder in which the text's imports resolve, if it has any.
    pub root: Option<PathBuf>,
    /// Where `output` and `end` come from.
    pub basis: Basis,
    /// What it should print.
    pub output: String,
    /// How it should end.
    pub end: End,
    /// What the reference's run took.
    pub usage: Usage,
}

impl Default for Case {
    fn default() -> Self {
        Self {
            program: Program::default(),
            written: None,
            file: None,
            root: None,
            basis: Basis::Reference,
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

    /// The same program, held to an output and perhaps an exit code that do not come from the reference.
    pub fn held_to(self, basis: Basis, output: String, exit_code: Option<u8>) -> Self {
        let end = Ok(exit_code.map_or(Returned::Null, |code| Returned::Int(code.into())));
        Self { basis, output, end, usage: Usage { returned: exit_code.is_some(), ..Usage::default() }, ..self }
    }

    /// Whether the reference says how it should run.
    pub fn is_evaluated(&self) -> bool {
        self.basis == Basis::Reference
    }

    /// Whether an edited copy could be judged too: it is evaluated, and needs no other file.
    pub fn is_editable(&self) -> bool {
        self.is_evaluated() && self.root.is_none()
    }

    /// Where it must be compiled, if it has imports.
    pub fn home(&self) -> Option<Home<'_>> {
        Some(Home { file: self.file.as_deref()?, root: self.root.as_deref()? })
    }

    /// The program and its imports as one text.
    pub fn flattened(&self) -> Self {
        Self { written: Some(self.program.to_string()), root: None, ..self.clone() }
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

    /// The same for a run that printed `actual`, which is right if nothing says otherwise.
    pub fn expected_of<'a>(&'a self, actual: &'a str) -> Outcome<'a> {
        Outcome { output: if self.basis == Basis::Nothing { actual } else { &self.output }, end: self.end.clone() }
    }

    /// The reason, if there is nothing to compare a compiler with.
    pub fn incomparable(&self) -> Option<Incomparable> {
        if !self.is_evaluated() {
            None
        } else if let Some(unsupported) = self.usage.unsupported {
            Some(Incomparable::Unsupported(unsupported.construct))
        } else if let Err(Trap::Limit(limit)) = self.end {
            Some(Incomparable::Unfinished(limit))
        } else if self.program.entry.is_none() {
            Some(Incomparable::NoEntry)
        } else {
            self.usage.caveat.filter(|caveat| caveat.rules_out_comparison()).map(Incomparable::RestsOn)
        }
    }

    /// Whether the program returns normally and rests on nothing that the language leaves open.
    pub fn is_sound(&self) -> bool {
        self.is_evaluated() && self.end.is_ok() && self.usage.caveat.is_none()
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

//! Everything that a maintainer needs to know about a finding, worked out from its smallest program.

use hakofuzz_engines::{Ending, Halt, Run};
use hakofuzz_ir::FunctionId;
use hakofuzz_ir::mir::Module;
use hakofuzz_judge::{Failure, Judge, Verdict};
use hakofuzz_lang::Case;
use hakofuzz_oracles::{Oracle, Place, Violation, output};
use serde::{Deserialize, Serialize};

use crate::effort::Effort;
use crate::fault::Fault;
use crate::graph::Graph;
use crate::locate::Suspect;
use crate::modes::Modes;
use crate::neighbour;
use crate::repeats::{Frequency, TRIES_TO_CLEAR};
use crate::signature::Signature;
use crate::test_program::failing_test;

/// The most lines of output, and the most violations, that are kept.
const MAX_LINES: usize = 40;
const MAX_VIOLATIONS: usize = 8;

/// The account of one finding.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Explanation {
    /// The program that this is about.
    pub source: String,
    /// Whether it failed every time that it was run again.
    pub repeats: bool,
    /// The right output, then the right ending in parentheses.
    pub expected: String,
    /// The same for the target.
    pub actual: String,
    /// The broken rules, each as `oracle: message`.
    pub violations: Vec<String>,
    /// The distinct routes of its loops.
    pub routes: Vec<String>,
    /// The first variable and edge that go wrong.
    pub first_wrong: Option<String>,
    /// The MIR around them.
    pub excerpt: Option<String>,
    /// The control flow.
    pub graph: Option<Graph>,
    /// A nearly identical program that passes.
    pub passing: Option<String>,
    /// The program as a test that prints what matters and returns 0, if such a one fails too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub test: Option<String>,
    /// The modes in which it fails, and those in which it does not, for a compiler that has modes.
    #[serde(default)]
    pub modes: Modes,
    /// The likeliest places of the bug in the compiler's source, one for each file.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub suspects: Vec<Suspect>,
    /// The words of a command that shows it; see [`Self::command_line`].
    pub command: Vec<String>,
    /// The file that the command must be given in place of a saved copy, because of its imports.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
}

/// A run as text, without its first `skipped` lines.
fn transcript(output: &str, ending: &str, skipped: usize) -> String {
    let mut text = if skipped > 0 { format!("[{skipped} lines that agree]\n") } else { String::new() };
    let mut lines = output.lines().skip(skipped);
    text.extend(lines.by_ref().take(MAX_LINES).map(|line| format!("{line:.400}\n")));
    if lines.next().is_some() {
        text += "[...]\n";
    }
    text + &format!("({ending})\n")
}

/// The right run and the compiler's, as text. Where both start with a long common part, that part is left out.
fn transcripts(right: &Run, failure: &Failure) -> (String, String) {
    let (output, ending) = match (failure.shown.as_ref().or(failure.wrong.as_ref()), &failure.lead) {
        (_, Violation::NewlyRefused(reason)) => ("", format!("refused: {reason}")),
        // Where no result is promised, no exit code is wrong.
        (Some(Run { output, ending: Ending::Exited(_) | Ending::Quit(_) }), _) if right.ending == Ending::Finished => {
            (&**output, right.ending.to_string())
        }
        (Some(run), _) => (&*run.output, run.ending.to_string()),
        (None, Violation::Broke(breakage)) => ("", Ending::Broke(breakage.clone()).to_string()),
        (None, _) => (&*right.output, right.ending.to_string()),
    };
    let common = output.lines().zip(right.output.lines()).take_while(|(a, b)| a == b).count();
    let skipped = common.saturating_sub(MAX_LINES / 2);
    (transcript(&right.output, &right.ending.to_string(), skipped), transcript(output, &ending, skipped))
}

impl Explanation {
    /// Runs the program of a finding again, and explains what happens. With a budget, and while there is time, it also
    /// looks for a passing neighbour. None if the program could not be judged.
    pub fn of(judge: &mut Judge, case: &Case, signature: &Signature, effort: Effort) -> Result<Option<Self>, Halt> {
        let mut explanation = Self { source: case.source().into_owned(), ..Self::default() };
        let failure = match judge.provoke(case, TRIES_TO_CLEAR)?.verdict {
            Verdict::Failed(failure) => *failure,
            Verdict::Refused(reason) if signature.traits.oracle == Oracle::Refusal => {
                judge.new_refusal(case, reason)?
            }
            Verdict::Inconclusive(_) => return Ok(None),
            Verdict::Agreed { .. } | Verdict::Refused(_) => return Ok(Some(explanation)),
        };
        let engine = judge.engine();
        let mut right = Run::from(case.expected_of(failure.shown.as_ref().map_or("", |run| &run.output)));
        if engine.capabilities().is_external() {
            let shows_results = !matches!(failure.shown, Some(Run { ending: Ending::Finished | Ending::Quit(_), .. }));
            right = output::seen_from_outside(right, case.usage.returned && shows_results);
        }
        (explanation.expected, explanation.actual) = transcripts(&right, &failure);
        let mut violations: Vec<_> = failure.violations().collect();
        violations.dedup_by_key(|violation| (violation.oracle(), violation.rule_name()));
        explanation.violations = violations
            .iter()
            .take(MAX_VIOLATIONS)
            .map(|violation| format!("{}: {violation}", violation.oracle()))
            .collect();
        explanation.command = engine.command(failure.demonstration(), case.home());
        explanation.file = case.home().map(|home| home.file.to_string_lossy().into_owned());
        explanation.repeats =
            !signature.flaky && Frequency::of(judge, case, &failure, effort.repeats)? == Frequency::Always;
        if !explanation.repeats {
            return Ok(Some(explanation));
        }
        if let Some(mir) = &failure.mir {
            explanation.locate(case, &failure, mir);
        }
        if !case.is_editable() {
            return Ok(Some(explanation));
        }
        explanation.add_routes(judge.routes(case)?.into_iter().map(|route| route.name));
        if effort.budget.is_some() && effort.check().is_ok() {
            explanation.add_routes(judge.planner_rules(case)?);
            explanation.passing = neighbour::passing(judge, case, &failure, signature, effort)?;
            explanation.test = failing_test(judge, case, &failure)?.map(|test| test.source().into_owned());
        }
        Ok(Some(explanation))
    }

    fn add_routes(&mut self, names: impl IntoIterator<Item = String>) {
        for name in names {
            if !self.routes.contains(&name) {
                self.routes.push(name);
            }
        }
    }

    fn locate(&mut self, case: &Case, failure: &Failure, mir: &Module) {
        let Some(Fault { first_wrong, place, edge }) = Fault::of(case, failure) else { return };
        let largest = (0..mir.functions.len()).max_by_key(|&index| mir.functions[index].blocks.len());
        let Some(id) = place.map(|(place, _)| place.function).or(largest.map(|index| FunctionId(index as u32))) else {
            return;
        };
        let function = &mir.functions[id.index()];

        let mut account = first_wrong.map(|text| text + ".");
        if let Some((Place { block, from, .. }, reader)) = place {
            let number = |block| function.block_number(block);
            let edge = from.zip(edge).map_or(format!("bb{}", number(block)), |(from, kind)| {
                format!("the edge bb{} -> bb{}, {kind}", number(from), number(block))
            });
            account = Some(format!("{} It goes wrong at {edge}.", account.unwrap_or_default()).trim_start().to_owned());
            let mut blocks: Vec<_> = from.into_iter().chain([block, reader]).collect();
            blocks.dedup();
            let listing: String = blocks.into_iter().map(|block| mir.show_block(function, block).to_string()).collect();
            self.excerpt = Some(listing.split_inclusive('\n').take(2 * MAX_LINES).collect());
        }
        self.first_wrong = account;
        self.graph = Graph::of(mir, id, place.map(|(place, _)| place));
    }

    /// The difference between the right and the actual behaviour, as a unified diff. Empty if there is none.
    pub fn diff(&self) -> String {
        output::diff(&self.expected, &self.actual)
    }

    /// The command as a shell takes it, for a program saved at `path`.
    pub fn command_line(&self, path: &str) -> String {
        let path = self.file.as_deref().unwrap_or(path);
        let path = if path.starts_with('-') { format!("./{path}") } else { path.to_owned() };
        let last = self.command.iter().all(|word| !word.contains("{file}")).then(|| path.clone());
        let words: Vec<_> = self.command.iter().map(|word| word.replace("{file}", &path)).chain(last).collect();
        let quote = |word: &String| match word.split_once('=') {
            Some((name, value)) if name.chars().all(|c| c.is_ascii_uppercase() || c == '_') => {
                shlex::try_quote(value).map(|value| format!("{name}={value}"))
            }
            _ => shlex::try_quote(word).map(String::from),
        };
        words.iter().flat_map(quote).collect::<Vec<_>>().join(" ")
    }
}

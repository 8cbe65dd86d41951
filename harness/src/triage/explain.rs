//! Everything that a maintainer needs to know about a finding, worked out from its smallest program.

use anyhow::Result;
use hakofuzz_core::Limits;
use hakofuzz_ir::json::{read_mir, write_mir};
use hakofuzz_ir::mir::{MAX_DRAWN_BLOCKS, Module, PhiOrder};
use hakofuzz_ir::{BlockId, FunctionId};
use hakofuzz_oracles::{Place, output};
use serde::{Deserialize, Serialize};

use super::{Mechanisms, Trail, first_wrong};
use crate::target::hakorune::SEQUENTIAL_PHIS;
use crate::target::{Depth, Observations, Session};
use crate::{Case, Failure, Verdict, reduce};

/// The most lines of output, and the most violations, that are kept.
const MAX_LINES: usize = 40;
const MAX_VIOLATIONS: usize = 8;
const MAX_NEIGHBOURS: usize = 12;
const END_OF_MAIN: &str = "end of main";

/// A function's control flow, with the place that goes wrong. It is stored as MIR and drawn when a page is written.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Graph {
    /// MIR JSON whose first function is the one to draw.
    mir: String,
    /// The index of the faulty block, and of the source of the faulty edge.
    block: Option<u32>,
    from: Option<u32>,
}

impl Graph {
    /// The drawing.
    pub fn to_svg(&self) -> Option<String> {
        let mir = read_mir(&self.mir).ok()?;
        mir.to_svg(mir.functions.first()?, self.block.map(|block| (self.from.map(BlockId), BlockId(block))))
    }
}

/// The account of one finding.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Explanation {
    /// The program that this is about.
    pub source: String,
    /// Whether it failed again.
    pub repeats: bool,
    /// The right output, then the right ending in parentheses.
    pub expected: String,
    /// The same for the target.
    pub actual: String,
    /// The broken rules, each as `oracle: message`.
    pub violations: Vec<String>,
    /// The routes of its loops.
    pub routes: Vec<String>,
    /// The first variable and edge that go wrong.
    pub first_wrong: Option<String>,
    /// The MIR around them.
    pub excerpt: Option<String>,
    /// The control flow.
    pub graph: Option<Graph>,
    /// A nearly identical program that passes.
    pub passing: Option<String>,
    /// The words of a command that shows it; see [`Session::command`].
    pub command: Vec<String>,
}

fn transcript(output: &str, ending: &str) -> String {
    let lines = output.lines().take(MAX_LINES).map(|line| format!("{line:.400}\n"));
    let cut = output.lines().nth(MAX_LINES).map(|_| "[...]\n".to_owned());
    lines.chain(cut).chain([format!("({ending})\n")]).collect()
}

impl Explanation {
    /// Runs a finding's program again and explains what happens. `thorough` also looks for a passing neighbour.
    pub fn of(session: &mut dyn Session, source: &str, thorough: bool) -> Result<Self> {
        let case = Case::parse(source.to_owned(), Limits::DEFAULT)?;
        let failure = session.examine(&case)?.failure();
        let mut actual = failure.as_ref().and_then(|failure| failure.shown.clone());
        let is_process = actual.as_ref().is_some_and(|(_, end)| !end.starts_with("result"));
        let ending = match &case.end {
            Ok(result) if is_process && case.usage.returned => format!("exit code {}", result.exit_code()),
            // A `main` that runs off its end may exit with any code.
            Ok(_) if is_process => {
                if let Some((_, end)) = actual.as_mut().filter(|(_, end)| end.starts_with("exit code")) {
                    END_OF_MAIN.clone_into(end);
                }
                END_OF_MAIN.to_owned()
            }
            end => output::show_end(end),
        };
        // Where both outputs start with a long common part, that part is left out.
        let common = actual
            .as_ref()
            .map_or(0, |(output, _)| output.lines().zip(case.output.lines()).take_while(|(a, b)| a == b).count());
        let tail = |output: &str| match common.checked_sub(MAX_LINES / 2) {
            Some(skipped) => format!(
                "[{skipped} lines that agree]\n{}",
                output.split_inclusive('\n').skip(skipped).collect::<String>()
            ),
            None => output.to_owned(),
        };
        let expected = transcript(&tail(&case.output), &ending);
        let actual = actual.map_or_else(|| expected.clone(), |(output, ending)| transcript(&tail(&output), &ending));
        let mut explanation = Self { source: source.to_owned(), expected, actual, ..Self::default() };
        let Some(failure) = failure else { return Ok(explanation) };

        let violations = [&failure.lead].into_iter().chain(&failure.others);
        let mut violations: Vec<_> =
            violations.map(|violation| (violation.oracle, violation.rule, &violation.message)).collect();
        violations.dedup_by_key(|&mut (oracle, rule, _)| (oracle, rule));
        explanation.violations =
            violations.iter().take(MAX_VIOLATIONS).map(|(oracle, _, message)| format!("{oracle}: {message}")).collect();
        explanation.repeats = true;
        explanation.command = session.command(&failure);
        explanation.routes = session.routes(&case, &failure)?;
        if let Some(mir) = &failure.mir {
            explanation.locate(&case, &failure, mir);
        }
        if thorough {
            explanation.routes.extend(session.planner_rules(&case, &failure)?);
            explanation.passing = passing_neighbour(session, &case, &failure)?;
        }
        Ok(explanation)
    }

    fn locate(&mut self, case: &Case, failure: &Failure, mir: &Module) {
        let order =
            if failure.detail.as_deref() == Some(SEQUENTIAL_PHIS) { PhiOrder::Sequential } else { PhiOrder::Parallel };
        let parting = failure.wrong.as_ref().and_then(|_| first_wrong::find(case, mir, order));
        let broken = [&failure.lead].into_iter().chain(&failure.others).find_map(|violation| violation.place);
        let place = broken.map(|place| (place, place.block)).or(parting.as_ref().and_then(|parting| parting.place));
        let largest = (0..mir.functions.len()).max_by_key(|&index| mir.functions[index].blocks.len());
        let Some(id) = place.map(|(place, _)| place.function).or(largest.map(|index| FunctionId(index as u32))) else {
            return;
        };
        let function = &mir.functions[id.index()];

        let mut account = parting.map(|parting| parting.text + ".");
        if let Some((Place { block, from, .. }, reader)) = place {
            let number = |block| function.block_number(block);
            let edge = from.map_or(format!("bb{}", number(block)), |from| {
                format!("the edge bb{} -> bb{}", number(from), number(block))
            });
            account = Some(format!("{} It goes wrong at {edge}.", account.unwrap_or_default()).trim_start().to_owned());
            let mut blocks: Vec<_> = from.into_iter().chain([block, reader]).collect();
            blocks.dedup();
            let listing: String = blocks.into_iter().map(|block| mir.show_block(function, block).to_string()).collect();
            self.excerpt = Some(listing.split_inclusive('\n').take(2 * MAX_LINES).collect());
        }
        self.first_wrong = account;
        self.graph = (function.blocks.len() <= MAX_DRAWN_BLOCKS).then(|| Graph {
            mir: write_mir(&mir.rooted_at(id)),
            block: place.map(|(place, _)| place.block.0),
            from: place.and_then(|(place, _)| place.from).map(|from| from.0),
        });
    }

    /// The difference between the right and the actual behaviour, as a unified diff. Empty if there is none.
    pub fn diff(&self) -> String {
        output::diff(&self.expected, &self.actual)
    }

    /// The command as a shell takes it, for a program saved at `path`.
    pub fn command_line(&self, path: &str) -> String {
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

/// The closest program that passes. Those in which the bug's mechanism would still show say most, and come first.
fn passing_neighbour(session: &mut dyn Session, case: &Case, failure: &Failure) -> Result<Option<String>> {
    if case.program.statement_count() > 100 {
        return Ok(None);
    }
    let suspect: Mechanisms = Trail::of(case, failure).mechanisms.first().into_iter().collect();
    let (telling, others): (Vec<_>, Vec<_>) =
        reduce::neighbours(case).into_iter().partition(|near| suspect.could_affect(near));
    let depth = if failure.is_visible() { Depth::Quick } else { Depth::Full };
    for near in telling.iter().take(MAX_NEIGHBOURS / 2).chain(others.iter().take(2 * MAX_NEIGHBOURS)) {
        let agrees = |verdict| matches!(verdict, Verdict::Agreed(_));
        if agrees(session.judge(near, depth, &mut Observations::default())?) && agrees(session.examine(near)?) {
            return Ok(near.written.clone());
        }
    }
    Ok(None)
}

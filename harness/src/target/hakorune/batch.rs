//! Several programs in one process, as methods of one box.
//!
//! Starting the binary costs more than compiling a small program. Only generated programs whose `main` merely
//! hands over to a method are batched, so each is lowered as it would be alone. A refusal or an error ends a
//! process: it is charged to the program that was being lowered or run, and the others are tried again.

use std::fmt::Write;

use anyhow::Result;
use hakofuzz_core::Returned;
use hakofuzz_lang::Expr;

use super::Mode;
use super::invoke::{Emitted, Invoker, Stage};
use super::reply::{Ending, Reply};
use super::routes::Trace;
use crate::{Case, shape};

/// Larger files cost more for each program, since some of Hakorune's passes are quadratic.
const SIZE: usize = 8;
const SEPARATOR: &str = "=== next program ===";

/// Routes have gone by the names of boxes, so a program with boxes of its own naming stays alone.
fn is_batchable(case: &Case) -> bool {
    let Case { program, written, end, .. } = case;
    let has_plain_boxes = program.boxes.values().all(|decl| ["Main", "Work", "Aux"].contains(&&program[decl.name]));
    written.is_none() && matches!(end, Ok(Returned::Int(_))) && has_plain_boxes && shape::delegate(program).is_some()
}

/// The text of several programs.
struct Batch {
    source: String,
    /// The MIR name of each method, with the position of its program.
    functions: Vec<(String, usize)>,
}

fn root_name(position: usize) -> String {
    format!("run_of{position}")
}

impl Batch {
    /// Methods keep their names unless two programs have the same.
    fn of(cases: &[&Case]) -> Self {
        let (mut methods, mut calls, mut functions) = (String::new(), String::new(), Vec::<(String, usize)>::new());
        let mut names = rustc_hash::FxHashSet::default();
        for (position, case) in cases.iter().enumerate() {
            let mut program = case.program.clone();
            let (root, owner) = (shape::delegate(&program), program.texts.add("Work"));
            program.boxes.values_mut().for_each(|decl| decl.name = owner);
            let own = || case.program.methods.keys().filter(|&id| Some(id) != case.program.entry);
            for id in own() {
                if Some(id) == root {
                    program[id].name = program.texts.add(&root_name(position));
                } else if !names.insert(&case.program[case.program[id].name]) {
                    program[id].name =
                        program.texts.add(&format!("{}{}_of{position}", &program[program[id].name], id.as_u32()));
                }
                functions.push((program.show_method(id).to_string(), position));
            }
            own().for_each(|id| _ = write!(methods, "{}", program.show_definition(id)));
            _ = writeln!(calls, "    print(Work.{}())\n    print(\"{SEPARATOR}\")", root_name(position));
        }
        let source = format!(
            "static box Work {{\n{methods}}}\nstatic box Main {{\n  main() {{\n{calls}    return 0\n  }}\n}}\n"
        );
        Self { source, functions }
    }

    /// What a run says about each program that it got to.
    fn split(&self, reply: Reply, count: usize) -> Vec<(usize, Reply)> {
        let part = |output: &str, ending| Reply { output: output.to_owned(), ending, stderr: String::new() };
        if let Ending::Refused(_) = reply.ending {
            let traced = Trace::last_function(&reply.stderr);
            let culprit = self
                .functions
                .iter()
                .find(|(name, _)| traced.map_or_else(|| reply.stderr.contains(name), |last| last == name));
            return culprit.map(|&(_, position)| (position, part("", reply.ending))).into_iter().collect();
        }
        let (mut settled, finished) = (Vec::new(), reply.output.matches(SEPARATOR).count());
        for (position, text) in reply.output.split(&format!("\n{SEPARATOR}\n")).enumerate().take(count) {
            let (output, result) = text.split_at(text.rfind('\n').map_or(0, |at| at + 1));
            if position < finished {
                let code = result.parse::<i64>().map_or(u8::from(result == "true"), |result| result as u8);
                settled.push((position, part(output, Ending::Exit(code))));
            } else if matches!(reply.ending, Ending::VmError(_)) || reply.stderr.contains("step budget exceeded") {
                settled.push((position, part(text, reply.ending.clone())));
            }
        }
        settled
    }
}

/// Gets a `T` for each case. `together` settles some of a batch, by position; if none, the batch is halved.
fn each<T>(
    cases: &[&Case],
    batching: bool,
    alone: impl Fn(&Case) -> Result<T>,
    together: impl Fn(&[&Case]) -> Result<Vec<(usize, T)>>,
) -> Result<Vec<(T, bool)>> {
    let mut results: Vec<Option<(T, bool)>> = cases.iter().map(|_| None).collect();
    let (mut waiting, apart): (Vec<_>, Vec<_>) =
        (0..cases.len()).partition(|&index| batching && is_batchable(cases[index]));
    // Hakorune analyses a whole file again for each level of calls and after rewriting any method call, so programs
    // with neither are kept from paying for those that have them.
    waiting.sort_by_cached_key(|&index| {
        let program = &cases[index].program;
        (program.methods.len().min(4), program.exprs.values().any(|expr| matches!(expr, Expr::Builtin(..))))
    });
    let mut fixed: Vec<Vec<usize>> = apart.into_iter().map(|index| vec![index]).collect();
    while let Some(mut group) = fixed
        .pop()
        .or_else(|| Some(waiting.drain(..SIZE.min(waiting.len())).collect()).filter(|group: &Vec<_>| !group.is_empty()))
    {
        if let [only] = group[..] {
            results[only] = Some((alone(cases[only])?, false));
            continue;
        }
        let settled = together(&group.iter().map(|&index| cases[index]).collect::<Vec<_>>())?;
        if settled.is_empty() {
            fixed.extend([group.split_off(group.len() / 2), group]);
            continue;
        }
        settled.into_iter().for_each(|(position, result)| results[group[position]] = Some((result, true)));
        waiting.splice(..0, group.into_iter().filter(|&index| results[index].is_none()));
    }
    Ok(results.into_iter().flatten().collect())
}

/// Runs each program, and says whether it shared its process.
pub(super) fn run_all(invoker: &Invoker, cases: &[&Case]) -> Result<Vec<(Reply, bool)>> {
    let mode = invoker.binary.mode;
    let alone = |case: &Case| invoker.run(&case.source(), &[case], mode);
    let together = |cases: &[&Case]| {
        let batch = Batch::of(cases);
        let reply = invoker.run(&batch.source, cases, mode)?;
        let is_refusal = matches!(reply.ending, Ending::Refused(_));
        Ok(match batch.split(reply, cases.len()) {
            // About half of all refusals do not name their method. The trace does.
            none if none.is_empty() && is_refusal => {
                batch.split(invoker.run_with(&batch.source, cases, mode, &Trace::ENV)?, cases.len())
            }
            settled => settled,
        })
    };
    each(cases, mode != Mode::RoundTrip, alone, together)
}

/// Writes the MIR of each program.
pub(super) fn emit_all(invoker: &Invoker, cases: &[&Case], stage: Stage) -> Result<Vec<Emitted>> {
    let together = |batch: &[&Case]| {
        let Emitted::Mir(mir, trace) = invoker.emit(&Batch::of(batch).source, stage)? else { return Ok(Vec::new()) };
        let roots = (0..batch.len())
            .filter_map(|position| Some((position, mir.function_named(&format!("Work.{}/0", root_name(position)))?)));
        Ok(roots.map(|(position, root)| (position, Emitted::Mir(mir.rooted_at(root), trace.clone()))).collect())
    };
    let emitted = each(cases, invoker.binary.writes_invalid_mir, |case| invoker.emit(&case.source(), stage), together)?;
    Ok(emitted.into_iter().map(|(emitted, _)| emitted).collect())
}

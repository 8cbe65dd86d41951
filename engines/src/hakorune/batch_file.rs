//! Several units as methods of one box, with a `main` that makes their invocations one after another.

use std::fmt::Write;

use hakofuzz_ir::mir::Module;
use hakofuzz_lang::{Expr, Invocation};
use rustc_hash::FxHashSet;

use super::invoke::File;
use crate::{Ending, Run, Unit};

const SEPARATOR: &str = "=== next program ===";

/// A unit that can share a file.
#[derive(Clone, Copy)]
pub(super) struct Member<'a> {
    /// Its position among the units that the engine was given.
    pub position: usize,
    pub unit: &'a Unit<'a>,
    invocation: &'a Invocation,
}

impl<'a> Member<'a> {
    /// Routes have gone by the names of boxes, so a program with boxes of its own naming stays alone.
    pub fn of(position: usize, unit: &'a Unit<'a>) -> Option<Self> {
        let invocation = unit.invocation.as_ref()?;
        let program = unit.program;
        let has_plain_boxes = program.boxes.values().all(|decl| ["Main", "Work", "Aux"].contains(&&program[decl.name]));
        has_plain_boxes.then_some(Self { position, unit, invocation })
    }
}

pub(super) struct BatchFile<'a> {
    pub file: File<'a>,
    /// The MIR name of each method, with the index of its member.
    functions: Vec<(String, usize)>,
}

/// The method of `Work` that makes the invocation of one member.
fn root_name(index: usize) -> String {
    format!("run_of{index}")
}

impl<'a> BatchFile<'a> {
    /// Methods keep their names unless two programs have the same.
    pub fn of(members: &[Member<'a>]) -> Self {
        let (mut methods, mut calls) = (String::new(), String::new());
        let (mut functions, mut names) = (Vec::new(), FxHashSet::default());
        for (index, Member { unit, invocation, .. }) in members.iter().enumerate() {
            let mut program = unit.program.clone();
            let owner = program.texts.add("Work");
            program.boxes.values_mut().for_each(|decl| decl.name = owner);
            let own = || unit.program.methods.keys().filter(|&id| Some(id) != unit.program.entry);
            for id in own() {
                let name = &unit.program[unit.program[id].name];
                if id == invocation.method && invocation.args.is_empty() {
                    program[id].name = program.texts.add(&root_name(index));
                } else if !names.insert(name) {
                    program[id].name = program.texts.add(&format!("{name}{}_of{index}", id.as_u32()));
                }
                functions.push((program.show_method(id).to_string(), index));
            }
            own().for_each(|id| _ = write!(methods, "{}", program.show_definition(id)));
            if !invocation.args.is_empty() {
                let args: Vec<_> = invocation.args.iter().map(|&arg| program.exprs.push(Expr::Literal(arg))).collect();
                let args: Vec<_> = args.into_iter().map(|arg| program.show_expr(arg).to_string()).collect();
                let callee = &program[program[invocation.method].name];
                _ = writeln!(
                    methods,
                    "  {}() {{\n    return Work.{callee}({})\n  }}",
                    root_name(index),
                    args.join(", ")
                );
            }
            _ = writeln!(calls, "    print(Work.{}())\n    print(\"{SEPARATOR}\")", root_name(index));
        }
        let source = format!(
            "static box Work {{\n{methods}}}\nstatic box Main {{\n  main() {{\n{calls}    return 0\n  }}\n}}\n"
        );
        let budgets = members.iter().map(|member| member.unit.budget);
        let budget = budgets.reduce(|all, one| all.shared_with(one)).expect("a batch has members");
        let programs = members.iter().map(|member| member.unit.program).collect();
        Self { file: File { source: source.into(), home: None, programs, budget }, functions }
    }

    /// The member whose function has this name.
    pub fn owner_of(&self, function: &str) -> Option<usize> {
        self.functions.iter().find(|(name, _)| name == function).map(|&(_, index)| index)
    }

    /// The member of which a message names a function.
    pub fn named_in(&self, message: &str) -> Option<usize> {
        self.functions.iter().find(|(name, _)| message.contains(name)).map(|&(_, index)| index)
    }

    /// The MIR of one member.
    pub fn mir_of(&self, index: usize, whole: &Module) -> Option<Module> {
        Some(whole.rooted_at(whole.function_named(&format!("Work.{}/0", root_name(index)))?))
    }

    /// The run of each member that was reached, in order. The last takes the ending, unless that is `main`'s own.
    pub fn split(&self, whole: &Run) -> Vec<Run<'static>> {
        let count = self.file.programs.len();
        let (mut runs, mut rest) = (Vec::new(), &*whole.output);
        while runs.len() < count
            && let Some((text, after)) = rest.split_once(&format!("\n{SEPARATOR}\n"))
        {
            let (output, result) = text.split_at(text.rfind('\n').map_or(0, |at| at + 1));
            let code = result.parse::<i64>().map_or(u8::from(result == "true"), |result| result as u8);
            runs.push(Run { output: output.to_owned().into(), ending: Ending::Exited(code) });
            rest = after;
        }
        if runs.len() < count {
            runs.push(Run { output: rest.to_owned().into(), ending: whole.ending.clone() });
        } else if let Some(last) = runs.last_mut().filter(|_| !rest.is_empty() || whole.ending != Ending::Exited(0)) {
            *last = Run { output: format!("{}{rest}", last.output).into(), ending: whole.ending.clone() };
        }
        runs
    }
}

//! Several units in one file, with a `main` that makes their invocations one after another.

use std::fmt::Write;

use hakofuzz_ir::mir::Module;
use hakofuzz_lang::features::Features;
use hakofuzz_lang::{BoxForm, Expr, Invocation, Program};
use rustc_hash::FxHashSet;

use super::batch_names;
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
    /// Whether its boxes can be more than name spaces, so that their methods cannot move into one.
    keeps_its_boxes: bool,
}

impl<'a> Member<'a> {
    /// Routes have gone by the names of boxes, so a core program with boxes of its own naming stays alone.
    pub fn of(position: usize, unit: &'a Unit<'a>) -> Option<Self> {
        let invocation = unit.invocation.as_ref()?;
        let program = unit.program;
        let has_a_flow = program.boxes.values().any(|decl| decl.form == BoxForm::Flow);
        let keeps_its_boxes = has_a_flow || Features::beyond_core(program).is_some();
        let can_share = if keeps_its_boxes {
            batch_names::can_rename(program)
        } else {
            program.boxes.values().all(|decl| ["Main", "Work", "Aux"].contains(&&program[decl.name]))
        };
        can_share.then_some(Self { position, unit, invocation, keeps_its_boxes })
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

/// The parts of a batch's text so far.
#[derive(Default)]
struct Draft<'a> {
    /// The boxes that members keep.
    boxes: String,
    /// The methods of `Work`.
    methods: String,
    /// The names that members' methods have kept.
    names: FxHashSet<&'a str>,
    functions: Vec<(String, usize)>,
}

impl<'a> Draft<'a> {
    /// Adds a member's methods to `Work`. They keep their names unless two have the same.
    fn add_methods(&mut self, index: usize, Member { unit, invocation, .. }: &Member<'a>) {
        let mut program = unit.program.clone();
        let owner = program.texts.add("Work");
        program.boxes.values_mut().for_each(|decl| decl.name = owner);
        let own = || unit.program.methods.keys().filter(|&id| Some(id) != unit.program.entry);
        for id in own() {
            let name = &unit.program[unit.program[id].name];
            if id == invocation.method && invocation.args.is_empty() {
                program[id].name = program.texts.add(&root_name(index));
            } else if !self.names.insert(name) {
                program[id].name = program.texts.add(&format!("{name}{}_of{index}", id.as_u32()));
            }
            self.functions.push((program.show_method(id).to_string(), index));
        }
        own().for_each(|id| _ = write!(self.methods, "{}", program.show_definition(id)));
        if !invocation.args.is_empty() {
            self.add_root(index, &mut program, invocation);
        }
    }

    /// Adds a member's boxes, under names of their own. Its `main` becomes a method that nothing calls.
    fn add_boxes(&mut self, index: usize, Member { unit, invocation, .. }: &Member) {
        let mut program = batch_names::renamed(unit.program, &format!("_of{index}"));
        self.add_root(index, &mut program, invocation);
        program.entry = None;
        self.functions.extend(program.methods.keys().map(|id| (program.show_method(id).to_string(), index)));
        _ = write!(self.boxes, "{program}");
    }

    fn add_root(&mut self, index: usize, program: &mut Program, invocation: &Invocation) {
        let args: Vec<_> = invocation.args.iter().map(|&arg| program.exprs.push(Expr::Literal(arg))).collect();
        let args: Vec<_> = args.into_iter().map(|arg| program.show_expr(arg).to_string()).collect();
        let method = program[invocation.method];
        let (root, owner, callee) = (root_name(index), &program[program[method.owner].name], &program[method.name]);
        _ = writeln!(self.methods, "  {root}() {{\n    return {owner}.{callee}({})\n  }}", args.join(", "));
    }
}

impl<'a> BatchFile<'a> {
    pub fn of(members: &[Member<'a>]) -> Self {
        let (mut draft, mut calls) = (Draft::default(), String::new());
        for (index, member) in members.iter().enumerate() {
            if member.keeps_its_boxes {
                draft.add_boxes(index, member);
            } else {
                draft.add_methods(index, member);
            }
            _ = writeln!(calls, "    print(Work.{}())\n    print(\"{SEPARATOR}\")", root_name(index));
        }
        let Draft { boxes, methods, functions, .. } = draft;
        let source = format!(
            "{boxes}static box Work {{\n{methods}}}\nstatic box Main {{\n  main() {{\n{calls}    return 0\n  }}\n}}\n"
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

#[cfg(test)]
mod tests {
    use hakofuzz_core::Limits;
    use hakofuzz_lang::Case;

    use super::*;

    /// A program as the generator makes them, which prints and returns `start + 1`.
    fn counter(start: i64, method: &str) -> Case {
        let text = format!(
            "box Cell {{ n = {start} next: Cell birth(by) {{ me.by = by }} {method}() {{ me.n += me.by return me.n }} }}
             static box Work {{ run(by) {{ local c: Cell = new Cell(by) print(c.{method}()) return c.n }} }}
             static box Main {{ main() {{ return Work.run(1) }} }}"
        );
        Case { written: None, ..Case::parse(text, Limits::DEFAULT).unwrap() }
    }

    #[test]
    fn programs_with_the_same_boxes_run_in_one_file_as_they_do_alone() {
        let core = "static box Work { run() { return Work.step() } step() { return 3 } }
                    static box Main { main() { return Work.run() } }";
        let core = Case { written: None, ..Case::parse(core.to_owned(), Limits::DEFAULT).unwrap() };
        let cases = [counter(10, "step"), core, counter(20, "step")];
        let units = cases.each_ref().map(Unit::shareable);
        let members: Vec<_> = units.iter().map(|unit| Member::of(0, unit).unwrap()).collect();
        let batch = BatchFile::of(&members);

        let whole = Case::parse(batch.file.source.to_string(), Limits::DEFAULT).unwrap();
        let runs = batch.split(&Run { output: whole.output.into(), ending: Ending::Exited(0) });
        let runs: Vec<_> = runs.iter().map(|run| (&*run.output, run.ending.clone())).collect();
        assert_eq!(runs, [("11\n", Ending::Exited(11)), ("", Ending::Exited(3)), ("21\n", Ending::Exited(21))]);
        assert_eq!(batch.owner_of("Cell_of2.step_of2/0"), Some(2));
        assert!(batch.file.source.contains("next: Cell_of2\n") && batch.file.source.contains("local c: Cell_of0 ="));
    }

    #[test]
    fn a_flow_stays_a_flow_among_others() {
        let text = "flow Work { run() { return 3 } } static box Main { main() { return Work.run() } }";
        let case = Case { written: None, ..Case::parse(text.to_owned(), Limits::DEFAULT).unwrap() };
        let unit = Unit::shareable(&case);
        let source = BatchFile::of(&[Member::of(0, &unit).unwrap()]).file.source;
        assert!(source.contains("flow Work_of0 {"), "{source}");
    }

    #[test]
    fn a_program_with_a_method_named_like_a_builtin_stays_alone() {
        for method in ["size", "pop", "toString"] {
            assert!(Member::of(0, &Unit::shareable(&counter(1, method))).is_none(), "{method}");
        }
    }
}

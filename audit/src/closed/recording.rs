//! What ran on some inputs, and the closed program that holds just that.

use std::collections::BTreeSet;

use hakofuzz_lang::shape::has_receiver;
use hakofuzz_lang::{MethodId, quoted};

use super::steps::Steps;
use crate::Library;
use crate::datum::Datum;
use crate::excerpt::Excerpt;
use crate::run::{Call, Calls, box_named};

/// The most rows in the table of one callee.
const MAX_ROWS: usize = 40;

/// How the callees of the method are written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Callees {
    /// As they are.
    Real,
    /// As tables of the results that they gave, where they can be. That gets round a callee that is refused or wrong.
    Tabled,
}

/// What ran in some calls of one method.
pub(crate) struct Recording<'a> {
    library: &'a Library,
    method: MethodId,
    calls: Vec<Call>,
    executed: BTreeSet<MethodId>,
    /// Whether stubs print their names and arguments.
    pub shows_stubs: bool,
}

impl<'a> Recording<'a> {
    pub fn new(library: &'a Library, method: MethodId) -> Self {
        Self { library, method, calls: Vec::new(), executed: BTreeSet::new(), shows_stubs: false }
    }

    /// Takes in a run, whose hooks were [`Calls::recording`].
    pub fn add(&mut self, run: Calls) {
        self.calls.extend(run.log);
        self.executed.extend(run.executed);
    }

    /// The text of a program with these statements in its `main`.
    pub fn closed_program(&self, main: &Steps, callees: Callees) -> String {
        let Library { program, references, stubs, .. } = self.library;
        let mut excerpt = Excerpt::to_run(self.library);
        let (mut pending, mut done) = (vec![self.method], BTreeSet::new());
        pending.extend(self.add_classes(&mut excerpt, main));
        while let Some(method) = pending.pop() {
            if !done.insert(method) {
                continue;
            }
            let is_tabled = stubs.contains_key(&method) || (callees == Callees::Tabled && method != self.method);
            if is_tabled && let Some(table) = self.table(method) {
                pending.extend(self.add_classes(&mut excerpt, &table));
                excerpt.add_with_body(method, table.lines);
                continue;
            }
            excerpt.add(method);
            let mentions = references.mentions(program, method);
            let constructors = references.constructors(program[method].owner);
            let mentioned = mentions.callees.iter().chain(&mentions.namesakes).chain(constructors);
            pending.extend(mentioned.filter(|other| self.executed.contains(other)));
        }
        excerpt.with_main(&main.lines)
    }

    /// Adds the boxes of which some statements make instances, and gives those of their constructors that ran.
    fn add_classes(&self, excerpt: &mut Excerpt, steps: &Steps) -> Vec<MethodId> {
        let Library { program, references, .. } = self.library;
        let mut constructors = Vec::new();
        for class in steps.classes.iter().filter_map(|name| box_named(program, name)) {
            excerpt.add_box(class);
            constructors.extend(references.constructors(class).iter().filter(|method| self.executed.contains(method)));
        }
        constructors
    }

    /// A body that gives the results that a method was seen to give, if they follow from its plain arguments.
    fn table(&self, method: MethodId) -> Option<Steps> {
        let program = &self.library.program;
        let stub = self.library.stubs.get(&method);
        let params: Vec<_> = program[program[method].params].iter().map(|&param| program.name(param)).collect();
        let (mut rows, mut table) = (Vec::<(String, &Datum)>::new(), Steps::default());
        let calls = || self.calls.iter().filter(|call| call.key.callee == method);
        for call in calls() {
            let plain = params.iter().zip(&call.args).filter(|(_, arg)| arg.is_scalar());
            let tests: Vec<_> = plain.map(|(param, arg)| format!("{param} == {}", table.expression(arg))).collect();
            let (test, result) = (tests.join(" && "), call.result.as_ref()?);
            match rows.iter().find(|(known, _)| *known == test) {
                _ if stub.is_none() && (tests.len() < params.len() || has_receiver(program, method)) => {
                    return None;
                }
                Some((_, known)) if *known != result => return None,
                None if rows.len() < MAX_ROWS => rows.push((test, result)),
                _ => {}
            }
        }
        if let Some(callee) = stub.filter(|_| self.shows_stubs) {
            table.lines.push(format!("print({})", quoted(callee)));
            let is_printable = |index: usize| calls().all(|call| call.args.get(index).is_some_and(Datum::is_printable));
            table.lines.extend(
                (0..params.len()).filter(|&index| is_printable(index)).map(|index| format!("print({})", params[index])),
            );
        }
        let (_, last) = rows.pop()?;
        for (test, result) in rows.into_iter().filter(|(test, result)| !test.is_empty() && *result != last) {
            let result = table.expression(result);
            table.lines.push(format!("if {test} {{ return {result} }}"));
        }
        let last = table.expression(last);
        table.lines.push(format!("return {last}"));
        Some(table)
    }
}

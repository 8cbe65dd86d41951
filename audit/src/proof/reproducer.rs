//! Closed programs that make one call.

use std::collections::BTreeSet;

use hakofuzz_lang::shape::has_receiver;
use hakofuzz_lang::{MethodId, quoted};

use super::driver::{Driver, Steps};
use super::witness::{Comparer, Witness};
use crate::Library;
use crate::datum::Datum;
use crate::excerpt::Excerpt;
use crate::run::{Call, Calls, box_named};

/// The most rows in the table of one callee.
const MAX_ROWS: usize = 40;

/// How the callees of the method are written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Callees {
    /// As they are.
    Real,
    /// As tables of the results that they gave, where they can be. That gets round a callee that is refused or wrong.
    Tabled,
}

/// What ran on one input, on either side.
pub(super) struct Recording<'a> {
    library: &'a Library,
    method: MethodId,
    calls: Vec<Call>,
    executed: BTreeSet<MethodId>,
    /// Whether the two sides differ in their calls of stubs, which must then show themselves.
    shows_stubs: bool,
}

impl<'a> Recording<'a> {
    pub fn of(comparer: &mut Comparer<'_, 'a>, witness: &Witness) -> Self {
        let (library, method) = (comparer.bench.library, comparer.bench.method);
        let [mut source, mut mir] = [(); 2].map(|()| Calls::recording(library, &witness.input));
        comparer.bench.run_source(&mut source);
        _ = comparer.bench.observe_mir(comparer.mir, comparer.phi_order, witness.fuel, &mut mir);
        let right = &witness.right;
        let shows_stubs = witness.got.as_ref().is_ok_and(|got| {
            got.outside != right.outside
                && (&got.result, &got.values, &got.output) == (&right.result, &right.values, &right.output)
        });
        Self {
            library,
            method,
            calls: [source.log, mir.log].concat(),
            executed: &source.executed | &mir.executed,
            shows_stubs,
        }
    }

    /// The text of the program.
    pub fn reproducer(&self, driver: &Driver, callees: Callees) -> String {
        let Library { program, references, stubs, .. } = self.library;
        let (mut excerpt, mut classes) = (Excerpt::to_run(self.library), driver.steps.classes.clone());
        let add_class = |excerpt: &mut Excerpt, pending: &mut Vec<MethodId>, name: &str| {
            if let Some(class) = box_named(program, name) {
                excerpt.add_box(class);
                pending.extend(references.constructors(class).iter().filter(|method| self.executed.contains(method)));
            }
        };
        let (mut pending, mut done) = (vec![self.method], BTreeSet::new());
        loop {
            std::mem::take(&mut classes).iter().for_each(|name| add_class(&mut excerpt, &mut pending, name));
            let Some(method) = pending.pop() else { break };
            if !done.insert(method) {
                continue;
            }
            let is_tabled = stubs.contains_key(&method) || (callees == Callees::Tabled && method != self.method);
            if let Some(mut table) = is_tabled.then(|| self.table(method)).flatten() {
                classes.append(&mut table.classes);
                excerpt.add_with_body(method, table.lines);
                continue;
            }
            excerpt.add(method);
            let mentions = references.mentions(program, method);
            let initialisers = references.constructors(program[method].owner).iter();
            let mentioned = mentions.callees.iter().chain(&mentions.namesakes).chain(initialisers);
            pending.extend(mentioned.filter(|other| self.executed.contains(other)));
        }
        format!(
            "{excerpt}static box Main {{\n  main() {{\n    {}\n    return 0\n  }}\n}}\n",
            driver.steps.lines.join("\n    ")
        )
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

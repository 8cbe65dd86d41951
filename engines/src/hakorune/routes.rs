//! Which routes a program's loops take.
//!
//! The switches that print the planner's rules also change the lowering. But a route is chosen by a loop's syntax
//! alone, so the same loop without its declarations takes the same route, which then names itself in its refusal.

use hakofuzz_core::List;
use hakofuzz_lang::{Stmt, shape};

use super::invoke::{File, Invoker};
use super::mode::Mode;
use crate::{Ending, Halt, Outcome, Route, RouteKind, Stage, Unit};

/// How many loops of one program are asked about.
const MAX_LOOPS: usize = 4;
const GENERIC: &str = "generic_loop";

/// The route of each outermost loop.
pub(super) fn of_loops(invoker: &Invoker, unit: &Unit) -> Result<Vec<Route>, Halt> {
    let sites = shape::sites(unit.program).into_iter();
    let loops = sites.filter(|site| site.in_loop.is_none() && matches!(unit.program[site.stmt], Stmt::Loop(..)));
    let routes = loops.take(MAX_LOOPS).map(|site| {
        let mut program = unit.program.clone();
        for (id, method) in unit.program.methods.iter() {
            program[id].params = List::EMPTY;
            program.set_block(method.body, (id == site.method).then_some(site.stmt));
        }
        let file = File {
            source: program.to_string().into(),
            home: None,
            programs: Vec::new(),
            budget: unit.budget.patient(),
        };
        Ok(named_in(&invoker.run(&file, invoker.binary.mode.lowering_only(), &[], &[])?.finished.stderr))
    });
    routes.collect()
}

/// The route that a refusal names. The generic routes come last, and give up without a word.
fn named_in(stderr: &str) -> Route {
    let (_, message) = stderr.split_once("compilation error: ").unwrap_or_default();
    let message = message.trim_start_matches("[plan/freeze:contract] ");
    let name: String =
        message.trim_start_matches('[').chars().take_while(|&c| c.is_ascii_alphanumeric() || c == '_').collect();
    let is_route =
        message.starts_with(&format!("{name} recipe")) || (name.contains('_') && !name.starts_with("generic"));
    Route::named(if is_route { &name } else { GENERIC })
}

impl Route {
    /// The route that Hakorune calls so.
    pub fn named(name: &str) -> Self {
        let kind = if name.starts_with(GENERIC) {
            RouteKind::Generic
        } else if name.starts_with("loop_cond") || name.starts_with("loop_true") {
            RouteKind::Family
        } else {
            RouteKind::Shape
        };
        Self { name: name.to_owned(), kind }
    }
}

/// The rules that a planner-required run names, in order and without repeats, if that mode runs the unit alike.
pub(super) fn planner_rules(invoker: &Invoker, unit: &Unit) -> Result<Vec<String>, Halt> {
    let file = File::from(unit);
    let telling = invoker.run(&file, Mode::PlannerRequired, &[], &[])?;
    let is_alike = match (invoker.produce(&file, Stage::Run)?.outcome, telling.outcome) {
        (Outcome::Ran(a), Outcome::Ran(b)) if a.ending == Ending::Endless => b.ending == Ending::Endless,
        (Outcome::Ran(a), Outcome::Ran(b)) => a.output == b.output && a.ending.to_string() == b.ending.to_string(),
        _ => false,
    };
    let mut rules = Vec::new();
    for rest in telling.finished.stderr.split("[joinir/planner_first rule=").skip(1) {
        let rule = rest.split(']').next().unwrap_or_default().to_owned();
        if is_alike && !rules.contains(&rule) {
            rules.push(rule);
        }
    }
    Ok(rules)
}

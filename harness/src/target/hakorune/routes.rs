//! Which routes a program's loops took.
//!
//! The switches that print the planner's rules also change the lowering, so two other sources come first. The
//! builder's trace changes nothing, and names the generic routes. And a route is chosen by a loop's syntax alone,
//! so the same loop without its declarations takes the same route, which then names itself in its refusal.

use anyhow::Result;
use hakofuzz_lang::Stmt;

use super::invoke::Invoker;
use crate::{Case, shape};

/// The name of the routes that take whatever no other route wants.
pub const GENERIC: &str = "generic_loop";

/// How many loops of one program are asked about.
const MAX_LOOPS: usize = 4;

/// Whether a route of Hakorune takes loops of one shape only. The built-in patterns, named with a space, do not.
pub fn is_shape_specific(route: &str) -> bool {
    !(route == GENERIC || route.starts_with("loop_cond") || route.starts_with("loop_true") || route.contains(' '))
}

/// The route of each outermost loop.
pub(super) fn of_loops(invoker: &Invoker, case: &Case) -> Result<Vec<String>> {
    let loops = shape::sites(&case.program).into_iter();
    let loops = loops.filter(|site| site.in_loop.is_none() && matches!(case.program[site.stmt], Stmt::Loop(..)));
    let routes = loops.take(MAX_LOOPS).map(|site| {
        let mut program = case.program.clone();
        for (id, method) in case.program.methods.iter() {
            program[id].params = hakofuzz_core::List::EMPTY;
            program.set_block(method.body, (id == site.method).then_some(site.stmt));
        }
        Ok(named_in(&invoker.run(&program.to_string(), &[case], invoker.binary.mode.lowering_only())?.stderr))
    });
    routes.collect()
}

/// The route that a refusal names. The generic routes come last, and give up without a word.
fn named_in(stderr: &str) -> String {
    let message =
        stderr.split_once("compilation error: ").unwrap_or_default().1.trim_start_matches("[plan/freeze:contract] ");
    let name: String =
        message.trim_start_matches('[').chars().take_while(|&c| c.is_ascii_alphanumeric() || c == '_').collect();
    let is_route =
        message.starts_with(&format!("{name} recipe")) || (name.contains('_') && !name.starts_with("generic"));
    if is_route { name } else { GENERIC.to_owned() }
}

/// The route family of each loop, with the function that holds it.
#[derive(Debug, Clone, Default)]
pub(super) struct Trace(Vec<(String, &'static str)>);

impl Trace {
    pub const ENV: [(&str, &str); 2] = [("NYASH_TRACE_VARMAP", "1"), ("NYASH_RING0_LOG_LEVEL", "DEBUG")];

    /// The function that was being lowered when a trace ended.
    pub fn last_function(stderr: &str) -> Option<&str> {
        stderr
            .rsplit_once("Creating function: ")
            .filter(|(_, rest)| !rest.contains("for inline main()"))?
            .1
            .lines()
            .next()
    }

    pub fn read(stderr: &str) -> Self {
        let (mut loops, mut function) = (Vec::new(), "");
        for line in stderr.lines() {
            if let Some((_, name)) = line.split_once("Creating function: ") {
                function = name;
            } else if line.contains("for inline main()") {
                function = "main";
            } else if line.contains("generic_loop_v0_pre") {
                loops.push((function.to_owned(), "generic_loop_v0"));
            } else if line.contains("generic_loop_v1_pre") {
                loops.push((function.to_owned(), "generic_loop_v1"));
            }
        }
        Self(loops)
    }

    /// The distinct route families in a module's functions, sorted.
    pub fn families(&self, mir: &hakofuzz_ir::mir::Module) -> Vec<String> {
        let ours = self.0.iter().filter(|(function, _)| mir.function_named(function).is_some());
        let mut families: Vec<_> = ours.map(|&(_, family)| family.to_owned()).collect();
        families.sort();
        families.dedup();
        families
    }
}

/// The rules that a planner-required run names, in order and without repeats.
pub(super) fn planner_rules(stderr: &str) -> Vec<String> {
    let mut rules = Vec::new();
    for rest in stderr.split("[joinir/planner_first rule=").skip(1) {
        let rule = rest.split(']').next().unwrap_or_default().to_owned();
        if !rules.contains(&rule) {
            rules.push(rule);
        }
    }
    rules
}

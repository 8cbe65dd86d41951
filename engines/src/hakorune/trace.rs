//! The builder's trace, which changes nothing and says what is being lowered.

use hakofuzz_ir::mir::Module;

/// The variables that switch the trace on.
pub(super) const ENV: [(&str, &str); 2] = [("NYASH_TRACE_VARMAP", "1"), ("NYASH_RING0_LOG_LEVEL", "DEBUG")];

/// Either is followed by the name of a function. Only a method of a static box is announced by the first.
const FUNCTION: [&str; 2] = ["Creating function: ", "current_function="];
const MAIN: &str = "for inline main()";
const FAMILIES: [(&str, &str); 2] =
    [("generic_loop_v0_pre", "generic_loop_v0"), ("generic_loop_v1_pre", "generic_loop_v1")];

/// The function that is being lowered, if a line says so.
fn function_in(line: &str) -> Option<&str> {
    let named = FUNCTION.iter().find_map(|marker| line.split_once(marker)).map(|(_, name)| name);
    named.or_else(|| line.contains(MAIN).then_some("main"))
}

/// The function that was being lowered when a trace ended.
pub(super) fn last_function(stderr: &str) -> Option<&str> {
    stderr.lines().rev().find_map(function_in)
}

/// The distinct families of generic routes that the loops of a module took, sorted.
pub(super) fn families(stderr: &str, module: &Module) -> Vec<String> {
    let (mut families, mut function) = (Vec::new(), "");
    for line in stderr.lines() {
        if let Some(name) = function_in(line) {
            function = name;
        } else if let Some((_, family)) = FAMILIES.iter().find(|(marker, _)| line.contains(marker))
            && module.function_named(function).is_some()
        {
            families.push((*family).to_owned());
        }
    }
    families.sort();
    families.dedup();
    families
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trace_ends_in_the_function_that_it_names_last() {
        let lines = [
            ("[DEBUG] [trace:debug] create_function_skeleton: Creating function: Work.run/0", "Work.run/0"),
            ("[DEBUG] [trace:debug] build_block: Statement 2/4  current_function=Cell.step/1", "Cell.step/1"),
            ("[DEBUG] [trace:varmap] generic_loop_v1_pre: i→r2, me→r0", "Cell.step/1"),
            ("[DEBUG] [decls/fn_body_ast] Storing fn_body_ast with 3 nodes for inline main()", "main"),
        ];
        let mut trace = String::new();
        for (line, function) in lines {
            trace += &format!("{line}\n");
            assert_eq!(last_function(&trace), Some(function));
        }
    }
}

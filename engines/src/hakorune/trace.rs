//! The builder's trace, which changes nothing and says what is being lowered.

use hakofuzz_ir::mir::Module;

/// The variables that switch the trace on.
pub(super) const ENV: [(&str, &str); 2] = [("NYASH_TRACE_VARMAP", "1"), ("NYASH_RING0_LOG_LEVEL", "DEBUG")];

const FUNCTION: &str = "Creating function: ";
const MAIN: &str = "for inline main()";
const FAMILIES: [(&str, &str); 2] =
    [("generic_loop_v0_pre", "generic_loop_v0"), ("generic_loop_v1_pre", "generic_loop_v1")];

/// The function that was being lowered when a trace ended, unless that is `main`.
pub(super) fn last_function(stderr: &str) -> Option<&str> {
    let (_, rest) = stderr.rsplit_once(FUNCTION)?;
    if rest.contains(MAIN) { None } else { rest.lines().next() }
}

/// The distinct families of generic routes that the loops of a module took, sorted.
pub(super) fn families(stderr: &str, module: &Module) -> Vec<String> {
    let (mut families, mut function) = (Vec::new(), "");
    for line in stderr.lines() {
        if let Some((_, name)) = line.split_once(FUNCTION) {
            function = name;
        } else if line.contains(MAIN) {
            function = "main";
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

//! Tells an internal compiler error from a refusal, by the tags of upstream's freeze taxonomy.
//!
//! `[plan/freeze:REASON]` and `[joinir/freeze]` turn a loop's shape down. `[plan/freeze:bug]`, the plan verifier's
//! `[V11]` and its kin, and `[freeze:contract][AREA]` say that an invariant of the compiler does not hold.

use hakofuzz_lang::Program;

use super::wording::{gist, line_after};

const CONTRACT: &str = "[freeze:contract]";
const SHAPE_REFUSAL: &str = "[plan/freeze:";

/// The areas in which a contract is a rule for the source, or says that a construct is not implemented.
const SOURCE_RULES: [&str; 13] = [
    "parser/",
    "local/",
    "moved/",
    "option/",
    "rune/",
    "outbox/",
    "sync_box/",
    "mir_builder/",
    "module_",
    "exact-numeric/",
    "blockexpr",
    "cond_prelude",
    "exit_depth",
];

/// The invariant that a compile error says is broken, if it is no refusal. `programs` were being compiled.
pub(super) fn broken_invariant(message: &str, programs: &[&Program]) -> Option<String> {
    if let Some(rest) = line_after(message, "[plan/freeze:bug]") {
        return Some(format!("[plan/freeze:bug] {}", gist(rest)));
    }
    // Where our parser has resolved every name of a program, a compiler that misses one has lost it.
    let is_declared = |name| programs.iter().any(|program| program.vars.keys().any(|var| program.name(var) == name));
    let is_resolved =
        programs.iter().all(|program| program.obstacle.is_none() && program.unsupported().next().is_none());
    if is_resolved && missing_variable(message).is_some_and(is_declared) {
        return Some("a declared variable is not found".to_owned());
    }
    broken_contract(message).or_else(|| verifier_rule(message))
}

fn missing_variable(message: &str) -> Option<&str> {
    if let Some(rest) = line_after(message, "Undefined variable: ") {
        return rest.split_whitespace().next();
    }
    let (before, _) = message.split_once(" not found")?;
    let (kind, name) = before.rsplit_once(' ')?;
    ["Variable", "variable", "object"].iter().any(|word| kind.ends_with(word)).then(|| name.trim_matches(['\'', '`']))
}

fn broken_contract(message: &str) -> Option<String> {
    let rest = line_after(message, CONTRACT)?;
    let Some((area, _)) = rest.strip_prefix('[').and_then(|rest| rest.split_once(']')) else {
        return Some(format!("{CONTRACT} {}", gist(rest)));
    };
    // A route that tries a recipe and finds that the loop does not fit passes the recipe's complaint on as its
    // refusal. Such a complaint names only its place; an invariant has a name of its own, after a slash.
    let is_passed_on = message.starts_with(SHAPE_REFUSAL) && !area.contains('/');
    let is_for_the_source = SOURCE_RULES.iter().any(|rule| area.starts_with(rule));
    (!is_passed_on && !is_for_the_source).then(|| format!("{CONTRACT}[{area}]"))
}

/// A tag such as `[V11][reason=exit_not_last]`.
fn verifier_rule(message: &str) -> Option<String> {
    let (before, after) = message.split_once("][reason=")?;
    let (_, number) = before.rsplit_once("[V")?;
    let (reason, _) = after.split_once(']')?;
    number.starts_with(|c: char| c.is_ascii_digit()).then(|| format!("[V{number}][reason={reason}]"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tags_tell_an_internal_error_from_a_refusal() {
        let program = hakofuzz_lang::parse("  local width = 1").unwrap();
        let lost = Some("a declared variable is not found");
        let table = [
            ("[joinir/freeze] no route", None),
            ("[plan/freeze:unsupported] nested loop", None),
            ("[plan/freeze:contract] R recipe lower failed: [freeze:contract][recipe] block_has_trailing", None),
            ("[freeze:contract][local/redeclare_same_scope] fn=main name=a", None),
            ("Undefined variable: other", None),
            ("Undefined variable: width\nHint: declare it", lost),
            ("[plan/freeze:contract] R recipe lower failed: [normalizer] Variable width not found", lost),
            ("[normalizer] Method call object width not found", lost),
            ("[plan/freeze:bug] two plans at 3", Some("[plan/freeze:bug] two plans at")),
            ("[freeze:contract][recipe] no body", Some("[freeze:contract][recipe]")),
            ("[freeze:contract][ssa/typed_without_def] fn=main", Some("[freeze:contract][ssa/typed_without_def]")),
            ("[plan/freeze:contract] failed: [freeze:contract][phi/left] bb3", Some("[freeze:contract][phi/left]")),
            ("[If.then[2]] [V11][reason=exit_not_last] Exit at depth 2", Some("[V11][reason=exit_not_last]")),
        ];
        for (message, invariant) in table {
            assert_eq!(broken_invariant(message, &[&program]).as_deref(), invariant, "{message}");
        }
    }
}

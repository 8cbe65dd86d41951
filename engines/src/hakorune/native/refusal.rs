//! The reason for a refusal of the back end. Its trace points at an instruction, which is looked up in the MIR JSON.

use hakofuzz_lang::Program;
use serde_json::Value as Json;

use crate::hakorune::wording::line_after;

const TRACE: &str = "[llvm-pure/unsupported-shape]";
/// The message of every refusal, and of much else.
const MESSAGE: &str = "unsupported pure shape";

/// The reason, in words that do not vary from program to program. None if the driver has not refused.
pub(super) fn reason(stderr: &str, program: &Program, mir: &str) -> Option<String> {
    let Some(trace) = line_after(stderr, TRACE) else {
        return stderr.contains(MESSAGE).then(|| format!("back end: {MESSAGE}"));
    };
    let field = |name: &str| {
        let value = trace.split(' ').find_map(|word| word.strip_prefix(name)?.strip_prefix('='));
        value.filter(|&value| value != "-")
    };
    let function = field("target_shape_blocker_symbol");
    let instruction = || {
        let (block, index) = (field("first_block")?.parse().ok()?, field("first_inst")?.parse().ok()?);
        instruction_in(mir, function.unwrap_or("main"), block, index)
    };
    let what = instruction().and_then(|instruction| in_words(&instruction, program));
    let what = what.unwrap_or_else(|| format!("`{}`", field("first_op").unwrap_or("unknown")));
    let place = if function.is_some() { "a called method" } else { "`main`" };
    Some(format!("back end: {what} in {place} ({})", field("reason").unwrap_or(MESSAGE)))
}

fn instruction_in(mir: &str, function: &str, block: u64, index: usize) -> Option<Json> {
    let module: Json = serde_json::from_str(mir).ok()?;
    let function = module["functions"].as_array()?.iter().find(|it| it["name"] == function)?;
    let block = function["blocks"].as_array()?.iter().find(|it| it["id"] == block)?;
    block["instructions"].get(index).cloned()
}

/// None if there is no more to say than the name of its operation.
fn in_words(instruction: &Json, program: &Program) -> Option<String> {
    let text = |pointer: &str| instruction.pointer(pointer).and_then(Json::as_str);
    let callee = ["/mir_call/callee/method", "/mir_call/callee/name", "/callee/name"].into_iter().find_map(text);
    let is_declared = |name: &str| program.methods.values().any(|method| &program[method.name] == name);
    let is_a_box = |name: &str| program.boxes.values().any(|decl| &program[decl.name] == name);
    Some(match (text("/op")?, callee) {
        (_, Some(name)) if name.contains('/') || is_declared(name) => {
            "a call of one of the program's methods".to_owned()
        }
        (_, Some(name)) => format!("a call of `{name}`"),
        ("unop", _) => format!("unary `{}`", text("/operation")?),
        ("binop", _) => format!("`{}`", text("/operation")?),
        ("const", _) => format!("a constant of type `{}`", text("/value/type")?),
        ("newbox", _) if is_a_box(text("/type")?) => "`new` of one of the program's boxes".to_owned(),
        ("newbox", _) => format!("`new {}`", text("/type")?),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reason_names_the_operation_and_the_emitter_and_nothing_of_the_program() {
        let program = hakofuzz_lang::parse("static box Work { run() { } } box Node { step() { } }").unwrap();
        let instructions = r#"[{"op": "mir_call", "mir_call": {"callee": {"name": "env.console.log"}}},
            {"op": "mir_call", "mir_call": {"callee": {"method": "step"}}},
            {"op": "newbox", "type": "Node"}, {"op": "unop", "operation": "-"}, {"op": "field_get"}]"#;
        let function =
            |name| format!(r#"{{"name": "{name}", "blocks": [{{"id": 4, "instructions": {instructions}}}]}}"#);
        let mir = format!(r#"{{"functions": [{}, {}]}}"#, function("main"), function("Work.run/0"));
        let refused_at = |index, symbol| {
            let fields = format!("first_block=4 first_inst={index} first_op=op reason=r target_shape_reason=-");
            reason(&format!("{TRACE} {fields} target_shape_blocker_symbol={symbol}\n"), &program, &mir).unwrap()
        };
        assert_eq!(refused_at(0, "Work.run/0"), "back end: a call of `env.console.log` in a called method (r)");
        assert_eq!(refused_at(1, "-"), "back end: a call of one of the program's methods in `main` (r)");
        assert_eq!(refused_at(2, "-"), "back end: `new` of one of the program's boxes in `main` (r)");
        assert_eq!(refused_at(3, "-"), "back end: unary `-` in `main` (r)");
        assert_eq!([4, 9].map(|index| refused_at(index, "-")), ["back end: `op` in `main` (r)"; 2]);
        assert_eq!(reason("Error: dlopen failed", &program, &mir), None);
    }
}

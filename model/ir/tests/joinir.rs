//! Reading JoinIR JSON v0.

use hakofuzz_core::{Limits, Returned};
use hakofuzz_ir::json::read;
use hakofuzz_ir::mir::Interpreter;
use serde_json::{Value as Json, json};

fn run(functions: Json, args: &[Returned]) -> Returned {
    let module = read(&json!({"version": 0, "entry": 0, "functions": functions}).to_string()).unwrap();
    Interpreter::default().run(&module, args, Limits::DEFAULT).end.unwrap()
}

fn int(dst: u32, value: i64) -> Json {
    json!({"type": "compute", "op": {"kind": "const", "dst": dst, "value_type": "integer", "value": value}})
}

fn binary(kind: &str, dst: u32, op: &str, lhs: u32, rhs: u32) -> Json {
    json!({"type": "compute", "op": {"kind": kind, "dst": dst, "op": op, "lhs": lhs, "rhs": rhs}})
}

#[test]
fn a_jump_to_no_continuation_returns_its_first_argument() {
    // Both functions use the ids 0 to 3, and `cont` 0 is the number of the entry.
    let main = json!([int(1, 0), {"type": "call", "func": 1, "args": [0, 1], "dst": 2}, binary("binop", 3, "mul", 2, 0), {"type": "ret", "value": 3}]);
    let step = json!([
        int(2, 1), binary("compare", 3, "lt", 0, 2), {"type": "jump", "cont": 0, "args": [1], "cond": 3},
        binary("binop", 4, "sub", 0, 2), binary("binop", 5, "add", 1, 0), {"type": "call", "func": 1, "args": [4, 5]},
    ]);
    let functions = json!([{"id": 0, "name": "f", "params": [0], "body": main}, {"id": 1, "name": "step", "params": [0, 1], "body": step}]);
    assert_eq!(run(functions, &[Returned::Int(4)]), Returned::Int(40));
}

#[test]
fn merges_and_conditional_calls_choose_by_their_conditions() {
    let body = json!([
        int(3, 1), int(4, 2),
        {"type": "if_merge", "cond": 0, "merges": [{"dst": 5, "then_val": 3, "else_val": 4}]},
        {"type": "nested_if_merge", "conds": [0, 1], "merges": [{"dst": 6, "then_val": 3, "else_val": 4}]},
        {"type": "conditional_method_call", "cond": 1, "dst": 7, "receiver": 2, "method": "substring", "args": [3]},
        binary("binop", 8, "add", 7, 5), binary("binop", 9, "add", 8, 6), {"type": "ret", "value": 9},
    ]);
    for (a, b, result) in [(true, true, "b11"), (true, false, "ab12"), (false, true, "b22")] {
        let args = [Returned::Bool(a), Returned::Bool(b), Returned::Str("ab".into())];
        assert_eq!(
            run(json!([{"id": 0, "name": "f", "params": [0, 1, 2], "body": body}]), &args),
            Returned::Str(result.into())
        );
    }
}

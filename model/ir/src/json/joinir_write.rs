//! Writes JoinIR JSON v0: one line, no spaces, and keys in upstream's order.

use hakofuzz_core::{BinOp, Builtin, Type, UnOp, Value};
use rustc_hash::FxHashMap;
use serde_json::json;

use crate::joinir::{ContId, JoinInst, Module};
use crate::{Inst, Op, ValueId, mir};

/// The names of operators. The bit operators are an extension.
pub(super) const BINARY: [(BinOp, &str); 18] = [
    (BinOp::Add, "add"),
    (BinOp::Sub, "sub"),
    (BinOp::Mul, "mul"),
    (BinOp::Div, "div"),
    (BinOp::Rem, "mod"),
    (BinOp::Or, "or"),
    (BinOp::And, "and"),
    (BinOp::Lt, "lt"),
    (BinOp::Le, "le"),
    (BinOp::Gt, "gt"),
    (BinOp::Ge, "ge"),
    (BinOp::Eq, "eq"),
    (BinOp::Ne, "ne"),
    (BinOp::BitAnd, "bit_and"),
    (BinOp::BitOr, "bit_or"),
    (BinOp::BitXor, "bit_xor"),
    (BinOp::Shl, "shl"),
    (BinOp::Shr, "shr"),
];
pub(super) const UNARY: [(UnOp, &str); 3] = [(UnOp::Not, "not"), (UnOp::Neg, "neg"), (UnOp::BitNot, "bit_not")];

fn name_of<T: PartialEq>(table: &[(T, &'static str)], op: T) -> Option<&'static str> {
    table.iter().find(|(known, _)| *known == op).map(|&(_, name)| name)
}

/// A JSON object as text, with its keys in the order given. Values are anything that displays as JSON.
macro_rules! ordered {
    ($($key:literal: $value:expr),*) => {
        format!("{{{}}}", [$(format!("\"{}\":{}", $key, $value)),*].join(","))
    };
}

/// The module of one loop of the program `host`.
///
/// `bound` are the ids that the boundary binds. They are written as further parameters of the entry function, so
/// that the module can be run alone; `inputs` names all of that function's parameters.
pub fn write_joinir(module: &Module, host: &mir::Module, bound: &[ValueId], inputs: &[&str]) -> String {
    let hints: FxHashMap<_, _> = module.hints.iter().copied().collect();
    let functions = (0..).map(ContId).zip(module.functions.iter()).map(|(id, function)| {
        let extra = if id == module.entry { bound } else { &[] };
        let params: Vec<_> = function.params.iter().chain(extra).map(|param| param.0).collect();
        let body: Vec<_> = function.body.iter().map(|&inst| write_inst(module, host, &hints, inst)).collect();
        let body = format!("[{}]", body.join(","));
        ordered!("id": id.0, "name": json!(module.name(id)), "params": json!(params), "exit_cont": "null", "body": body)
    });
    let functions = format!("[{}]", functions.collect::<Vec<_>>().join(","));
    ordered!("version": 0, "entry": module.entry.0, "functions": functions, "inputs": json!(inputs))
}

fn write_inst(module: &Module, host: &mir::Module, hints: &FxHashMap<ValueId, Type>, inst: JoinInst) -> String {
    let list = |list| module.lists[list].iter().map(|id| id.0).collect::<serde_json::Value>();
    let id = |id: Option<ValueId>| json!(id.map(|id| id.0));
    let (dst, op) = match inst {
        JoinInst::Compute(Inst { dst, op }) => (dst, op),
        JoinInst::Jump(target, args, cond) => {
            return ordered!("type": r#""jump""#, "cont": target.0, "args": list(args), "cond": id(cond));
        }
        JoinInst::Call(target, args, dst) => {
            return ordered!("type": r#""call""#, "func": target.0, "args": list(args), "k_next": "null", "dst": id(dst));
        }
        JoinInst::Ret(value) => return ordered!("type": r#""ret""#, "value": id(value)),
    };
    let hint = dst.and_then(|dst| hints.get(&dst));
    let dst = id(dst);
    let op = match op {
        Op::Select(cond, a, b) => {
            let mut select =
                ordered!("type": r#""select""#, "dst": dst, "cond": cond.0, "then_val": a.0, "else_val": b.0);
            if let Some(hint) = hint {
                let hint = match hint {
                    Type::Null => "Void",
                    Type::Bool => "Bool",
                    Type::Int => "Integer",
                    Type::Str => "String",
                    Type::Float => "Float",
                    Type::Map | Type::Object => "Unknown",
                    Type::Array => "Box(\"ArrayBox\")",
                };
                select.insert_str(select.len() - 1, &format!(",\"type_hint\":{}", json!(hint)));
            }
            return select;
        }
        Op::NewArray => return ordered!("type": r#""new_box""#, "dst": dst, "box_name": r#""ArrayBox""#, "args": "[]"),
        Op::Const(value) => {
            let (ty, value) = match value {
                Value::Int(value) => ("integer", json!(value)),
                Value::Bool(value) => ("bool", json!(value)),
                Value::Str(text) => ("string", json!(&host.texts[text])),
                Value::Null | Value::Float(_) | Value::Array(_) | Value::Map(_) | Value::Object(_) => {
                    ("null", json!(null))
                }
            };
            ordered!("kind": r#""const""#, "dst": dst, "value_type": json!(ty), "value": value)
        }
        Op::Unary(op, a) => {
            ordered!("kind": r#""unaryop""#, "dst": dst, "op": json!(name_of(&UNARY, op)), "operand": a.0)
        }
        Op::Binary(op, a, b) => {
            let kind = json!(if op.is_comparison() { "compare" } else { "binop" });
            ordered!("kind": kind, "dst": dst, "op": json!(name_of(&BINARY, op)), "lhs": a.0, "rhs": b.0)
        }
        Op::Builtin(builtin, args) => {
            let on_arrays = builtin.mutates() || matches!(builtin, Builtin::Get | Builtin::Index);
            let owner = json!(if on_arrays { "ArrayBox" } else { "StringBox" });
            ordered!("kind": r#""boxcall""#, "dst": dst, "box": owner, "method": json!(builtin.name()), "args": list(args))
        }
        Op::Print(value) => ordered!("kind": r#""print""#, "value": value.0),
        Op::Copy(src) => ordered!("kind": r#""copy""#, "dst": dst, "src": src.0),
        Op::Call(callee, args) => {
            let name = json!(&host.texts[host.functions[callee.index()].name]);
            ordered!("kind": r#""static_call""#, "dst": dst, "name": name, "args": list(args))
        }
        other => ordered!("kind": json!(other.show_head(&host.texts, &host.unknown).to_string()), "dst": dst),
    };
    ordered!("type": r#""compute""#, "op": op)
}

//! Writes MIR JSON v1, in the form that Hakorune writes.

use std::collections::BTreeSet;

use hakofuzz_core::{Type, UnOp, Value};
use serde_json::{Map, Value as Json, json};

use crate::mir::{Function, Module};
use crate::{Inst, Op, Unmodelled, ValueId};

/// A module as one line of MIR JSON.
pub fn write_mir(module: &Module) -> String {
    let name = |function: &Function| module.texts[function.name].to_owned();
    let entries = module.functions.iter().map(|f| json!({"name": name(f), "entry_block": f.block_number(f.entry)}));
    let functions = module.functions.iter().map(|function| {
        let blocks = function.block_ids().map(|block| {
            let insts: Vec<_> = function[block].iter().map(|&inst| write_inst(module, function, inst)).collect();
            object([("id", function.block_number(block).into()), ("instructions", insts.into())])
        });
        object([
            ("name", name(function).into()),
            ("params", numbers(function, &function.params)),
            ("blocks", blocks.collect()),
            ("metadata", object([("value_types", value_types(function))])),
        ])
    });
    let cfg = object([("functions", entries.collect())]);
    let mut document = object([("schema_version", "1.0".into()), ("cfg", cfg), ("functions", functions.collect())]);
    let boxes = instantiated(module);
    if !boxes.is_empty() {
        document["user_box_decls"] = boxes.into_iter().map(|name| json!({"name": name})).collect();
    }
    document.to_string()
}

/// The user boxes of which the module makes instances.
fn instantiated(module: &Module) -> BTreeSet<&str> {
    let insts = module.functions.iter().flat_map(Function::insts);
    insts
        .filter_map(|(_, inst)| match inst.op {
            Op::NewObject(class, _) => Some(&module.texts[class]),
            _ => None,
        })
        .collect()
}

/// Unlike `json!`, this moves its values.
fn object<const N: usize>(entries: [(&str, Json); N]) -> Json {
    entries.into_iter().collect()
}

fn numbers(function: &Function, values: &[ValueId]) -> Json {
    values.iter().map(|&value| function.value_number(value)).collect()
}

fn value_types(function: &Function) -> Json {
    let constants = function.insts().filter_map(|(_, inst)| match inst.op {
        Op::Const(value) => Some((inst.dst?, value.ty())),
        _ => None,
    });
    let entries = function.hints.iter().copied().chain(constants).map(|(value, ty)| {
        let ty = match ty {
            Type::Null => json!("void"),
            Type::Bool => json!("i1"),
            Type::Int => json!("i64"),
            Type::Str => json!({"kind": "string"}),
            Type::Array => json!({"kind": "handle", "box_type": "ArrayBox"}),
            Type::Float => json!("f64"),
            Type::Map => json!({"kind": "handle", "box_type": "MapBox"}),
            Type::Object => json!({"kind": "handle"}),
        };
        (function.value_number(value).to_string(), ty)
    });
    entries.collect::<Map<_, _>>().into()
}

fn write_inst(module: &Module, function: &Function, inst: Inst) -> Json {
    let v = |value| function.value_number(value);
    let b = |block| function.block_number(block);
    let dst = inst.dst.map(v);
    let call = |callee: Json, args: &[ValueId]| {
        let call = json!({"callee": callee, "args": numbers(function, args), "effects": [], "flags": {}});
        json!({"op": "mir_call", "dst": dst, "mir_call": call})
    };
    let method = |owner: &str, name: &str, args: &[ValueId]| {
        let receiver = args.first().copied().map(v);
        let callee =
            json!({"type": "Method", "box_name": owner, "certainty": "Union", "name": name, "receiver": receiver});
        call(callee, args.get(1..).unwrap_or_default())
    };
    let new_box = |name: &str, args| json!({"op": "newbox", "dst": dst, "type": name, "args": numbers(function, args)});
    let type_op = |operation, src, name: &str| json!({"op": "typeop", "dst": dst, "operation": operation, "src": v(src), "target_type": name});
    match inst.op {
        Op::Const(value) => {
            let value = match value {
                Value::Int(value) => json!({"type": "i64", "value": value}),
                Value::Bool(value) => json!({"type": "i64", "value": i64::from(value)}),
                Value::Str(text) => {
                    json!({"type": {"kind": "handle", "box_type": "StringBox"}, "value": &module.texts[text]})
                }
                Value::Float(value) => json!({"type": "f64", "value": value.get()}),
                Value::Null | Value::Array(_) | Value::Map(_) | Value::Object(_) => json!({"type": "void", "value": 0}),
            };
            json!({"op": "const", "dst": dst, "value": value})
        }
        Op::Copy(src) => json!({"op": "copy", "dst": dst, "src": v(src)}),
        Op::Unary(op, src) => {
            let operation = match op {
                UnOp::Neg => "neg",
                UnOp::Not => "not",
                UnOp::BitNot => "bitnot",
            };
            json!({"op": "unop", "dst": dst, "operation": operation, "src": v(src)})
        }
        Op::Binary(op, lhs, rhs) => {
            let kind = if op.is_comparison() { "compare" } else { "binop" };
            json!({"op": kind, "dst": dst, "operation": op.symbol(), "lhs": v(lhs), "rhs": v(rhs)})
        }
        Op::Select(cond, then, otherwise) => {
            json!({"op": "select", "dst": dst, "cond": v(cond), "then_val": v(then), "else_val": v(otherwise)})
        }
        Op::NewArray => new_box("ArrayBox", &[]),
        Op::NewCore(class, args) => new_box(class.name(), &function.lists[args]),
        Op::NewObject(class, args) => new_box(&module.texts[class], &function.lists[args]),
        Op::GetField(a, name) => json!({"op": "field_get", "dst": dst, "box": v(a), "field": &module.texts[name]}),
        Op::SetField(a, name, value) => {
            json!({"op": "field_set", "box": v(a), "field": &module.texts[name], "value": v(value)})
        }
        Op::IsType(a, name) => type_op("check", a, &module.texts[name]),
        Op::Cast(a, name) => type_op("cast", a, &module.texts[name]),
        Op::Builtin(builtin, args) => method("RuntimeDataBox", builtin.name(), &function.lists[args]),
        Op::Method(selector, args) => {
            method("RuntimeDataBox", &module.texts[module.selectors[selector.index()].name], &function.lists[args])
        }
        Op::Call(callee, args) => {
            let name = &module.texts[module.functions[callee.index()].name];
            call(json!({"type": "Global", "name": name}), &function.lists[args])
        }
        Op::Print(value) => call(json!({"type": "Global", "name": "print"}), &[value]),
        Op::Touch(values) => json!({"op": "keepalive", "values": numbers(function, &function.lists[values])}),
        Op::Unknown(name, args) => match (&module.unknown[name as usize], &function.lists[args]) {
            (Unmodelled::Op(name), args) => json!({"op": name, "dst": dst, "args": numbers(function, args)}),
            (Unmodelled::MissingFunction(name), args) => call(json!({"type": "Global", "name": name}), args),
            (Unmodelled::Extern(name), args) => call(json!({"type": "Extern", "name": name}), args),
            (Unmodelled::MissingMethod { owner, name }, args) => method(owner, name, args),
        },
        Op::Phi(inputs) => {
            let incoming: Vec<_> =
                function.inputs[inputs].iter().map(|input| [v(input.value), b(input.from)]).collect();
            json!({"op": "phi", "dst": dst, "incoming": incoming})
        }
        Op::Jump(target) => json!({"op": "jump", "target": b(target)}),
        Op::Branch(cond, then, otherwise) => {
            json!({"op": "branch", "cond": v(cond), "then": b(then), "else": b(otherwise)})
        }
        Op::Return(value) => json!({"op": "ret", "value": value.map(v)}),
    }
}

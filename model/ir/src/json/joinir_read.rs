//! Reads JoinIR JSON v0 and converts it to MIR.
//!
//! Upstream's `jump` ignores its continuation and returns the first argument, and its samples number continuations
//! freely. So a jump goes on in `cont` only if that names a function which is neither the entry nor ever called.

use hakofuzz_core::{BinOp, Builtin, Texts, UnOp, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use serde_json::Value as Json;

use super::element::{JsonError, Read, Unknown, field, parse};
use super::joinir_write::{BINARY, UNARY};
use crate::joinir::{ContId, JoinInst, Module, Role, to_mir};
use crate::{Inst, Op, ValueId, mir};

#[derive(Deserialize)]
#[serde(expecting = "a JoinIR module")]
struct RawModule {
    version: u32,
    entry: Option<u32>,
    functions: Vec<RawFunction>,
}

#[derive(Deserialize)]
#[serde(expecting = "a function")]
struct RawFunction {
    id: u32,
    name: String,
    params: Vec<u32>,
    body: Vec<Json>,
}

/// Reads a JoinIR JSON document as MIR. An operation that is not modelled is kept as [`Op::Unknown`].
pub fn read_joinir(text: &str) -> Result<mir::Module, JsonError> {
    let raw: RawModule = parse(text)?;
    if raw.version != 0 {
        return Err(JsonError::new("version", format!("expected 0, found {}", raw.version)));
    }
    let mut reader = Reader::default();
    for (index, function) in raw.functions.iter().enumerate() {
        if reader.ids.insert(function.id, reader.module.add(Role::Join)).is_some() {
            return Err(JsonError::new(format!("functions[{index}].id"), "this id appears twice"));
        }
        reader.scope = ContId(index as u32);
        reader.module[reader.scope].params = function.params.iter().map(|&param| reader.define(param)).collect();
        for json in &function.body {
            let merges = json["merges"].as_array().into_iter().flatten();
            for dst in [json, &json["op"]].into_iter().chain(merges).filter_map(|json| field(json, "dst").ok()) {
                reader.define(dst);
            }
            reader.called.extend(field::<u32>(json, "func"));
        }
    }
    let entry = raw.entry.or(raw.functions.first().map(|function| function.id));
    let entry = entry.ok_or_else(|| JsonError::new("functions", "there is no function"))?;
    reader.module.entry = reader.function(entry, "entry")?;
    reader.called.insert(entry);
    for (index, function) in raw.functions.iter().enumerate() {
        (reader.scope, reader.open) = (ContId(index as u32), ContId(index as u32));
        for (at, json) in function.body.iter().enumerate() {
            reader.inst(json).map_err(|error| error.under(format_args!("functions[{index}].body[{at}]")))?;
        }
    }
    let name = |id: ContId| raw.functions.get(id.0 as usize).map_or("", |function| function.name.as_str());
    let mut module = to_mir(&reader.module, reader.texts, &reader.numbers, name)
        .ok_or_else(|| JsonError::new("functions", "too many called functions share their continuations"))?;
    module.unknown = reader.unknown.names;
    Ok(module)
}

#[derive(Default)]
struct Reader {
    module: Module,
    texts: Texts,
    unknown: Unknown,
    ids: FxHashMap<u32, ContId>,
    called: FxHashSet<u32>,
    /// The file's function that is being read, and the function that its instructions go to.
    scope: ContId,
    open: ContId,
    /// A number means the function's own value if it defines one, and else the first that any function defines.
    values: FxHashMap<(Option<ContId>, u32), ValueId>,
    numbers: Vec<u32>,
}

impl Reader {
    fn fresh(&mut self, number: u32) -> ValueId {
        self.numbers.push(number);
        ValueId(self.numbers.len() as u32 - 1)
    }

    fn define(&mut self, number: u32) -> ValueId {
        let fresh = self.fresh(number);
        self.values.entry((None, number)).or_insert(fresh);
        *self.values.entry((Some(self.scope), number)).or_insert(fresh)
    }

    fn resolve(&mut self, number: u32) -> ValueId {
        let known = [Some(self.scope), None].iter().find_map(|&scope| self.values.get(&(scope, number)).copied());
        known.unwrap_or_else(|| self.define(number))
    }

    fn value(&mut self, json: &Json, key: &str) -> Read<ValueId> {
        Ok(self.resolve(field(json, key)?))
    }

    fn optional(&mut self, json: &Json, key: &str) -> Read<Option<ValueId>> {
        Ok(field::<Option<u32>>(json, key)?.map(|number| self.resolve(number)))
    }

    fn values(&mut self, json: &Json, key: &str) -> Read<Vec<ValueId>> {
        Ok(field::<Vec<u32>>(json, key)?.into_iter().map(|number| self.resolve(number)).collect())
    }

    fn function(&self, id: u32, key: &str) -> Read<ContId> {
        self.ids.get(&id).copied().ok_or_else(|| JsonError::new(key, format!("there is no function {id}")))
    }

    fn push(&mut self, inst: JoinInst) {
        self.module[self.open].body.push(inst);
    }

    fn compute(&mut self, dst: ValueId, op: Op) -> ValueId {
        self.push(JoinInst::Compute(Inst { dst: Some(dst), op }));
        dst
    }

    fn temporary(&mut self, like: ValueId, op: Op) -> ValueId {
        let dst = self.fresh(self.numbers[like.index()]);
        self.compute(dst, op)
    }

    fn jump(&mut self, target: ContId, args: &[ValueId], condition: Option<ValueId>) {
        let args = self.module.lists.add(args.iter().copied());
        self.push(JoinInst::Jump(target, args, condition));
    }

    fn check_arity(&self, target: ContId, given: usize) -> Read<()> {
        match self.module[target].params.len() {
            wanted if wanted == given => Ok(()),
            wanted => Err(JsonError::new("args", format!("expected {wanted} arguments, found {given}"))),
        }
    }

    /// Goes on in `k_next`, if there is one, passing it the results that it has parameters for.
    fn go_on(&mut self, json: &Json, results: &[ValueId]) -> Read<()> {
        if let Some(next) = field(json, "k_next")? {
            let next = self.function(next, "k_next")?;
            self.jump(next, results, None);
        }
        Ok(())
    }

    fn inst(&mut self, json: &Json) -> Read<()> {
        match field(json, "type")? {
            "compute" => return self.operation(&json["op"], "kind").map_err(|error| error.under("op")),
            "ret" => {
                let value = self.optional(json, "value")?;
                self.push(JoinInst::Ret(value));
            }
            "call" => {
                let (target, args) = (self.function(field(json, "func")?, "func")?, self.values(json, "args")?);
                self.check_arity(target, args.len())?;
                let dst = self.optional(json, "dst")?.or_else(|| (!json["k_next"].is_null()).then(|| self.fresh(0)));
                let args = self.module.lists.add(args);
                self.push(JoinInst::Call(target, args, dst));
                self.go_on(json, dst.as_slice())?;
            }
            "jump" => {
                let (cont, args, condition) =
                    (field(json, "cont")?, self.values(json, "args")?, self.optional(json, "cond")?);
                if let Some(&target) = self.ids.get(&cont).filter(|_| !self.called.contains(&cont)) {
                    self.check_arity(target, args.len())?;
                    self.jump(target, &args, condition);
                } else {
                    let exit = self.module.add(Role::Exit);
                    self.module[exit].body.push(JoinInst::Ret(args.first().copied()));
                    self.jump(exit, &[], condition);
                }
            }
            kind @ ("if_merge" | "nested_if_merge") => {
                let conditions =
                    if kind == "if_merge" { vec![self.value(json, "cond")?] } else { self.values(json, "conds")? };
                let all = conditions.into_iter().reduce(|a, b| self.temporary(b, Op::Binary(BinOp::And, a, b)));
                let all = all.ok_or_else(|| JsonError::new("conds", "expected at least one condition"))?;
                let merges = field::<Vec<Json>>(json, "merges")?;
                let merged = merges.iter().enumerate().map(|(index, merge)| {
                    self.select(merge, all).map_err(|error| error.under(format_args!("merges[{index}]")))
                });
                let merged = merged.collect::<Read<Vec<_>>>()?;
                self.go_on(json, &merged)?;
            }
            "conditional_method_call" => {
                let (condition, receiver) = (self.value(json, "cond")?, self.value(json, "receiver")?);
                let join = self.module.add(Role::Join);
                let dst = self.value(json, "dst")?;
                self.module[join].params.push(dst);
                let skip = self.temporary(condition, Op::Unary(UnOp::Not, condition));
                self.jump(join, &[receiver], Some(skip));
                let call = self.method_call(json, Some(receiver))?;
                let result = self.temporary(dst, call);
                self.jump(join, &[result], None);
                self.open = join;
            }
            _ => return self.operation(json, "type"),
        }
        Ok(())
    }

    fn select(&mut self, json: &Json, condition: ValueId) -> Read<ValueId> {
        let select = Op::Select(condition, self.value(json, "then_val")?, self.value(json, "else_val")?);
        let dst = self.value(json, "dst")?;
        Ok(self.compute(dst, select))
    }

    fn method_call(&mut self, json: &Json, receiver: Option<ValueId>) -> Read<Op> {
        let (name, args): (&str, _) = (field(json, "method")?, self.values(json, "args")?);
        Ok(match Builtin::named(name) {
            Some(builtin) => Op::Builtin(builtin, self.module.lists.add(receiver.into_iter().chain(args))),
            None => self.unknown.op(format!("method {name}")),
        })
    }

    fn operator<T: Copy>(json: &Json, table: &[(T, &str)]) -> Read<T> {
        let name: &str = field(json, "op")?;
        let found = table.iter().find(|(_, known)| *known == name).map(|&(op, _)| op);
        found.ok_or_else(|| JsonError::new("op", format!("unknown operator {name:?}")))
    }

    /// An instruction that only computes, whose kind is under `tag`.
    fn operation(&mut self, json: &Json, tag: &str) -> Read<()> {
        let kind = field(json, tag)?;
        let op = match kind {
            "const" => Op::Const(match field(json, "value_type")? {
                "integer" => Value::Int(field(json, "value")?),
                "bool" => Value::Bool(field(json, "value")?),
                "string" => Value::Str(self.texts.add(field(json, "value")?)),
                "null" => Value::Null,
                other => return Err(JsonError::new("value_type", format!("unknown type {other:?}"))),
            }),
            "binop" | "compare" => {
                Op::Binary(Self::operator(json, &BINARY)?, self.value(json, "lhs")?, self.value(json, "rhs")?)
            }
            "unaryop" => Op::Unary(Self::operator(json, &UNARY)?, self.value(json, "operand")?),
            "select" => return self.value(json, "cond").and_then(|condition| self.select(json, condition)).map(drop),
            "copy" => Op::Copy(self.value(json, "src")?),
            "print" => Op::Print(self.value(json, "value")?),
            "boxcall" => self.method_call(json, None)?,
            "method_call" => {
                self.value(json, "receiver").and_then(|receiver| self.method_call(json, Some(receiver)))?
            }
            "new_box" if json["box_name"] == "ArrayBox" => Op::NewArray,
            other => self.unknown.op(other.to_owned()),
        };
        let dst = match op {
            Op::Print(_) | Op::Builtin(..) | Op::Unknown(..) => self.optional(json, "dst")?,
            _ => Some(self.value(json, "dst")?),
        };
        self.push(JoinInst::Compute(Inst { dst, op }));
        Ok(())
    }
}

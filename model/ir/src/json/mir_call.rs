//! The many spellings of a call in MIR JSON.

use hakofuzz_core::{BinOp, Builtin, Value};
use serde_json::Value as Json;

use super::element::{Read, field};
use super::mir_read::Reader;
use crate::{Inst, Op, Unmodelled, ValueId};

impl Reader<'_> {
    pub(super) fn new_box(&mut self, json: &Json) -> Read<Op> {
        let name: &str = field(json, "type")?;
        let is_static =
            || self.ids.keys().any(|function| function.split_once('.').is_some_and(|(owner, _)| owner == name));
        Ok(match name {
            "ArrayBox" => Op::NewArray,
            // Older versions make an instance of a static box before calling its method, and never use it.
            _ if name == "Main" || is_static() => Op::Const(Value::Null),
            _ => self.unknown.op(format!("newbox {name}")),
        })
    }

    pub(super) fn call(&mut self, json: &Json, dst: Option<ValueId>) -> Read<Op> {
        let mut args = self.values(json, "args")?;
        let callee = &json["callee"];
        let text = |key| field::<Option<&str>>(callee, key).map_err(|error| error.under("callee"));
        let kind = field::<&str>(callee, "type").map_err(|error| error.under("callee"))?;
        let name = text("name")?.or(text("method")?).unwrap_or_default();
        if kind != "Method" {
            return Ok(self.function_call(name, &args, dst).unwrap_or_else(|| match kind {
                "Global" => self.unknown.add(Unmodelled::MissingFunction(name.to_owned())),
                _ => self.unknown.op(format!("call {kind} {name}")),
            }));
        }
        let owner = text("box_name")?.unwrap_or_default();
        let receiver = self.optional(callee, "receiver").map_err(|error| error.under("callee"))?;
        if let Some(&function) = self.ids.get(format!("{owner}.{name}/{}", args.len()).as_str()) {
            return Ok(Op::Call(function, self.function.lists.add(args)));
        }
        match (receiver, Builtin::named(name)) {
            (Some(receiver), Some(builtin)) => {
                let repeated = self.repeats_receiver
                    && text("certainty")? == Some("Known")
                    && args.len() > *builtin.arity().start();
                args.splice(..usize::from(repeated), [receiver]);
                Ok(Op::Builtin(builtin, self.function.lists.add(args)))
            }
            (Some(receiver), None) if name == "birth" => Ok(Op::Touch(self.function.lists.add([receiver]))),
            _ => Ok(self.unknown.op(format!("call {owner}.{name}"))),
        }
    }

    /// A print, a static method, or a string helper that the optimiser fuses from simpler operations.
    fn function_call(&mut self, name: &str, args: &[ValueId], dst: Option<ValueId>) -> Option<Op> {
        let add = |a, b| Op::Binary(BinOp::Add, a, b);
        Some(match (name, args) {
            ("print" | "env.console.log" | "nyash.console.log", &[value]) => Op::Print(value),
            ("nyash.string.concat_hh", &[a, b]) => add(a, b),
            ("nyash.string.concat3_hhh", &[a, b, c]) => add(self.step(add(a, b), dst), c),
            ("nyash.string.substring_hii", &[_, _, _]) => self.builtin(Builtin::Substring, args),
            ("nyash.string.substring_len_hii", &[_, _, _]) => {
                let part = self.builtin(Builtin::Substring, args);
                let part = self.step(part, dst);
                self.builtin(Builtin::Length, &[part])
            }
            ("nyash.string.insert_hsi", &[text, middle, at]) => {
                let start = self.step(Op::Const(Value::Int(0)), dst);
                let [left, right] = [&[text, start, at][..], &[text, at]].map(|args| {
                    let part = self.builtin(Builtin::Substring, args);
                    self.step(part, dst)
                });
                add(self.step(add(left, middle), dst), right)
            }
            (_, &[a, b, c, from, to]) if name.starts_with("nyash.string.substring_concat3_") => {
                let two = self.step(add(a, b), dst);
                let all = self.step(add(two, c), dst);
                self.builtin(Builtin::Substring, &[all, from, to])
            }
            _ => {
                // `me.f()` inside `main` names its box in lower case.
                let in_main = name.strip_prefix("main.").map(|method| format!("Main.{method}"));
                let function = self.ids.get(name).or_else(|| self.ids.get(in_main?.as_str()))?;
                Op::Call(*function, self.function.lists.add(args.iter().copied()))
            }
        })
    }

    fn builtin(&mut self, builtin: Builtin, args: &[ValueId]) -> Op {
        Op::Builtin(builtin, self.function.lists.add(args.iter().copied()))
    }

    /// Emits an intermediate result, which is shown under the number of the final one.
    fn step(&mut self, op: Op, dst: Option<ValueId>) -> ValueId {
        let number = dst.map_or(0, |dst| self.values.numbers[dst.index()]);
        let value = ValueId(self.values.extra(number));
        self.function[self.block].push(Inst { dst: Some(value), op });
        value
    }
}

//! The many spellings of a call in MIR JSON.

use hakofuzz_core::{BinOp, Builtin, CoreBox, Value};
use serde_json::Value as Json;

use super::element::{Read, field};
use super::mir_names::BoxKind;
use super::mir_read::Reader;
use crate::{Inst, Op, Unmodelled, ValueId};

impl Reader<'_> {
    pub(super) fn new_box(&mut self, json: &Json) -> Read<Op> {
        let (name, args): (&str, _) = (field(json, "type")?, self.values(json, "args")?);
        Ok(match (self.names.kind_of(name), CoreBox::named(name)) {
            (Some(BoxKind::Instance), _) => Op::NewObject(self.texts.add(name), self.function.lists.add(args)),
            (_, Some(CoreBox::ArrayBox)) => Op::NewArray,
            (_, Some(class)) => Op::NewCore(class, self.function.lists.add(args)),
            // Older versions make an instance of a static box before calling its method, and never use it.
            (Some(BoxKind::Static), None) => Op::Const(Value::Null),
            (None, None) => self.unmodelled(Unmodelled::Op(format!("newbox {name}")), args),
        })
    }

    pub(super) fn call(&mut self, json: &Json, dst: Option<ValueId>) -> Read<Op> {
        let args = self.values(json, "args")?;
        self.call_of(&json["callee"], args, dst).map_err(|error| error.under("callee"))
    }

    fn call_of(&mut self, callee: &Json, args: Vec<ValueId>, dst: Option<ValueId>) -> Read<Op> {
        let kind: &str = field(callee, "type")?;
        let name = field::<Option<&str>>(callee, "name")?.or(field(callee, "method")?).unwrap_or_default();
        if kind == "Method" {
            return self.method_call(callee, name, args);
        }
        if kind == "Extern" {
            self.function.externs.push(self.texts.add(name));
        }
        Ok(self.function_call(name, &args, dst).unwrap_or_else(|| match kind {
            "Global" => self.unmodelled(Unmodelled::MissingFunction(name.to_owned()), args),
            "Extern" => self.unmodelled(Unmodelled::Extern(name.to_owned()), args),
            _ => {
                let captures = callee["captures"].as_array().into_iter().flatten().map(|capture| &capture[1]);
                let held = self.mentioned([&callee["value"], &callee["me_capture"]].into_iter().chain(captures));
                self.unmodelled(Unmodelled::Op(format!("call {kind} {name}")), [held, args].concat())
            }
        }))
    }

    /// The box that the callee names binds only a call without an instance. Otherwise the receiver decides.
    fn method_call(&mut self, callee: &Json, name: &str, mut args: Vec<ValueId>) -> Read<Op> {
        let owner = field::<Option<&str>>(callee, "box_name")?.unwrap_or_default();
        let is_instance = self.names.kind_of(owner) == Some(BoxKind::Instance);
        let receiver = self.optional(callee, "receiver")?;
        let qualified = format!("{owner}.{name}/{}", args.len());
        let receiver = match (self.names.function(&qualified), receiver) {
            (_, Some(receiver)) if is_instance => receiver,
            (Some(function), _) => return Ok(Op::Call(function, self.function.lists.add(args))),
            (None, None) => return Ok(self.unmodelled(Unmodelled::MissingFunction(qualified), args)),
            (None, Some(receiver)) => receiver,
        };
        if name == "birth" && CoreBox::named(owner).is_some() {
            return Ok(Op::Touch(self.function.lists.add([receiver])));
        }
        let builtin = Builtin::named(name);
        let repeated = self.repeats_receiver
            && !is_instance
            && field::<Option<&str>>(callee, "certainty")? == Some("Known")
            && builtin.is_some_and(|builtin| args.len() > *builtin.arity().start());
        args.splice(..usize::from(repeated), [receiver]);
        Ok(match (self.names.selector(name, args.len() - 1), builtin) {
            (Some(selector), _) => Op::Method(selector, self.function.lists.add(args)),
            (None, Some(builtin)) => self.builtin(builtin, &args),
            (None, None) if name == "birth" => Op::Touch(self.function.lists.add([receiver])),
            (None, None) => {
                self.unmodelled(Unmodelled::MissingMethod { owner: owner.to_owned(), name: name.to_owned() }, args)
            }
        })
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
                let function = self.names.function(name).or_else(|| self.names.function(&in_main?))?;
                Op::Call(function, self.function.lists.add(args.iter().copied()))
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

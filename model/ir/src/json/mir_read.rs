//! Reads MIR JSON as the Hakorune versions of December 2025 to May 2026 write it.

use hakofuzz_core::{BinOp, Float, Text, Texts, UnOp, Value};
use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use super::element::{JsonError, Numbering, Read, Unknown, field, parse};
use super::mir_names::Names;
use super::mir_raw::{RawFunction, RawModule};
use crate::mir::{Function, Module};
use crate::{BlockId, Inst, Op, PhiInput, Unmodelled, ValueId};

/// Reads a MIR JSON document. An operation that is not modelled is kept as [`Op::Unknown`].
pub fn read_mir(text: &str) -> Result<Module, JsonError> {
    let raw: RawModule = parse(text)?;
    if let Some(version) = raw.schema_version.as_ref().filter(|version| !version.starts_with("1.")) {
        return Err(JsonError::new("schema_version", format!("expected 1.x, found {version:?}")));
    }
    let entries: FxHashMap<_, _> = raw.cfg.functions.iter().map(|cfg| (cfg.name.as_str(), cfg.entry_block)).collect();

    let mut module = Module::default();
    let mut unknown = Unknown::default();
    let (names, kept) = Names::of(&raw, &mut module);
    module.entry = ["Main.main/0", "Main.main/1", "main"].iter().find_map(|name| names.function(name));
    for (index, raw) in kept {
        let reader = Reader {
            function: module.functions.add(),
            texts: &mut module.texts,
            unknown: &mut unknown,
            names: &names,
            values: Numbering::default(),
            blocks: Numbering::default(),
            block: BlockId(0),
            types: &raw.metadata.value_types,
            repeats_receiver: raw.attrs.is_some(),
        };
        let entry = raw.entry.or(entries.get(raw.name.as_str()).copied());
        reader.read(raw, entry).map_err(|error| error.under(format_args!("functions[{index}]")))?;
    }
    module.unknown = unknown.names;
    Ok(module)
}

pub(super) struct Reader<'a> {
    pub function: &'a mut Function,
    pub texts: &'a mut Texts,
    pub unknown: &'a mut Unknown,
    pub names: &'a Names<'a>,
    pub values: Numbering,
    blocks: Numbering,
    pub block: BlockId,
    types: &'a FxHashMap<u32, Json>,
    /// Versions that write `attrs` also pass a receiver of known type again as the first argument.
    pub repeats_receiver: bool,
}

impl Reader<'_> {
    fn read(mut self, raw: &RawFunction, entry: Option<u32>) -> Read<()> {
        self.function.name = self.texts.add(&raw.name);
        self.function.params = raw.params.iter().map(|&param| ValueId(self.values.id(param))).collect();
        for (index, block) in raw.blocks.iter().enumerate() {
            if self.blocks.id(block.id) as usize != index {
                return Err(JsonError::new(format!("blocks[{index}].id"), format!("block {} appears twice", block.id)));
            }
            self.function.blocks.add();
        }
        let entry = entry.or(raw.blocks.first().map(|block| block.id)).and_then(|entry| self.blocks.known(entry));
        self.function.entry = BlockId(entry.ok_or_else(|| JsonError::new("blocks", "the entry block is missing"))?);
        for (index, block) in raw.blocks.iter().enumerate() {
            self.block = BlockId(index as u32);
            for (at, json) in block.instructions.iter().enumerate() {
                let inst = self.inst(json).map_err(|e| e.under(format_args!("blocks[{index}].instructions[{at}]")))?;
                self.function[self.block].push(inst);
            }
        }
        self.function.value_count = self.values.numbers.len() as u32;
        (self.function.value_numbers, self.function.block_numbers) = (self.values.numbers, self.blocks.numbers);
        Ok(())
    }

    pub fn value(&mut self, json: &Json, key: &str) -> Read<ValueId> {
        Ok(ValueId(self.values.id(field(json, key)?)))
    }

    pub fn optional(&mut self, json: &Json, key: &str) -> Read<Option<ValueId>> {
        Ok(field::<Option<u32>>(json, key)?.map(|number| ValueId(self.values.id(number))))
    }

    pub fn values(&mut self, json: &Json, key: &str) -> Read<Vec<ValueId>> {
        let numbers = field::<Option<Vec<u32>>>(json, key)?.unwrap_or_default();
        Ok(numbers.into_iter().map(|number| ValueId(self.values.id(number))).collect())
    }

    /// A block that the function lacks becomes an empty one, which the SSA oracle reports.
    fn block_id(&mut self, number: u32) -> BlockId {
        let id = BlockId(self.blocks.id(number));
        if id.index() == self.function.blocks.len() {
            self.function.blocks.add();
        }
        id
    }

    fn target(&mut self, json: &Json, key: &str) -> Read<BlockId> {
        Ok(self.block_id(field(json, key)?))
    }

    fn inst(&mut self, json: &Json) -> Read<Inst> {
        let name: &str = field(json, "op")?;
        let dst = match name {
            "const" | "copy" | "binop" | "compare" | "unop" | "select" | "phi" | "field_get" | "typeop" => {
                Some(self.value(json, "dst")?)
            }
            _ => self.optional(json, "dst")?,
        };
        let op = match name {
            "const" => self.constant(&json["value"], field(json, "dst")?).map_err(|error| error.under("value"))?,
            "copy" => Op::Copy(self.value(json, "src")?),
            "binop" | "compare" => {
                let (symbol, a, b) =
                    (field::<&str>(json, "operation")?, self.value(json, "lhs")?, self.value(json, "rhs")?);
                use BinOp::*;
                let mut ops =
                    [Add, Sub, Mul, Div, Rem, And, Or, BitXor, Shl, Shr].into_iter().chain(BinOp::COMPARISONS);
                match ops.find(|op| op.symbol() == symbol) {
                    Some(op) => Op::Binary(op, a, b),
                    None => self.unmodelled(Unmodelled::Op(format!("{name} {symbol}")), [a, b]),
                }
            }
            "unop" => match (field(json, "operation")?, self.value(json, "src")?) {
                ("neg", a) => Op::Unary(UnOp::Neg, a),
                ("not", a) => Op::Unary(UnOp::Not, a),
                ("bitnot", a) => Op::Unary(UnOp::BitNot, a),
                (other, a) => self.unmodelled(Unmodelled::Op(format!("unop {other}")), [a]),
            },
            "select" => {
                Op::Select(self.value(json, "cond")?, self.value(json, "then_val")?, self.value(json, "else_val")?)
            }
            "phi" => {
                let pairs = field::<Vec<(u32, u32)>>(json, "incoming")?.into_iter();
                let input =
                    |(value, from)| PhiInput { from: self.block_id(from), value: ValueId(self.values.id(value)) };
                let inputs: Vec<_> = pairs.map(input).collect();
                Op::Phi(self.function.inputs.add(inputs))
            }
            "jump" => Op::Jump(self.target(json, "target")?),
            "branch" => Op::Branch(self.value(json, "cond")?, self.target(json, "then")?, self.target(json, "else")?),
            "ret" => Op::Return(self.optional(json, "value")?),
            "keepalive" | "release_strong" => {
                let values = self.values(json, "values")?;
                Op::Touch(self.function.lists.add(values))
            }
            "field_get" => Op::GetField(self.value(json, "box")?, self.text(json, "field")?),
            "field_set" => {
                Op::SetField(self.value(json, "box")?, self.text(json, "field")?, self.value(json, "value")?)
            }
            "typeop" => match (field(json, "operation")?, self.value(json, "src")?) {
                ("check", a) => Op::IsType(a, self.text(json, "target_type")?),
                ("cast", a) => Op::Cast(a, self.text(json, "target_type")?),
                (other, a) => self.unmodelled(Unmodelled::Op(format!("typeop {other}")), [a]),
            },
            "newbox" => self.new_box(json)?,
            "mir_call" => self.call(&json["mir_call"], dst).map_err(|error| error.under("mir_call"))?,
            _ => self.other(name, json),
        };
        Ok(Inst { dst, op })
    }

    /// An operation that is not modelled. Only keys that are known to hold values count as its operands.
    fn other(&mut self, name: &str, json: &Json) -> Op {
        let own = match name {
            "variant_make" => json.get("payload"),
            "variant_tag" | "variant_project" => json.get("value"),
            "static_data_load" => json.get("index"),
            "weak_new" => json.get("box_val"),
            "weak_load" => json.get("weak_ref"),
            "boxcall" => json.get("box"),
            _ => None,
        };
        let operands = self.mentioned(own.into_iter().chain(json["args"].as_array().into_iter().flatten()));
        self.unmodelled(Unmodelled::Op(name.to_owned()), operands)
    }

    /// The values among some elements whose form nothing promises.
    pub fn mentioned<'j>(&mut self, elements: impl IntoIterator<Item = &'j Json>) -> Vec<ValueId> {
        let numbers = elements.into_iter().filter_map(|element| u32::try_from(element.as_u64()?).ok());
        numbers.map(|number| ValueId(self.values.id(number))).collect()
    }

    pub fn unmodelled(&mut self, name: Unmodelled, operands: impl IntoIterator<Item = ValueId>) -> Op {
        self.unknown.add(name, self.function.lists.add(operands))
    }

    fn text(&mut self, json: &Json, key: &str) -> Read<Text> {
        Ok(self.texts.add(field(json, key)?))
    }

    /// Booleans are written as integers, and only the type table tells them apart.
    fn constant(&mut self, json: &Json, dst: u32) -> Read<Op> {
        let is_bool = self.types.get(&dst).is_some_and(|ty| ty == "i1");
        Ok(Op::Const(match field::<Json>(json, "type")? {
            ty if ty == "i64" && is_bool => Value::Bool(field::<i64>(json, "value")? != 0),
            ty if ty == "i64" => Value::Int(field(json, "value")?),
            // JSON has no infinity or NaN, so such a constant is written as null, and is not known.
            ty if ty == "f64" && json.get("value") != Some(&Json::Null) => {
                Value::Float(Float::new(field(json, "value")?))
            }
            ty if ty == "void" => Value::Null,
            ty if ty["box_type"] == "StringBox" => Value::Str(self.text(json, "value")?),
            Json::Null => return Err(JsonError::new("type", "missing")),
            ty => return Ok(self.unknown.op(format!("const of type {ty}"))),
        }))
    }
}

//! The strings, arrays and output of one run.

use crate::map::Map;
use crate::object::Object;
use crate::{ArrayId, Caveat, Limit, Limits, Outcome, Recycler, Returned, Text, Texts, Trap, Value};

/// The state that operators and builtins act on. Nothing is freed until [`Heap::reset`].
#[derive(Debug, Clone, Default)]
pub struct Heap {
    pub(crate) texts: Texts,
    pub(crate) arrays: Recycler<Vec<Value>>,
    pub(crate) maps: Recycler<Map>,
    pub(crate) objects: Recycler<Object>,
    output: String,
    scratch: String,
    room: usize,
    caveat: Option<Caveat>,
}

impl Heap {
    /// Starts a run of a program whose string constants are in `literals`.
    pub fn reset(&mut self, literals: &Texts, limits: Limits) {
        self.texts.copy_from(literals);
        self.arrays.clear();
        self.maps.clear();
        self.objects.clear();
        self.output.clear();
        self.room = limits.memory;
        self.caveat = None;
    }

    /// The content of a string value.
    pub fn str(&self, text: Text) -> &str {
        &self.texts[text]
    }

    /// The elements of an array value.
    pub fn array(&self, array: ArrayId) -> &[Value] {
        &self.arrays[array.0 as usize]
    }

    /// What has been printed so far.
    pub fn output(&self) -> &str {
        &self.output
    }

    /// Doubtful behaviour that the run has rested on: the first that rules out comparison, or else the last.
    pub fn caveat(&self) -> Option<Caveat> {
        self.caveat
    }

    /// How many more bytes the run may make.
    pub fn room(&self) -> usize {
        self.room
    }

    /// Makes an array.
    pub fn new_array(&mut self, items: &[Value]) -> Result<Value, Trap> {
        self.charge(4 * size_of::<Vec<Value>>() + size_of_val(items))?;
        self.arrays.add().extend_from_slice(items);
        Ok(Value::Array(ArrayId(self.arrays.len() as u32 - 1)))
    }

    /// Makes the `count` arguments of an entry function. Those not given are empty arrays, as in `main(args)`.
    pub fn arguments(&mut self, given: &[Returned], count: usize) -> Result<Vec<Value>, Trap> {
        (0..count)
            .map(|index| match given.get(index) {
                Some(Returned::Null) => Ok(Value::Null),
                Some(&Returned::Bool(value)) => Ok(Value::Bool(value)),
                Some(&Returned::Int(value)) => Ok(Value::Int(value)),
                Some(Returned::Str(text)) => Ok(Value::Str(self.texts.add(text))),
                Some(Returned::Array(_)) | None => self.new_array(&[]),
            })
            .collect()
    }

    /// Does what `print` does.
    pub fn print(&mut self, value: Value) -> Result<(), Trap> {
        self.render(value, "null")?;
        self.charge(1)?;
        self.output.push_str(&self.scratch);
        self.output.push('\n');
        Ok(())
    }

    /// Detaches a value from the heap.
    pub fn detach(&mut self, value: Value) -> Result<Returned, Trap> {
        Ok(match value {
            Value::Null => Returned::Null,
            Value::Bool(value) => Returned::Bool(value),
            Value::Int(value) => Returned::Int(value),
            Value::Str(text) => Returned::Str(self.str(text).to_owned()),
            Value::Array(_) | Value::Float(_) | Value::Map(_) | Value::Object(_) => {
                self.render(value, "void")?;
                Returned::Array(self.scratch.clone())
            }
        })
    }

    /// Ends the run.
    pub fn finish(&mut self, result: Result<Value, Trap>) -> Outcome<'_> {
        let end = result.and_then(|value| self.detach(value));
        Outcome { output: &self.output, end }
    }

    /// Records a caveat, unless one that rules out comparison stands already.
    #[cold]
    pub fn flag(&mut self, caveat: Caveat) {
        if !self.caveat.is_some_and(Caveat::rules_out_comparison) {
            self.caveat = Some(caveat);
        }
    }

    #[inline]
    pub(crate) fn charge(&mut self, bytes: usize) -> Result<(), Trap> {
        self.room = self.room.checked_sub(bytes).ok_or(Limit::Memory)?;
        Ok(())
    }

    /// Joins the text of two values. A string at the end of the pool grows in place, so `s = s + x` is linear.
    pub(crate) fn concat(&mut self, left: Value, right: Value) -> Result<Value, Trap> {
        let left = self.text_of(left)?;
        let start = if left.range().end == self.texts.0.len() {
            left.start as usize
        } else {
            let start = self.texts.0.len();
            self.append(Value::Str(left))?;
            start
        };
        self.append(right)?;
        Ok(Value::Str(self.texts.since(start)))
    }

    /// What `toString` gives.
    pub(crate) fn text_of(&mut self, value: Value) -> Result<Text, Trap> {
        if let Value::Str(text) = value {
            return Ok(text);
        }
        let start = self.texts.0.len();
        self.append(value)?;
        Ok(self.texts.since(start))
    }

    fn append(&mut self, value: Value) -> Result<(), Trap> {
        if let Value::Str(text) = value {
            self.charge(text.len())?;
            self.texts.0.extend_from_within(text.range());
        } else {
            self.render(value, "void")?;
            self.texts.0.push_str(&self.scratch);
        }
        Ok(())
    }

    /// Leaves the value's text in `scratch`, and charges for it.
    fn render(&mut self, value: Value, null: &str) -> Result<(), Trap> {
        self.scratch.clear();
        self.render_nested(value, null, 0)?;
        self.charge(self.scratch.len())
    }

    fn render_nested(&mut self, value: Value, null: &str, depth: usize) -> Result<(), Trap> {
        match value {
            Value::Null => self.scratch.push_str(null),
            Value::Bool(value) => self.scratch.push_str(if value { "true" } else { "false" }),
            Value::Int(value) => self.scratch.push_str(itoa::Buffer::new().format(value)),
            Value::Str(text) => self.scratch.push_str(&self.texts[text]),
            Value::Float(value) => self.scratch.push_str(&value.to_string()),
            Value::Map(_) | Value::Object(_) => {
                self.flag(Caveat::OpaqueText);
                self.scratch.push_str("<box>");
            }
            Value::Array(_) if depth == Limits::DEPTH => return Err(Limit::Depth.into()),
            Value::Array(array) => {
                self.scratch.push('[');
                for index in 0..self.array(array).len() {
                    if self.scratch.len() > self.room {
                        return Err(Limit::Memory.into());
                    }
                    if index > 0 {
                        self.scratch.push_str(", ");
                    }
                    self.render_nested(self.array(array)[index], "void", depth + 1)?;
                }
                self.scratch.push(']');
            }
        }
        Ok(())
    }
}

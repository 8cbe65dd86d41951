//! The text of values, as `print`, `toString` and `+` make it.

use std::fmt::Write;

use crate::{ArrayId, Caveat, Heap, Limit, Limits, Text, Trap, Value};

impl Heap {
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

    /// Adds the value's text to the end of the pool.
    pub(crate) fn append(&mut self, value: Value) -> Result<(), Trap> {
        if let Value::Str(text) = value {
            self.charge(text.len())?;
            self.texts.0.extend_from_within(text.range());
        } else {
            self.render(value)?;
            self.charge(self.scratch.len())?;
            self.texts.0.push_str(&self.scratch);
        }
        Ok(())
    }

    /// Leaves the value's text in `scratch`. Whoever keeps it charges for it.
    pub(crate) fn render(&mut self, value: Value) -> Result<(), Trap> {
        self.scratch.clear();
        self.open_arrays.clear();
        self.render_nested(value)
    }

    fn render_nested(&mut self, value: Value) -> Result<(), Trap> {
        match value {
            Value::Null => self.scratch.push_str("void"),
            Value::Bool(value) => self.scratch.push_str(if value { "true" } else { "false" }),
            Value::Int(value) => self.scratch.push_str(itoa::Buffer::new().format(value)),
            Value::Float(value) => write!(self.scratch, "{value}").expect("a String takes any write"),
            Value::Str(text) => self.scratch.push_str(&self.texts[text]),
            Value::Array(array) => self.render_array(array)?,
            Value::Map(map) => {
                self.render_open(Caveat::OpaqueText, &format!("MapBox(size={})", self.entries(map).len()))
            }
            Value::Object(object) => {
                self.render_open(Caveat::OpaqueText, &format!("<{} instance>", self.str(self.class_of(object))));
            }
        }
        Ok(())
    }

    fn render_array(&mut self, array: ArrayId) -> Result<(), Trap> {
        if self.open_arrays.contains(&array) {
            self.render_open(Caveat::CyclicText, "[...]");
            return Ok(());
        }
        if self.open_arrays.len() == Limits::DEPTH {
            return Err(Limit::Depth.into());
        }
        self.open_arrays.push(array);
        self.scratch.push('[');
        for index in 0..self.array(array).len() {
            if self.scratch.len() > self.room() {
                return Err(Limit::Memory.into());
            }
            if index > 0 {
                self.scratch.push_str(", ");
            }
            self.render_nested(self.array(array)[index])?;
        }
        self.scratch.push(']');
        self.open_arrays.pop();
        Ok(())
    }

    /// Writes our own text for a value whose text the language leaves open.
    fn render_open(&mut self, caveat: Caveat, text: &str) {
        self.flag(caveat);
        self.scratch.push_str(text);
    }
}

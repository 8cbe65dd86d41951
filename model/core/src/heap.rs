//! The strings, arrays, maps, instances and output of one run.

use crate::stored::{Map, Object};
use crate::{ArrayId, Caveat, Limit, Limits, Outcome, Recycler, Returned, Text, Texts, Trap, Value};

/// The state that operators and builtins act on. Nothing is freed until [`Heap::reset`].
#[derive(Debug, Clone, Default)]
pub struct Heap {
    pub(crate) texts: Texts,
    pub(crate) arrays: Recycler<Vec<Value>>,
    pub(crate) maps: Recycler<Map>,
    pub(crate) objects: Recycler<Object>,
    output: String,
    /// The text that was rendered last.
    pub(crate) scratch: String,
    /// The arrays whose text is being rendered, outermost first.
    pub(crate) open_arrays: Vec<ArrayId>,
    room: usize,
    caveat: Option<Caveat>,
    literal_bytes: usize,
}

impl Heap {
    /// Starts a run of a program whose string constants are in `literals`.
    pub fn reset(&mut self, literals: &Texts, limits: Limits) {
        self.texts.copy_from(literals);
        self.literal_bytes = self.texts.0.len();
        self.restart(limits);
    }

    /// Starts another run with the same literals, which saves copying them.
    pub fn restart(&mut self, limits: Limits) {
        self.texts.0.truncate(self.literal_bytes);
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

    /// Makes a string.
    pub fn new_string(&mut self, text: &str) -> Result<Value, Trap> {
        self.add_text(text).map(Value::Str)
    }

    /// Stores a string, such as the name of a box or a field.
    pub fn add_text(&mut self, text: &str) -> Result<Text, Trap> {
        self.charge(text.len())?;
        Ok(self.texts.add(text))
    }

    /// Makes the `count` arguments of an entry function. Those not given are empty arrays, as in `main(args)`.
    pub fn arguments(&mut self, given: &[Returned], count: usize) -> Result<Vec<Value>, Trap> {
        (0..count)
            .map(|index| match given.get(index) {
                Some(Returned::Null) => Ok(Value::Null),
                Some(&Returned::Bool(value)) => Ok(Value::Bool(value)),
                Some(&Returned::Int(value)) => Ok(Value::Int(value)),
                Some(Returned::Str(text)) => Ok(Value::Str(self.texts.add(text))),
                Some(&Returned::Float(value)) => Ok(Value::Float(value)),
                Some(Returned::Opaque(_)) => self.new_map(),
                Some(Returned::Array(_)) | None => self.new_array(&[]),
            })
            .collect()
    }

    /// Does what `print` does.
    pub fn print(&mut self, value: Value) -> Result<(), Trap> {
        self.render(value)?;
        if value == Value::Null {
            self.scratch.replace_range(.., "null");
        }
        self.charge(self.scratch.len() + 1)?;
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
            Value::Float(value) => Returned::Float(value),
            Value::Array(_) => Returned::Array(self.describe(value)?),
            Value::Map(_) | Value::Object(_) => Returned::Opaque(self.describe(value)?),
        })
    }

    /// The text of a value. The program does not see it, so the run does not come to rest on its form.
    fn describe(&mut self, value: Value) -> Result<String, Trap> {
        let caveat = self.caveat;
        let rendered = self.render(value);
        self.caveat = caveat;
        rendered?;
        self.charge(self.scratch.len())?;
        Ok(self.scratch.clone())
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
}

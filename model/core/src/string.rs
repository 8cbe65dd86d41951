//! The methods of strings.

use crate::{Builtin, Caveat, Heap, Text, Trap, Value};

impl Heap {
    #[inline]
    pub(crate) fn string_method(&mut self, builtin: Builtin, text: Text, args: &[Value]) -> Result<Value, Trap> {
        use Builtin::*;
        use Value::{Bool, Int, Str};
        Ok(match (builtin, args) {
            (Length | Size | Len, []) => Int(text.len() as i64),
            (Substring | Substr, &[Int(from)]) => self.substring(text, from, i64::MAX),
            (Substring | Substr, &[Int(from), Int(to)]) => self.substring(text, from, to),
            (IndexOf | Find, &[Str(part)]) => self.index_of(text, part, 0),
            (IndexOf | Find, &[Str(part), Int(from)]) => self.index_of(text, part, from),
            (LastIndexOf, &[Str(part)]) => self.last_index_of(text, part, i64::MAX),
            (LastIndexOf, &[Str(part), Int(from)]) => self.last_index_of(text, part, from),
            (Contains, &[Str(part)]) => Bool(self.str(text).contains(self.str(part))),
            (StartsWith, &[Str(part)]) => Bool(self.str(text).starts_with(self.str(part))),
            (Concat, &[value]) => self.concat(Str(text), value)?,
            (Replace, &[Str(old), Str(new)]) => self.replace(text, old, new)?,
            (Trim, []) => {
                let rest = self.str(text).trim_start();
                let from = text.len() - rest.len();
                Str(text.part(from..from + rest.trim_end().len()))
            }
            (ToUpper | ToUpperCase, []) => self.new_string(&self.str(text).to_uppercase())?,
            (ToLower | ToLowerCase, []) => self.new_string(&self.str(text).to_lowercase())?,
            _ => return self.unmodelled(),
        })
    }

    fn replace(&mut self, text: Text, old: Text, new: Text) -> Result<Value, Trap> {
        // Charged first, since the result can be as long as the product of the lengths.
        let count = self.str(text).matches(self.str(old)).count();
        self.charge(text.len() - count * old.len() + count * new.len())?;
        let replaced = self.str(text).replace(self.str(old), self.str(new));
        Ok(Value::Str(self.texts.add(&replaced)))
    }

    /// Clamps an index to the string, and says whether it lies between characters.
    fn clamp(&mut self, text: Text, index: i64) -> (usize, bool) {
        let index = index.clamp(0, text.len() as i64) as usize;
        let whole = self.texts.0.is_char_boundary(text.range().start + index);
        if !whole {
            self.flag(Caveat::InsideCharacter);
        }
        (index, whole)
    }

    fn substring(&mut self, text: Text, from: i64, to: i64) -> Value {
        Value::Str(match (self.clamp(text, from), self.clamp(text, to)) {
            ((from, true), (to, true)) if from < to => text.part(from..to),
            _ => Text::default(),
        })
    }

    fn index_of(&mut self, text: Text, part: Text, from: i64) -> Value {
        if from > text.len() as i64 {
            return Value::Int(-1);
        }
        let (from, _) = self.clamp(text, from);
        let text = self.str(text);
        let from = text.ceil_char_boundary(from);
        Value::Int(text[from..].find(self.str(part)).map_or(-1, |at| (from + at) as i64))
    }

    fn last_index_of(&mut self, text: Text, part: Text, from: i64) -> Value {
        let (from, _) = self.clamp(text, from);
        let text = self.str(text);
        let end = text.floor_char_boundary(from + part.len());
        Value::Int(text[..end].rfind(self.str(part)).map_or(-1, |at| at as i64))
    }
}

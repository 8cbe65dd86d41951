//! Instances of user boxes.

use crate::{Caveat, Heap, ObjectId, Reset, Text, Trap, Value};

/// An instance. It has only the fields that were written, and the program's text bounds their number.
#[derive(Debug, Clone, Default)]
pub(crate) struct Object {
    class: Text,
    fields: Vec<(Text, Value)>,
}

impl Reset for Object {
    fn reset(&mut self) {
        self.class = Text::default();
        self.fields.clear();
    }
}

impl Heap {
    /// Makes an instance of the box named `class`. The caller runs its field initialisers and `birth`.
    pub fn new_object(&mut self, class: Text) -> Result<Value, Trap> {
        self.charge(4 * size_of::<Object>())?;
        self.objects.add().class = class;
        Ok(Value::Object(ObjectId(self.objects.len() as u32 - 1)))
    }

    /// The name of an instance's box.
    pub fn class_of(&self, object: ObjectId) -> Text {
        self.objects[object.0 as usize].class
    }

    /// Reads a field. One that was never written is null, whether it is declared or not.
    pub fn field(&mut self, receiver: Value, name: Text) -> Result<Value, Trap> {
        let (object, slot) = self.find_field(receiver, name)?;
        Ok(slot.map_or(Value::Null, |slot| self.objects[object].fields[slot].1))
    }

    /// Writes a field, declared or not.
    pub fn set_field(&mut self, receiver: Value, name: Text, value: Value) -> Result<(), Trap> {
        match self.find_field(receiver, name)? {
            (object, Some(slot)) => self.objects[object].fields[slot].1 = value,
            (object, None) => {
                self.charge(2 * size_of::<(Text, Value)>())?;
                self.objects[object].fields.push((name, value));
            }
        }
        Ok(())
    }

    /// The index of the instance, and that of the field in it if it has been written.
    fn find_field(&mut self, receiver: Value, name: Text) -> Result<(usize, Option<usize>), Trap> {
        let Value::Object(ObjectId(object)) = receiver else {
            self.flag(Caveat::FieldOfBuiltin);
            return Err(Trap::Type);
        };
        let fields = &self.objects[object as usize].fields;
        Ok((object as usize, fields.iter().position(|&(field, _)| self.str(field) == self.str(name))))
    }
}

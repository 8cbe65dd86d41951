//! Instances of user boxes.

use crate::stored::Object;
use crate::{Builtin, Caveat, Heap, ObjectId, Text, Trap, Value};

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

    /// The fields of an instance that have been written, in the order of their names.
    pub fn fields(&self, object: ObjectId) -> &[(Text, Value)] {
        &self.objects[object.0 as usize].fields
    }

    /// Reads a field. One that was never written is null, whether it is declared or not. A map's fields are its entries.
    pub fn field(&mut self, receiver: Value, name: Text) -> Result<Value, Trap> {
        match receiver {
            Value::Object(ObjectId(object)) => {
                let object = &self.objects[object as usize];
                Ok(object.find(&self.texts, name).map_or(Value::Null, |slot| object.fields[slot].1))
            }
            Value::Map(map) => self.map_method(Builtin::Get, map, &[Value::Str(name)]),
            _ => {
                self.flag(Caveat::FieldOfBuiltin);
                Ok(Value::Null)
            }
        }
    }

    /// Writes a field, declared or not.
    pub fn set_field(&mut self, receiver: Value, name: Text, value: Value) -> Result<(), Trap> {
        match receiver {
            Value::Object(ObjectId(object)) => {
                let object = &mut self.objects[object as usize];
                match object.find(&self.texts, name) {
                    Ok(slot) => object.fields[slot].1 = value,
                    Err(slot) => {
                        object.fields.insert(slot, (name, value));
                        self.charge(2 * size_of::<(Text, Value)>())?;
                    }
                }
            }
            Value::Map(map) => {
                self.map_method(Builtin::Set, map, &[Value::Str(name), value])?;
            }
            _ => self.flag(Caveat::FieldOfBuiltin),
        }
        Ok(())
    }
}

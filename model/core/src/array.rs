//! Arrays, and their methods.

use crate::{ArrayId, Builtin, Heap, Text, Trap, Value};

impl Heap {
    /// Makes an array.
    pub fn new_array(&mut self, items: &[Value]) -> Result<Value, Trap> {
        self.charge(4 * size_of::<Vec<Value>>() + size_of_val(items))?;
        self.arrays.add().extend_from_slice(items);
        Ok(Value::Array(ArrayId(self.arrays.len() as u32 - 1)))
    }

    /// The elements of an array value.
    pub fn array(&self, array: ArrayId) -> &[Value] {
        &self.arrays[array.0 as usize]
    }

    fn array_mut(&mut self, array: ArrayId) -> &mut Vec<Value> {
        &mut self.arrays[array.0 as usize]
    }

    #[inline]
    pub(crate) fn array_method(&mut self, builtin: Builtin, array: ArrayId, args: &[Value]) -> Result<Value, Trap> {
        use Builtin::*;
        use Value::{Bool, Int, Null, Str};
        let len = self.array(array).len() as i64;
        let exists = |index| (0..len).contains(&index);
        Ok(match (builtin, args) {
            (Length | Size | Len, []) => Int(len),
            (Get | Index, &[Int(index)]) if exists(index) => self.array(array)[index as usize],
            (Set | SetIndex, &[Int(index), value]) if exists(index) => {
                self.array_mut(array)[index as usize] = value;
                Null
            }
            (Remove, &[Int(index)]) if exists(index) => self.array_mut(array).remove(index as usize),
            (Insert, &[Int(index), value]) if exists(index) => self.insert(array, index, value)?,
            (Set | SetIndex | Insert, &[Int(index), value]) if index == len => self.insert(array, len, value)?,
            (Get | Index | Remove, [Int(_)]) | (Set | SetIndex | Insert, [Int(_), _]) => Null,
            (Push, &[value]) => self.insert(array, len, value)?,
            (Pop, []) => self.array_mut(array).pop().unwrap_or(Null),
            (Clear, []) => {
                self.array_mut(array).clear();
                Null
            }
            // The VM searches for floats and references by other rules than those of `==`.
            (Contains | IndexOf, [Int(_)]) if self.array(array).iter().any(|item| matches!(item, Value::Float(_))) => {
                return self.unmodelled();
            }
            (Contains, &[value @ (Null | Bool(_) | Int(_) | Str(_))]) => Bool(self.position(array, value).is_some()),
            (IndexOf, &[value @ (Null | Bool(_) | Int(_) | Str(_))]) => {
                Int(self.position(array, value).map_or(-1, |index| index as i64))
            }
            (Slice, &[Int(from), Int(to)]) => {
                let to = if exists(to) { to } else { len };
                let items = self.array(array)[from.clamp(0, to) as usize..to as usize].to_vec();
                self.new_array(&items)?
            }
            (Join, &[Str(separator)]) => self.join(array, separator)?,
            (Sort, []) => self.sort(array)?,
            (Reverse, []) => {
                self.array_mut(array).reverse();
                self.new_string("ok")?
            }
            _ => return self.unmodelled(),
        })
    }

    fn insert(&mut self, array: ArrayId, index: i64, value: Value) -> Result<Value, Trap> {
        self.charge(2 * size_of::<Value>())?;
        self.array_mut(array).insert(index as usize, value);
        Ok(Value::Null)
    }

    fn position(&self, array: ArrayId, wanted: Value) -> Option<usize> {
        self.array(array).iter().position(|&item| item.ty() == wanted.ty() && self.equal(item, wanted))
    }

    fn join(&mut self, array: ArrayId, separator: Text) -> Result<Value, Trap> {
        let start = self.texts.0.len();
        for index in 0..self.array(array).len() {
            if index > 0 {
                self.append(Value::Str(separator))?;
            }
            self.append(self.array(array)[index])?;
        }
        Ok(Value::Str(self.texts.since(start)))
    }

    /// The VM's order of mixed types is not a total one, so that is not modelled.
    fn sort(&mut self, array: ArrayId) -> Result<Value, Trap> {
        let items = &mut self.arrays[array.0 as usize];
        if !items.iter().all(|item| matches!(item, Value::Int(_) | Value::Str(_)) && item.ty() == items[0].ty()) {
            return self.unmodelled();
        }
        items.sort_by(|a, b| match (*a, *b) {
            (Value::Str(a), Value::Str(b)) => self.texts[a].cmp(&self.texts[b]),
            (Value::Int(a), Value::Int(b)) => a.cmp(&b),
            _ => unreachable!("the elements have one of these types"),
        });
        self.new_string("ok")
    }
}

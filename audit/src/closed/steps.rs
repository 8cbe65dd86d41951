//! Values and calls as source text.

use std::collections::BTreeSet;

use hakofuzz_lang::{MethodId, MethodKind, Program, quoted};

use crate::datum::Datum;
use crate::run::takes_receiver;

/// Statements that build values.
#[derive(Default)]
pub(crate) struct Steps {
    pub lines: Vec<String>,
    /// The boxes of which they make instances.
    pub classes: BTreeSet<String>,
    locals: usize,
}

impl Steps {
    /// An expression for a value. An instance with fields needs statements before it.
    pub fn expression(&mut self, datum: &Datum) -> String {
        match datum {
            Datum::Null => "null".to_owned(),
            Datum::Bool(value) => value.to_string(),
            Datum::Int(value) => value.to_string(),
            Datum::Float(value) => format!("{:?}", value.get()),
            Datum::Str(text) => quoted(text).to_string(),
            Datum::Array(items) => format!("[{}]", self.list(items)),
            Datum::Map(entries) if entries.is_empty() => "new MapBox()".to_owned(),
            Datum::Map(entries) => {
                let entries: Vec<_> =
                    entries.iter().map(|(key, item)| format!("{} => {}", quoted(key), self.expression(item))).collect();
                format!("%{{{}}}", entries.join(", "))
            }
            Datum::Instance(it) => {
                self.classes.insert(it.class.clone());
                let made = format!("new {}({})", it.class, self.list(&it.birth));
                let name = self.local("instance", &made);
                for (field, item) in &it.fields {
                    let item = self.expression(item);
                    self.lines.push(format!("{name}.{field} = {item}"));
                }
                name
            }
        }
    }

    fn list(&mut self, items: &[Datum]) -> String {
        items.iter().map(|item| self.expression(item)).collect::<Vec<_>>().join(", ")
    }

    /// Declares a variable, and gives its name.
    pub fn local(&mut self, stem: &str, value: &str) -> String {
        self.locals += 1;
        let name = format!("{stem}{}", self.locals);
        self.lines.push(format!("local {name} = {value}"));
        name
    }
}

/// A call of a method, given an expression for each value of its input.
pub(crate) fn call_of(program: &Program, id: MethodId, values: &[String]) -> String {
    let method = &program[id];
    let (owner, name) = (&program[program[method.owner].name], &program[method.name]);
    if method.kind == MethodKind::Birth {
        format!("new {owner}({})", values.join(", "))
    } else if takes_receiver(program, id) {
        format!("{}.{name}({})", values[0], values[1..].join(", "))
    } else {
        format!("{owner}.{name}({})", values.join(", "))
    }
}

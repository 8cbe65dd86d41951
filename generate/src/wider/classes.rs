//! User boxes: their fields, initialisers and constructors.

use hakofuzz_core::{Text, Type};
use hakofuzz_lang::{BoxForm, BoxId, Expr, Field, MethodKind, Stmt};

use super::places::Place;
use crate::builder::Builder;
use crate::exprs::when;
use crate::kind::{Kind, Member, Signature};

const BOX_NAMES: &[&str] = &["Node", "Counter", "Item", "State", "Entry", "Cursor"];
const FIELD_NAMES: &[&str] = &["value", "count", "data", "pos", "next", "size", "name"];

impl Builder<'_, '_> {
    /// The kind of a number, a string, a boolean, or an integer that may be null.
    pub(super) fn plain_kind(&mut self) -> Kind {
        let (core, floats) = (self.swarm, self.wider.floats);
        let choices = [
            (if core.is_terse { 4 } else { 8 }, Type::Int),
            (when(core.strings, 5), Type::Str),
            (when(core.bools, 3), Type::Bool),
            (when(floats, 6), Type::Float),
            (when(core.nulls, 4), Type::Null),
        ];
        self.dice.weighted(choices).into()
    }

    /// A kind of array, map or instance that the program has switched on.
    pub(super) fn new_reference_kind(&mut self) -> Option<Kind> {
        let on = self.wider;
        let classes: Vec<_> = self.tables.members.iter().map(|member| Kind::instance(member.class)).collect();
        let instance = self.dice.pick_any(&classes);
        if !(on.arrays || on.maps) || (instance.is_some() && self.dice.chance(45)) {
            return instance;
        }
        let mut kind = instance.filter(|_| on.nested && self.dice.chance(60)).unwrap_or_else(|| self.plain_kind());
        if on.hazards && self.dice.chance(25) {
            kind = Type::Null.into();
        } else if matches!(kind.ty(), Type::Float | Type::Null) && !on.hazards {
            // Hakorune cannot compute with a float or null that is read from a collection.
            kind = Kind::INT;
        }
        let is_deep = on.nested && self.dice.chance(if kind.is_reference() { 15 } else { 70 });
        for _ in 0..1 + usize::from(is_deep) {
            let is_map = on.maps && (!on.arrays || self.dice.chance(50));
            kind = kind.inside(if is_map { Type::Map } else { Type::Array })?;
        }
        Some(kind)
    }

    /// A kind for a field, a parameter or a result.
    pub(super) fn any_kind(&mut self, references: u8) -> Kind {
        let reference = if self.dice.chance(references) { self.new_reference_kind() } else { None };
        reference.unwrap_or_else(|| self.plain_kind())
    }

    pub(super) fn annotation(&mut self, kind: Kind) -> Option<Text> {
        if !(self.wider.annotations && self.dice.chance(60)) {
            return None;
        }
        let name = match kind.ty() {
            Type::Int => self.dice.pick(&["i64", "IntegerBox"]),
            Type::Str => "StringBox",
            Type::Bool => "BoolBox",
            Type::Float => "FloatBox",
            Type::Array => "ArrayBox",
            Type::Map => "MapBox",
            Type::Object => return kind.class().map(|class| self.program[class].name),
            Type::Null => return None,
        };
        Some(self.program.texts.add(name))
    }

    /// Adds an empty box, if a name is left for it.
    pub(super) fn add_class(&mut self) -> Option<BoxId> {
        let names: Vec<_> = BOX_NAMES.iter().copied().filter(|name| !self.has_box(name)).collect();
        Some(self.program.add_box(self.dice.pick_any(&names)?, BoxForm::Plain))
    }

    pub(crate) fn has_box(&self, name: &str) -> bool {
        self.program.boxes.values().any(|decl| &self.program[decl.name] == name)
    }

    /// Adds a box whose fields all have a value once `new` is done. Its first field is an integer.
    pub(super) fn class(&mut self) -> Option<BoxId> {
        let class = self.add_class()?;
        let mut kinds = vec![Kind::INT];
        for _ in 0..self.dice.weighted([(3, 0), (5, 1), (when(!self.swarm.is_terse, 2), 2)]) {
            kinds.push(self.any_kind(55));
        }
        if self.wider.links {
            kinds.push(Kind::instance(class));
        }
        let first_name = self.dice.below(FIELD_NAMES.len());
        let (mut fields, mut members, mut unset) = (Vec::new(), Vec::new(), Vec::new());
        for (&kind, name) in kinds.iter().zip(FIELD_NAMES.iter().cycle().skip(first_name)) {
            let member = Member { class, name: self.program.texts.add(name), kind };
            let is_initialised = self.wider.initialisers && kind.class() != Some(class) && self.dice.chance(70);
            let initialiser = is_initialised.then(|| self.initialiser(member));
            fields.push(Field { name: member.name, annotation: self.annotation(kind), initialiser });
            members.push(member);
            unset.extend((!is_initialised).then_some(member));
        }
        self.program[class].fields = self.program.fields.add(fields);
        if !unset.is_empty() || self.dice.chance(30) {
            self.birth(class, &unset);
        }
        self.tables.members.extend(members);
        Some(class)
    }

    fn initialiser(&mut self, member: Member) -> hakofuzz_lang::MethodId {
        let method = self.program.add_method(member.class, "initialiser");
        self.program[method].kind = MethodKind::Initialiser;
        self.define(method, &[], |b| {
            // Only literals and `new` stand here.
            b.at.nesting = u8::MAX;
            b.me = None;
            let value = b.construct(member.kind);
            b.push(Stmt::Return(Some(value)));
        });
        method
    }

    /// A constructor that sets these fields, some of them from its parameters. A link starts as a cycle of one.
    fn birth(&mut self, class: BoxId, members: &[Member]) {
        let method = self.program.add_method(class, "birth");
        let given: Vec<_> =
            members.iter().filter(|member| member.kind.class() != Some(class) && self.dice.chance(45)).collect();
        let params: Vec<_> = given.iter().map(|member| member.kind).collect();
        self.define(method, &params, |b| {
            let me = b.add(Expr::Me);
            b.me = None;
            for member in members {
                let starts_empty = member.kind.item().is_some() && !given.contains(&member) && b.dice.chance(60);
                let value = match given.iter().position(|&other| other == member) {
                    Some(index) => b.read(b.program[b.program[method].params][index]),
                    None if member.kind.class() == Some(class) => me,
                    None if starts_empty => b.empty(member.kind),
                    None => b.construct(member.kind),
                };
                let place = Place::Field(me, member.name);
                let store = b.storing(place, value);
                b.push(store);
                if starts_empty {
                    let collection = b.load(place);
                    b.add_first_item(collection, member.kind);
                }
            }
            if b.dice.chance(15) {
                b.print();
            }
        });
        self.tables.signatures.push(Signature { method, params, result: None });
    }
}

//! What a run says of how its input could be changed so that it goes another way.

use hakofuzz_core::{BinOp, Builtin, Heap, Type, Value};
use hakofuzz_lang::{Expr, ExprId, Program};
use rustc_hash::FxHashMap;

use super::kinds::Kinds;
use crate::datum::{Datum, Instance};
use crate::kind::Kind;

/// How often one expression is looked at in one run.
const LOOKS: u8 = 3;
const MAX_HINTS: usize = 400;

/// A value that the run met, and a change to it that would matter.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Hint {
    /// The expression at which it would matter.
    pub at: ExprId,
    pub seen: Datum,
    pub change: Change,
}

/// A change to one value.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum Change {
    /// It becomes this.
    To(Datum),
    /// It becomes some value of this type.
    ToKind(Kind),
    /// A string comes to hold this, at or after a position.
    Holding(String, usize),
    /// A string loses this.
    Without(String),
    /// A string has this in place of so many bytes at a position.
    Overwritten { at: usize, bytes: usize, with: String },
    /// A string or array gets this length.
    Length(usize),
    /// A map or an instance gets an entry or a field.
    Member(String, Option<Kind>),
    /// An array gets one more element.
    Element(Option<Kind>),
}

/// Gathers hints from the values of a run's expressions.
pub(super) struct Tracer<'a> {
    program: &'a Program,
    kinds: &'a Kinds<'a>,
    /// The last value of each expression, and how often it has been looked at.
    last: FxHashMap<ExprId, (Value, u8)>,
    /// For each string that `substring` gave, the string that it came from and its position there.
    parts: FxHashMap<Value, (Value, usize)>,
    pub hints: Vec<Hint>,
}

impl<'a> Tracer<'a> {
    pub fn new(program: &'a Program, kinds: &'a Kinds<'a>) -> Self {
        Self { program, kinds, last: FxHashMap::default(), parts: FxHashMap::default(), hints: Vec::new() }
    }

    /// `is_own` says that the expression belongs to the method under audit, whose hints are never too many.
    pub fn see(&mut self, expr: ExprId, value: Value, heap: &Heap, is_own: bool) {
        let (last, looks) = self.last.entry(expr).or_insert((value, 0));
        (*last, *looks) = (value, looks.saturating_add(1));
        // The last iterations of a loop matter as much as its first.
        let is_due = *looks <= LOOKS || (is_own && *looks < 64);
        if let Expr::Builtin(Builtin::Substring, args) = self.program[expr]
            && let (whole, Value::Int(from @ 0..)) =
                (self.value_of(self.program[args][0]), self.value_of(self.program[args][1]))
        {
            self.parts.insert(value, (whole, from as usize));
        }
        if is_due && self.hints.len() < if is_own { 4 * MAX_HINTS } else { MAX_HINTS } {
            self.look_at(expr, value, heap);
        }
    }

    fn value_of(&self, expr: ExprId) -> Value {
        self.last.get(&expr).map_or(Value::Null, |&(value, _)| value)
    }

    fn hint(&mut self, at: ExprId, seen: Value, change: Change, heap: &Heap) {
        let seen = match seen {
            // An instance is known again by its box, and can have a hundred fields.
            Value::Object(object) => Datum::Instance(Instance::of_class(heap.str(heap.class_of(object)))),
            _ => Datum::of(seen, heap),
        };
        self.hints.push(Hint { at, seen, change });
    }

    fn look_at(&mut self, expr: ExprId, value: Value, heap: &Heap) {
        let wanted = self.kinds.wanted_of(expr);
        let is_source = matches!(self.program[expr], Expr::Var(_) | Expr::Call(..) | Expr::Method(..));
        if let Some(kind) = wanted.filter(|&kind| is_source && !fits(value, kind)) {
            self.hint(expr, value, Change::ToKind(kind), heap);
        }
        match self.program[expr] {
            Expr::Binary(op, a, b) if op.is_comparison() => {
                self.compared(expr, op, a, b, heap);
                self.compared(expr, op, b, a, heap);
            }
            Expr::Match(scrutinee, arms) => {
                let patterns = self.program[arms].iter().flat_map(|arm| &self.program[arm.patterns]);
                for &pattern in patterns {
                    if let Expr::Literal(literal) = self.program[pattern] {
                        self.hint(expr, self.value_of(scrutinee), Change::To(Datum::of(literal, heap)), heap);
                    }
                }
            }
            Expr::Field(receiver, name) => {
                let kind = wanted.or(self.kinds.of_field(&self.program[name]));
                self.hint(expr, self.value_of(receiver), Change::Member(self.program[name].to_owned(), kind), heap);
            }
            Expr::Builtin(builtin, args) => self.called(expr, builtin, &self.program[args], value, heap),
            _ => {}
        }
    }

    /// Suggests values for `operand` that would turn its comparison with `other`.
    fn compared(&mut self, at: ExprId, op: BinOp, operand: ExprId, other: ExprId, heap: &Heap) {
        if matches!(self.program[operand], Expr::Literal(_)) {
            return;
        }
        let (seen, against) = (self.value_of(operand), self.value_of(other));
        let wanted = match Datum::of(against, heap) {
            Datum::Int(bound) if heap.equal(seen, against) || !matches!(op, BinOp::Eq | BinOp::Ne) => {
                [0, 1, -1].map(|step| Datum::Int(bound.saturating_add(step))).to_vec()
            }
            Datum::Null if seen == Value::Null => {
                let kind = self.kinds.wanted_of(operand).unwrap_or(Kind::Core(Type::Str));
                return self.hint(at, seen, Change::ToKind(kind), heap);
            }
            Datum::Bool(truth) if seen == against => vec![Datum::Bool(!truth)],
            Datum::Str(text) if heap.equal(seen, against) => {
                vec![Datum::Str(if text == "x" { "y" } else { "x" }.to_owned())]
            }
            Datum::Str(text) if op != BinOp::Eq && op != BinOp::Ne => {
                vec![Datum::Str(text), Datum::Str("!".into()), Datum::Str("~".into())]
            }
            datum if datum.is_scalar() => vec![datum],
            _ => Vec::new(),
        };
        for datum in wanted {
            match (&datum, self.program[operand], seen) {
                (&Datum::Int(length @ 0..=200), Expr::Builtin(Builtin::Length | Builtin::Size, args), _) => {
                    self.hint(at, self.value_of(self.program[args][0]), Change::Length(length as usize), heap);
                }
                (Datum::Str(with), _, Value::Str(text)) if let Some(&(whole, position)) = self.parts.get(&seen) => {
                    self.hint(
                        at,
                        whole,
                        Change::Overwritten { at: position, bytes: text.len(), with: with.clone() },
                        heap,
                    );
                }
                _ => {}
            }
            self.hint(at, seen, Change::To(datum), heap);
        }
    }

    fn called(&mut self, at: ExprId, builtin: Builtin, args: &[ExprId], result: Value, heap: &Heap) {
        use Builtin::*;
        let values: Vec<_> = args.iter().map(|&arg| self.value_of(arg)).collect();
        let change = match (builtin, &values[..]) {
            (
                IndexOf | LastIndexOf | Find | Contains | StartsWith,
                &[Value::Str(_), Value::Str(part), ref rest @ ..],
            ) => {
                let from = if let [Value::Int(from @ 0..)] = rest { *from as usize } else { 0 };
                let part = heap.str(part).to_owned();
                match result {
                    Value::Int(-1) | Value::Bool(false) => Change::Holding(part, from),
                    _ => Change::Without(part),
                }
            }
            (Get | Index | Has | GetField, &[Value::Map(_) | Value::Object(_), key]) => match Datum::of(key, heap) {
                Datum::Str(key) => Change::Member(key, self.kinds.wanted_of(at).filter(|_| builtin != Has)),
                Datum::Int(key) => Change::Member(key.to_string(), self.kinds.wanted_of(at)),
                _ => return,
            },
            (Get | Index, [Value::Array(_), _]) => Change::Element(self.kinds.wanted_of(at)),
            (Length | Size | Len, [Value::Array(_)]) => Change::Element(None),
            _ => return,
        };
        self.hint(at, values[0], change, heap);
    }
}

fn fits(value: Value, kind: Kind) -> bool {
    match kind {
        Kind::Core(ty) => value.ty() == ty,
        Kind::Instance(_) => value.ty() == Type::Object,
    }
}

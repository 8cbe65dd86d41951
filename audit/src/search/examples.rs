//! What a code base shows of the values that its methods are given.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::BuildHasher;
use std::sync::OnceLock;

use hakofuzz_core::{BinOp, Value};
use hakofuzz_lang::{Expr, ExprId, MethodId, Program, Stmt, VarId};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::datum::Datum;
use crate::library::strings_in;

const MAX_CALLS: usize = 12;
const MAX_STRINGS_OF_CALLERS: usize = 60;
/// The lengths of a string that may be a whole document, such as the JSON that a test feeds to a parser.
const DOCUMENT_BYTES: std::ops::Range<usize> = 12..3_000;
/// So many documents are searched at most, so that a larger code base costs no more for each method.
const MAX_DOCUMENTS: usize = 4_000;

/// The calls of all methods of one name and arity.
#[derive(Default)]
pub(super) struct Callers {
    /// The arguments of each, as far as they are constants.
    pub calls: Vec<Vec<Option<Datum>>>,
    pub strings: BTreeSet<String>,
}

/// The literals of a code base, by the methods that they are passed to.
#[derive(Default)]
pub struct Examples {
    callers: BTreeMap<(String, usize), Callers>,
    documents: BTreeSet<String>,
    searched: OnceLock<Vec<String>>,
}

impl Examples {
    /// Takes in the methods of one file, whose imports need not be resolved.
    pub fn add(&mut self, program: &Program) {
        for method in program.methods.keys().filter(|&method| program[method].span.file() == 0) {
            self.add_method(program, method);
        }
    }

    fn add_method(&mut self, program: &Program, method: MethodId) {
        let mut constants = FxHashMap::default();
        program.walk_block(program[method].body, &mut |stmt| {
            if let Stmt::Local(var, Some(value)) = program[stmt]
                && let Some(datum) = constant(program, value, &constants)
            {
                constants.insert(var, datum);
            }
        });
        let strings = strings_in(program, method);
        let joined =
            constants.values().filter_map(|datum| if let Datum::Str(text) = datum { Some(&**text) } else { None });
        let documents = strings.iter().copied().chain(joined).filter(|text| DOCUMENT_BYTES.contains(&text.len()));
        self.documents.extend(documents.map(str::to_owned));
        program.walk_exprs_in(program[method].body, &mut |expr| {
            let (name, args) = match program[expr] {
                Expr::Call(callee, args, _) => (&program[program[callee].name], &program[args]),
                Expr::Outside(_, path, args) => (program[path].rsplit('.').next().unwrap_or_default(), &program[args]),
                Expr::Method(name, args) => (&program[name], &program[args][1..]),
                Expr::New(_, args) => ("birth", &program[args]),
                _ => return,
            };
            let callers = self.callers.entry((name.to_owned(), args.len())).or_default();
            let call: Vec<_> = args.iter().map(|&arg| constant(program, arg, &constants)).collect();
            if callers.calls.len() < MAX_CALLS && call.iter().any(Option::is_some) && !callers.calls.contains(&call) {
                callers.calls.push(call);
            }
            let room = MAX_STRINGS_OF_CALLERS.saturating_sub(callers.strings.len());
            callers.strings.extend(strings.iter().take(room).map(|&text| text.to_owned()));
        });
    }

    /// A hash of the constant arguments that the method `Box.name/arity` is given.
    pub fn fingerprint(&self, method: &str) -> u64 {
        let parts = method.split_once('.').and_then(|(_, rest)| rest.split_once('/'));
        let callers = parts.and_then(|(name, arity)| self.callers_of(name, arity.parse().ok()?));
        FxBuildHasher.hash_one(callers.map_or(&[][..], |callers| &callers.calls))
    }

    pub(super) fn callers_of(&self, name: &str, arity: usize) -> Option<&Callers> {
        self.callers.get(&(name.to_owned(), arity))
    }

    /// The documents that hold `part`, the shortest first.
    pub(super) fn documents_with(&self, part: &str) -> impl Iterator<Item = &str> {
        let searched = self.searched.get_or_init(|| {
            let stride = self.documents.len().div_ceil(MAX_DOCUMENTS).max(1);
            let mut documents: Vec<_> = self.documents.iter().step_by(stride).cloned().collect();
            documents.sort_by_key(String::len);
            documents
        });
        searched.iter().map(String::as_str).filter(move |text| text.len() > part.len() && text.contains(part))
    }
}

fn constant(program: &Program, expr: ExprId, known: &FxHashMap<VarId, Datum>) -> Option<Datum> {
    Some(match program[expr] {
        Expr::Literal(Value::Null) => Datum::Null,
        Expr::Literal(Value::Bool(value)) => Datum::Bool(value),
        Expr::Literal(Value::Int(value)) | Expr::Suffixed(value, _) => Datum::Int(value),
        Expr::Literal(Value::Str(text)) => Datum::Str(program[text].to_owned()),
        Expr::Var(var) => known.get(&var)?.clone(),
        Expr::Binary(BinOp::Add, a, b) => match (constant(program, a, known)?, constant(program, b, known)?) {
            (Datum::Str(a), Datum::Str(b)) if a.len() + b.len() < DOCUMENT_BYTES.end => Datum::Str(a + &b),
            _ => return None,
        },
        _ => return None,
    })
}

//! Sweeps: each operator and builtin on the types and boundary values of its operands, and each statement in each place.
//!
//! A compiler has code of its own for constants, which it folds, for values that it cannot see, for values out of a
//! collection, and for expressions in loops. So each table of operands is written in several forms.

mod builtins;
mod effects;
mod emitters;
mod operators;
mod sizes;
mod statements;
mod table;

use hakofuzz_lang::Case;

use crate::seeds::LIMITS;
pub use emitters::native_sweeps;
use table::{Ends, Form, Table};

/// Some of a compiler's passes take time in the square of a method's length, and above all of its branches.
const PROBES_PER_PROGRAM: usize = 48;
const BRANCHES_PER_PROGRAM: usize = 16;

/// A program of independent probes, each of which tries one tuple of operands and prints what comes of it.
#[derive(Debug, Clone)]
pub struct Sweep {
    /// What it tries, and in which form.
    pub name: String,
    /// The boxes that the probes make.
    boxes: &'static str,
    /// The methods that they call.
    helper: String,
    probes: Vec<String>,
    /// Whether its text matters, and so must not be printed again.
    keeps_its_spelling: bool,
}

impl Sweep {
    /// All sweeps. One that ends in a run-time error has a single probe.
    pub fn all() -> Vec<Self> {
        let tables =
            [operators::tables(), builtins::tables(), effects::tables(), statements::tables(), sizes::tables()]
                .into_iter()
                .flatten();
        tables
            .flat_map(|table| table.forms.iter().flat_map(|&form| Self::of(&table, form)).collect::<Vec<_>>())
            .collect()
    }

    fn of(table: &Table, form: Form) -> Vec<Self> {
        let empty = Self {
            name: format!("{}/{form}", table.name),
            boxes: table.boxes,
            helper: table.helper(form) + table.methods,
            probes: Vec::new(),
            keeps_its_spelling: form == Form::Spelled,
        };
        let ends_as_it_should = |probe: &String| {
            let case = Case::parse(empty.with(vec![probe.clone()]).text(), LIMITS);
            case.is_ok_and(|case| case.incomparable().is_none() && case.end.is_ok() == (table.ends == Ends::Normally))
        };
        let probes = table.tuples.iter().map(|tuple| table.probe(form, tuple));
        let probes: Vec<_> = probes.filter(ends_as_it_should).collect();
        let branches = |probe: &String| {
            ["if ", "loop", "?", "&&", "||", "_ =>"].iter().map(|sign| probe.matches(sign).count()).sum()
        };
        let size = match (table.ends, probes.iter().map(branches).max().unwrap_or(0)) {
            (Ends::InAnError, _) => 1,
            (Ends::Normally, 0) => PROBES_PER_PROGRAM,
            (Ends::Normally, branches) => BRANCHES_PER_PROGRAM.div_ceil(branches),
        };
        let part = |(number, probes): (usize, &[String])| Self {
            name: format!("{}/{number}", empty.name),
            ..empty.with(probes.to_vec())
        };
        probes.chunks(size).enumerate().map(part).collect()
    }

    fn with(&self, probes: Vec<String>) -> Self {
        Self { probes, ..self.clone() }
    }

    /// How many probes it has.
    pub fn probe_count(&self) -> usize {
        self.probes.len()
    }

    /// The same with only the probes at these positions.
    pub fn only(&self, positions: &[usize]) -> Self {
        self.with(positions.iter().map(|&position| self.probes[position].clone()).collect())
    }

    fn text(&self) -> String {
        let (boxes, helper, probes) = (self.boxes, &self.helper, self.probes.join("\n    "));
        format!(
            "{boxes}static box Work {{\n{helper}  run() {{\n    {probes}\n    return 0\n  }}\n}}\n\
             static box Main {{\n  main() {{\n    return Work.run()\n  }}\n}}\n"
        )
    }

    /// The program.
    pub fn case(&self) -> Case {
        let case = Case::parse(self.text(), LIMITS).expect("each probe parses");
        if self.keeps_its_spelling { case } else { Case { written: None, ..case } }
    }
}

#[cfg(test)]
mod tests {
    use hakofuzz_core::{BinOp, Builtin};
    use hakofuzz_lang::Expr;
    use rustc_hash::FxHashSet;

    use super::*;

    #[test]
    fn every_operator_and_builtin_is_swept_on_constants_and_on_parameters() {
        let sweeps = Sweep::all();
        for form in [Form::Constants, Form::Parameters] {
            let (mut operators, mut builtins) = (FxHashSet::default(), FxHashSet::default());
            for sweep in sweeps.iter().filter(|sweep| sweep.name.contains(&format!("/{form}/"))) {
                let case = sweep.case();
                assert!(case.incomparable().is_none() && (case.end.is_ok() || sweep.probe_count() == 1), "{sweep:?}");
                case.program.walk_exprs(&mut |expr| match case.program[expr] {
                    Expr::Binary(op, ..) => _ = operators.insert(op),
                    Expr::Builtin(builtin, _) => _ = builtins.insert(builtin),
                    _ => {}
                });
            }
            assert_eq!(operators.len(), BinOp::Ne as usize + 1, "{form}");
            assert_eq!(builtins, Builtin::all().collect(), "{form}");
        }
        assert_eq!(sweeps.iter().map(|sweep| &sweep.name).collect::<FxHashSet<_>>().len(), sweeps.len());
    }

    #[test]
    fn a_probe_prints_the_same_in_every_form_and_among_any_others() {
        let table =
            Table::new("test", "print($a <= $b)", vec![vec!["\"9\"", "\"9\""], vec!["1", "null"], vec!["2", "(-1)"]]);
        for form in [Form::Constants, Form::Hidden(0), Form::Hidden(1), Form::Parameters, Form::Elements, Form::InLoop]
        {
            let [sweep] = &Sweep::of(&table, form)[..] else { panic!("{form}") };
            assert_eq!(sweep.case().output, "true\nfalse\n", "{form}");
            assert_eq!(sweep.only(&[1]).case().output, "false\n", "{form}");
        }
    }
}

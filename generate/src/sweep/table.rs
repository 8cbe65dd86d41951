//! Some statements with open operands, the tuples to fill them with, and the ways of handing those over.

/// The names of the operands. In a body each has a `$` before it.
const OPERANDS: [&str; 3] = ["a", "b", "c"];

/// How the operands get to the statements.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub(super) enum Form {
    /// As literals.
    Constants,
    /// As literals, with only the parentheses that the body has.
    Spelled,
    /// As literals, but for the one at this position, which is the result of a call.
    #[strum(to_string = "hidden-{0}")]
    Hidden(usize),
    /// As the parameters of a method.
    Parameters,
    /// As the elements of an array.
    Elements,
    /// As parameters, with the statements in a loop.
    InLoop,
}

/// Which tuples of a table are kept.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Ends {
    Normally,
    InAnError,
}

/// The source text of each operand.
pub(super) type Tuple = Vec<&'static str>;

pub(super) struct Table {
    pub name: String,
    body: String,
    /// The boxes that the operands make.
    pub boxes: &'static str,
    /// The methods that they call.
    pub methods: &'static str,
    pub tuples: Vec<Tuple>,
    pub forms: Vec<Form>,
    pub ends: Ends,
}

/// Every tuple with one value from each pool.
pub(super) fn product(pools: &[&[&'static str]]) -> Vec<Tuple> {
    pools.iter().fold(vec![Tuple::new()], |tuples, pool| {
        tuples.iter().flat_map(|tuple| pool.iter().map(move |&value| [&tuple[..], &[value]].concat())).collect()
    })
}

impl Table {
    /// A table for constants and parameters.
    pub fn new(name: impl Into<String>, body: impl Into<String>, tuples: Vec<Tuple>) -> Self {
        let forms = vec![Form::Constants, Form::Parameters];
        Self { name: name.into(), body: body.into(), boxes: "", methods: "", tuples, forms, ends: Ends::Normally }
    }

    pub fn in_forms(self, forms: &[Form]) -> Self {
        Self { forms: forms.to_vec(), ..self }
    }

    fn filled(&self, values: &[&str]) -> String {
        OPERANDS
            .iter()
            .zip(values)
            .fold(self.body.clone(), |body, (name, value)| body.replace(&format!("${name}"), value))
    }

    /// The method that the probes of a form call.
    pub fn helper(&self, form: Form) -> String {
        let names = &OPERANDS[..self.tuples[0].len()];
        let params = names.join(", ");
        let body = match form {
            Form::Constants | Form::Spelled => return String::new(),
            Form::Hidden(_) => return "same(a) { return a }\n".to_owned(),
            Form::Parameters => self.filled(names),
            Form::Elements => {
                format!("local all = [{params}]\n {}", self.filled(&["all.get(0)", "all.get(1)", "all.get(2)"]))
            }
            Form::InLoop => format!("local i = 0\n loop(i < 1) {{ {}\n i = i + 1 }}", self.filled(names)),
        };
        format!("probe({params}) {{ {body}\n return 0 }}\n")
    }

    /// The statement that tries one tuple.
    pub fn probe(&self, form: Form, tuple: &Tuple) -> String {
        match form {
            Form::Constants | Form::Spelled if self.body.contains("local ") => format!("{{ {} }}", self.filled(tuple)),
            Form::Constants | Form::Spelled => self.filled(tuple),
            Form::Hidden(position) => {
                let mut values = tuple.clone();
                let hidden = std::mem::replace(&mut values[position], "hidden");
                format!("{{ local hidden = Work.same({hidden})\n {} }}", self.filled(&values))
            }
            Form::Parameters | Form::Elements | Form::InLoop => format!("Work.probe({})", tuple.join(", ")),
        }
    }
}

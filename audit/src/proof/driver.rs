//! The statements of a `main` that makes one call, and prints where it goes wrong.

use std::collections::BTreeMap;

use hakofuzz_lang::{MethodId, MethodKind, quoted};

use super::witness::Witness;
use crate::Library;
use crate::closed::{Steps, call_of};
use crate::datum::Datum;
use crate::run::takes_receiver;

/// The body of `main`, and the arguments of the call in it.
pub(super) struct Driver {
    pub steps: Steps,
    pub arguments: Vec<String>,
}

impl Driver {
    pub fn new(library: &Library, method: MethodId, witness: &Witness) -> Self {
        let (program, mut steps) = (&library.program, Steps::default());
        let is_birth = program[method].kind == MethodKind::Birth;
        let mut values: Vec<_> = witness.input.values.iter().map(|datum| steps.expression(datum)).collect();
        let arguments = values[usize::from(takes_receiver(program, method))..].to_vec();

        let right = &witness.right.result;
        let mut shown = match &witness.got {
            Ok(got) if got.result != *right => probes("result", right, &got.result),
            _ if right.is_printable() && !is_birth => vec!["result".to_owned()],
            _ => Vec::new(),
        };
        match witness.first_wrong_value() {
            // A new instance stands before the values of the input.
            Some((0, right, got)) if is_birth => shown.extend(probes("result", right, got)),
            Some((position, right, got)) => {
                let index = position - usize::from(is_birth);
                if !matches!(witness.input.values[index], Datum::Instance(_)) {
                    values[index] = steps.local("argument", &values[index]);
                }
                shown.extend(probes(&values[index], right, got));
            }
            None => {}
        }

        let call = call_of(program, method, &values);
        if shown == ["result"] {
            steps.lines.push(format!("print({call})"));
        } else {
            steps.lines.push(format!("local result = {call}"));
            steps.lines.extend(shown.iter().map(|probe| format!("print({probe})")));
        }
        Self { steps, arguments }
    }
}

/// Expressions that print differently for the two values that `path` may have.
fn probes(path: &str, right: &Datum, got: &Datum) -> Vec<String> {
    let first_difference = |a: &BTreeMap<String, Datum>, b: &BTreeMap<String, Datum>| {
        a.keys().chain(b.keys()).find(|&key| a.get(key) != b.get(key)).cloned()
    };
    match (right, got) {
        (Datum::Array(a), Datum::Array(b)) => match a.iter().zip(b).position(|(a, b)| a != b) {
            Some(index) => probes(&format!("{path}.get({index})"), &a[index], &b[index]),
            None => vec![format!("{path}.length()")],
        },
        (Datum::Map(a), Datum::Map(b)) if let Some(key) = first_difference(a, b) => match (a.get(&key), b.get(&key)) {
            (Some(a), Some(b)) => probes(&format!("{path}.get({})", quoted(&key)), a, b),
            _ => vec![format!("{path}.has({})", quoted(&key))],
        },
        _ if let (Some(class), Some(other)) = (class_of(right), class_of(got))
            && class != other =>
        {
            vec![format!("{path}.is({})", quoted(class))]
        }
        (Datum::Instance(a), Datum::Instance(b)) if let Some(name) = first_difference(&a.fields, &b.fields) => {
            let [a, b] = [a, b].map(|it| it.fields.get(&name).unwrap_or(&Datum::Null));
            probes(&format!("{path}.{name}"), a, b)
        }
        _ => {
            let mut probes = Vec::from_iter(right.is_printable().then(|| path.to_owned()));
            // Values of two types can print alike.
            if let Some(scalar) = [right, got].into_iter().find(|datum| right.ty() != got.ty() && datum.is_scalar()) {
                probes.push(format!("{path} == {}", Steps::default().expression(scalar)));
            }
            probes
        }
    }
}

fn class_of(datum: &Datum) -> Option<&str> {
    match datum {
        Datum::Array(_) => Some("ArrayBox"),
        Datum::Map(_) => Some("MapBox"),
        Datum::Instance(it) => Some(&it.class),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use hakofuzz_core::{Float, Limits};
    use hakofuzz_lang::Case;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::datum::Instance;

    fn datum() -> impl Strategy<Value = Datum> {
        let scalar = prop_oneof![
            any::<bool>().prop_map(Datum::Bool),
            (-2..3i64).prop_map(Datum::Int),
            (-2..3).prop_map(|halves: i32| Datum::Float(Float::new(f64::from(halves) + 0.5))),
            "[a1\"\\\\\n é]{0,3}".prop_map(Datum::Str),
        ];
        scalar.prop_recursive(3, 12, 3, |part| {
            let members = || prop::collection::btree_map("[ab]", part.clone(), 0..3);
            let instance = |fields| Datum::Instance(Instance { class: "C".to_owned(), birth: Vec::new(), fields });
            prop_oneof![
                prop::collection::vec(part.clone(), 0..3).prop_map(Datum::Array),
                members().prop_map(Datum::Map),
                members().prop_map(instance),
            ]
        })
    }

    /// What the probes print of a value, and whether the language promises that.
    fn shown(value: &Datum, probes: &[String]) -> (String, bool) {
        let mut steps = Steps::default();
        let made = steps.expression(value);
        let prints: String = probes.iter().map(|probe| format!("print({probe})\n")).collect();
        let body = format!("{}\nlocal result = {made}\n{prints}", steps.lines.join("\n"));
        let case =
            Case::parse(format!("box C {{ }}\nstatic box Main {{ main() {{\n{body}}} }}"), Limits::DEFAULT).unwrap();
        (case.output.clone(), case.is_sound())
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn probes_tell_any_two_values_apart(right in datum(), got in datum()) {
            prop_assume!(right != got);
            let probes = probes("result", &right, &got);
            let (right_text, is_sound) = shown(&right, &probes);
            prop_assert!(is_sound, "{probes:?}");
            prop_assert_ne!(right_text, shown(&got, &probes).0, "{:?}", probes);
        }
    }
}

//! Sweeps for a native back end: each operator that it takes, on boundary values, in each of its emitters.

use hakofuzz_core::BinOp;

const ARITHMETIC: [BinOp; 5] = [BinOp::Add, BinOp::Sub, BinOp::Mul, BinOp::Div, BinOp::Rem];
const NUMBERS: [i64; 5] = [-7, -1, 0, 2, (1 << 31) + 1];
const TEXTS: [&str; 4] = ["", "a", "ab", "b"];

/// Where an operation stands.
#[derive(Clone, Copy, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
enum Emitter {
    Main,
    Called,
    /// Alone in a method that calls nothing.
    Leaf,
}

/// The name and the text of each.
pub fn native_sweeps() -> Vec<(String, String)> {
    // No compiler can see that `zero` is 0, and a back end may lack unary minus.
    let computed = NUMBERS.map(|number| format!("(zero {} {})", if number < 0 { '-' } else { '+' }, number.abs()));
    let constants = NUMBERS.iter().filter(|&&number| number >= 0).map(i64::to_string);
    let numbers: Vec<_> = computed.into_iter().chain(constants).collect();
    let texts = TEXTS.map(|text| format!("{text:?}"));
    let of_numbers = ARITHMETIC.into_iter().chain(BinOp::COMPARISONS).map(|op| ("integers", op, &numbers[..]));
    let of_texts = [BinOp::Add].into_iter().chain(BinOp::COMPARISONS).map(|op| ("strings", op, &texts[..]));
    let in_each = |(kind, op, operands): (&str, BinOp, &[String])| {
        let sweep = |&emitter| (format!("{kind}/{op:?}/{emitter}").to_lowercase(), program(op, operands, emitter));
        <Emitter as strum::VariantArray>::VARIANTS.iter().map(sweep).collect::<Vec<_>>()
    };
    of_numbers.chain(of_texts).flat_map(in_each).collect()
}

fn program(op: BinOp, operands: &[String], emitter: Emitter) -> String {
    let operation =
        |a: &str, b: &str| format!("{a} {} {b}{}", op.symbol(), if op.is_comparison() { " ? 1 : 0" } else { "" });
    let is_allowed = |b: &&String| !matches!(op, BinOp::Div | BinOp::Rem) || !matches!(b.as_str(), "0" | "(zero + 0)");
    let pairs = operands.iter().flat_map(|a| operands.iter().filter(is_allowed).map(move |b| (a, b)));
    let probe = |(a, b): (&String, &String)| match emitter {
        Emitter::Leaf => format!("    print(Work.leaf({a}, {b}))\n"),
        Emitter::Main | Emitter::Called => format!("    print({})\n", operation(a, b)),
    };
    let body = format!("    local zero = Work.same(0)\n{}    return 0\n", pairs.map(probe).collect::<String>());
    let (method, main) = match emitter {
        Emitter::Main => (String::new(), body),
        Emitter::Called => (format!("  run() {{\n{body}  }}\n"), "    return Work.run()\n".to_owned()),
        Emitter::Leaf => (format!("  leaf(a, b) {{\n    return {}\n  }}\n", operation("a", "b")), body),
    };
    format!(
        "static box Work {{\n  same(a) {{\n    return a + 0\n  }}\n{method}}}\nstatic box Main {{\n  main() {{\n{main}  }}\n}}\n"
    )
}

#[cfg(test)]
mod tests {
    use hakofuzz_lang::Case;

    use super::*;
    use crate::seeds::LIMITS;

    #[test]
    fn each_is_sound_and_all_emitters_get_the_same_probes() {
        let outputs = native_sweeps().into_iter().map(|(name, text)| {
            let case = Case::parse(text, LIMITS).unwrap();
            assert!(case.is_sound() && case.output.lines().count() >= 16, "{name}");
            case.output
        });
        let outputs: Vec<_> = outputs.collect();
        assert!(outputs.chunks(3).all(|alike| alike[0] == alike[1] && alike[1] == alike[2]));
        assert!(outputs[4 * 3].starts_with("0\n0\n-1\n-7\n"), "the remainders of -7");
    }
}

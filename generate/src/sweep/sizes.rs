//! The tables for things in great number, past the limits and small buffers that a compiler may have.

use super::table::{Form, Table};

/// A template so many times, with the number of each in place of `#`.
fn times(count: usize, template: &str, separator: &str) -> String {
    (0..count).map(|number| template.replace('#', &number.to_string())).collect::<Vec<_>>().join(separator)
}

pub(super) fn tables() -> Vec<Table> {
    let carried = |template| times(20, template, "\n ");
    let bodies = [
        ("method-calls", format!("local all = [$a]\n {}\n print(all)", times(140, "all.push(#)", "\n "))),
        ("variables", format!("{}\n {}", times(140, "local v# = $a + #", "\n "), times(140, "print(v#)", "\n "))),
        ("elements", format!("print([$a, {}])", times(70, "#", ", "))),
        ("entries", format!("print(%{{{}}}.values())", times(40, "\"k#\" => $a + #", ", "))),
        ("operands", format!("print({})", times(40, "$a * #", " - "))),
        ("characters", format!("print(\"{}\" + $a)", times(400, "#", " "))),
        ("alternatives", times(20, "if $a == # { print(#) }", " else ")),
        ("arms", format!("print(match $a {{ {}, _ => 0 }})", times(20, "# => 1#", ", "))),
        ("levels", format!("{} print($a) {}", times(14, "if $a > # {", " "), times(14, "}\n print(#)", "\n "))),
        (
            "carriers",
            format!(
                "{}\n local i = 0\n loop(i < $a) {{ {}\n i = i + 1 }}\n {}",
                carried("local v# = #"),
                carried("v# = v# + i * #"),
                carried("print(v#)")
            ),
        ),
        (
            "joined",
            format!(
                "{}\n if $a > 5 {{ {} }}\n {}",
                carried("local v# = #"),
                carried("v# = $a * #"),
                carried("print(v#)")
            ),
        ),
    ];
    let table = |(name, body)| {
        Table::new(format!("many-{name}"), body, vec![vec!["2"], vec!["18"]]).in_forms(&[Form::Parameters])
    };
    bodies.into_iter().map(table).collect()
}

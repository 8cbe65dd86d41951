//! The tables for operands with an effect. However little its value matters, each is evaluated once and in its turn.

use super::table::{Form, Table, product};

/// A method that prints its argument, and gives it back.
const SEEN: &str = "seen(a) { print(a)\n return a }\n";

const NUMBERS: [&str; 5] = ["Work.seen(0)", "Work.seen(3)", "0", "1", "(-1)"];
const TRUTHS: [&str; 4] = ["Work.seen(true)", "Work.seen(false)", "true", "false"];
const TEXTS: [&str; 3] = [r#"Work.seen("ab")"#, r#""""#, r#""b""#];

/// Where an expression stands, which is `$e` here.
const PLACES: [(&str, &str); 5] = [
    ("value", "print($e)"),
    ("unused", "local unused = $e"),
    ("condition", "if $e { print(7) } else { print(8) }"),
    ("empty-if", "if $e { }"),
    ("in-loop", "local i = 0\n loop(i < 2) { local x = $e\n print(x)\n i = i + 1 }"),
];

pub(super) fn tables() -> Vec<Table> {
    let expressions: [(_, _, [&[_]; 3]); 7] = [
        ("arithmetic", "($a $b $c)", [&NUMBERS, &["+", "-", "*", "/", "%", "&", "|", "<<", "<", "==", ">="], &NUMBERS]),
        ("logic", "($a $b $c)", [&TRUTHS, &["&&", "||", "==", "!="], &TRUTHS]),
        ("mixed-logic", "(($a && $b) || !$c)", [&TRUTHS, &TRUTHS, &TRUTHS]),
        ("text", "($a $b $c)", [&TEXTS, &["+", "==", "<"], &TEXTS]),
        ("ternary", "($a ? $b : $c)", [&TRUTHS, &NUMBERS[..3], &NUMBERS[..3]]),
        ("substring", "$a.substring($b, $c).length()", [&TEXTS[..2], &NUMBERS[..3], &NUMBERS[..3]]),
        ("literal", "[$a, $b, $c].length()", [&NUMBERS[1..3], &TEXTS[..2], &TRUTHS[1..3]]),
    ];
    let mut tables = Vec::new();
    for (name, expression, pools) in expressions {
        let mut tuples = product(&pools);
        tuples.retain(|tuple| tuple.iter().any(|operand| operand.contains("seen")));
        // Arithmetic has many tuples, and is lowered alike wherever it stands outside a loop.
        for (place, body) in
            PLACES.iter().filter(|(place, _)| name != "arithmetic" || ["value", "unused"].contains(place))
        {
            let mut table =
                Table::new(format!("effects-{name}-{place}"), body.replace("$e", expression), tuples.clone());
            table.methods = SEEN;
            tables.push(table.in_forms(&[Form::Constants]));
        }
    }
    tables
}

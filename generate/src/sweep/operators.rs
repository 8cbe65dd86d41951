//! The tables for operators, conditions and precedence.

use super::table::{Ends, Form, Table, Tuple, product};

const MAX: &str = "9223372036854775807";
const MIN: &str = "(-9223372036854775807 - 1)";

/// Around zero, the width of a shift, and the ends of 32-bit integers, exact floats and 64-bit integers.
const INTEGERS: [&str; 13] =
    ["0", "1", "(-1)", "2", "7", "(-7)", "63", "64", "2147483649", "9007199254740992", "9007199254740993", MAX, MIN];
const FEW_INTEGERS: [&str; 7] = ["0", "1", "(-1)", "2", "7", "(-7)", "4294967329"];
const STRINGS: [&str; 8] = [r#""""#, r#""a""#, r#""ab""#, r#""b""#, r#""B""#, r#""9""#, r#""10""#, r#""é""#];
const FLOATS: [&str; 6] = ["0.0", "1.0", "(-1.5)", "0.1", "2.5", "0.10000000000000002"];
/// Values of each type, and those of other types that a lax comparison would take for them.
const MIXED: [&str; 11] = ["0", "1", "(-1)", "true", "false", "null", r#""""#, r#""1""#, r#""true""#, "0.0", "1.0"];
const ONE_OF_EACH_TYPE: [&str; 5] = ["6", "2.5", r#""3""#, "true", "null"];

const ORDER: &[&str] = &["<", "<=", ">", ">="];
const EQUALITY: &[&str] = &["==", "!="];
/// Operators that take the same operands, so that one probe can try them all.
const GROUPS: [(&str, &[&str]); 7] = [
    ("sum", &["+"]),
    ("arithmetic", &["-", "*"]),
    ("division", &["/", "%"]),
    ("bits", &["&", "|", "^"]),
    ("shifts", &["<<", ">>"]),
    ("order", ORDER),
    ("equality", EQUALITY),
];

const INLINE: [Form; 3] = [Form::Constants, Form::Hidden(0), Form::Hidden(1)];
const OPAQUE: [Form; 2] = [Form::Parameters, Form::InLoop];

pub(super) fn tables() -> Vec<Table> {
    [values(), branches(), single_operands(), precedence(), errors()].into_iter().flatten().collect()
}

/// The pairs within each type, and across types. Those that an operator does not take are left out later.
fn few_pairs() -> Vec<Tuple> {
    let pools = [&FEW_INTEGERS[..], &STRINGS[..4], &FLOATS[..4], &MIXED];
    let mut pairs = Vec::new();
    for pair in pools.into_iter().flat_map(|pool| product(&[pool, pool])) {
        if !pairs.contains(&pair) {
            pairs.push(pair);
        }
    }
    pairs
}

fn many_values() -> Vec<&'static str> {
    [&INTEGERS[..], &STRINGS, &FLOATS, &["true", "false", "null", r#""0""#, r#""1""#, r#""false""#]].concat()
}

fn many_pairs() -> Vec<Tuple> {
    product(&[&many_values(), &many_values()])
}

/// A template once for each operator, which stands in place of `OP`.
fn for_each(operators: &[&str], template: &str) -> String {
    operators.iter().map(|operator| template.replace("OP", operator)).collect::<Vec<_>>().join("\n ")
}

fn values() -> Vec<Table> {
    let mut tables = Vec::new();
    for (name, operators) in GROUPS {
        let body = for_each(operators, "print($a OP $b)");
        tables.push(Table::new(name, &body, many_pairs()).in_forms(&[Form::Parameters]));
        tables.push(
            Table::new(name, &body, few_pairs()).in_forms(&[&INLINE[..], &[Form::InLoop, Form::Elements]].concat()),
        );
        let with_itself = for_each(operators, "print($a OP $a)");
        tables.push(
            Table::new(format!("{name}-with-itself"), with_itself, product(&[&MIXED])).in_forms(&[Form::Parameters]),
        );
    }
    // Text and a number can print alike, but not with 1 added.
    let typed = Table::new("type-of-sum", "print($a + $b + 1)", product(&[&MIXED, &MIXED]));
    tables.push(typed.in_forms(&[&INLINE[..], &OPAQUE].concat()));
    let compound = for_each(&["+=", "-=", "*=", "/="], "x OP $b\n print(x)");
    let compound =
        Table::new("compound", format!("local x = $a\n {compound}"), product(&[&["7", "(-9)"], &["2", "(-3)"]]));
    tables.push(compound.in_forms(&[Form::Constants, Form::Parameters, Form::InLoop]));
    tables
}

fn branches() -> Vec<Table> {
    let branch = "if $a OP $b { print(1) } else { print(0) }";
    let negated = "if !($a OP $b) { print(1) } else { print(0) }";
    let joined = "x = 5\n if $a OP $b { x = 6 }\n print(x)";
    let near = product(&[&["(-1)", "0", "2"], &["(-1)", "0", "2"]]);
    let near = [near, product(&[&STRINGS[..3], &STRINGS[..3]]), product(&[&MIXED[3..6], &MIXED[..6]])].concat();
    let mut tables = Vec::new();
    for (name, operators) in [("order", ORDER), ("equality", EQUALITY)] {
        let bodies = [
            ("branch", for_each(operators, branch)),
            ("negated", for_each(operators, negated)),
            ("joined", format!("local x = 0\n {}", for_each(operators, joined))),
        ];
        for (shape, body) in bodies {
            let table = Table::new(format!("{name}-{shape}"), body, near.clone());
            tables.push(table.in_forms(&[&OPAQUE[..], &[Form::Constants]].concat()));
        }
    }
    let logic = for_each(&["&&", "||"], &format!("print($a OP $b)\n {branch}"));
    let truths = ["true", "false", "0", "2", r#""""#, r#""a""#];
    tables.push(Table::new("logic", logic, product(&[&truths, &truths])));
    tables
}

fn single_operands() -> Vec<Table> {
    let values = product(&[&many_values()]);
    let bodies = [
        ("print", "print($a)"),
        ("negation", "print(-$a)\n print(-(-$a))"),
        ("complement", "print(~$a)"),
        ("not", "print(!$a)\n print(!(!$a))"),
        ("condition", "if $a { print(1) } else { print(0) }"),
        ("ternary", "print($a ? 1 : 2)"),
        ("match", r#"print(match $a { 0 => 10, 1 | 7 => 11, "" => 12, "a" => 13, true => 14, null => 15, _ => 16 })"#),
    ];
    let forms = [Form::Constants, Form::Parameters, Form::Elements, Form::InLoop];
    bodies.into_iter().map(|(name, body)| Table::new(name, body, values.clone()).in_forms(&forms)).collect()
}

/// Each operator beside each, without parentheses. The operators are the operands of these tables.
fn precedence() -> Vec<Table> {
    let binary: Vec<_> =
        GROUPS.iter().flat_map(|(_, operators)| operators.iter().copied()).chain(["&&", "||"]).collect();
    let pairs = product(&[&binary, &binary]);
    let tables = [
        Table::new("precedence", "print(29 $a 6 $b 2)", pairs.clone()),
        Table::new("precedence-with-zeros", "print(1 $a 0 $b 0)", pairs.clone()),
        Table::new("precedence-after-zero", "print(0 $a 3 $b 5)", pairs),
        Table::new("precedence-of-prefixes", "print($a5 $b 2)", product(&[&["-", "~", "!"], &binary])),
    ];
    tables.into_iter().map(|table| table.in_forms(&[Form::Spelled])).collect()
}

/// A check that is dropped shows only where the run should have ended.
fn errors() -> Vec<Table> {
    let unordered = ONE_OF_EACH_TYPE.iter().enumerate();
    let mut types: Vec<Tuple> = unordered.flat_map(|(at, &a)| product(&[&[a], &ONE_OF_EACH_TYPE[at..]])).collect();
    types.extend(product(&[&["null", "true"], &ONE_OF_EACH_TYPE[..3]]));
    let mut tables = Vec::new();
    for (name, operator) in [("sum", "+"), ("product", "*"), ("order", "<")] {
        let table = Table::new(format!("{name}-error"), format!("print($a {operator} $b)"), types.clone());
        tables.push(table.in_forms(&[Form::Parameters]));
    }
    let by_zero = vec![vec!["7", "0"], vec!["0", "0"], vec!["2.5", "0.0"]];
    tables.push(Table::new("quotient-error", "print($a / $b)", by_zero.clone()));
    tables.push(Table::new("remainder-error", "print($a % $b)", by_zero));
    tables.push(Table::new("condition-error", "if $a { print(1) } else { print(0) }", product(&[&["null", "[1]"]])));
    tables
        .push(Table::new("negation-error", "print(-$a)", product(&[&ONE_OF_EACH_TYPE])).in_forms(&[Form::Parameters]));
    tables.iter_mut().for_each(|table| table.ends = Ends::InAnError);
    tables
}

//! The tables for statements and loop headers. Each loop route has a lowering of its own for what stands in its body.

use super::table::{Form, Table, product};

/// What the statements work on. `x` is a value that the compiler cannot see.
const BEFORE: &str = "local x = Work.seen(4)\n local n = 1\n local items = [5, 6, 7]\n local i = 0";
const AFTER: &str = "print(x)\n print(n)\n print(items)";

/// Where a statement stands, which is `$a` here.
const PLACES: [(&str, &str); 10] = [
    ("plain", "$a"),
    ("arm", "if x > 3 { $a } else { print(0) }"),
    ("loop", "loop(i < 2) { $a\n i = i + 1 }"),
    ("arm-in-loop", "loop(i < 3) { if i != 1 { $a }\n i = i + 1 }"),
    ("loop-with-break", "loop(i < 5) { if i == 2 { break }\n $a\n i = i + 1 }"),
    ("loop-with-continue", "loop(i < 3) { i = i + 1\n if i == 2 { continue }\n $a }"),
    ("before-continue", "loop(i < 3) { i = i + 1\n if i == 2 { $a\n continue }\n print(i) }"),
    ("endless-loop", "loop(true) { if i == 2 { break }\n $a\n i = i + 1 }"),
    ("inner-loop", "loop(i < 2) { local j = 0\n loop(j < 1) { $a\n j = j + 1 }\n i = i + 1 }"),
    ("loop-under-a-constant", "if true { loop(i < 2) { $a\n i = i + 1 } }"),
];

/// Each has its operands in an order that shows, or the same twice.
const STATEMENTS: [&str; 30] = [
    "local fresh\n print(fresh)",
    "local x = x + 1\n print(x)",
    "{ local n = 9\n print(n) }",
    "n = x - n",
    "n -= x\n x *= 3",
    "x /= 2",
    "print((n = n + 2) * n)",
    "n = i > 0 ? i : x\n print(n)",
    "n = i > 0 ? x : i\n print(n)",
    "if n > 1 { n = x } else { n = n + 1 }",
    "if n > 1 && x > 0 { print(1) } else if n > 0 || x > 9 { n = n + 1 }",
    "n = -n\n print(!(n < 0))",
    "items[Work.seen(0)] = Work.seen(n)",
    "items[1] += x",
    "items.set(Work.seen(2), Work.seen(x))",
    "items.push(items.length())",
    "print(Work.pair(items.pop(), items.pop()))",
    "print([items.remove(0), items.remove(0)])",
    "print(Work.pair(Work.seen(n), Work.seen(n)))",
    "print(me.pair(Work.seen(x), Work.seen(i)))",
    "print(Work.seen(items).get(Work.seen(1)))",
    "print(Work.seen(\"abcd\").substring(Work.seen(i), Work.seen(3)))",
    "print(%{\"b\" => Work.seen(n), \"a\" => Work.seen(x)}.values())",
    "local table = new MapBox()\n table[Work.seen(\"k\")] = Work.seen(x)\n print(table.get(\"k\"))",
    "print(new Cell(x, n).less(i))",
    "print(new Cell(Work.seen(n), Work.seen(x)).value)",
    "local cell = new Cell(x, n)\n cell.value = cell.value + i\n cell.value -= 7\n print(cell.less(1))",
    "print(\"\" + n + x + (n + x) + 2.5 + true)",
    "print(match i { 0 => x, 1 => n, _ => 9 })",
    "n = { local half = x / 2\n half + n }",
];

const CELL: &str =
    "box Cell { value\n birth(a, b) { print(a)\n me.value = a * 10 + b }\n less(a) { return me.value - a } }\n";
const METHODS: &str = "seen(a) { print(a)\n return a }\n pair(a, b) { return \"\" + a + \",\" + b }\n";

const CONDITIONS: [&str; 9] =
    ["i < 9", "i <= 9", "i < n", "i <= n", "n > i", "i + 1 < n", "i <= n - 2", "i * i < 30", "i != 9 && i < 12"];
const STEPS: [&str; 7] = ["i = i + 1", "i = i + 2", "i = 3 + i", "i += 4", "i = i * 3", "i = i + i", "i = i - (-2)"];
const DOWNWARD_CONDITIONS: [&str; 4] = ["i > 1", "i >= 1", "i > n - 8", "0 < i"];
const DOWNWARD_STEPS: [&str; 4] = ["i = i - 1", "i -= 3", "i = i / 2", "i = i + (-2)"];
/// Loop bodies, in which `$b` is the step.
const BODIES: [(&str, &str); 3] = [
    ("printing", "print(i)\n $b"),
    ("summing", "sum = sum + i\n $b"),
    ("step-first", "$b\n if i == 7 { break }\n print(i)"),
];

pub(super) fn tables() -> Vec<Table> {
    let mut tables = Vec::new();
    for (place, body) in PLACES {
        let mut table =
            Table::new(format!("statement-{place}"), format!("{BEFORE}\n {body}\n {AFTER}"), product(&[&STATEMENTS]));
        (table.boxes, table.methods) = (CELL, METHODS);
        tables.push(table.in_forms(&[Form::Constants]));
    }
    for (name, body) in BODIES {
        let directions = [
            ("upward", 1, product(&[&CONDITIONS, &STEPS])),
            ("downward", 9, product(&[&DOWNWARD_CONDITIONS, &DOWNWARD_STEPS])),
        ];
        for (direction, start, headers) in directions {
            let body = format!(
                "local n = 9\n local sum = 0\n local i = {start}\n loop($a) {{ {body} }}\n print(sum * 100 + i)"
            );
            tables.push(Table::new(format!("loop-{direction}-{name}"), body, headers).in_forms(&[Form::Constants]));
        }
    }
    let scopes = [
        "if $a > 0 { SHADOW }",
        "if $a < 0 { print(0) } else { SHADOW }",
        "{ SHADOW }",
        "{ { SHADOW }\n $a = $a + 2 }",
    ];
    for (number, scope) in scopes.iter().enumerate() {
        let body = scope.replace("SHADOW", "local $a = $a + 5\n print($a)") + "\n print($a)";
        tables.push(
            Table::new(format!("shadowed-parameter-{number}"), body, vec![vec!["1"]]).in_forms(&[Form::Parameters]),
        );
    }
    tables
}

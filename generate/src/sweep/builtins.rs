//! The tables for the methods of strings, arrays and maps.

use hakofuzz_core::Builtin;

use super::table::{Form, Table, product};

type Pool = &'static [&'static str];

const STRINGS: Pool = &[r#""""#, r#""abcab""#, r#"" A\tb \n""#, r#""héé!""#];
/// Absent, empty, at the start, repeated, at the end, and the whole.
const NEEDLES: Pool = &[r#""""#, r#""a""#, r#""ab""#, r#""b""#, r#""z""#, r#""!""#, r#""abcab""#];
const REPLACEMENTS: Pool = &[r#""""#, r#""aab""#];
/// Before the start, inside, and around the end of each string and array.
const INDICES: Pool = &["(-1)", "0", "1", "3", "4", "5", "6"];
const ARRAYS: Pool = &["[]", "[5]", "[10, (-1), 2, (-1)]", r#"["b", "", "C", "10", "1", "9"]"#, "[true, null, 1, 0]"];
const FEW_ARRAYS: Pool = &["[]", "[10, (-1), 2, (-1)]"];
const ITEMS: Pool = &["(-1)", "1", "5", r#""1""#, r#""b""#, "true", "null"];
const NEW_ITEMS: Pool = &["9", "null"];
const MAPS: Pool =
    &["new MapBox()", r#"%{"b" => 1, "B" => "x", "a" => 2, "C" => 3, "10" => 0, "9" => false, "" => 4}"#];
const KEYS: Pool = &[r#""b""#, r#""B""#, r#""z""#, r#""""#, "10", r#""9""#];
const SCALARS: Pool = &["0", "(-12)", "2.5", "2.0", "true", r#""a""#];

/// What a receiver is, which says how to show it after a change.
#[derive(Clone, Copy, strum::Display)]
#[strum(serialize_all = "lowercase")]
enum Receiver {
    String,
    Array,
    Map,
    Scalar,
}

/// Each way to call a builtin: the pool of receivers, and then that of each argument.
fn calls(builtin: Builtin) -> Vec<(Receiver, Vec<Pool>)> {
    use Builtin::*;
    let string = |args: &[Pool]| (Receiver::String, [&[STRINGS], args].concat());
    let array = |pools: &[Pool]| (Receiver::Array, pools.to_vec());
    let map = |args: &[Pool]| (Receiver::Map, [&[MAPS], args].concat());
    let from_an_index = (Receiver::String, vec![&STRINGS[..2], &NEEDLES[..5], INDICES]);
    match builtin {
        Length | Size | Len => vec![string(&[]), array(&[ARRAYS]), map(&[])],
        Substring => vec![string(&[INDICES]), string(&[INDICES, INDICES])],
        Substr => vec![string(&[INDICES]), (Receiver::String, vec![&STRINGS[1..2], INDICES, INDICES])],
        IndexOf => vec![string(&[NEEDLES]), from_an_index, array(&[ARRAYS, ITEMS])],
        Find | LastIndexOf => vec![string(&[NEEDLES]), from_an_index],
        Contains => vec![string(&[NEEDLES]), array(&[ARRAYS, ITEMS])],
        StartsWith => vec![string(&[NEEDLES])],
        Concat => vec![string(&[SCALARS])],
        Replace => vec![string(&[NEEDLES, REPLACEMENTS])],
        Trim | ToUpper | ToUpperCase | ToLower | ToLowerCase => vec![string(&[])],
        ToString => vec![(Receiver::Scalar, vec![SCALARS]), array(&[ARRAYS])],
        Push => vec![array(&[FEW_ARRAYS, ITEMS])],
        Get | Index | Remove => vec![array(&[ARRAYS, INDICES]), map(&[KEYS])],
        Set | SetIndex => vec![array(&[FEW_ARRAYS, INDICES, NEW_ITEMS]), map(&[KEYS, NEW_ITEMS])],
        Insert => vec![array(&[FEW_ARRAYS, INDICES, NEW_ITEMS])],
        Pop | Sort | Reverse => vec![array(&[ARRAYS])],
        Clear => vec![array(&[FEW_ARRAYS]), map(&[])],
        Slice => vec![array(&[&FEW_ARRAYS[1..], INDICES, INDICES])],
        Join => vec![array(&[ARRAYS, REPLACEMENTS])],
        Has | Delete | GetField => vec![map(&[KEYS])],
        Keys | Values => vec![map(&[])],
        SetField => vec![map(&[KEYS, NEW_ITEMS])],
    }
}

/// Calls a builtin and shows its result. A collection is shown afterwards, whether or not it should have changed.
fn body(builtin: Builtin, receiver: Receiver, arity: usize) -> String {
    let args = ["$b", "$c"][..arity].join(", ");
    let call = match builtin {
        Builtin::Index => "print(it[$b])".to_owned(),
        Builtin::SetIndex => "it[$b] = $c".to_owned(),
        // Text and a number can print alike, but not with 1 added.
        Builtin::ToString | Builtin::Concat | Builtin::Join => format!("print(it.{}({args}) + 1)", builtin.name()),
        _ => format!("print(it.{}({args}))", builtin.name()),
    };
    match receiver {
        Receiver::String | Receiver::Scalar => call.replace("it.", "$a."),
        Receiver::Array => format!("local it = $a\n {call}\n print(it)"),
        Receiver::Map => format!("local it = $a\n {call}\n print(it.keys())\n print(it.values())"),
    }
}

pub(super) fn tables() -> Vec<Table> {
    let mut tables = Vec::new();
    for builtin in Builtin::all() {
        for (receiver, pools) in calls(builtin) {
            let arity = pools.len() - 1;
            let name = format!("{receiver}-{}-{arity}", <&str>::from(builtin));
            let forms: &[_] = match receiver {
                Receiver::String if arity < 2 => &[Form::Constants, Form::Parameters, Form::Elements],
                _ => &[Form::Constants, Form::Parameters],
            };
            tables.push(Table::new(name, body(builtin, receiver, arity), product(&pools)).in_forms(forms));
        }
    }
    tables
}

//! Programs that grow in one direction at a time.

/// What there is more of.
#[derive(Debug, Clone, Copy)]
pub enum Growth {
    /// Straight-line statements.
    Statements,
    /// Ifs, and so blocks.
    Blocks,
    /// Loops, one after another.
    Loops,
    /// Variables, each changed by one `if`.
    Variables,
    /// Exits from one loop.
    Breaks,
    /// Methods.
    Methods,
}

/// Each direction, at two sizes of which one is ten times the other.
pub fn sizes() -> Vec<(Growth, usize)> {
    use Growth::*;
    [Statements, Blocks, Loops, Variables, Breaks, Methods]
        .into_iter()
        .flat_map(|growth| [(growth, 1_000), (growth, 10_000)])
        .collect()
}

/// A program with `n` of something.
pub fn program((growth, n): (Growth, usize)) -> String {
    let each = |line: fn(usize) -> String| (0..n).map(line).map(|line| format!("    {line}\n")).collect::<String>();
    let (mut methods, body);
    methods = String::new();
    match growth {
        Growth::Statements => body = each(|k| format!("a = (a + {k}) % 97")),
        Growth::Blocks => body = each(|k| format!("if a < {k} {{ a = a + 2 }} else {{ a = a - 1 }}")),
        Growth::Loops => {
            body = each(|k| format!("i = 0 loop(i < 3) {{ if i == {k} {{ break }} a = a + i i = i + 1 }}"))
        }
        Growth::Variables => {
            body = each(|k| format!("local v{k} = {k}"))
                + "    if a == 0 {\n"
                + &each(|k| format!("v{k} = v{k} + 1"))
                + "    }\n"
                + &each(|k| format!("a = a + v{k}"));
        }
        Growth::Breaks => {
            body = "    loop(i < 3) {\n".to_owned()
                + &each(|k| format!("if a == {k} + 9 {{ break }}"))
                + "    i = i + 1 }\n"
        }
        Growth::Methods => {
            (methods, body) = (each(|k| format!("f{k}(x) {{ return x + 1 }}")), each(|k| format!("a = Main.f{k}(a)")))
        }
    }
    format!(
        "static box Main {{\n{methods}  main() {{\n    local a = 0\n    local i = 0\n{body}    print(a)\n    return 0\n  }}\n}}\n"
    )
}

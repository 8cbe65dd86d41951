//! Programs of one small loop, in which any kind of statement is about as likely as another, in any order.
//!
//! Most bugs in the lowering of loops show in three or four statements. A program with no more is cheap to compile and
//! to reduce, and is seldom stopped by a commoner bug. Nothing here makes a loop end: one that does not is drawn again.

use crate::dice::Dice;
use crate::exprs::when;

/// Prints its argument and returns it, so that each call shows.
const NOISY: &str = "show(x) { print(x) return x }";
/// The most statements in a loop, apart from steps and exits.
const MOST_STATEMENTS: i64 = 5;

/// The text of such a program.
pub(crate) fn small_loop(dice: Dice) -> String {
    Writer::new(dice).program()
}

/// The constructs that one program may use, besides assignments, `print` and `if`.
#[derive(Clone, Copy)]
struct Uses {
    breaks: bool,
    continues: bool,
    returns: bool,
    inner_loops: bool,
    blocks: bool,
    locals: bool,
    logic: bool,
    nots: bool,
    /// Values that have a choice in them.
    choices: bool,
    calls: bool,
}

struct Writer<'a, 'b> {
    dice: Dice<'a, 'b>,
    uses: Uses,
    /// How many more statements it may write.
    room: i64,
    /// The counter of the innermost loop, and whether it has stepped on the path to here.
    counter: &'static str,
    has_stepped: bool,
    /// How many locals it has declared in loops.
    locals: usize,
}

impl<'a, 'b> Writer<'a, 'b> {
    fn new(mut dice: Dice<'a, 'b>) -> Self {
        let uses = Uses {
            breaks: dice.chance(45),
            continues: dice.chance(45),
            returns: dice.chance(30),
            inner_loops: dice.chance(25),
            blocks: dice.chance(8),
            locals: dice.chance(25),
            logic: dice.chance(30),
            nots: dice.chance(12),
            choices: dice.chance(15),
            calls: dice.chance(12),
        };
        Self { room: dice.between(1, MOST_STATEMENTS), dice, uses, counter: "i", has_stepped: false, locals: 0 }
    }

    fn program(mut self) -> String {
        let (a, b) = (self.dice.between(0, 2), self.dice.between(0, 5));
        let shared_counter = if self.uses.inner_loops { "local j = 0" } else { "" };
        let whole = self.some_loop();
        let noisy = if whole.contains("show") { NOISY } else { "" };
        format!(
            "static box Main {{ main() {{
               local a = {a} local b = {b} local i = 0 {shared_counter}
               {whole}
               print(a) print(b) print(i) return 0
             }} {noisy} }}"
        )
    }

    fn some_loop(&mut self) -> String {
        let (counter, bound) = (self.counter, self.dice.between(2, 4));
        let is_forever = self.uses.breaks && self.dice.chance(20);
        let header = if is_forever { "true".to_owned() } else { self.header(bound) };
        let mut body = Vec::new();
        let count = self.dice.between(1, 3).min(self.room.max(1));
        let step_at = if self.dice.chance(55) { count } else { self.dice.between(0, count) };
        for position in 0..=count {
            if position == step_at {
                body.push(self.step());
            }
            if position < count {
                body.push(self.statement());
            }
        }
        if is_forever {
            body.insert(self.dice.below(body.len() + 1), format!("if {counter} >= {bound} {{ break }}"));
        } else if self.dice.chance(10) {
            body.extend(self.exit());
        }
        format!("loop({header}) {{\n{}\n}}", body.join("\n"))
    }

    fn header(&mut self, bound: i64) -> String {
        let usual = format!("{} < {bound}", self.counter);
        if self.uses.logic && self.dice.chance(12) {
            format!("{usual} && {}", self.comparison())
        } else if self.dice.chance(7) {
            format!("{} <= b", self.counter)
        } else if self.dice.chance(7) {
            format!("a < {}", bound + 2)
        } else {
            usual
        }
    }

    fn step(&mut self) -> String {
        self.has_stepped = true;
        format!("{0} = {0} + {1}", self.counter, self.dice.weighted([(16, "1"), (1, "2"), (1, "b")]))
    }

    fn statement(&mut self) -> String {
        self.room -= 1;
        let (uses, has_room) = (self.uses, self.room >= 0);
        let write = self.dice.weighted::<fn(&mut Self) -> String, 7>([
            (8, Self::assignment),
            (3, |it| format!("print({})", it.value())),
            (1, Self::step),
            (when(has_room, 14), Self::conditional),
            (when(has_room && uses.inner_loops && self.counter == "i", 12), Self::inner_loop),
            (when(has_room && uses.blocks, 8), |it| format!("{{ {} }}", it.arm())),
            (when(uses.locals, 6), Self::local),
        ]);
        write(self)
    }

    fn assignment(&mut self) -> String {
        let target = self.dice.pick(&["a", "a", "b"]);
        if self.dice.chance(60) {
            format!("{target} = {target} + {}", self.value())
        } else {
            format!("{target} = {}", self.value())
        }
    }

    fn local(&mut self) -> String {
        self.locals += 1;
        let (name, value) = (format!("t{}", self.locals), self.value());
        if self.dice.chance(50) {
            format!("local {name} = {value}")
        } else {
            format!("local {name} = {value} a = a + {name}")
        }
    }

    fn inner_loop(&mut self) -> String {
        let start = self.dice.pick(&["j = 0", "local k = 0"]);
        let outer = (self.counter, self.has_stepped);
        (self.counter, self.has_stepped) = (if start == "j = 0" { "j" } else { "k" }, false);
        let inner = self.some_loop();
        (self.counter, self.has_stepped) = outer;
        format!("{start}\n{inner}")
    }

    fn conditional(&mut self) -> String {
        let (condition, then) = (self.condition(), self.arm());
        if self.dice.chance(45) {
            format!("if {condition} {{ {then} }} else {{ {} }}", self.arm())
        } else {
            format!("if {condition} {{ {then} }}")
        }
    }

    /// A statement, an exit, or both.
    fn arm(&mut self) -> String {
        let (had_stepped, leaves) = (self.has_stepped, self.dice.chance(60));
        let first = if !leaves || self.dice.chance(35) { self.statement() } else { String::new() };
        let last = if leaves { self.exit() } else { None };
        let last = last.unwrap_or_else(|| if first.is_empty() { self.assignment() } else { String::new() });
        self.has_stepped = had_stepped;
        format!("{first}\n{last}")
    }

    /// None if the program may use no exit.
    fn exit(&mut self) -> Option<String> {
        let Uses { breaks, continues, returns, .. } = self.uses;
        let exits = [(breaks, "break"), (continues, "continue"), (returns, "return a + i")];
        let exits: Vec<_> = exits.into_iter().filter_map(|(is_used, exit)| is_used.then_some(exit)).collect();
        Some(match self.dice.pick_any(&exits)? {
            "continue" if !self.has_stepped && self.dice.chance(85) => format!("{} continue", self.step()),
            exit => exit.to_owned(),
        })
    }

    fn condition(&mut self) -> String {
        let first = self.comparison();
        match self.dice.weighted([
            (4, ""),
            (when(self.uses.logic, 3), "||"),
            (when(self.uses.logic, 2), "&&"),
            (when(self.uses.nots, 2), "!"),
        ]) {
            "" => first,
            "!" => format!("!({first})"),
            operator => format!("{first} {operator} {}", self.comparison()),
        }
    }

    fn comparison(&mut self) -> String {
        let subject = self.dice.pick(&[self.counter, self.counter, "a"]);
        let subject =
            if self.uses.calls && self.dice.chance(20) { format!("Main.show({subject})") } else { subject.to_owned() };
        format!("{subject} {} {}", self.dice.pick(&["==", "==", "<", ">", "!="]), self.dice.between(1, 3))
    }

    fn atom(&mut self) -> &'static str {
        self.dice.pick(&["1", "2", self.counter, "i", "a", "b"])
    }

    /// An integer. Its parts may print or trap, which shows whether and in what order they are evaluated.
    fn value(&mut self) -> String {
        let (Uses { choices, calls, nots, .. }, x, y) = (self.uses, self.atom(), self.atom());
        let part = if calls { format!("Main.show({y})") } else { format!("6 / {x}") };
        let forms = [
            (6, x),
            (when(choices, 3), &format!("({x} != 0 ? {part} : {y})")),
            (when(choices, 2), &format!("(({x} != 0 && {part} > 1) ? 1 : 2)")),
            (when(choices, 2), &format!("(({x} == 0 || {part} > 1) ? 1 : 2)")),
            (when(nots, 5), &format!("((!{x}) == true ? 1 : 2)")),
            (when(calls, 4), &part),
            (when(calls, 3), r#"Main.show("abcd").indexOf(Main.show("c"))"#),
        ];
        self.dice.weighted(forms).to_owned()
    }
}

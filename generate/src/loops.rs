//! Loops. Each has a counter that nothing else writes and that steps on every path round, so each ends.

use hakofuzz_core::{BinOp, Builtin, Type, UnOp, Value};
use hakofuzz_lang::{Expr, ExprId, IfForm, Logic, LoopForm, Stmt, VarId};

use crate::builder::{Builder, NameKind, Step};
use crate::exprs::{LETTERS, TEXTS, when};

const ONE: Expr = Expr::Literal(Value::Int(1));

/// Where in the body the counter steps.
#[derive(Clone, Copy, PartialEq)]
enum Stepping {
    Last,
    First,
    Middle,
    InArms,
    Alone,
}

/// How a loop learns that it is done.
#[derive(Clone, Copy, PartialEq)]
enum Ending {
    Header,
    BreakFirst,
    BreakAfterStep,
    BreakInElse,
}

/// A counter, and the comparison that holds while its loop goes on.
#[derive(Clone, Copy)]
struct Range {
    step: Step,
    test: BinOp,
    bound: Expr,
    /// The string that the counter indexes.
    text: Option<VarId>,
}

impl Builder<'_, '_> {
    pub fn some_loop(&mut self) {
        let on = self.swarm;
        let range = self.range();
        let ending = self.dice.weighted([
            (24, Ending::Header),
            (when(on.breaks, 5), Ending::BreakFirst),
            (when(on.breaks, 3), Ending::BreakAfterStep),
            (when(on.breaks && on.odd_loops, 2), Ending::BreakInElse),
        ]);
        let stepping = self.dice.weighted([
            (24, Stepping::Last),
            (10, Stepping::First),
            (when(on.odd_loops, 6), Stepping::Middle),
            (when(on.odd_loops && on.ifs, 6), Stepping::InArms),
            (1, Stepping::Alone),
        ]);
        let condition =
            if ending == Ending::Header { self.header(range) } else { self.add(Expr::Literal(Value::Bool(true))) };
        let body = self.block(|b| {
            b.at.loops += 1;
            b.at.pending = Some(range.step);
            match ending {
                Ending::Header => b.body(range, stepping),
                Ending::BreakInElse => {
                    let (test, body) = (b.test(range, true), b.block(|b| b.body(range, stepping)));
                    let leave = b.block(|b| b.push(Stmt::Break));
                    b.push(Stmt::If(test, body, Some(leave), IfForm::Plain));
                }
                Ending::BreakFirst | Ending::BreakAfterStep => {
                    if ending == Ending::BreakAfterStep {
                        b.take_step();
                    }
                    let (done, leave) = (b.test(range, false), b.block(|b| b.push(Stmt::Break)));
                    b.push(Stmt::If(done, leave, None, IfForm::Plain));
                    b.body(range, stepping);
                }
            }
        });
        let forms = [
            LoopForm::Parens,
            LoopForm::While,
            if ending == Ending::Header { LoopForm::Bare } else { LoopForm::Forever },
        ];
        let form = if on.spellings { self.dice.pick(&forms) } else { LoopForm::Parens };
        self.push(Stmt::Loop(condition, body, form));
    }

    /// Declares the counter and whatever its bound and step need.
    fn range(&mut self) -> Range {
        let odd = self.swarm.odd_loops;
        let most = if self.at.loops == 0 { 15 } else { 4 };
        let trips = if self.dice.chance(6) { 0 } else { self.dice.between(most / 3, most) };
        let down = odd && self.dice.chance(20);
        let low = if odd && self.dice.chance(25) { self.dice.between(1, 2) } else { 0 };
        let (first, last) = if down { (low + trips, low) } else { (low, low + trips) };

        let scans = self.swarm.strings && !down && self.dice.chance(50);
        let text = scans.then(|| {
            let text = self.text(TEXTS);
            let var = self.declare(NameKind::Of(Type::Str), text);
            self.tables.slots.last_mut().into_iter().for_each(|slot| slot.writable = false);
            var
        });
        let mut bound = match text {
            Some(text) => {
                let text = self.read(text);
                Expr::Builtin(Builtin::Length, self.program.expr_lists.add([text]))
            }
            None => self.offer_bound().unwrap_or(Expr::Literal(Value::Int(last))),
        };
        if self.dice.chance(30) {
            bound = Expr::Var(self.constant(bound));
        }
        let amount = match self.dice.weighted([(8, 1), (when(odd, 2), 2), (when(odd, 1), 0)]) {
            0 => Expr::Var(self.constant(ONE)),
            amount => Expr::Literal(Value::Int(amount)),
        };
        let first = self.int(first);
        let counter = self.declare(NameKind::Counter, first);
        let tests = if down { [BinOp::Gt, BinOp::Ge] } else { [BinOp::Lt, BinOp::Le] };
        let test = tests[usize::from(odd && self.dice.chance(25))];
        Range { step: Step { counter, op: if down { BinOp::Sub } else { BinOp::Add }, amount }, test, bound, text }
    }

    fn constant(&mut self, value: Expr) -> VarId {
        let value = self.add(value);
        self.declare(NameKind::Bound, value)
    }

    /// The test that the loop goes on, or that it is done.
    fn test(&mut self, range: Range, goes_on: bool) -> ExprId {
        let op = range.test.negated().filter(|_| !goes_on).unwrap_or(range.test);
        let (counter, bound) = (self.read(range.step.counter), self.add(range.bound));
        if self.swarm.unusual && self.swarm.odd_loops && self.dice.chance(8) {
            let mirrored = [(BinOp::Lt, BinOp::Gt), (BinOp::Gt, BinOp::Lt), (BinOp::Le, BinOp::Ge)]
                .iter()
                .find(|pair| pair.0 == op);
            return self.add(Expr::Binary(mirrored.map_or(BinOp::Le, |pair| pair.1), bound, counter));
        }
        self.add(Expr::Binary(op, counter, bound))
    }

    fn header(&mut self, range: Range) -> ExprId {
        if self.swarm.unusual && self.swarm.nots && self.swarm.odd_loops && self.dice.chance(15) {
            let done = self.test(range, false);
            return self.add(Expr::Unary(UnOp::Not, done));
        }
        let test = self.test(range, true);
        if !(self.swarm.logic && self.dice.chance(35)) {
            return test;
        }
        let extra = if self.swarm.unusual { self.condition(1) } else { self.plain_comparison() };
        let swapped = self.swarm.unusual && self.swarm.odd_loops && self.dice.chance(20);
        self.add(if swapped { Expr::Logic(Logic::And, extra, test) } else { Expr::Logic(Logic::And, test, extra) })
    }

    pub fn step(&mut self, Step { counter, op, amount }: Step) {
        let stmt = match self.swarm.compound && self.dice.chance(50) {
            true => Stmt::Compound(op, counter, self.add(amount)),
            false => Stmt::Assign(counter, self.apply(counter, op, amount)),
        };
        self.push(stmt);
    }

    fn take_step(&mut self) {
        self.at.pending.take().into_iter().for_each(|step| self.step(step));
    }

    fn body(&mut self, range: Range, stepping: Stepping) {
        if let Some(text) = range.text
            && self.character(range.step.counter, text)
        {
            return;
        }
        match stepping {
            Stepping::Alone => {}
            Stepping::Last => self.stmts(1, 3),
            Stepping::First | Stepping::Middle => {
                if stepping == Stepping::Middle {
                    self.stmts(1, 2);
                }
                self.take_step();
                self.stmts(1, 3);
            }
            Stepping::InArms => {
                self.stmts(0, 1);
                let condition = self.condition(1);
                let [then, otherwise] = [(); 2].map(|()| {
                    self.block(|b| {
                        b.stmts(0, 1);
                        b.take_step();
                        b.maybe_exit();
                    })
                });
                self.push(Stmt::If(condition, then, Some(otherwise), IfForm::Plain));
                self.at.pending = None;
            }
        }
        self.take_step();
        if self.swarm.dead_ends && self.dice.chance(40) {
            self.maybe_exit();
        }
    }

    /// Reads the character at the counter, and may leave on it as a trim loop does. Says if that is the whole body.
    fn character(&mut self, counter: VarId, text: VarId) -> bool {
        let args = [self.read(text), self.read(counter), self.apply(counter, BinOp::Add, ONE)];
        let value = self.builtin(Builtin::Substring, &args);
        let ch = self.declare(NameKind::Of(Type::Str), value);
        if !(self.swarm.breaks && self.dice.chance(70)) {
            return false;
        }
        let wanted = self.text(&LETTERS[..4]);
        let test = self.apply(ch, BinOp::Eq, self.program[wanted]);
        let leave = self.block(|b| b.push(Stmt::Break));
        let trims = self.dice.chance(50);
        let stmt = match trims {
            true => {
                let skip = self.block(|b| {
                    b.stmts(0, 1);
                    b.take_step();
                });
                Stmt::If(test, skip, Some(leave), IfForm::Plain)
            }
            false => Stmt::If(test, leave, None, IfForm::Plain),
        };
        self.push(stmt);
        trims
    }
}

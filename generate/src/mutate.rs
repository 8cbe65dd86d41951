//! Mutation: small disturbances of a seed, since most route bugs are a route that accepts a little too much.
//!
//! A mutant need not be valid. It is printed, parsed and run before use, and dropped if any of that fails.

use hakofuzz_core::{BinOp, Type, Value};
use hakofuzz_lang::{BoxForm, CallForm, Expr, ExprId, IfForm, Logic, MethodId, MethodKind, Stmt, StmtId};

use crate::Seed;
use crate::builder::{Builder, Context, NameKind};
use crate::exprs::{LETTERS, TEXTS, when};
use crate::kind::Kind;
use crate::methods::{package, unused_box_name};
use hakofuzz_lang::shape::{self, Site};

type Mutation<'a, 'b> = fn(&mut Builder<'a, 'b>, Site) -> Option<()>;

impl<'a, 'b> Builder<'a, 'b> {
    /// Changes the program, which is a copy of `seed`, and may splice in a statement of `donor`.
    pub fn mutate(&mut self, seed: &Seed, donor: &Seed, in_main: bool) -> Option<()> {
        self.learn_boxes_of(seed);
        if self.swarm.calls {
            self.add_noisy_helper();
        }
        for round in 0..self.dice.weighted([(10, 1), (6, 2), (3, 3), (1, 5)]) {
            let mut sites = shape::sites(self.program);
            sites.retain(|site| {
                seed.program.methods.is_valid(site.method) && self.program[site.method].kind != MethodKind::Initialiser
            });
            let near_loops = |site: &Site| site.in_loop.is_some() || matches!(self.program[site.stmt], Stmt::Loop(..));
            let near: Vec<_> = sites.iter().copied().filter(near_loops).collect();
            let site =
                if self.dice.chance(if seed.is_core() { 20 } else { 50 }) { None } else { self.dice.pick_any(&near) }
                    .or_else(|| self.dice.pick_any(&sites))?;
            self.stand_at(seed, &sites, site);
            if self.wider.on && ((round == 0 && seed.is_core()) || self.dice.chance(50)) {
                self.wider_mutation(seed, site);
                continue;
            }
            if self.dice.chance(6) {
                self.splice_from(donor, site);
                continue;
            }
            self.core_mutation(site);
        }
        if !in_main {
            package(self.program);
        }
        Some(())
    }

    /// Makes one or two slight changes in a loop of the program, which is a copy of `seed`. A route that rebuilds a loop
    /// from the parts that it knows is likely to accept them, and to leave them out.
    pub fn probe(&mut self, seed: &Seed, in_main: bool) -> Option<()> {
        for _ in 0..self.dice.weighted([(3, 1), (1, 2)]) {
            let sites = shape::sites(self.program);
            let in_loops: Vec<_> = sites.iter().copied().filter(|site| site.in_loop.is_some()).collect();
            let site = self.dice.pick_any(&in_loops).or_else(|| self.dice.pick_any(&sites))?;
            self.stand_at(seed, &sites, site);
            let change = self.dice.weighted::<Mutation<'a, 'b>, 6>([
                (3, Self::add_print),
                (3, Self::add_carrier),
                (2, Self::add_noisy_local),
                (3, Self::repeat),
                (4, Self::reorder),
                (3, Self::tweak),
            ]);
            change(self, site);
        }
        if !in_main {
            package(self.program);
        }
        Some(())
    }

    fn add_print(&mut self, site: Site) -> Option<()> {
        let value = self.atom();
        let print = self.program.stmts.push(Stmt::Print(value));
        self.put_near(site, &[print])
    }

    /// A local that nothing reads, whose initialiser prints.
    fn add_noisy_local(&mut self, site: Site) -> Option<()> {
        self.tables.helpers.is_empty().then_some(())?;
        let (var, value) = (self.fresh(NameKind::Of(Type::Int)), self.atom());
        self.program[var].name = self.program.texts.add("unused");
        let show = self.add_noisy_helper();
        let call = Expr::Call(show, self.program.expr_lists.add([value]), CallForm::Qualified);
        let local = Stmt::Local(var, Some(self.add(call)));
        let local = self.program.stmts.push(local);
        self.put_near(site, &[local])
    }

    fn add_noisy_helper(&mut self) -> MethodId {
        let owner = self.program.add_box(&unused_box_name(self.program, "Aux"), BoxForm::Static);
        self.helper(owner, "show", Self::noisy)
    }

    /// Lets the wider grammar use the fields and methods of a seed.
    pub(crate) fn learn_boxes_of(&mut self, seed: &Seed) {
        if self.wider.on {
            self.tables.members.clone_from(&seed.survey.members);
            self.tables.signatures.clone_from(&seed.survey.signatures);
        }
    }

    /// One mutation that needs nothing beyond the core subset.
    pub(crate) fn core_mutation(&mut self, site: Site) -> Option<()> {
        let mutation = self.dice.weighted::<Mutation<'a, 'b>, 12>([
            (16, Self::insert),
            (6, Self::add_carrier),
            (4, Self::delete),
            (when(self.swarm.calls, 14), Self::make_noisy),
            (3, Self::name_a_constant),
            (6, Self::reorder),
            (4, Self::repeat),
            (14, Self::tweak),
            (6, Self::regenerate),
            (4, Self::widen_condition),
            (3 + when(self.swarm.nesting, 3), Self::wrap),
            (8, Self::rephrase),
        ]);
        mutation(self, site)
    }

    /// Takes on the scope of a statement, so that the grammar can write there.
    pub(crate) fn stand_at(&mut self, seed: &Seed, sites: &[Site], site: Site) {
        let loops = std::iter::successors(site.in_loop, |&inner| sites.iter().find(|site| site.stmt == inner)?.in_loop);
        let steering: Vec<_> =
            loops.clone().flat_map(|stmt| shape::exprs_of(self.program, stmt)).map(|expr| self.program[expr]).collect();
        self.tables.slots.clear();
        for var in shape::in_scope(self.program, sites, &site) {
            let kind = if self.wider.on { seed.kind_of(var) } else { seed.type_of(var).map(Kind::from) };
            if let Some(kind) = kind.filter(|_| !self.tables.lifted.contains(&var)) {
                let writable = !steering.contains(&Expr::Var(var)) || self.dice.chance(15);
                let is_fixed = self.wider.on && kind.is_reference() && !self.wider.rebinding;
                self.bind(var, kind, writable && !is_fixed);
            }
        }
        let has = |ty| self.tables.slots.iter().any(|slot| slot.kind.ty() == ty);
        (self.swarm.strings, self.swarm.arrays) =
            (has(Type::Str) && self.swarm.strings, has(Type::Array) && self.swarm.arrays);
        self.at =
            Context { depth: 2, loops: loops.count() as u8, pending: None, scope: self.tables.slots.len(), nesting: 0 };
        (self.method, self.budget) = (site.method, 2);
        self.me = self.receiver_of(site.method).filter(|_| self.wider.on);
    }

    /// The statements that `write` makes.
    pub(crate) fn written(&mut self, write: impl FnOnce(&mut Self)) -> Vec<StmtId> {
        write(self);
        self.tables.stmts.split_off(0)
    }

    pub(crate) fn put_near(&mut self, site: Site, stmts: &[StmtId]) -> Option<()> {
        let after = !self.program[site.stmt].is_exit() && self.dice.chance(50);
        shape::splice(self.program, site.block, site.index + usize::from(after), 0, stmts);
        Some(())
    }

    fn insert(&mut self, site: Site) -> Option<()> {
        let stmts = self.written(Self::stmt);
        self.put_near(site, &stmts)
    }

    fn delete(&mut self, site: Site) -> Option<()> {
        shape::splice(self.program, site.block, site.index, 1, &[]);
        Some(())
    }

    /// Only a statement without blocks is repeated: both places share it, and it must never end up inside itself.
    fn repeat(&mut self, site: Site) -> Option<()> {
        matches!(self.program[site.stmt], Stmt::Assign(..) | Stmt::Compound(..) | Stmt::Print(_) | Stmt::Expr(_))
            .then_some(())?;
        self.put_near(site, &[site.stmt])
    }

    /// Passes one or two expressions through a method that prints them, so that their number and order show.
    fn make_noisy(&mut self, site: Site) -> Option<()> {
        let (show, exprs) = (*self.tables.helpers.first()?, shape::exprs_of(self.program, site.stmt));
        for _ in 0..self.dice.between(1, 2) {
            let id = self.dice.pick_any(&exprs).filter(|&id| !self.program[id].is_store())?;
            let inner = self.add(self.program[id]);
            self.program[id] = Expr::Call(show, self.program.expr_lists.add([inner]), CallForm::Qualified);
        }
        Some(())
    }

    /// Moves a literal into a variable of the method. Many routes want one or the other.
    fn name_a_constant(&mut self, site: Site) -> Option<()> {
        let mut literals = shape::exprs_of(self.program, site.stmt);
        literals.retain(|&id| matches!(self.program[id], Expr::Literal(_)));
        let (id, var) = (self.dice.pick_any(&literals)?, self.fresh(NameKind::Bound));
        self.program[var].name = self.program.texts.add(self.dice.pick(&["bound", "width", "stride"]));
        let value = self.add(self.program[id]);
        self.program[id] = Expr::Var(var);
        let declare = self.program.stmts.push(Stmt::Local(var, Some(value)));
        shape::splice(self.program, self.program[site.method].body, 0, 0, &[declare]);
        Some(())
    }

    /// A new variable of the method, which changes here and is printed at the end.
    fn add_carrier(&mut self, site: Site) -> Option<()> {
        let (var, zero) = (self.fresh(NameKind::Of(Type::Int)), self.int(0));
        self.program[var].name = self.program.texts.add(self.dice.pick(&["extra", "hits", "seen", "steps"]));
        let amount = if self.dice.chance(40) { self.atom() } else { self.some_int(1, 3) };
        let value = if self.dice.chance(25) { amount } else { self.apply(var, BinOp::Add, self.program[amount]) };
        let shown = self.read(var);
        let [declare, update, print] = [Stmt::Local(var, Some(zero)), Stmt::Assign(var, value), Stmt::Print(shown)]
            .map(|stmt| self.program.stmts.push(stmt));
        self.put_near(site, &[update]);
        self.frame_method(site.method, &[declare], &[print]);
        Some(())
    }

    /// Puts statements at the start of a method, and others before its last exit.
    pub(crate) fn frame_method(&mut self, method: MethodId, first: &[StmtId], last: &[StmtId]) {
        let body = self.program[method].body;
        let end = self.program.block(body).iter().take_while(|&&stmt| !self.program[stmt].is_exit()).count();
        shape::splice(self.program, body, end, 0, last);
        shape::splice(self.program, body, 0, 0, first);
    }

    fn reorder(&mut self, site: Site) -> Option<()> {
        let mut stmts = self.program.block(site.block).to_vec();
        let movable = stmts.iter().take_while(|&&stmt| !self.program[stmt].is_exit()).count();
        (site.index < movable).then_some(())?;
        let stmt = stmts.remove(site.index);
        stmts.insert(self.dice.below(movable), stmt);
        self.program.set_block(site.block, stmts);
        Some(())
    }

    /// Another operator, constant, variable or order of operands.
    fn tweak(&mut self, site: Site) -> Option<()> {
        let id = self.dice.pick_any(&shape::exprs_of(self.program, site.stmt))?;
        let tweaked = match self.program[id] {
            Expr::Literal(Value::Int(value)) => {
                let value = self.dice.pick(&[value.saturating_add(1), (value - 1).abs(), 0, 1, 2, 3]);
                self.int(value)
            }
            Expr::Literal(Value::Str(text)) => self.text(if text.len() > 1 { TEXTS } else { LETTERS }),
            Expr::Literal(Value::Bool(value)) => self.add(Expr::Literal(Value::Bool(!value))),
            Expr::Var(var) => {
                let kind = self.tables.slots.iter().find(|slot| slot.var == var)?.kind;
                let depth = u8::from(self.dice.chance(30));
                self.value(kind, depth)
            }
            Expr::Binary(op, a, b) if self.dice.chance(20) => self.add(Expr::Binary(op, b, a)),
            Expr::Binary(op, a, b) => {
                let ops: &[_] =
                    if op.is_comparison() { &BinOp::COMPARISONS } else { &[BinOp::Add, BinOp::Sub, BinOp::Mul] };
                let op = self.dice.pick(ops);
                self.add(Expr::Binary(op, a, b))
            }
            Expr::Logic(op, a, b) => self.add(Expr::Logic(if op == Logic::And { Logic::Or } else { Logic::And }, a, b)),
            Expr::Unary(_, a) => a,
            Expr::Call(method, args, _) if self.program[method].owner == self.program[site.method].owner => {
                let form = self.dice.pick(&[CallForm::Qualified, CallForm::Me, CallForm::This, CallForm::Bare]);
                self.add(Expr::Call(method, args, form))
            }
            Expr::Builtin(_, args) => {
                let arg = self.dice.pick_any(&self.program[args][1..])?;
                let (old, one) = (self.add(self.program[arg]), self.int(1));
                self.program[arg] = Expr::Binary(BinOp::Add, old, one);
                id
            }
            _ => return None,
        };
        self.program[id] = self.program[tweaked];
        Some(())
    }

    /// A new value or condition, or another target, for a statement.
    fn regenerate(&mut self, site: Site) -> Option<()> {
        self.program[site.stmt] = match self.program[site.stmt] {
            Stmt::Assign(var, value) => {
                let kind = self.tables.slots.iter().find(|slot| slot.var == var)?.kind;
                if self.dice.chance(30) {
                    Stmt::Assign(self.writable(kind.ty())?, value)
                } else {
                    Stmt::Assign(var, self.value(kind, 2))
                }
            }
            Stmt::If(condition, then, None, _) if self.dice.chance(60) => {
                Stmt::If(condition, then, Some(self.block(Self::stmt)), IfForm::Plain)
            }
            Stmt::If(_, then, otherwise, form) => Stmt::If(self.condition(1), then, otherwise, form),
            Stmt::Return(Some(_)) if self.at.loops == 0 || self.dice.chance(60) => Stmt::Return(Some(self.integer(1))),
            Stmt::Break | Stmt::Continue | Stmt::Return(_) if self.at.loops > 0 => {
                let value = self.atom();
                self.dice.pick(&[Stmt::Break, Stmt::Continue, Stmt::Return(Some(value))])
            }
            _ => return None,
        };
        Some(())
    }

    fn widen_condition(&mut self, site: Site) -> Option<()> {
        let (Stmt::If(id, ..) | Stmt::Loop(id, ..)) = self.program[site.stmt] else { return None };
        let is_free = self.swarm.unusual || matches!(self.program[site.stmt], Stmt::If(..));
        let (old, extra) =
            (self.add(self.program[id]), if is_free { self.condition(0) } else { self.plain_comparison() });
        let op = self.dice.pick(&[Logic::And, Logic::And, Logic::Or]);
        self.program[id] = if self.dice.chance(25) { Expr::Logic(op, extra, old) } else { Expr::Logic(op, old, extra) };
        Some(())
    }

    /// Puts a statement in a bare block, under an `if`, or in a loop of two iterations.
    fn wrap(&mut self, site: Site) -> Option<()> {
        (!matches!(self.program[site.stmt], Stmt::Local(..))).then_some(())?;
        let in_loop = self.swarm.nesting && self.dice.chance(60);
        let stmts = self.written(|b| {
            if !in_loop {
                let inside = b.program.add_block([site.stmt]);
                let wrapped = if b.dice.chance(30) {
                    Stmt::Block(inside)
                } else {
                    Stmt::If(b.condition(1), inside, None, IfForm::Plain)
                };
                return b.push(wrapped);
            }
            b.twice(&[site.stmt]);
        });
        shape::splice(self.program, site.block, site.index, 1, &stmts);
        Some(())
    }

    /// Writes a loop of two iterations around some statements.
    pub(crate) fn twice(&mut self, stmts: &[StmtId]) {
        let (round, zero) = (self.fresh(NameKind::Counter), self.int(0));
        self.program[round].name = self.program.texts.add("round");
        self.push(Stmt::Local(round, Some(zero)));
        let next = self.apply(round, BinOp::Add, Expr::Literal(Value::Int(1)));
        let step = self.program.stmts.push(Stmt::Assign(round, next));
        let test = self.apply(round, BinOp::Lt, Expr::Literal(Value::Int(2)));
        let body = self.program.add_block(stmts.iter().copied().chain([step]));
        self.push(Stmt::Loop(test, body, hakofuzz_lang::LoopForm::Parens));
    }

    /// Copies a statement of another program here, with its free variables mapped to ours by type.
    fn splice_from(&mut self, donor: &Seed, site: Site) -> Option<()> {
        let stmt = self.dice.pick_any(&shape::sites(&donor.program))?.stmt;
        let copy = super::graft::graft(self, donor, stmt)?;
        self.put_near(site, &[copy])
    }

    /// A condition that is false however the program runs, and that a compiler cannot see through.
    pub(crate) fn never(&mut self) -> Option<ExprId> {
        let var = self.readable(Type::Int)?;
        Some(self.apply(var, BinOp::Eq, Expr::Literal(Value::Int(987_654))))
    }
}

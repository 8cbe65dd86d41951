//! Whole gates through the library, on engines that behave as they are told.

use hakofuzz::campaign::{Baseline, Bases, Campaign, Named, Programs};
use hakofuzz::ir::mir::Module;
use hakofuzz::ir::{Inst, Op};
use hakofuzz::lang::Program;
use hakofuzz::lowering::{Allocator, Analysis, Lowerer};
use hakofuzz::oracles::gate::Waivers;
use hakofuzz::results::{Progress, Record, Status};
use hakofuzz::target::{
    Breakage, Capabilities, Configuration, Ending, Engine, Halt, Mir, Obstacle, Outcome, Reply, Run, Session, Stage,
    Unit,
};
use proptest::prelude::*;

use crate::seeded;

const PROGRAMS: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Does {
    Right,
    Latent,
    Refuse,
    Wrong,
    Crash,
    TimeOut,
}

/// What an engine does with one program, and whether its MIR can be read.
type Conduct = (Does, bool);

/// An external compiler in one mode. Program `n` is `print(n)`.
struct Scripted {
    mode: usize,
    conduct: Vec<Conduct>,
}

impl Engine for Scripted {
    fn configuration(&self) -> Configuration {
        Configuration { target: "scripted".to_owned(), mode: Some(self.mode.to_string()) }
    }

    fn capabilities(&self) -> Capabilities {
        Capabilities { stages: Stage::Lowered | Stage::Run, ..Capabilities::default() }
    }

    fn session(&self) -> Result<Box<dyn Session + '_>, Halt> {
        Ok(Box::new(self))
    }
}

fn mir(program: &Program, is_invalid: bool) -> Module {
    let mut lowerer = Lowerer::new(Allocator::JoinSpace, None);
    lowerer.lower(program, &Analysis::of(program)).unwrap();
    let mut mir = lowerer.into_lowered().mir;
    if is_invalid {
        let function = &mut mir.functions[0];
        let (entry, undefined) = (function.entry, function.new_value());
        let op = Op::Touch(function.lists.add([undefined]));
        function[entry].insert(0, Inst { dst: None, op });
    }
    mir
}

impl Session for &Scripted {
    fn produce(&mut self, stage: Stage, units: &[Unit], receive: &mut dyn FnMut(Reply)) -> Result<(), Halt> {
        for (position, unit) in units.iter().enumerate() {
            let number: usize = unit.source().trim_matches(|c: char| !c.is_ascii_digit()).parse().unwrap();
            let ran =
                |printed: usize| Outcome::Ran(Run { output: format!("{printed}\n").into(), ending: Ending::Exited(0) });
            let outcome = match (stage, self.conduct[number]) {
                (_, (Does::Refuse, _)) => Outcome::Refused("no".to_owned()),
                (Stage::Run, (Does::Right | Does::Latent, _)) => ran(number),
                (Stage::Run, (Does::Wrong, _)) => ran(number + 1),
                (Stage::Run, (Does::Crash, _)) => Outcome::Broke(Breakage::Signal(11)),
                (Stage::Run, (Does::TimeOut, _)) => Outcome::Unable(Obstacle::Timeout),
                (_, (_, false)) => Outcome::Unable(Obstacle::MalformedMir("cut short".to_owned())),
                (_, (does, true)) => Outcome::Mir(Mir {
                    module: std::borrow::Cow::Owned(mir(unit.program, does == Does::Latent)),
                    routes: Vec::new(),
                }),
            };
            receive(Reply::alone(position, outcome));
        }
        Ok(())
    }
}

/// For each mode and program, the conduct of BASE and of HEAD.
type Table = Vec<Vec<(Conduct, Conduct)>>;

fn gate(table: &[Vec<(Conduct, Conduct)>], programs: usize, waivers: Waivers) -> Status {
    let side = |pick: fn(&(Conduct, Conduct)) -> Conduct| -> Vec<Scripted> {
        table.iter().enumerate().map(|(mode, row)| Scripted { mode, conduct: row.iter().map(pick).collect() }).collect()
    };
    let (bases, heads) = (side(|pair| pair.0), side(|pair| pair.1));
    let bases = Bases { engines: bases.iter().map(|engine| engine as &dyn Engine).collect(), ..Bases::default() };
    let named: Vec<_> = (0..programs).map(|n| Named::text(n.to_string(), format!("  print({n})"))).collect();
    let mut campaign = Campaign::new(&heads[0], Programs::Listed(&named));
    campaign.engines = heads.iter().map(|engine| engine as &dyn Engine).collect();
    (campaign.baseline, campaign.waivers, campaign.budget, campaign.jobs) =
        (Baseline::Engines(&bases), waivers, None, 1);
    let ended = campaign.resume(Progress::default(), |_| Ok(()));
    let record =
        Record { progress: ended.progress, finished: ended.is_complete, ..Record::new("gate", &campaign.engines) };
    record.status(&record.results())
}

fn tables() -> impl Strategy<Value = Table> {
    let does = prop::sample::select(
        &[Does::Right, Does::Right, Does::Latent, Does::Refuse, Does::Wrong, Does::Crash, Does::TimeOut][..],
    );
    let conduct = (does, prop::bool::weighted(0.9));
    let pair = prop_oneof![3 => conduct.clone().prop_map(|same| (same, same)), 1 => (conduct.clone(), conduct)];
    prop::collection::vec(prop::collection::vec(pair, PROGRAMS), 2..4)
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn another_mode_or_program_never_turns_a_red_gate_green(table in tables(), refusals: bool, unchecked_mir: bool) {
        let waivers = Waivers { refusals, unchecked_mir };
        let whole = gate(&table, PROGRAMS, waivers);
        for part in [gate(&table[1..], PROGRAMS, waivers), gate(&table[..1], PROGRAMS, waivers), gate(&table, PROGRAMS - 1, waivers)] {
            prop_assert!(part != Status::Findings || whole == Status::Findings, "{:?} became {:?}", part, whole);
        }
        // More programs can make up for too few compared, and another mode cannot.
        for part in [gate(&table[1..], PROGRAMS, waivers), gate(&table[..1], PROGRAMS, waivers)] {
            prop_assert!(part == Status::Clean || whole != Status::Clean, "{:?} became clean", part);
        }
    }

    #[test]
    fn a_check_that_cannot_be_made_never_turns_a_red_gate_green(
        mut table in tables(),
        mode: prop::sample::Index,
        program in 0..PROGRAMS,
        in_head: bool,
        loses_only_mir: bool,
    ) {
        prop_assume!(gate(&table, PROGRAMS, Waivers::default()) == Status::Findings);
        let (base, head) = &mut mode.get_mut(&mut table)[program];
        let spoilt = if in_head { head } else { base };
        *spoilt = if loses_only_mir { (spoilt.0, false) } else { (Does::TimeOut, true) };
        prop_assert_ne!(gate(&table, PROGRAMS, Waivers::default()), Status::Clean);
    }

    #[test]
    fn a_compiler_is_never_worse_than_itself(table in tables()) {
        let same: Table = table.iter().map(|row| row.iter().map(|&(base, _)| (base, base)).collect()).collect();
        prop_assert_ne!(gate(&same, PROGRAMS, Waivers::default()), Status::Findings);
    }
}

#[test]
fn no_single_red_cell_turns_green_when_one_of_its_checks_cannot_be_made() {
    let all = [Does::Right, Does::Latent, Does::Refuse, Does::Wrong, Does::Crash, Does::TimeOut];
    let conducts = || all.into_iter().flat_map(|does| [(does, true), (does, false)]);
    let right = (Does::Right, true);
    let status = |cell| gate(&[vec![cell, (right, right)]], 2, Waivers::default());
    let cells = conducts().flat_map(|base| conducts().map(move |head| (base, head)));
    let red: Vec<_> = cells.filter(|&cell| status(cell) == Status::Findings).collect();
    assert!(red.len() > 30, "{red:?}");
    for (base, head) in red {
        let slow = (Does::TimeOut, true);
        for spoilt in [(slow, head), (base, slow), ((base.0, false), head), (base, (head.0, false))] {
            assert_ne!(status(spoilt), Status::Clean, "{base:?} to {head:?}, as {spoilt:?}");
        }
    }
}

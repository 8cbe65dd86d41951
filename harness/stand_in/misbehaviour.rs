//! What the stand-in can be told to do wrong, to which programs, and how often.

use std::fs::File;
use std::io::{Seek, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use hakofuzz::ir::mir::Module;
use hakofuzz::ir::{Inst, Op, ValueId};
use hakofuzz::lang::{MethodId, Program};
use hakofuzz::runtime::{BinOp, List, Value};

use crate::fail;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Act {
    /// Print 777 on entering the method
    Wrong,
    /// Print 888 there
    OtherWrong,
    /// Mention a value that is never defined, to no effect
    Latent,
    Refuse,
    InternalError,
    UnknownError,
    Panic,
    Abort,
    Overflow,
    Hang,
    /// Write half of the MIR
    MalformedMir,
    /// Turn `%` into `*`
    Multiply,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Step {
    Run,
    Mir,
}

#[derive(clap::Args)]
pub struct Misbehaviour {
    #[arg(long)]
    act: Option<Act>,
    /// Only for files that hold this text. The probe is always spared.
    #[arg(long, default_value = "")]
    on: String,
    /// Only when it runs, or only when it writes MIR
    #[arg(long)]
    only: Option<Step>,
    /// Only in strict mode
    #[arg(long)]
    strict: bool,
    /// Only this many times in a hundred
    #[arg(long, requires = "count_in")]
    odds: Option<u64>,
    /// Only the first so many times
    #[arg(long, requires = "count_in")]
    first: Option<u64>,
    /// The file whose length counts the times
    #[arg(long)]
    count_in: Option<PathBuf>,
    /// Wait this many milliseconds in every process
    #[arg(long, default_value_t = 0)]
    delay: u64,
}

impl Misbehaviour {
    /// What to do to this file, this time.
    pub fn act_for(&self, source: &str, writes_mir: bool) -> std::io::Result<Option<Act>> {
        if source.contains("print(a * 7)\n    return 3") {
            return Ok(None);
        }
        std::thread::sleep(Duration::from_millis(self.delay));
        let step = if writes_mir { Step::Mir } else { Step::Run };
        let is_strict = std::env::var_os("HAKO_JOINIR_STRICT").is_some();
        if !source.contains(&self.on) || self.only.is_some_and(|only| only != step) || (self.strict && !is_strict) {
            return Ok(None);
        }
        let Some(path) = &self.count_in else { return Ok(self.act) };
        let mut counter = File::options().create(true).append(true).open(path)?;
        counter.write_all(b".")?;
        let time = counter.stream_position()?;
        let roll = xxhash_rust::xxh3::xxh3_64(&time.to_le_bytes()) % 100;
        Ok(self
            .act
            .filter(|_| self.odds.is_none_or(|odds| roll < odds) && self.first.is_none_or(|first| time <= first)))
    }

    /// The methods that hold the text.
    fn methods<'a>(&'a self, program: &'a Program) -> impl Iterator<Item = MethodId> {
        program.methods.keys().filter(|&method| program.show_definition(method).to_string().contains(&self.on))
    }
}

impl Act {
    /// The end of the process, for the acts that end it.
    pub fn before_compiling(self, program: &Program, misbehaviour: &Misbehaviour) -> Option<ExitCode> {
        let place =
            misbehaviour.methods(program).next().map_or_default(|method| program.show_method(method).to_string());
        match self {
            Self::Refuse => {
                Some(fail(format_args!("MIR compilation error: [plan/freeze:unsupported] no such shape fn={place}")))
            }
            Self::InternalError => {
                Some(fail(format_args!("MIR compilation error: [freeze:contract][ssa/undefined] fn={place}")))
            }
            Self::UnknownError => Some(fail("the moon is in the wrong phase")),
            Self::Panic => {
                eprintln!("thread 'main' panicked at src/builder.rs:1:2:\nno scope to leave");
                std::process::abort()
            }
            Self::Abort => std::process::abort(),
            Self::Overflow => {
                eprintln!("thread 'main' has overflowed its stack");
                std::process::abort()
            }
            Self::Hang => loop {
                std::thread::park();
            },
            Self::Wrong | Self::OtherWrong | Self::Latent | Self::MalformedMir | Self::Multiply => None,
        }
    }

    /// Changes the MIR of the methods that hold the text, for the acts that do so.
    pub fn corrupt(self, mir: &mut Module, program: &Program, misbehaviour: &Misbehaviour) {
        for method in misbehaviour.methods(program) {
            let function = &mut mir.functions[method.as_u32() as usize];
            let (entry, value) = (function.entry, function.new_value());
            let added = match self {
                Self::Wrong => prints(value, 777),
                Self::OtherWrong => prints(value, 888),
                Self::Latent => {
                    let undefined: List<ValueId> = function.lists.add([value]);
                    vec![Inst { dst: None, op: Op::Touch(undefined) }]
                }
                _ => Vec::new(),
            };
            function[entry].splice(..0, added);
            for inst in function.blocks.iter_mut().flatten() {
                if let (Op::Binary(BinOp::Rem, a, b), Self::Multiply) = (inst.op, self) {
                    inst.op = Op::Binary(BinOp::Mul, a, b);
                }
            }
        }
    }
}

fn prints(value: ValueId, number: i64) -> Vec<Inst> {
    vec![Inst { dst: Some(value), op: Op::Const(Value::Int(number)) }, Inst { dst: None, op: Op::Print(value) }]
}

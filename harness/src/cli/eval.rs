//! `hakofuzz eval`

use std::path::PathBuf;

use anyhow::Result;
use hakofuzz_core::{Limit, Limits, Outcome, Returned, Trap};
use hakofuzz_ir::Unmodelled;
use hakofuzz_ir::mir::Interpreter;
use hakofuzz_lang::Evaluator;
use hakofuzz_oracles::ssa;

use super::console::{Exit, print, say};
use super::options::RootOption;
use hakofuzz::input::{self, BadInput};

/// Run a .hako file in the reference evaluator, or MIR or JoinIR JSON in the interpreter
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Stdout is the program's; its result or error goes to stderr.\nExit codes: 0 it returned, 1 it trapped, 2 bad input, 3 it hit a limit or an unknown op.\n\nExamples:\n  hakofuzz eval loop.hako\n  hakofuzz eval skip_ws.jsonir --arg '  abc'"
)]
pub struct Args {
    /// A .hako, .json or .jsonir file
    file: PathBuf,
    /// An argument for the entry function: an integer, true, false, null or a string ("..." makes any text a string)
    #[arg(long = "arg", value_name = "VALUE", allow_hyphen_values = true)]
    args: Vec<String>,
    /// Stop after this many loop iterations and calls (for IR, blocks)
    #[arg(long, value_name = "N", default_value_t = Limits::DEFAULT.fuel)]
    fuel: u64,
    #[command(flatten)]
    root: RootOption,
}

fn value(text: &str) -> Returned {
    match text {
        "null" => Returned::Null,
        "true" | "false" => Returned::Bool(text == "true"),
        "[]" => Returned::Array(String::new()),
        _ => text.parse().map_or_else(
            |_| Returned::Str(serde_json::from_str(text).unwrap_or_else(|_| text.to_owned())),
            Returned::Int,
        ),
    }
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let args: Vec<_> = self.args.iter().map(|text| value(text)).collect();
        let limits = Limits { fuel: self.fuel, ..Limits::DEFAULT };
        if !input::is_json(&self.file) {
            let source = self.root.read(&self.file)?;
            let program = source.program()?;
            self.check_arguments(program.entry.map(|entry| program[entry].params.len()), true)?;
            let mut evaluator = Evaluator::default();
            let Outcome { output, end } = evaluator.run(program, &args, limits, &mut ());
            let output = output.to_owned();
            if let Some(cause) = evaluator.usage().unsupported {
                print(output)?;
                return Err(source.show(&program.explain(cause)).into());
            }
            return self.show(Outcome { output: &output, end }, &[]);
        }
        let [module] = &mut input::read_modules(&self.file)?[..] else {
            return Err(BadInput::at(
                &self.file,
                "this holds several JoinIR modules; save one line as a file of its own",
            )
            .into());
        };
        let entry = module.entry.map(|entry| &module.functions[entry.index()]);
        // Only what was read as MIR has numbers for its blocks.
        let is_mir = entry.is_some_and(|entry| !entry.block_numbers.is_empty());
        self.check_arguments(entry.map(|entry| entry.params.len()), is_mir)?;
        if ssa::check(module).is_empty() {
            module.simplify();
        }
        self.show(Interpreter::default().run(module, &args, limits), &module.unknown)
    }

    /// The arguments of a program's `main` may be left out; those of a JoinIR module may not.
    fn check_arguments(&self, params: Option<usize>, optional: bool) -> Result<(), BadInput> {
        match params {
            None => Err(BadInput::at(&self.file, "there is no Main.main to run")),
            Some(params) if self.args.len() == params || (optional && self.args.len() < params) => Ok(()),
            Some(params) => Err(BadInput::at(
                &self.file,
                format_args!("its entry takes {params} arguments, and --arg gives {}", self.args.len()),
            )),
        }
    }

    fn show(&self, outcome: Outcome, unknown: &[Unmodelled]) -> Result<Exit> {
        print(outcome.output)?;
        let trap = match outcome.end {
            Ok(Returned::Null) => return Ok(Exit::Clean),
            Ok(result) => {
                say(format_args!("result: {result}"));
                return Ok(Exit::Clean);
            }
            Err(trap) => trap,
        };
        let (exit, cause) = match trap {
            Trap::Limit(Limit::Fuel) => {
                (Exit::Unable, format!("ran out of fuel after {} steps; --fuel gives more", self.fuel))
            }
            Trap::Limit(_) => (Exit::Unable, trap.to_string()),
            Trap::UnknownOp => {
                let ops: Vec<_> = unknown.iter().map(ToString::to_string).collect();
                (Exit::Unable, format!("reached an unknown op, one of: {}", ops.join(", ")))
            }
            _ => (Exit::Findings, trap.to_string()),
        };
        say(format_args!("error: {}: {cause}", self.file.display()));
        Ok(exit)
    }
}

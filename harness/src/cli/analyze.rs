//! `hakofuzz analyze`

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use hakofuzz_ir::mir::{MAX_DRAWN_BLOCKS, Module};

use super::console::{Exit, catch_signals, print, print_json, print_text};
use super::options::{LoweringOptions, RootOption};
use hakofuzz::Case;
use hakofuzz::analyze::Analysis;
use hakofuzz::input::{self, BadInput};
use hakofuzz_core::Limits;
use hakofuzz_engines::{Engine, Hakorune, Mode, Outcome, Settings, Stage, Unit};

/// Show a program's functions, PHIs, loops, ifs, types, reachability, ownership and id regions
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  hakofuzz analyze loop.hako\n  hakofuzz analyze out.mir.json --json\n  hakofuzz analyze loop.hako --hakorune ./hakorune --svg > cfg.svg"
)]
pub struct Args {
    /// A .hako file, MIR JSON v1 or JoinIR JSON v0
    file: PathBuf,
    /// Print JSON
    #[arg(long, group = "form")]
    json: bool,
    /// Print the control-flow graphs as DOT
    #[arg(long, group = "form")]
    dot: bool,
    /// Print one function's control-flow graph as SVG
    #[arg(long, group = "form")]
    svg: bool,
    /// With --svg, the function [default: the one with the most blocks]
    #[arg(long, value_name = "NAME", requires = "svg")]
    function: Option<String>,
    /// For a .hako file, analyse the MIR that this binary makes of it
    #[arg(long, value_name = "BIN", conflicts_with_all = ["allocator", "fault"])]
    hakorune: Option<PathBuf>,
    #[command(flatten)]
    lowering: LoweringOptions,
    #[command(flatten)]
    root: RootOption,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        if input::is_json(&self.file) {
            for module in input::read_modules(&self.file)? {
                self.show(&module, || Analysis::of(&module))?;
            }
            return Ok(Exit::Clean);
        }
        let source = self.root.read(&self.file)?;
        let program = source.program()?;
        if let Some(binary) = &self.hakorune {
            let mir = self.mir_from(binary, &source.to_case(Limits { fuel: 0, ..Limits::DEFAULT }))?;
            self.show(&mir, || Analysis::of(&mir).with_source(program, None))?;
        } else {
            let lowered = self.lowering.lower(&self.file, program)?;
            self.show(&lowered.mir, || Analysis::of(&lowered.mir).with_source(program, Some(&lowered)))?;
        }
        Ok(Exit::Clean)
    }

    /// The optimised MIR that a binary makes of the file.
    fn mir_from(&self, binary: &Path, case: &Case) -> Result<Module> {
        let settings = Settings { timeout: Duration::from_secs(60), stop: catch_signals()? };
        let engine = Hakorune::probe(binary, &[Mode::Default], &settings)?.remove(0);
        let mut mir = None;
        engine.session()?.produce(Stage::Optimised, &[Unit::alone(case)], &mut |reply| {
            if let Outcome::Mir(made) = reply.outcome {
                mir = Some(made.module.into_owned());
            }
        })?;
        mir.with_context(|| format!("{}: the binary writes no MIR for this program", self.file.display()))
    }

    fn show(&self, module: &Module, analyse: impl FnOnce() -> Analysis) -> Result<()> {
        if self.svg {
            let function = match &self.function {
                Some(name) => module.function_named(name).map(|id| &module.functions[id.index()]),
                None => module.functions.iter().max_by_key(|function| function.blocks.len()),
            };
            let function = function.ok_or_else(|| BadInput::at(&self.file, "there is no such function"))?;
            let too_large =
                || BadInput::at(&self.file, format_args!("--svg draws at most {MAX_DRAWN_BLOCKS} blocks; use --dot"));
            print(module.to_svg(function, None).ok_or_else(too_large)?)
        } else if self.dot {
            print(module.to_dot())
        } else if self.json {
            print_json(&serde_json::to_string_pretty(&analyse())?)
        } else {
            print_text(analyse())
        }
    }
}

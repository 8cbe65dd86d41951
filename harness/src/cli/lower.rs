//! `hakofuzz lower`

use std::path::PathBuf;

use anyhow::Result;
use hakofuzz::text::listed;
use hakofuzz_ir::json::{write_joinir, write_mir};
use hakofuzz_lang::{Program, VarId};
use hakofuzz_lowering::{Fragment, Lowered};

use super::console::{Exit, print, say};
use super::options::{LoweringOptions, RootOption};

/// Show one stage of a built-in lowering
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  hakofuzz lower loop.hako --with legacy --emit joinir")]
pub struct Args {
    /// A .hako file
    file: PathBuf,
    /// The stage
    #[arg(long, value_name = "STAGE", default_value = "mir")]
    emit: Stage,
    #[command(flatten)]
    lowering: LoweringOptions,
    #[command(flatten)]
    root: RootOption,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Stage {
    /// The plan, boundary and JoinIR of each outermost loop
    Joinir,
    /// JoinIR JSON v0, a line for each outermost loop
    JoinirJson,
    /// The merged MIR
    Mir,
    /// MIR JSON v1
    MirJson,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let source = self.root.read(&self.file)?;
        let program = source.program()?;
        let lowered = self.lowering.lower(&self.file, program)?;
        let each = |show: fn(&Program, &Lowered, &Fragment) -> String| {
            if lowered.fragments.is_empty() {
                say(format_args!("{}: there is no loop, and so no JoinIR", self.file.display()));
            }
            lowered.fragments.iter().map(|fragment| show(program, &lowered, fragment) + "\n").collect::<String>()
        };
        print(match self.emit {
            Stage::Joinir => each(listing),
            Stage::JoinirJson => each(json),
            Stage::Mir => lowered.mir.to_string(),
            Stage::MirJson => write_mir(&lowered.mir) + "\n",
        })?;
        Ok(Exit::Clean)
    }
}

fn json(program: &Program, lowered: &Lowered, fragment: &Fragment) -> String {
    let bindings = &fragment.boundary.condition_bindings;
    let inputs = fragment.plan.carriers.iter().copied().chain(bindings.iter().map(|binding| binding.var));
    let bound: Vec<_> = bindings.iter().map(|binding| binding.join_value).collect();
    write_joinir(&fragment.joinir, &lowered.mir, &bound, &inputs.map(|var| program.name(var)).collect::<Vec<_>>())
}

fn listing(
    program: &Program,
    lowered: &Lowered,
    Fragment { method, stmt, plan, joinir, boundary, .. }: &Fragment,
) -> String {
    let line = |label: &str, items: Vec<String>| format!("; {label}: {}\n", listed(items));
    let names = |vars: &[VarId]| vars.iter().map(|&var| program.name(var).to_owned()).collect();
    let inputs = boundary
        .join_inputs
        .iter()
        .zip(&boundary.host_inputs)
        .map(|(join, host)| format!("v{} <- %{}", join.0, host.0));
    let bindings = boundary
        .condition_bindings
        .iter()
        .map(|b| format!("{} v{} <- %{}", program.name(b.var), b.join_value.0, b.host_value.0));
    let exits =
        boundary.exit_bindings.iter().map(|exit| format!("{} <- v{}", program.name(exit.var), exit.join_exit_value.0));
    [
        format!("; {} in {}: {}\n", program.show_head(*stmt), program.show_method(*method), plan.pattern),
        line("carriers", names(&plan.carriers)),
        line("condition env", names(&plan.condition_env)),
        line("captured env", names(&plan.captured_env)),
        line("inputs", inputs.collect()),
        line("condition bindings", bindings.collect()),
        line("exit bindings", exits.collect()),
        joinir.show(&lowered.mir).to_string(),
    ]
    .concat()
}

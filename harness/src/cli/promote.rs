//! `hakofuzz promote`

use std::path::PathBuf;

use anyhow::Result;

use super::console::{Exit, print};
use super::options::RootOption;

/// Add a finding to the corpus, with its right output, so that the gate replays it
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  hakofuzz promote reports/run-0001/findings/lowering-1a2b3c4d --name break_loses_update"
)]
pub struct Args {
    /// A finding's folder, or a .hako file
    #[arg(value_name = "FINDING")]
    path: PathBuf,
    /// The name in the corpus [default: the finding's id, or the file's name]
    #[arg(long)]
    name: Option<String>,
    /// The corpus
    #[arg(long, value_name = "DIR", default_value = "corpus")]
    corpus: PathBuf,
    #[command(flatten)]
    root: RootOption,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let program = if self.path.is_dir() { self.path.join("reduced.hako") } else { self.path };
        let named_by = program
            .parent()
            .filter(|dir| program.ends_with("reduced.hako") && dir.file_name().is_some())
            .unwrap_or(&program);
        let name = self.name.unwrap_or_else(|| named_by.file_stem().unwrap_or_default().to_string_lossy().into_owned());
        let saved = hakofuzz::gate::promote(&program, &self.corpus, &name, &self.root.resolver()?)?;
        print(format_args!("{}\n", saved.display())).map(|()| Exit::Clean)
    }
}

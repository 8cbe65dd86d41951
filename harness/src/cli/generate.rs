//! `hakofuzz gen`

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::console::{Exit, print, say};
use super::options::CorpusOption;
use hakofuzz::input::BadInput;
use hakofuzz_generate::{Generator, Profile};
use hakofuzz_lang::Case;

/// Print or write generated programs
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  hakofuzz gen --seed 7\n  hakofuzz gen --seed 7 --programs 100 --out programs/")]
pub struct Args {
    /// The seed
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// How many programs
    #[arg(long, value_name = "N", default_value_t = 1)]
    programs: u64,
    /// Write them to this folder as SEED-NUMBER.hako
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The mix of features
    #[arg(long, default_value = "broad")]
    #[arg(value_parser = PossibleValuesParser::new(["broad", "hakorune", "native"]).try_map(|name| name.parse::<Profile>()))]
    profile: Profile,
    #[command(flatten)]
    corpus: CorpusOption,
}

impl Args {
    pub fn run(self) -> Result<Exit> {
        let corpus = self.corpus.for_profile(self.corpus.seeds()?, self.profile)?;
        let (given, mut generator, mut case) =
            (corpus.iter().collect::<Vec<_>>(), Generator::new(self.profile), Case::default());
        let mut sources = (0..self.programs).map(|index| {
            generator.seeded(self.seed, index, 0, &given, &mut case);
            (index, case.source().into_owned())
        });
        let Some(dir) = &self.out else {
            let sources = std::cell::RefCell::new(sources);
            let heading = |index| if self.programs > 1 { format!("// program {index}\n") } else { String::new() };
            let all = std::fmt::from_fn(|f| {
                sources.borrow_mut().try_for_each(|(index, source)| write!(f, "{}{source}", heading(index)))
            });
            return print(all).map(|()| Exit::Clean);
        };
        fs::create_dir_all(dir).with_context(|| format!("cannot make {}", dir.display()))?;
        sources.try_for_each(|(index, source)| {
            let path = dir.join(format!("{}-{index:06}.hako", self.seed));
            match File::create_new(&path).and_then(|mut file| file.write_all(source.as_bytes())) {
                Err(error) if error.kind() != ErrorKind::AlreadyExists => {
                    Err(error).with_context(|| format!("cannot write {}", path.display()))
                }
                Err(_) if fs::read(&path).ok() != Some(source.into_bytes()) => {
                    Err(BadInput::at(&path, "another file has this name already").into())
                }
                _ => Ok(()),
            }
        })?;
        say(format_args!("wrote {} programs to {}", self.programs, dir.display()));
        Ok(Exit::Clean)
    }
}

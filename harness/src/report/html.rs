//! One self-contained page, whose policy lets only its own script run. The template escapes every text, and drawings
//! are images.

use anyhow::Result;
use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use hakofuzz_engines::{Mode, Stop};
use hakofuzz_triage::Modes;
use sha2::{Digest, Sha256};

use super::model::{Entry, Report};
use super::reach::Unreached;
use crate::results::Refusal;
use crate::text::printable;

const SCRIPT: &str = include_str!("../../templates/report.js");
/// The size of the plot, in its own units.
const PLOT: (f64, f64) = (600.0, 160.0);

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    report: &'a Report<'a>,
    cards: Vec<Card<'a>>,
    /// Whether the table has these columns.
    has_files: bool,
    has_modes: bool,
    script_hash: String,
    /// The points of the step line of distinct findings over time.
    curve: String,
    /// Each feature with its share of the sampled programs, in percent.
    generated: Vec<(&'a str, f64)>,
    never_generated: Vec<&'a str>,
    refusals: Vec<(&'a str, &'a Refusal)>,
    unreached: Vec<Unreached<'a>>,
    regions: Vec<(&'static str, [u64; 3])>,
}

struct Card<'a> {
    entry: Entry<'a>,
    /// The lines of the diff, each with its class.
    diff: Vec<(&'static str, String)>,
    svg: Option<String>,
    command: Option<String>,
}

/// The pieces of a title, each saying whether it is code.
fn spans(title: &str) -> impl Iterator<Item = (bool, &str)> {
    [false, true].into_iter().cycle().zip(title.split('`'))
}

/// A path's file with the folder that it is in.
fn last_two(path: &str) -> &str {
    path.rmatch_indices('/').nth(1).map_or(path, |(slash, _)| &path[slash + 1..])
}

impl<'a> Card<'a> {
    /// What the filter by harm knows it by.
    fn harms(&self) -> Vec<String> {
        let own = self.entry.finding.harm_to_own_code.map(|_| "in your code".to_owned());
        own.into_iter().chain([self.entry.finding.severity().to_string()]).collect()
    }

    fn files(&self) -> Vec<&str> {
        self.entry.suspects().iter().map(|suspect| suspect.file.as_str()).collect()
    }

    /// Its modes. The list is shortened only by those in which it is known to be right.
    fn modes(&self) -> String {
        let Some(Modes { failing, right }) = self.entry.explanation.map(|known| &known.modes) else {
            return String::new();
        };
        match right.len() {
            count if failing.len() + count < Mode::ALL.len() || count >= failing.len() => failing.join(", "),
            0 => "all".to_owned(),
            _ => format!("all but {}", right.join(", ")),
        }
    }

    fn new(entry: Entry<'a>, stop: &Stop) -> Self {
        let diff = entry.explanation.map_or_default(|known| known.diff());
        let class = |line: &str| {
            if line.starts_with('-') {
                "expected"
            } else if line.starts_with('+') {
                "actual"
            } else {
                "same"
            }
        };
        let runnable = entry.explanation.filter(|known| !known.command.is_empty());
        Self {
            entry,
            diff: diff
                .lines()
                .filter(|line| !line.starts_with("@@"))
                .map(|line| (class(line), line.to_owned()))
                .collect(),
            svg: entry.explanation.filter(|_| stop.check().is_ok()).and_then(|known| known.graph.as_ref()?.to_svg()),
            command: runnable.map(|known| known.command_line(&entry.reproducer().to_string_lossy())),
        }
    }
}

impl Report<'_> {
    /// The page. After a `stop` it makes no more drawings.
    pub fn html(&self, stop: &Stop) -> Result<String> {
        let entries = self.entries();
        let mut times: Vec<_> = entries.iter().map(|entry| entry.finding.found_after).collect();
        times.sort_by(f64::total_cmp);
        let point = |time: f64, found: usize| {
            format!(
                "{:.1},{:.1} ",
                PLOT.0 * (time / self.record.seconds.max(1e-3)).min(1.0),
                PLOT.1 * (1.0 - found as f64 / times.len().max(1) as f64)
            )
        };
        let steps = times.iter().enumerate().map(|(before, &time)| point(time, before) + &point(time, before + 1));
        let curve = [point(0.0, 0)].into_iter().chain(steps).chain([point(self.record.seconds, times.len())]).collect();

        let share = |count: u64| 100.0 * count as f64 / self.results.sampled.max(1) as f64;
        let mut generated: Vec<_> =
            self.results.features.iter().map(|(name, &count)| (name.as_str(), share(count))).collect();
        generated.sort_by(|a, b| b.1.total_cmp(&a.1));
        let never_generated = generated.extract_if(.., |(_, share)| *share == 0.0).map(|(name, _)| name).collect();
        let page = Page {
            report: self,
            cards: entries.iter().map(|&entry| Card::new(entry, stop)).collect(),
            has_files: entries.iter().any(|entry| !entry.suspects().is_empty()),
            has_modes: entries.iter().any(|entry| !entry.modes().is_empty()),
            script_hash: BASE64_STANDARD.encode(Sha256::digest(SCRIPT)),
            curve,
            generated,
            never_generated,
            refusals: self.refusals(),
            unreached: self.unreached_folders(),
            regions: self.regions().collect(),
        };
        Ok(printable(&page.render()?))
    }
}

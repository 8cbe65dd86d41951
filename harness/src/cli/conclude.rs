//! What `run`, `check`, `gate` and `report` all do: show progress, save, print, and choose the exit code.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};

use super::options::OutputOptions;
use super::{Exit, print, say};
use crate::campaign::{Campaign, Programs, Record, Store};
use crate::report::Report;
use crate::target::Target;
use crate::{Results, interrupt};

/// A bar on stderr, which is drawn only on a terminal.
pub fn progress_bar(length: Option<u64>) -> ProgressBar {
    let (bar, template) = match length {
        Some(length) => (ProgressBar::new(length), "{bar:30} {human_pos}/{human_len} programs, {msg}, {elapsed}"),
        None => (ProgressBar::no_length(), "{spinner} {human_pos} programs, {msg}, {elapsed}"),
    };
    let bar = bar
        .with_style(ProgressStyle::with_template(template).expect("the template is valid"))
        .with_message("0 findings");
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(200));
    }
    bar
}

/// Judges a fixed list of programs, and explains the findings.
pub fn judge_all(command: &str, target: &dyn Target, programs: Programs, output: &OutputOptions) -> Result<Record> {
    let mut campaign = Campaign::new(target, programs);
    (campaign.budget, campaign.bar) = (output.budget(), progress_bar(campaign.len()));
    let mut record = Record::new(command, target);
    let progress = campaign.resume(record.progress, |_| Ok(()));
    campaign.bar.finish_and_clear();
    (record.progress, record.finished) = (progress?, !interrupt::acknowledge());
    record.explain(target, campaign.budget.is_some())?;
    record.seconds = campaign.start.elapsed().as_secs_f64();
    Ok(record)
}

/// The folder that the user named, taken before the work starts so that a bad one is refused at once.
pub fn named_store(command: &str, output: &OutputOptions) -> Result<Option<Store>> {
    output.out.as_deref().map(|dir| Store::create(Some(dir), command)).transpose()
}

/// Saves and prints a record. Without a store, one is made only if there are findings to save.
pub fn conclude(record: &Record, store: Option<Store>, json: bool) -> Result<Exit> {
    let results = record.results();
    let mut store = match store {
        None if !results.findings.is_empty() => Some(Store::create(None, &record.command)?),
        store => store,
    };
    results.unreadable.iter().for_each(|message| say(format_args!("error: {message}")));
    store.iter_mut().try_for_each(|store| store.finish(record))?;
    let report = Report::new(record, store.as_ref().map_or(Path::new(""), Store::dir));
    print(if json { report.json() } else { report.terminal(store.is_some()) })?;
    Ok(verdict(record, &results))
}

fn verdict(record: &Record, results: &Results) -> Exit {
    let Results { programs, compared, .. } = *results;
    if !results.findings.is_empty() {
        Exit::Findings
    } else if !results.unreadable.is_empty() {
        Exit::BadInput
    } else if compared == 0 || compared * 10 < programs {
        say(format_args!("error: too few programs were compared: {compared} of {programs}"));
        Exit::Unable
    } else if !record.finished {
        say("error: stopped before all programs were judged");
        Exit::Unable
    } else {
        Exit::Clean
    }
}

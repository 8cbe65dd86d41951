//! What `run`, `check`, `gate` and `report` all do at their end: save, print, and choose the exit code.

use std::path::Path;

use anyhow::Result;
use hakofuzz::campaign::{Campaign, Ended};
use hakofuzz::report::Report;
use hakofuzz::results::{AuditResults, Progress, Record, SkipKind, Status};
use hakofuzz::store::Store;
use hakofuzz::text::some_of;
use hakofuzz_engines::Stop;

use super::console::{Exit, print_json, print_text, say};

/// With more skipped files than this, they are only counted by reason.
const MAX_DIAGNOSTICS: usize = 10;

/// Judges a fixed list of programs, and explains the findings.
pub fn judge_all(command: &str, campaign: &Campaign) -> Record {
    let mut record = Record::new(command, &campaign.engines);
    let ended = campaign.resume(Progress::default(), |_| Ok(()));
    take_in(ended, campaign, &mut record);
    record
}

/// Puts what a campaign found in its record, and explains the findings. Says whether it was told to stop.
pub fn take_in(Ended { progress, is_complete, error }: Ended, campaign: &Campaign, record: &mut Record) -> bool {
    campaign.bar.finish_and_clear();
    let was_stopped = campaign.stop.acknowledge();
    record.progress = progress;
    let explained = campaign.explain(record);
    record.errors = error.or(explained.err()).iter().map(|error| format!("{error:#}")).collect();
    record.finished = is_complete && record.errors.is_empty();
    record.seconds = campaign.start.elapsed().as_secs_f64();
    was_stopped
}

/// Saves and prints a record. Without a store, one is made only if there are findings to save.
pub fn conclude(record: &Record, store: Option<Store>, json: bool, stop: &Stop) -> Result<Exit> {
    let store = match store {
        None if !record.results().findings.is_empty()
            || record.audit.as_ref().is_some_and(AuditResults::has_remarks) =>
        {
            Store::create(None, &record.command).map(Some)
        }
        store => Ok(store),
    };
    let saved = store.map_err(anyhow::Error::from).and_then(|store| {
        let Some(mut store) = store else { return Ok(None) };
        store.finish(record, stop)?;
        Ok(Some(store))
    });
    // What was found is shown even if it cannot be kept.
    let exit = show(record, saved.as_ref().ok().and_then(|store| store.as_ref().map(Store::dir)), json)?;
    match saved {
        Ok(_) => Ok(exit),
        Err(error) => {
            say(format_args!("error: {error:#}"));
            Ok(Exit::Unable)
        }
    }
}

/// Prints a record that is saved in `dir`, if anywhere.
pub fn show(record: &Record, dir: Option<&Path>, json: bool) -> Result<Exit> {
    let report = Report::new(record, dir.unwrap_or(Path::new("")));
    if report.skipped_count() <= MAX_DIAGNOSTICS {
        diagnose_skipped(&report);
    } else if json {
        say(report.skipped_table().trim_end());
    }
    if json {
        print_json(&report.json())?
    } else {
        print_text(report.terminal(dir.is_some()))?
    }
    let status = record.status(report.results());
    if status == Status::Unable {
        report.doubts().into_iter().for_each(say);
        record.problems(report.results()).iter().for_each(|problem| say(format_args!("error: {problem}")));
    }
    Ok(status.into())
}

fn diagnose_skipped(report: &Report) {
    report.results().unreadable.iter().take(MAX_DIAGNOSTICS).for_each(|message| say(format_args!("error: {message}")));
    for (_, files) in report.skipped() {
        match files.kind {
            SkipKind::Malformed => continue,
            SkipKind::Unsupported => say(format_args!("error: {}", files.message)),
            SkipKind::NothingToRun | SkipKind::Outside => say(&files.message),
        }
        if files.names.len() > 1 {
            say(format_args!("The same goes for {}.", some_of(&files.names[1..])));
        }
    }
}

/// Leaves reports that hold an error, for whoever reads only those. A folder with results stays as it is.
pub fn record_failure_to_start(command: &str, dir: &Path, error: &anyhow::Error) {
    let record = Record { errors: vec![format!("{error:#}")], ..Record::new(command, &[]) };
    if let Ok(mut store) = Store::create(Some(dir), command)
        && let Err(error) = store.finish(&record, &Stop::default())
    {
        say(format_args!("error: {error:#}"));
    }
}

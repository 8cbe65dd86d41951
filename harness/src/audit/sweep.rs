//! Goes over the files of a code base.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use anyhow::Result;
use hakofuzz_audit::{Auditor, Examples, Fingerprints, Library, Subject};
use hakofuzz_engines::{Engine, Stop};
use hakofuzz_triage::Memo;
use indicatif::ProgressBar;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_128;

use super::file::{FileAudit, MethodAudit, Place};
use crate::cache::{Cache, Shelf, Use};
use crate::campaign::{Campaign, Programs};
use crate::results::{Record, Skip};
use crate::sources::{Resolver, Source};

/// What is to be audited, and how.
#[derive(Clone)]
pub struct Audit<'a> {
    /// The compiler, in each of its modes.
    pub engines: Vec<&'a dyn Engine>,
    /// The files.
    pub files: &'a [PathBuf],
    /// Their literals.
    pub examples: &'a Examples,
    /// Finds what they import.
    pub resolver: Resolver,
    /// What earlier audits have learnt.
    pub cache: Cache,
    /// The most candidates that a reduction may test, or none for no reduction.
    pub budget: Option<usize>,
    /// The timeout of the engines, on which some results depend.
    pub timeout: Duration,
    /// How many files are worked on at once; 0 for the number of cores.
    pub jobs: usize,
    /// A request to stop now.
    pub stop: Stop,
    /// Counts the files that are done.
    pub bar: ProgressBar,
}

/// The audit of each file, as far as it got.
#[derive(Default)]
pub struct Swept {
    pub(super) files: Vec<SweptFile>,
    /// Files that cannot be read or split into methods.
    pub(super) unusable: Vec<Unusable>,
    /// What ended the audit early.
    pub(super) error: Option<anyhow::Error>,
}

impl Swept {
    /// Whether it got to every file.
    pub fn is_complete(&self) -> bool {
        self.error.is_none()
    }

    /// The same, or what ended it early.
    pub fn complete(mut self) -> Result<Self> {
        self.error.take().map_or(Ok(self), Err)
    }
}

pub(super) struct Unusable {
    pub rooted_name: String,
    pub skip: Skip,
}

pub(super) struct SweptFile {
    /// Its path as the user gave it.
    pub name: String,
    /// Its path from its root, or from the working directory if it has none.
    pub rooted_name: String,
    pub methods: Vec<MethodAudit>,
    /// How many of its methods came from the cache.
    pub cached: usize,
}

/// What the workers share.
struct Sweep<'a> {
    audit: &'a Audit<'a>,
    shelf: Shelf,
    memo: Arc<Memo>,
}

impl Audit<'_> {
    /// Audits every file.
    pub fn sweep(&self) -> Result<Swept> {
        let sweep = Sweep { audit: self, shelf: self.shelf(), memo: Arc::default() };
        // The largest first, so that none is left for last.
        let mut order: Vec<_> = self.files.iter().enumerate().collect();
        order.sort_by_cached_key(|(_, path)| std::cmp::Reverse(path.metadata().map_or(0, |file| file.len())));
        let (next, miscompiled) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let work = |_: rayon::BroadcastContext| {
            let (mut done, mut auditor) = (Vec::new(), None);
            while let Some(&(position, path)) = order.get(next.fetch_add(1, Relaxed)) {
                let file = sweep.file(path, &mut auditor);
                match &file {
                    Ok(Ok(file)) => {
                        let found = file.methods.iter().filter(|method| method.is_miscompiled()).count();
                        self.bar.set_message(format!("{} miscompiled", miscompiled.fetch_add(found, Relaxed) + found));
                    }
                    Ok(Err(_)) => {}
                    Err(_) => next.store(order.len(), Relaxed),
                }
                self.bar.inc(1);
                done.push((position, file));
            }
            done
        };
        let mut done: Vec<_> = Campaign::pool(self.jobs)?.broadcast(work).into_iter().flatten().collect();
        self.bar.finish_and_clear();
        done.sort_by_key(|&(position, _)| position);
        let mut swept = Swept::default();
        for (_, file) in done {
            match file {
                Ok(Ok(file)) => swept.files.push(file),
                Ok(Err(file)) => swept.unusable.push(file),
                Err(error) => _ = swept.error.get_or_insert(error),
            }
        }
        Ok(swept)
    }

    pub(super) fn shelf(&self) -> Shelf {
        self.cache
            .shelf(Use::Audit, &format!("{} {:?} {:?}", Record::describe(&self.engines), self.budget, self.timeout))
    }

    pub(super) fn campaign<'c>(&'c self, engine: &'c dyn Engine, programs: Programs<'c>) -> Campaign<'c> {
        let mut campaign = Campaign::new(engine, programs);
        (campaign.budget, campaign.jobs, campaign.stop) = (self.budget, 1, self.stop.clone());
        campaign
    }
}

impl<'a> Sweep<'a> {
    /// The outer error ends the audit; the inner one only skips the file.
    fn file<'s>(&'s self, path: &Path, auditor: &mut Option<Auditor<'s>>) -> Result<Result<SweptFile, Unusable>> {
        self.audit.stop.check()?;
        let name = path.to_string_lossy().into_owned();
        let absolute = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let rooted_name = self.audit.resolver.path_from_root(&absolute).to_string_lossy().into_owned();
        let key = self.audit.resolver.fingerprint(&absolute);
        let entry = format!("{:032x}.json", xxh3_128(absolute.as_os_str().as_encoded_bytes()));
        let mut audit: FileAudit = self.shelf.read(&entry);
        let mut cached = audit.methods.len();
        if audit.key != key || !audit.methods.iter().all(|method| method.is_settled(self.audit.examples)) {
            let (source, library) = match self.read(path) {
                Ok(read) => read,
                Err(skip) => return Ok(Err(Unusable { rooted_name, skip })),
            };
            (audit, cached) = self.update(&source, &library, &audit, key, auditor)?;
            self.shelf.write(&entry, &audit);
        }
        Ok(Ok(SweptFile { name, rooted_name, methods: audit.methods, cached }))
    }

    /// A file, and the library that has taken over its program.
    fn read(&self, path: &Path) -> Result<(Source, Library), Skip> {
        let mut source =
            Source::read(path, &self.audit.resolver).map_err(|error| Skip::unusable(&path.to_string_lossy(), error))?;
        let program = source.parsed.as_mut().map_err(|error| Skip::rejected(&source.name, &source.text, error))?;
        let library = Library::new(std::mem::take(program));
        Ok((source, library))
    }

    /// Audits the methods that `old` does not settle, and says how many it did settle.
    fn update<'s>(
        &'s self,
        source: &Source,
        library: &Library,
        old: &FileAudit,
        key: u128,
        auditor: &mut Option<Auditor<'s>>,
    ) -> Result<(FileAudit, usize)> {
        let text = xxh3_128(source.text.as_bytes());
        // What a proof says of the method's own file holds for that text of the file only.
        let is_valid = |method: &MethodAudit| {
            method.is_settled(self.audit.examples) && (old.text == text || !method.is_miscompiled())
        };
        let known: FxHashMap<_, _> =
            old.methods.iter().filter(|method| is_valid(method)).map(|method| (method.fingerprint, method)).collect();
        let (mut methods, mut open) = (Vec::new(), Vec::<(&Subject, Fingerprints)>::new());
        for subject in library.subjects() {
            let fingerprints = Fingerprints::of(library, subject);
            let audit_behind = |hash| known.get(&hash).filter(|known| fingerprints.behind(&known.audited) == hash);
            match audit_behind(fingerprints.with_callees).or_else(|| audit_behind(fingerprints.alone)) {
                Some(&known) => methods.push(MethodAudit { place: Place::of(subject, &source.text), ..known.clone() }),
                None => open.push((subject, fingerprints)),
            }
        }
        let cached = methods.len();
        if !open.is_empty() {
            let auditor = match auditor {
                Some(auditor) => auditor,
                None => auditor.insert(Auditor::new(&self.audit.engines, self.audit.examples)?),
            };
            let subjects: Vec<_> = open.iter().map(|&(subject, _)| subject).collect();
            let audits = auditor.audit(library, &subjects, source.home())?;
            for (mut audited, (subject, fingerprints)) in audits.into_iter().zip(open) {
                let findings = match old.findings_for(&audited) {
                    Some(findings) => findings.to_vec(),
                    None => self.audit.tie(&mut audited, &self.memo)?,
                };
                methods.push(MethodAudit {
                    place: Place::of(subject, &source.text),
                    has_control_flow: subject.has_control_flow,
                    fingerprint: fingerprints.behind(&audited),
                    examples: self.audit.examples.fingerprint(&subject.name),
                    audited,
                    findings,
                });
            }
        }
        methods.sort_by_key(|method| method.place.line);
        Ok((FileAudit { key, text, methods }, cached))
    }
}

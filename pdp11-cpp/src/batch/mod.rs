//! Many sources in one go, with their outputs written safely.
//!
//! A batch has three steps, and each ends before the next begins. It looks at where every output
//! goes. It runs every job, with the outputs held back. Then it puts those outputs in place that
//! are not among the files read. So every job sees the files as they were before the batch.

mod claims;
pub(crate) mod destination;
mod job;
#[cfg(feature = "cli")]
pub(crate) mod listing;
pub(crate) mod pool;
pub(crate) mod repeats;
mod replacement;
mod site;

use std::fs;
use std::num::NonZeroUsize;
use std::path::{Component, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rustc_hash::FxHashSet;

pub use job::Job;

use crate::identity::FileIdentity;
use crate::session::Session;
use crate::{Error, Options, Report};
use claims::Claims;
use job::{Outcome, Plan};

/// Jobs that share their options, their headers and a set of threads.
///
/// An output file is replaced only if its job succeeds, and then atomically. Devices and pipes are
/// written in place. A file that any job reads is never changed. No job sees another's output,
/// and jobs that share a stream write to it in order, so no result depends on the threads.
///
/// ```
/// use pdp11_cpp::{Batch, Job, Options};
///
/// let dir = tempfile::tempdir()?;
/// std::fs::write(dir.path().join("a.c"), "unix\n")?;
/// let mut options = Options::default();
/// options.working_dir = Some(dir.path().into());
///
/// let batch = Batch::new(vec![Job::mirrored("a.c", dir.path())]);
/// for result in batch.run(&options)? {
///     assert!(result?.is_success());
/// }
/// assert_eq!(std::fs::read(dir.path().join("a.i"))?, b"# 1 \"a.c\"\n1\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Batch {
    /// What to do.
    pub jobs: Vec<Job>,
    /// How many threads to use at most. The default is one for each core.
    pub threads: Option<NonZeroUsize>,
    /// Leave a file that already has the right content untouched. Off by default, as make expects.
    pub keep_unchanged: bool,
    /// Make the directories that outputs go in. On by default.
    pub make_directories: bool,
}

impl Batch {
    /// A batch with the default settings.
    pub fn new(jobs: Vec<Job>) -> Self {
        Self {
            jobs,
            threads: None,
            keep_unchanged: false,
            make_directories: true,
        }
    }

    /// Runs every job, and gives their results in order. One that fails doesn't stop the rest.
    ///
    /// If two outputs are one file, nothing is run.
    pub fn run(&self, options: &Options) -> Result<Vec<Result<Report, Error>>, Error> {
        self.run_with_progress(options, &|_| {})
    }

    /// As [`run`](Self::run), and calls `progress` with the number of finished jobs as it grows.
    pub fn run_with_progress(
        &self,
        options: &Options,
        progress: &(dyn Fn(usize) + Sync),
    ) -> Result<Vec<Result<Report, Error>>, Error> {
        let threads = self.thread_count();
        let mut plans = pool::map(self.jobs.iter().collect(), threads, Job::plan);
        let directories = self.check_for_collisions(&plans)?;
        if self.make_directories {
            let goes_up =
                |path: &PathBuf| path.components().any(|part| part == Component::ParentDir);
            let may_reveal_files = directories.iter().any(goes_up);
            let made = pool::map(directories, threads, fs::create_dir_all);
            if may_reveal_files {
                // Now that `new` exists, `new/../x.i` may be a file that was there all along.
                plans = pool::map(self.jobs.iter().collect(), threads, Job::plan);
                self.check_for_collisions(&plans)?;
            }
            if made.iter().any(Result::is_err) {
                // Each job tries for itself, so that the cause is reported by those that it stops.
                plans = Vec::from_iter(plans.into_iter().map(|plan| plan?.with_directories()));
            }
        }

        let session = Session::new(options);
        let finished = AtomicUsize::new(0);
        let jobs = self.jobs.iter().zip(plans).collect();
        let mut outcomes = pool::map(jobs, threads, |(job, plan)| {
            let outcome = match plan {
                Ok(plan) => job.run(plan, &session, self.jobs.len() == 1),
                Err(error) => Outcome {
                    report: Err(error),
                    outputs: Vec::new(),
                },
            };
            progress(finished.fetch_add(1, Relaxed) + 1);
            outcome
        });

        let read = self.inputs(&session, &outcomes);
        for outcome in &mut outcomes {
            outcome.release_streams(|file| read.contains(file));
        }
        Ok(pool::map(outcomes, threads, |outcome| {
            outcome.commit(self.keep_unchanged)
        }))
    }

    fn thread_count(&self) -> usize {
        // Jobs that share standard input have to take it in order.
        let from_stdin = self.jobs.iter().filter(|job| job.source.is_none());
        if from_stdin.count() > 1 {
            return 1;
        }
        pool::size(self.threads, self.jobs.len())
    }

    /// The files that any job read, if there is an output that could be one of them.
    fn inputs(&self, session: &Session, outcomes: &[Outcome]) -> FxHashSet<FileIdentity> {
        let mut read = FxHashSet::default();
        let mut outputs = outcomes.iter().flat_map(|outcome| &outcome.outputs);
        if outputs.any(|output| output.replaces.is_some()) {
            read.extend(files_read(session));
            for (job, outcome) in self.jobs.iter().zip(outcomes) {
                let report = outcome.report.as_ref().ok();
                let known = report.and_then(|report| report.identity.clone());
                read.extend(known.or_else(|| job.source_identity(session.options)));
            }
        }
        read
    }

    /// Refuses two outputs that are one file, and gives the directories that outputs lack.
    fn check_for_collisions(&self, plans: &[Result<Plan, Error>]) -> Result<Vec<PathBuf>, Error> {
        let mut claims = Claims::default();
        if self.jobs.len() == 1 && self.jobs[0].depfile.is_none() && !self.make_directories {
            return Ok(Vec::new());
        }
        for (job, plan) in self.jobs.iter().zip(plans) {
            for site in plan.iter().flat_map(Plan::sites) {
                claims.add(job.source_name(), site)?;
            }
        }
        Ok(claims.missing_directories())
    }
}

/// Every header on disk that a session's runs have read.
pub fn files_read(session: &Session) -> impl Iterator<Item = FileIdentity> {
    session.headers.identities()
}

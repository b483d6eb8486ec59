//! Many sources in one go, with their outputs written safely.

pub(crate) mod destination;
mod job;
pub(crate) mod pool;
pub(crate) mod repeats;

use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rustc_hash::{FxHashMap, FxHashSet};

pub use job::Job;

use crate::identity::FileIdentity;
use crate::session::Session;
use crate::{Error, Options, Report};
use destination::Staged;

/// Jobs that share their options, their headers and a set of threads.
///
/// An output file is replaced only if its job succeeds, and then atomically. Devices and pipes are
/// written in place. A file that any job reads is never replaced.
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
    /// If two outputs have one path, nothing is run.
    pub fn run(&self, options: &Options) -> Result<Vec<Result<Report, Error>>, Error> {
        self.run_with_progress(options, &|_| {})
    }

    /// As [`run`](Self::run), and calls `progress` with the number of finished jobs as it grows.
    pub fn run_with_progress(
        &self,
        options: &Options,
        progress: &(dyn Fn(usize) + Sync),
    ) -> Result<Vec<Result<Report, Error>>, Error> {
        self.check_for_collisions()?;
        let session = Session::new(options);
        let threads = self.thread_count();
        let finished = AtomicUsize::new(0);
        let results = pool::map(self.jobs.iter().collect(), threads, |job| {
            let result = self.run_job(job, &session);
            progress(finished.fetch_add(1, Relaxed) + 1);
            result
        });

        let mut read = FxHashSet::default();
        if results.iter().flatten().any(|(_, files)| !files.is_empty()) {
            read.extend(session.headers.identities());
            for (job, result) in self.jobs.iter().zip(&results) {
                let known = result
                    .as_ref()
                    .ok()
                    .and_then(|(report, _)| report.identity.clone());
                read.extend(known.or_else(|| job.source_identity(&session)));
            }
        }
        Ok(pool::map(results, threads, |result| {
            let (report, files) = result?;
            self.commit(files, &read)?;
            Ok(report)
        }))
    }

    fn thread_count(&self) -> usize {
        match self.threads {
            _ if self.jobs.len() < 2 => 1,
            Some(threads) => threads.get(),
            None => std::thread::available_parallelism().map_or(1, usize::from),
        }
    }

    /// New files are put in place at once. Replacements wait until every job's inputs are known.
    fn run_job(&self, job: &Job, session: &Session) -> Result<(Report, Vec<Staged>), Error> {
        let (report, mut files) = job.run(session, self.make_directories)?;
        if files.iter().all(|file| file.replaces.is_none()) {
            self.commit(std::mem::take(&mut files), &FxHashSet::default())?;
        }
        Ok((report, files))
    }

    fn commit(&self, files: Vec<Staged>, read: &FxHashSet<FileIdentity>) -> Result<(), Error> {
        let was_read =
            |file: &&Staged| file.replaces.as_ref().is_some_and(|old| read.contains(old));
        if let Some(file) = files.iter().find(was_read) {
            let path = Some(file.path.clone());
            return Err(Error::OutputIsInput { path });
        }
        files
            .into_iter()
            .try_for_each(|file| file.commit(self.keep_unchanged))
    }

    fn check_for_collisions(&self) -> Result<(), Error> {
        let mut writers: FxHashMap<&Path, &Job> = FxHashMap::default();
        for job in &self.jobs {
            for output in job.outputs() {
                if let Some(first) = writers.insert(output.strip_prefix(".").unwrap_or(output), job)
                {
                    return Err(Error::Collision {
                        sources: [first, job].map(|job| job.source_name().to_owned()),
                        output: output.clone(),
                    });
                }
            }
        }
        Ok(())
    }
}

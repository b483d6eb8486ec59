//! One source and its outputs.

use std::io;
use std::path::{Component, Path, PathBuf};

use super::destination::{Destination, Staged};
use super::site::{Site, make_directories_for, write_error};
use crate::identity::FileIdentity;
use crate::session::Session;
use crate::{Depfile, Error, Options, Report, make};

/// One source, and where its results go.
#[derive(Clone, Debug, Default)]
pub struct Job {
    /// The source file, or else standard input.
    pub source: Option<PathBuf>,
    /// The output file, or else standard output.
    pub output: Option<PathBuf>,
    /// A depfile to write as well.
    pub depfile: Option<Depfile>,
}

impl Job {
    /// A job whose output has the source's path under `out_dir`, with the extension `.i`.
    ///
    /// It never leaves `out_dir`: a root is dropped, and `..` becomes `__`.
    ///
    /// ```
    /// let job = pdp11_cpp::Job::mirrored("../dev/rk.c", "out");
    /// assert_eq!(job.output.unwrap(), std::path::Path::new("out/__/dev/rk.i"));
    /// ```
    pub fn mirrored(source: impl Into<PathBuf>, out_dir: impl Into<PathBuf>) -> Self {
        let source = source.into();
        let inside = source.components().filter_map(|component| match component {
            Component::Normal(name) => Some(name),
            Component::ParentDir => Some("__".as_ref()),
            Component::Prefix(_) | Component::RootDir | Component::CurDir => None,
        });
        let mut inside: PathBuf = inside.collect();
        if !inside.set_extension("i") {
            inside.push("_.i");
        }
        Self {
            output: Some(out_dir.into().join(inside)),
            source: Some(source),
            depfile: None,
        }
    }

    pub(super) fn source_name(&self) -> &Path {
        self.source.as_deref().unwrap_or(Path::new(""))
    }

    pub(super) fn source_identity(&self, options: &Options) -> Option<FileIdentity> {
        match &self.source {
            Some(source) => FileIdentity::of_path(&options.on_disk(source)),
            None => FileIdentity::of_stream(io::stdin()),
        }
    }

    /// Looks at what is where the job's results go.
    pub(super) fn plan(&self) -> Result<Plan, Error> {
        let depfile = self.depfile.as_ref();
        Ok(Plan {
            output: Site::of(self.output.as_deref())?,
            depfile: depfile
                .map(|depfile| Site::of(Some(&depfile.path)))
                .transpose()?,
        })
    }

    /// Runs the job. No file takes its place yet, and only a job that `is_alone` writes to a stream.
    pub(super) fn run(&self, plan: Plan, session: &Session, is_alone: bool) -> Outcome {
        let mut outputs = Vec::new();
        let report = self.write(plan, session, is_alone, &mut outputs);
        Outcome { report, outputs }
    }

    fn write(
        &self,
        plan: Plan,
        session: &Session,
        is_alone: bool,
        outputs: &mut Vec<Staged>,
    ) -> Result<Report, Error> {
        let mut output = Destination::at(plan.output, is_alone)?;
        let result = match &self.source {
            Some(source) => session.preprocess_file(source, output.writer()),
            None => session.preprocess("", io::stdin().lock(), output.writer()),
        };
        let is_success = result.as_ref().is_ok_and(Report::is_success);
        if is_success || output.is_stream() {
            outputs.push(output.finish().checked()?);
        }
        let report = result.map_err(|error| match error {
            Error::Write { cause, .. } => write_error(self.output.as_deref(), cause),
            other => other,
        })?;
        if let Some((depfile, site)) = self.depfile.as_ref().zip(plan.depfile)
            && is_success
        {
            let source = self.source_name();
            let target = self
                .output
                .clone()
                .unwrap_or_else(|| make::object_name(source));
            let text = make::depfile_text(depfile, session.options, &target, source, &report)?;
            outputs.push(Destination::at(site, false)?.fill(&text)?);
        }
        Ok(report)
    }
}

/// Where a job's results go.
pub(super) struct Plan {
    output: Site,
    depfile: Option<Site>,
}

impl Plan {
    pub fn sites(&self) -> impl Iterator<Item = &Site> {
        [&self.output].into_iter().chain(&self.depfile)
    }

    /// Makes the directories that the outputs go in.
    pub fn with_directories(self) -> Result<Self, Error> {
        self.sites()
            .try_for_each(|site| make_directories_for(&site.path))?;
        Ok(self)
    }
}

/// A job that has run, and its outputs: the text, and then any depfile.
pub(super) struct Outcome {
    pub report: Result<Report, Error>,
    pub outputs: Vec<Staged>,
}

impl Outcome {
    fn is_success(&self) -> bool {
        self.report.as_ref().is_ok_and(Report::is_success)
    }

    /// Fails the job if one of its outputs is a file that was read. Otherwise it sends on what was
    /// held back from streams, which get the text of a failed run too.
    pub fn release_streams(&mut self, was_read: impl Fn(&FileIdentity) -> bool) {
        if !self.is_success() {
            self.outputs.retain(Staged::is_stream);
        }
        let is_input = |output: &Staged| output.replaces.as_ref().is_some_and(&was_read);
        if let Some(output) = self.outputs.iter().find(|output| is_input(output)) {
            let path = Some(output.path.clone()).filter(|path| !path.as_os_str().is_empty());
            self.report = Err(Error::OutputIsInput { path });
            self.outputs
                .drain(..)
                .filter(is_input)
                .for_each(Staged::retract);
        }
        let streams = self.outputs.extract_if(.., |output| output.is_stream());
        if let Err(error) = streams
            .into_iter()
            .try_for_each(|stream| stream.commit(false))
        {
            self.report = Err(error);
        }
    }

    /// Puts the files of a job that succeeded in place.
    pub fn commit(self, keep_unchanged: bool) -> Result<Report, Error> {
        if self.is_success() {
            // The depfile goes first, so that a new output is never left with an old list of headers.
            let mut files = self.outputs.into_iter().rev();
            files.try_for_each(|file| file.commit(keep_unchanged))?;
        }
        self.report
    }
}

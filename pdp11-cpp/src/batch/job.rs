//! One source and its outputs.

use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use super::destination::{Destination, Staged, write_error};
use crate::identity::FileIdentity;
use crate::session::Session;
use crate::{Depfile, Error, Report, make};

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

    pub(super) fn outputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.output
            .iter()
            .chain(self.depfile.iter().map(|depfile| &depfile.path))
    }

    pub(super) fn source_identity(&self, session: &Session) -> Option<FileIdentity> {
        let Some(source) = &self.source else {
            return FileIdentity::of_stream(io::stdin());
        };
        let path = session.options.on_disk(source);
        FileIdentity::new(&path, &path.metadata().ok()?)
    }

    /// Runs the job, and gives its files if it succeeded.
    pub(super) fn run(
        &self,
        session: &Session,
        make_directories: bool,
    ) -> Result<(Report, Vec<Staged>), Error> {
        let create = |path: &PathBuf| Destination::create(path, make_directories);
        let mut output = self.output.as_ref().map(create).transpose()?;
        let appends_to = match &output {
            Some(output) => output.appends_to().cloned(),
            None => FileIdentity::of_stream(io::stdout()),
        };
        if appends_to.is_some() && appends_to == self.source_identity(session) {
            let path = self.output.clone();
            return Err(Error::OutputIsInput { path });
        }
        let report = match &mut output {
            Some(output) => self.preprocess(session, output.writer()),
            None => self.preprocess(session, &mut io::stdout().lock()),
        }?;
        if !report.is_success() {
            return Ok((report, Vec::new()));
        }

        let mut files = Vec::from_iter(output.map(Destination::finish));
        if let Some(depfile) = &self.depfile {
            let source = self.source_name();
            let target = self
                .output
                .clone()
                .unwrap_or_else(|| make::object_name(source));
            let text = depfile.text(&target, source, &report.opened)?;
            let mut destination = create(&depfile.path)?;
            let written = destination.writer().write_all(&text);
            written.map_err(|cause| write_error(&depfile.path, cause))?;
            // First, so that a new output is never left with an old list of headers.
            files.insert(0, destination.finish());
        }
        Ok((report, files))
    }

    fn preprocess(&self, session: &Session, out: &mut dyn Write) -> Result<Report, Error> {
        let result = match &self.source {
            Some(source) => session.run_file(source, out),
            None => session.run_reader(Path::new(""), &mut io::stdin().lock(), out),
        };
        match result {
            Err(Error::Write { cause, .. }) => Err(Error::Write {
                path: self.output.clone(),
                cause,
            }),
            other => other,
        }
    }
}

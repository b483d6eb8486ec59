//! Runs that share their options and their headers.
//!
//! A session lasts for one call of the library, so nothing that it has read can go stale.

use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::Arc;

use crate::engine::{DefineOption, Engine};
use crate::headers::{Headers, Storage};
use crate::source::{self, FileId, PIECE, Stream, Text};
use crate::{Error, Format, Options, Report, limits, make};

/// Runs that share their options and their headers.
pub struct Session<'o> {
    pub(crate) options: &'o Options,
    pub(crate) headers: Headers<'o>,
    /// The text of each `-D`.
    pub(crate) definitions: Vec<FileId>,
}

impl<'o> Session<'o> {
    /// A session that has read nothing yet.
    pub fn new(options: &'o Options) -> Self {
        let headers = Headers::new(options);
        let path: Arc<Path> = Path::new("<command line>").into();
        let add = |option: &Vec<u8>| {
            let text = Text::new(DefineOption::new(option).line());
            headers.add(path.clone(), Ok(text), Storage::Memory)
        };
        Self {
            definitions: options.defines.iter().map(add).collect(),
            options,
            headers,
        }
    }

    /// Preprocesses a file into `out`.
    pub fn preprocess_file(
        &self,
        path: impl AsRef<Path>,
        mut out: impl Write,
    ) -> Result<Report, Error> {
        self.run_file(path.as_ref(), &mut out)
    }

    /// Preprocesses bytes from any reader into `out`, as if they were the file `name`.
    pub fn preprocess(
        &self,
        name: impl AsRef<Path>,
        mut source: impl Read,
        mut out: impl Write,
    ) -> Result<Report, Error> {
        self.run_reader(name.as_ref(), &mut source, &mut out)
    }

    pub(crate) fn run_file(&self, path: &Path, out: &mut dyn Write) -> Result<Report, Error> {
        let mut open = source::open(&self.options.on_disk(path)).map_err(|cause| {
            let path = path.to_owned();
            Error::Read { path, cause }
        })?;
        self.run(path, &mut open.file, open.size, out, |report| {
            report.opened.insert(0, path.into());
            report.identity = open.identity;
        })
    }

    pub(crate) fn run_reader(
        &self,
        name: &Path,
        source: &mut dyn Read,
        out: &mut dyn Write,
    ) -> Result<Report, Error> {
        self.run(name, source, PIECE, out, |_| {})
    }

    fn run(
        &self,
        name: &Path,
        source: &mut dyn Read,
        size_hint: usize,
        out: &mut dyn Write,
        add_main_file: impl FnOnce(&mut Report),
    ) -> Result<Report, Error> {
        let stream = Stream::new(source, size_hint, limits::MAIN_FILE_SIZE);
        let (mut text, mut sink) = (Vec::new(), io::sink());
        let destination: &mut dyn Write = match self.options.format {
            Format::Text => &mut *out,
            Format::Annotated => &mut text,
            Format::Macros | Format::Dependencies => &mut sink,
        };
        let arena = bumpalo::Bump::with_capacity(16 << 10);
        let mut report = Engine::run(self, &arena, name, stream, destination)?;
        add_main_file(&mut report);
        let written = match (self.options.format, &report.source_map) {
            (Format::Annotated, Some(map)) => map.annotate(&text, out),
            (Format::Macros, _) => out.write_all(&report.definitions),
            (Format::Dependencies, _) => out.write_all(&make::mkdep_lines(
                &Default::default(),
                self.options,
                name,
                &report,
            )?),
            _ => Ok(()),
        };
        written
            .and_then(|()| out.flush())
            .map_err(Error::unnamed_write)?;
        report.source_map.take_if(|_| !self.options.source_map);
        Ok(report)
    }
}

impl Options {
    /// Preprocesses a file into `out`.
    ///
    /// Faults in the source are in the report: check [`Report::is_success`]. Each call reads its
    /// headers afresh.
    pub fn preprocess_file(
        &self,
        path: impl AsRef<Path>,
        mut out: impl Write,
    ) -> Result<Report, Error> {
        Session::new(self).run_file(path.as_ref(), &mut out)
    }

    /// Preprocesses bytes from memory or any other reader into `out`, as if they were the file
    /// `name`.
    pub fn preprocess(
        &self,
        name: impl AsRef<Path>,
        mut source: impl Read,
        mut out: impl Write,
    ) -> Result<Report, Error> {
        Session::new(self).run_reader(name.as_ref(), &mut source, &mut out)
    }
}
